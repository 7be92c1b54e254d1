// Synthetic undirected graphs. The context's seed decides them, and its thread count does not.
#pragma once

#include "nodekin/builder.hpp"
#include "nodekin/table.hpp"

namespace nodekin {

/// Edges between the nodes 0 to `nodes` - 1, with no loops, repeats or isolated nodes.
struct Generated {
  Node nodes = 0;
  Records records;
};

/// Newman and Watts's small world, weighted as in the REDD paper: an edge weighs twice the product
/// of its ends' degrees.
struct SmallWorld {
  Node nodes = 100;
  Node neighbours = 2;     ///< M: on each side of the ring.
  double shortcut = 0.01;  ///< P: the probability of a shortcut, tried for each ordered pair.
};

/// Holme and Kim's power-law graph with clustering. Its ids and rows are shuffled.
struct PowerLaw {
  Node nodes = 10000;
  Node edges_per_node = 10;
  double triad = 0.5;  ///< The probability that an edge closes a triangle.
  /// The standard deviation of the weights' natural logarithm. 0 gives an unweighted graph.
  double spread = 1;
};

/// Linear in the edges. Throw UsageError for a parameter out of range.
Generated generate(const SmallWorld& model, const Context& context = {});
Generated generate(const PowerLaw& model, const Context& context = {});

/// Each node is named by its number.
Graph to_graph(Generated generated, const Context& context = {});
/// The columns `source`, `target` and, if there are weights, `weight`.
Table to_table(Generated generated);

}  // namespace nodekin
