#include "io/delimited/numbers.hpp"

#include <fmt/format.h>

#include "core/wording.hpp"
#include "io/scanner.hpp"

namespace nodekin::io {

std::optional<double> read_number(const Input& input, std::string_view place, std::string_view cell,
                                  DecimalMark mark) {
  if (const auto number = to_number(cell, mark)) return number;
  if (!to_number(cell, DecimalMark::point) && !to_number(cell, DecimalMark::comma)) {
    return std::nullopt;
  }
  if (mark == DecimalMark::unknown) throw DecimalMarkNeeded();
  input.fail(place, fmt::format("{} does not have the decimal {} of other rows; use one mark",
                                in_quotes(cell), mark == DecimalMark::comma ? "comma" : "point"));
}

bool DecimalMarkSearch::see(std::string_view place, std::string_view cell) {
  const auto by_point = to_number(cell, DecimalMark::point);
  const auto by_comma = to_number(cell, DecimalMark::comma);
  if (by_point == by_comma) return false;
  if (!by_point || !by_comma) {
    mark_ = by_point ? DecimalMark::point : DecimalMark::comma;
    return true;
  }
  if (doubtful_.empty()) {
    doubtful_ = cell;
    place_ = place;
  }
  return false;
}

DecimalMark DecimalMarkSearch::result(const Input& input) const {
  if (mark_ != DecimalMark::unknown) return mark_;
  if (doubtful_.empty()) return DecimalMark::point;
  input.fail(place_,
             fmt::format("{} may have a decimal mark or a thousands separator; save the "
                         "numbers with a decimal point, no separator and no padding zeros",
                         in_quotes(doubtful_)),
             Code::ambiguous_input);
}

bool may_group_by_points(const Sniffed& sniffed, std::size_t first_column,
                         std::size_t last_column) {
  // Where commas part the cells, the decimal mark is the point.
  if (sniffed.dialect.separator == ',') return false;
  bool padded = false;
  bool bare = false;
  for (const TextRow& row : sniffed.sample()) {
    for (std::size_t column = first_column; column <= last_column && column < row.size();
         ++column) {
      const std::string_view cell = row[column];
      padded = padded || (cell.size() > 4 && cell[cell.size() - 4] == '.' && cell.back() == '0');
      bare = bare || to_count(cell).value_or(0) > 1;
    }
  }
  return padded && bare;
}

DecimalMark find_decimal_mark(const Input& input, const Sniffed& sniffed, std::size_t first_column,
                              std::size_t last_column) {
  DecimalMarkSearch search;
  Rows rows(input, sniffed.body, sniffed.dialect);
  for (TextRow row; rows.next(row);) {
    for (std::size_t column = first_column; column <= last_column && column < row.size();
         ++column) {
      if (search.see(row.text, row[column])) return search.result(input);
    }
  }
  return search.result(input);
}

}  // namespace nodekin::io
