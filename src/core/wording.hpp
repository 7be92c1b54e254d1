// Pieces of messages, so that all of them read alike.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "nodekin/text.hpp"

namespace nodekin {

/// "1 node", "1,200 nodes". The plural defaults to the singular and an s.
std::string counted(std::uint64_t count, std::string_view singular, std::string_view plural = {});
/// "1.2 GB".
std::string size_in_words(double bytes);

/// The length of the valid UTF-8 character that `text` starts with, or 0.
std::size_t utf8_length(std::string_view text);
/// With ASCII letters in lower case.
std::string lower_case(std::string_view text);

}  // namespace nodekin
