#include "core/wording.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <locale>
#include <numeric>
#include <vector>

namespace nodekin {

std::string counted(std::uint64_t count, std::string_view singular, std::string_view plural) {
  const auto digits = fmt::group_digits(count);
  if (count == 1) return fmt::format("1 {}", singular);
  return plural.empty() ? fmt::format("{} {}s", digits, singular)
                        : fmt::format("{} {}", digits, plural);
}

std::string size_in_words(double bytes) {
  constexpr std::array units{"bytes", "kB", "MB", "GB", "TB", "PB", "EB"};
  std::size_t unit = 0;
  for (; bytes >= 999.5 && unit + 1 < units.size(); ++unit) bytes /= 1000;
  return fmt::format("{:.3g} {}", bytes, units.at(unit));
}

std::string time_in_words(double seconds) {
  const auto in = [&](double unit, std::string_view name) {
    return counted(static_cast<std::uint64_t>(std::round(std::min(seconds / unit, 1e15))), name);
  };
  if (seconds < 100) return in(1, "second");
  if (seconds < 6000) return in(60, "minute");
  return seconds < 172800 ? in(3600, "hour") : in(86400, "day");
}

std::size_t utf8_length(std::string_view text) {
  if (text.empty()) return 0;
  if (static_cast<unsigned char>(text[0]) < 0x80) return 1;
  // GCC 12's decoder accepts encoded surrogates, which are not valid UTF-8.
  if (text >= "\xed\xa0" && text < "\xee") return 0;
  using Decoder = std::codecvt<char32_t, char8_t, std::mbstate_t>;
  const auto* start = reinterpret_cast<const char8_t*>(text.data());
  std::mbstate_t state{};
  return std::use_facet<Decoder>(std::locale::classic())
      .length(state, start, start + text.size(), 1);
}

std::string printable(std::string_view text) {
  std::string shown;
  while (!text.empty()) {
    const std::size_t length = utf8_length(text);
    const auto lead = static_cast<unsigned char>(text[0]);
    const bool control =
        lead < 0x20 || lead == 0x7f ||
        (length == 2 && lead == 0xc2 && static_cast<unsigned char>(text[1]) < 0xa0);
    const bool escaped = length == 0 || control;
    // U+2028 to U+202E break the line or reorder the text after them, as do U+2066 to U+2069.
    const std::string_view letter = text.substr(0, length);
    const bool reorders = (letter >= "\xe2\x80\xa8" && letter <= "\xe2\x80\xae") ||
                          (letter >= "\xe2\x81\xa6" && letter <= "\xe2\x81\xa9");
    if (escaped) {
      shown += fmt::format("\\x{:02x}", lead);
    } else if (reorders) {
      shown += fmt::format("\\u20{:02x}", ((letter[1] & 1) << 6) | (letter[2] & 0x3f));
    } else {
      shown += letter;
    }
    text.remove_prefix(escaped ? 1 : length);
  }
  return shown;
}

std::string in_quotes(std::string_view text) {
  constexpr std::size_t longest = 80;
  std::size_t end = 0;
  while (end < std::min(text.size(), longest)) {
    end += std::max<std::size_t>(1, utf8_length(text.substr(end)));
  }
  return fmt::format("'{}{}'", printable(text.substr(0, end)), end < text.size() ? "..." : "");
}

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& letter : lower) {
    if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
  }
  return lower;
}

// The optimal string alignment distance: Levenshtein's, plus swaps of adjacent letters.
std::size_t edit_distance(std::string_view first, std::string_view second) {
  const std::string from = lower_case(first);
  const std::string to = lower_case(second);
  std::vector<std::size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  std::vector<std::size_t> above = row;
  std::vector<std::size_t> two_above = row;
  for (std::size_t i = 1; i <= from.size(); ++i) {
    two_above.swap(above);
    above.swap(row);
    row[0] = i;
    for (std::size_t j = 1; j <= to.size(); ++j) {
      row[j] = std::min(
          {above[j] + 1, row[j - 1] + 1, above[j - 1] + (from[i - 1] == to[j - 1] ? 0 : 1)});
      if (i > 1 && j > 1 && from[i - 1] == to[j - 2] && from[i - 2] == to[j - 1]) {
        row[j] = std::min(row[j], two_above[j - 2] + 1);
      }
    }
  }
  return row.back();
}

}  // namespace nodekin
