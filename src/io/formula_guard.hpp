// Keeping a spreadsheet from running a name in a CSV file as a formula.
//
// The guard is one leading apostrophe. A name that already looks guarded gets another, so that
// removing one always gives back the name.
#pragma once

#include <algorithm>
#include <charconv>
#include <string_view>

namespace nodekin::io {

constexpr char formula_guard = '\'';

/// Whether `name` starts, after any apostrophes, with = + - @ tab or CR, and is no plain number.
inline bool needs_formula_guard(std::string_view name) {
  name.remove_prefix(std::min(name.find_first_not_of(formula_guard), name.size()));
  if (name.empty()) return false;
  if (name[0] != '+' && name[0] != '-') {
    return name[0] == '=' || name[0] == '@' || name[0] == '\t' || name[0] == '\r';
  }
  name.remove_prefix(1);
  if (name.find_first_of("0123456789.") != 0) return true;
  double number = 0;
  return std::from_chars(name.data(), name.data() + name.size(), number).ptr !=
         name.data() + name.size();
}

/// The name that a CSV cell stands for.
inline std::string_view without_formula_guard(std::string_view cell) {
  return cell.starts_with(formula_guard) && needs_formula_guard(cell) ? cell.substr(1) : cell;
}

}  // namespace nodekin::io
