// Unicode has two spellings of a letter such as é: one code point (NFC), or a letter and a
// combining mark (NFD, as macOS writes). They look the same, and so they name the same node.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "io/parsed.hpp"

namespace nodekin::io {

/// The name in NFC. None if it is so already, or is not UTF-8.
std::optional<std::string> composed(std::string_view name);

/// Makes one node of the ids of one side that differ only in spelling. It keeps a name that the
/// input has, in NFC if there is one. Nodes that have labels or attributes stay as they were
/// declared.
void merge_spellings(Parsed& parsed, const Context& context);

}  // namespace nodekin::io
