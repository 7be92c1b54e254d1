// Train/test splits of a graph's edges: at random, from a list, or by time.
//
// Nothing in a training graph depends on the held-out edges. It gets a build report of its own,
// since the whole graph's report would leak them through its events, its edges below the minimum
// weight and its count of negative weights.
#pragma once

#include <span>
#include <vector>

#include "core/random.hpp"
#include "nodekin/graph.hpp"

namespace nodekin {

struct Split {
  Graph training;      ///< Has every node.
  Adjacency held_out;  ///< Without weights, and symmetric unless the graph is directed.
  Graph whole;         ///< The union of both. The pairs that it lacks are the negatives.

  [[nodiscard]] Offset positive_count() const { return whole.edges() - training.edges(); }
};

/// The entries in order; an undirected edge appears once, from its lower end.
std::vector<Pair> edge_list(const Adjacency& rows, bool directed, const Context& context);

/// Given a value for each CSR entry, the values of the edges that `edge_list` returns.
Buffer<double> edge_values(const Adjacency& rows, bool directed, std::span<const double> entries);

/// ⌈share · edges⌉.
Offset share_of_edges(const Graph& graph, double share);

/// Holds out `count` random edges. With `keep_connected` it never removes a bridge (ignoring
/// direction), and so may hold out fewer, or none.
Split random_split(const Graph& graph, Offset count, bool keep_connected, Random random,
                   const Context& context);

/// Holds out `pairs`, which need not be edges. Loops and repeats among them are dropped.
Split listed_split(const Graph& graph, std::span<const Pair> pairs, const Context& context);

/// The graph without `pairs`, which must hold no loops or repeats.
Graph without_edges(const Graph& graph, std::span<const Pair> pairs, const Context& context);

/// Holds out the `count` newest edges (at least one), and any that tie with the oldest of them. The
/// training graph is built from the records before that time.
Split temporal_split(const Graph& graph, Offset count, const Context& context);

/// The time of each edge's first record, in no order. Empty if the graph has no times.
Buffer<double> first_times(const Graph& graph, const Context& context);
/// The graph of the records before this time, with every node.
Graph graph_before(const Graph& graph, double time, const Context& context);
/// Holds out the edges that `graph` has gained since this time.
Split split_at_time(const Graph& graph, double time, const Context& context);

}  // namespace nodekin
