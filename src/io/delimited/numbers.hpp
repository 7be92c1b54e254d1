// Reading a column of numbers whose decimal mark is not known beforehand.
//
// Nearly every file has plain numbers, so that is tried first. The first cell such as `0,5` or
// `1,200` ends the attempt; the columns are then searched for a cell that reads only one way, and
// reading starts again. If there is none, the file is ambiguous and is refused.
#pragma once

#include <cstddef>
#include <exception>
#include <optional>
#include <string>
#include <string_view>

#include "io/delimited/cells.hpp"
#include "io/delimited/sniffer.hpp"

namespace nodekin::io {

struct DecimalMarkNeeded : std::exception {};

/// The number in a cell, or nothing if it holds none. Errors point at `place`.
std::optional<double> read_number(const Input& input, std::string_view place, std::string_view cell,
                                  DecimalMark mark);

/// Looks through cells for one that is a number under only one of the marks.
class DecimalMarkSearch {
 public:
  /// Returns whether this cell settles it.
  bool see(std::string_view place, std::string_view cell);
  /// Throws Error if none did, and some cell reads in two ways.
  [[nodiscard]] DecimalMark result(const Input& input) const;

 private:
  DecimalMark mark_ = DecimalMark::unknown;
  std::string doubtful_;
  std::string_view place_;
};

DecimalMark find_decimal_mark(const Input& input, const Sniffed& sniffed, std::size_t first_column,
                              std::size_t last_column);

/// Whether the first rows have both 1.200 and 950, which suggests that the point parts thousands:
/// what pads decimals with zeros would have written 950.000.
bool may_group_by_points(const Sniffed& sniffed, std::size_t first_column, std::size_t last_column);

/// Returns `parse(mark)`, which calls `read_number` on cells from the first column to the last.
template <class Parse>
auto with_decimal_mark(const Input& input, const Sniffed& sniffed, std::size_t first_column,
                       std::size_t last_column, const Parse& parse) {
  const auto with_search = [&] {
    return parse(find_decimal_mark(input, sniffed, first_column, last_column));
  };
  if (may_group_by_points(sniffed, first_column, last_column)) return with_search();
  try {
    return parse(DecimalMark::unknown);
  } catch (const DecimalMarkNeeded&) {
    return with_search();
  }
}

}  // namespace nodekin::io
