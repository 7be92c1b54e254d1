// Pieces of messages that the front ends share with the library.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace nodekin {

/// `text` with control codes and invalid UTF-8 escaped, so that a terminal shows it as text.
std::string printable(std::string_view text);
/// The user's text for a message: printable, cut short if long, and in quotes.
std::string in_quotes(std::string_view text);
/// "40 seconds", "3 hours".
std::string time_in_words(double seconds);
/// The number of insertions, deletions, substitutions and transpositions that turn one name into
/// the other, ignoring ASCII case.
std::size_t edit_distance(std::string_view first, std::string_view second);

}  // namespace nodekin
