// The last stages of reading an edge list, whose evidence is in all of its rows.
//
//   header     is the first row an edge at all?    --header, --no-header
//   missing    is NULL a node?                     --missing-node
//   zeros      would a guess drop edges?           --columns
//   modes      is 1 the same node at both ends?    --two-mode, --one-mode
//   direction  does some pair come both ways?      --directed, --undirected
#pragma once

#include "core/parallel.hpp"
#include "io/delimited/edge_cells.hpp"

namespace nodekin::io {

constexpr std::size_t records_per_step = std::size_t{1} << 18U;

template <class Body>
void for_each_record(const Records& records, const Context& context, const Body& body) {
  parallel_each(serial(context), records.sources.size(), records_per_step, body);
}

/// An edge list as its rows have it.
struct EdgeRows {
  Parsed parsed;
  Buffer<Direction> directions;  ///< Each record's, if a column states them.
  RowCounts counts;
};

/// Throws a Question where the evidence leaves a choice.
Parsed settle_edge_list(const Input& input, const Sniffed& sniffed, const Layout& layout,
                        EdgeRows rows);

/// Whether the two ends are different kinds of node. It may add a remark.
bool is_two_mode(const Input& input, const Sniffed& sniffed, const Layout& layout, Parsed& parsed);

}  // namespace nodekin::io
