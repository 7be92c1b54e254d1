#include "io/delimited/cells.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <chrono>
#include <functional>
#include <string>

#include "io/scanner.hpp"

namespace nodekin::io {
namespace {

std::size_t leading_digits(std::string_view text) {
  return std::ranges::find_if_not(text, is_digit) - text.begin();
}

bool take(std::string_view& text, std::string_view prefix) {
  const bool found = text.starts_with(prefix);
  if (found) text.remove_prefix(prefix.size());
  return found;
}

// Removes up to `most` digits and returns their value, or -1 if there are none.
int take_digits(std::string_view& text, std::size_t most) {
  const std::size_t length = std::min(leading_digits(text), most);
  const auto value = to_count(text.substr(0, length));
  text.remove_prefix(length);
  return value ? static_cast<int>(*value) : -1;
}

std::optional<double> take_date(std::string_view& text) {
  if (leading_digits(text) != 4) return std::nullopt;
  const int year = take_digits(text, 4);
  const std::string_view mark = text.substr(0, 1);
  if (mark != "-" && mark != "/" && mark != ".") return std::nullopt;
  text.remove_prefix(1);
  const int month = take_digits(text, 2);
  const int day = take(text, mark) ? take_digits(text, 2) : -1;
  const auto date = std::chrono::year(year) / month / day;
  if (!date.ok()) return std::nullopt;
  return 86400.0 * static_cast<double>(std::chrono::sys_days(date).time_since_epoch().count());
}

std::optional<double> take_clock(std::string_view& text) {
  const int hour = take_digits(text, 2);
  const int minute = take(text, ":") ? take_digits(text, 2) : -1;
  std::optional<double> second = 0;
  if (take(text, ":")) {
    const std::string_view digits = text.substr(0, text.find_first_not_of("0123456789."));
    second = to_number(digits);
    text.remove_prefix(digits.size());
  }
  if (hour < 0 || hour > 24 || minute < 0 || minute > 59 || !second || *second >= 61) {
    return std::nullopt;
  }
  return (3600 * hour) + (60 * minute) + *second;
}

std::optional<double> to_offset(std::string_view text) {
  if (text.empty() || text == "Z" || text == "UTC") return 0;
  const bool behind = take(text, "-");
  if (!behind && !take(text, "+")) return std::nullopt;
  const int hours = take_digits(text, 2);
  take(text, ":");
  const int minutes = std::max(0, take_digits(text, 2));
  if (hours < 0 || !text.empty()) return std::nullopt;
  return (behind ? -60 : 60) * ((60 * hours) + minutes);
}

}  // namespace

std::optional<double> to_number(std::string_view cell, DecimalMark mark) {
  if (mark != DecimalMark::comma) {
    const auto number = to_number(cell);
    if (number || mark == DecimalMark::unknown) return number;
  }
  const bool comma = mark == DecimalMark::comma;
  std::string plain;
  if (take(cell, "-")) plain = "-";
  const std::size_t first_group = leading_digits(cell);
  const bool may_group = first_group >= 1 && first_group <= 3 && cell[0] != '0';
  plain += cell.substr(0, first_group);
  cell.remove_prefix(first_group);
  while (may_group && (take(cell, comma ? "." : ",") || take(cell, " ") || take(cell, "\u00a0") ||
                       take(cell, "\u202f"))) {
    if (leading_digits(cell) != 3) return std::nullopt;
    plain += cell.substr(0, 3);
    cell.remove_prefix(3);
  }
  if (comma && cell.find('.') != std::string_view::npos) return std::nullopt;
  plain += cell;
  if (comma) std::ranges::replace(plain, ',', '.');
  return to_number(plain);
}

std::optional<double> to_time(std::string_view cell) {
  if (const auto number = to_number(cell)) return number;
  const auto date = take_date(cell);
  if (!date || cell.empty()) return date;
  if (!take(cell, "T") && !take(cell, " ")) return std::nullopt;
  const auto clock = take_clock(cell);
  const auto offset = to_offset(trimmed(cell));
  if (!clock || !offset) return std::nullopt;
  return *date + *clock - *offset;
}

double unknown_time(std::string_view cell) {
  constexpr std::uint64_t quiet_nan = 0x7ff8000000000000;
  return std::bit_cast<double>(quiet_nan | std::hash<std::string_view>{}(cell));
}

bool is_numeric(std::string_view cell) {
  return to_time(cell) || to_number(cell, DecimalMark::point) ||
         to_number(cell, DecimalMark::comma);
}

bool looks_like_date(std::string_view cell) {
  if (to_number(cell)) return false;
  if (to_time(cell)) return true;
  if (std::string_view clock = cell; take_clock(clock) && clock.empty())
    return std::ranges::count(cell, ':') == 2;
  if (take_digits(cell, 2) < 0 || cell.find_first_of("/.-") != 0) return false;
  const std::string_view mark = cell.substr(0, 1);
  if (!take(cell, mark) || take_digits(cell, 2) < 0 || !take(cell, mark)) return false;
  // With a short year, 1.2.10 is likelier a version or an enzyme's number.
  const std::size_t year = leading_digits(cell);
  return (year == 4 || (year == 2 && mark == "/")) && (cell.size() == year || cell[year] == ' ');
}

bool says_no(std::string_view cell) {
  return is_word(cell, "false") || is_word(cell, "no") ||
         (cell.starts_with('0') && cell.find_first_not_of("0.,") == std::string_view::npos);
}

bool says_yes(std::string_view cell) {
  return is_word(cell, "true") || is_word(cell, "yes") || to_number(cell) == 1;
}

bool is_missing(std::string_view cell) {
  constexpr std::array<std::string_view, 12> spellings{
      "", "na", "n/a", "nan", "null", "none", "inf", "-inf", "infinity", "-", "?", "\\n"};
  const bool spreadsheet_error = cell.starts_with('#') && (cell.ends_with('!') || cell == "#N/A");
  return spreadsheet_error ||
         std::ranges::any_of(spellings, [&](auto word) { return is_word(cell, word); });
}

}  // namespace nodekin::io
