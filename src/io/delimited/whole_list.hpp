// The last stages of reading an edge list, whose evidence is in all of its rows.
//
//   header     is the first row an edge at all?    --header, --no-header
//   zeros      would a guess drop edges?           --columns
//   modes      is 1 the same node at both ends?    --two-mode, --one-mode
//   direction  does some pair come both ways?      --directed, --undirected
#pragma once

#include "io/delimited/edge_cells.hpp"

namespace nodekin::io {

/// An edge list as its rows have it.
struct EdgeRows {
  Parsed parsed;
  Buffer<Direction> directions;  ///< Each record's, if a column states them.
  RowCounts counts;
};

/// Throws a Question where the evidence leaves a choice.
Parsed settle_edge_list(const Input& input, const Sniffed& sniffed, const Layout& layout,
                        EdgeRows rows);

}  // namespace nodekin::io
