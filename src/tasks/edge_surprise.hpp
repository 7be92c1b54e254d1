// How unexpected each edge is, judged from the rest of the graph alone.
#pragma once

#include <span>

#include "nodekin/query.hpp"

namespace nodekin::tasks {

/// The log-odds that each of `edges`, which are all of the graph's, is a random pair and not an
/// edge, by a logistic regression fitted to this graph. Empty if nearly every pair is an edge.
/// Weights are ignored.
Buffer<double> edge_surprise(const Graph& graph, std::span<const Pair> edges,
                             const Context& context);

/// The measure's value of each of `edges`, prepared on the graph without that edge. Unless the
/// graph is small, a share of the other edges is removed with it. NaN if an end is left with no
/// edge, as nothing can then be expected of it.
Buffer<double> held_out_values(const Graph& graph, const Measure& measure,
                               std::span<const Pair> edges, const Context& context);

}  // namespace nodekin::tasks
