#include "io/delimited/numbers.hpp"

#include <fmt/format.h>

#include "core/wording.hpp"

namespace nodekin::io {

std::optional<double> read_number(const Input& input, const TextRow& row, std::string_view cell,
                                  DecimalMark mark) {
  if (const auto number = to_number(cell, mark)) return number;
  if (!to_number(cell, DecimalMark::point) && !to_number(cell, DecimalMark::comma)) {
    return std::nullopt;
  }
  if (mark == DecimalMark::unknown) throw DecimalMarkNeeded();
  input.fail(row.text,
             fmt::format("{} does not have the decimal {} of other rows; use one mark",
                         in_quotes(cell), mark == DecimalMark::comma ? "comma" : "point"));
}

DecimalMark find_decimal_mark(const Input& input, const Sniffed& sniffed, std::size_t first_column,
                              std::size_t last_column) {
  std::string doubtful;
  std::string_view place;
  Rows rows(input, sniffed.body, sniffed.dialect);
  for (TextRow row; rows.next(row);) {
    for (std::size_t column = first_column; column <= last_column && column < row.size();
         ++column) {
      const auto by_point = to_number(row[column], DecimalMark::point);
      const auto by_comma = to_number(row[column], DecimalMark::comma);
      if (by_point == by_comma) continue;
      if (!by_point || !by_comma) return by_point ? DecimalMark::point : DecimalMark::comma;
      if (doubtful.empty()) {
        doubtful = in_quotes(row[column]);
        place = row.text;
      }
    }
  }
  if (doubtful.empty()) return DecimalMark::point;
  input.fail(place, fmt::format("{} may have a decimal mark or a thousands separator; save the "
                                "numbers with a decimal point and no separator",
                                doubtful));
}

}  // namespace nodekin::io
