// Which columns of an edge list hold what.
//
// The stages run in this order, over one profile of the columns. Each is overruled by its option.
//
//   shape    shape.cpp        --from
//   ends     ends.cpp         --columns
//   time     layout.cpp       --time
//   weight   layout.cpp       --columns, --unweighted
//   period   period.cpp       --since, --until
//
// The separator, titles and header come before (sniffer.hpp). Direction and modes come after, since
// they need every row (whole_list.hpp).
#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "io/delimited/profile.hpp"
#include "io/question.hpp"

namespace nodekin::io {

/// What may show that the two ends are different kinds of node, where nothing has said so.
enum class SidesHint : std::uint8_t { none, no_header, ratings, different_headings };

struct Layout {
  Ends ends;
  std::optional<std::size_t> weight;
  std::optional<std::size_t> time;
  std::optional<std::size_t> type;       ///< Gephi's column of Directed and Undirected.
  std::optional<std::size_t> link_mark;  ///< A column of yes and no that may mark non-links.
  bool dictionary = false;               ///< The weight is inside NetworkX's `{'weight': 2}`.
  bool zero_may_be_edge = false;         ///< Nothing says that a weight of 0 means no edge.
  bool undirected_if_mirrored = false;
  bool dynamic = false;  ///< KONECT's kind in which 1 adds an edge and -1 removes it.
  SidesHint sides_hint = SidesHint::none;
  std::optional<std::size_t> most_cells;       ///< A longer row is an error.
  std::optional<std::uint64_t> promised_rows;  ///< By KONECT's size line.
  /// The period to keep, in the unit of the times, with both ends included.
  double since = -std::numeric_limits<double>::infinity();
  double until = std::numeric_limits<double>::infinity();
  std::vector<std::string> remarks;  ///< For the summary.
};

/// Throws a Question where the evidence leaves a choice.
Layout find_layout(const Input& input, const Sniffed& sniffed);

}  // namespace nodekin::io
