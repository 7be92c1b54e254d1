// Three signals of an odd node, and their combination.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "nodekin/query.hpp"

namespace nodekin::tasks {

struct Signal {
  Buffer<double> scores;  ///< For each node: larger is odder, and NaN is no score.
  /// What is odd about each of these nodes, which have scores, in words; empty if nothing is.
  std::function<std::vector<std::string>(std::span<const Node>)> because;
};

/// The divergence to the 20th nearest signature on the node's side. The nearest alone would let odd
/// nodes that come in a group hide each other (Ramaswamy, Rastogi and Shim, 2000). In a large graph
/// the 20 are from a random sample, so that the groups found grow with the graph. `context`
/// outlives the signal.
Signal rare_roles(const Prepared& prepared, const Context& context);

/// Whether a node's edges rank as more surprising than others do: the z-score of their rank sum.
/// `surprise` has a value or NaN for each of `edges`.
Signal surprising_edges(const Graph& graph, std::span<const Pair> edges,
                        std::span<const double> surprise);

/// Whether other nodes have nearly the same neighbours, as in a clique or among accounts that act
/// in lockstep. Such a group's edges make each other expected, and its members share a role.
///
/// It sums (c − 1) J² over the ten nodes of the highest Jaccard index J, of which each has c
/// neighbours in common with the node. So the leaves of one hub score 0, and hubs that overlap only
/// because they are large score little. `context` outlives the signal.
Signal shared_neighbours(const Graph& graph, const Context& context);

/// log₁₀ of the mean of 1 / p over the signals, where p is the share of nodes that score at least
/// as high. The smallest p dominates, so a node need be odd in only one way.
Signal any_of(std::vector<Signal> signals);

}  // namespace nodekin::tasks
