// What the library tells its user, in a note or in an error.
//
// Programs act on a diagnostic's code and data, never on its text. A message refers to an option by
// its name in the command's table of options, and each front end spells that name in its own way.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace nodekin {

/// What a diagnostic is about.
enum class Code : std::uint8_t {
#define NODEKIN_CODE(name) name,
#include "nodekin/codes.def"
#undef NODEKIN_CODE
};

/// The enumerator's name, such as "long_wait".
std::string_view name_of(Code code);

/// An option or a command that a message mentions.
struct Reference {
  std::string name;   ///< Such as "min-weight".
  std::string value;  ///< The value that the message suggests; may be empty.
  bool is_command = false;
};

/// How one front end writes a reference.
using Spelling = std::function<std::string(const Reference&)>;

/// The command line's spelling: "--duplicates max", "-k", or "`nodekin measures`".
std::string spell_as_flag(const Reference& reference);

/// A piece of a message that refers to an option, as in `"use " + option("duplicates", "max")`.
/// It holds control codes that only `Diagnostic` understands, so it must not be escaped.
std::string option(std::string_view name, std::string_view value = {});
/// The same for a command.
std::string command(std::string_view name);

struct Diagnostic {
  Code code = Code::remark;
  /// Text that may contain the results of `option` and `command`. Show it through `text`.
  std::string markup;
  /// Figures that the message is about. `codes.def` lists those of each code.
  std::vector<std::pair<std::string, double>> data;

  [[nodiscard]] std::string text(const Spelling& spell = spell_as_flag) const;
  /// What the message refers to, in its order.
  [[nodiscard]] std::vector<Reference> references() const;
};

}  // namespace nodekin
