// In markup, a reference is a start mark, a name, a separator, a value and an end mark. The marks
// are control codes, which `printable` removes from a user's text, so that text is never respelled.
#include "nodekin/diagnostic.hpp"

#include <array>

namespace nodekin {
namespace {

constexpr char option_mark = '\x01';
constexpr char command_mark = '\x02';
constexpr char value_mark = '\x03';
constexpr char end_mark = '\x04';

}  // namespace

std::string_view name_of(Code code) {
  constexpr std::array names{
#define NODEKIN_CODE(name) #name,
#include "nodekin/codes.def"
#undef NODEKIN_CODE
  };
  return names.at(static_cast<std::size_t>(code));
}

std::string spell_as_flag(const Reference& reference) {
  if (reference.is_command) return "`nodekin " + reference.name + "`";
  const std::string flag = (reference.name.size() == 1 ? "-" : "--") + reference.name;
  return reference.value.empty() ? flag : flag + " " + reference.value;
}

std::string option(std::string_view name, std::string_view value) {
  return option_mark + std::string(name) + value_mark + std::string(value) + end_mark;
}

std::string command(std::string_view name) {
  return command_mark + std::string(name) + value_mark + end_mark;
}

std::string Diagnostic::text(const Spelling& spell) const {
  std::string spelled;
  std::size_t done = 0;
  while (true) {
    const std::size_t start = markup.find_first_of(std::string{option_mark, command_mark}, done);
    const std::size_t middle = markup.find(value_mark, start);
    const std::size_t end = markup.find(end_mark, middle);
    if (end == std::string::npos) return spelled.append(markup, done);
    spelled.append(markup, done, start - done);
    spelled += spell({markup.substr(start + 1, middle - start - 1),
                      markup.substr(middle + 1, end - middle - 1), markup[start] == command_mark});
    done = end + 1;
  }
}

std::vector<Reference> Diagnostic::references() const {
  std::vector<Reference> found;
  static_cast<void>(text([&](const Reference& reference) {
    found.push_back(reference);
    return std::string();
  }));
  return found;
}

}  // namespace nodekin
