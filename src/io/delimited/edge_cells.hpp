// What the cells of an edge mean, in a file or in a data frame. Errors point at `place`.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "io/delimited/cells.hpp"
#include "io/delimited/layout.hpp"

namespace nodekin::io {

/// Nothing if the row is to be skipped for want of a weight.
std::optional<double> read_weight(const Input& input, std::string_view place, std::string_view cell,
                                  DecimalMark mark);

/// A date such as 01/02/2024 has no sure meaning, but it still marks an event. It becomes an
/// `unknown_time`, or an error if the options rely on the times.
double read_time(const Input& input, std::string_view place, std::string_view cell);

/// A cell of Gephi's column Type.
Direction read_direction(const Input& input, std::string_view place, std::string_view cell);

/// What became of the rows that are no record, and how many are marked as no link.
struct RowCounts {
  std::uint64_t comments = 0;
  std::uint64_t repeated_headers = 0;
  std::uint64_t endless = 0;       ///< Skipped for want of a node.
  std::uint64_t unweighted = 0;    ///< Skipped for want of a weight.
  std::uint64_t undated = 0;       ///< Skipped for want of a time.
  std::uint64_t outside = 0;       ///< Skipped as outside the period.
  std::uint64_t marked_no = 0;     ///< Marked by 0, false or no in `Layout::link_mark`.
  std::uint64_t marked_minus = 0;  ///< Marked by -1.

  [[nodiscard]] std::uint64_t left_out() const { return endless + unweighted + undated + outside; }
  void add(const RowCounts& other);
  /// Whether a row with this result of `read_time` stays. Counts it if not.
  bool keeps(const Input& input, const Layout& layout, double time);
  void see_mark(std::string_view cell);
};

}  // namespace nodekin::io
