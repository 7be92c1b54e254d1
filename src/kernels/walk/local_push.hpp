// Personalised PageRank from every node, by local push (Andersen, Chung and Lang, 2006).
//
// Probability waits at a node until there is more than `tolerance` for each of its edges, and is
// then passed on. So a source follows at most 1 / (restart · tolerance) edges, whatever the graph's
// size.
#pragma once

#include "nodekin/graph.hpp"

namespace nodekin::walk {

struct LocalPush {
  float restart;
  float tolerance;
  std::size_t most_entries;  ///< Of a row; see `truncated_rows`.
};

/// Row x has π_x(z) / √k_z, a lower bound that is exact in the limit of no tolerance. The dot
/// product of two rows then sums the walks that meet halfway, and so reaches twice as far. `rows`
/// is symmetric, and its weights are ignored.
Adjacency local_pagerank(const Adjacency& rows, const LocalPush& push, const Context& context);

}  // namespace nodekin::walk
