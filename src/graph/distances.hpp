// The mean length of a shortest path.
#pragma once

#include "nodekin/graph.hpp"

namespace nodekin {

struct MeanDistance {
  double steps;  ///< Over the ordered pairs that a path joins; NaN if there are none.
  Node sources;  ///< How many nodes the paths started from.
  bool sampled;  ///< Whether those are only a sample of the nodes that have a successor.
};

/// Counts hops along the arcs, ignoring weights. Samples the sources if searching from all of them
/// would be slow, unless the context is exhaustive.
MeanDistance mean_distance(const Graph& graph, const Context& context);

}  // namespace nodekin
