// Small graphs for tests. Node i is named by the number i.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "nodekin/graph.hpp"

namespace nodekin::test {

struct Edge {
  Node source;
  Node target;
  double weight = 1;
};

/// Unweighted if every weight is 1. Loops are dropped and repeats summed.
Graph make_graph(Node nodes, const std::vector<Edge>& edges, bool directed = false);

/// The same edges as a two-mode graph. `sides` has 0 or 1 for each node.
Graph with_sides(const Graph& graph, std::vector<std::uint8_t> sides);

enum class Weights : std::uint8_t { unit, small_integers, tenths, log_normal, extreme };

/// About `edges` edges, with uneven degrees. `extreme` weights run from 1e-9 to 1e12.
Graph random_graph(std::uint64_t seed, Node nodes, std::size_t edges, bool directed,
                   Weights weights);

struct NamedGraph {
  std::string name;
  Graph graph;
};

/// Stars, rings, cliques, twins, isolated nodes, one edge, no edge, and random graphs with each
/// kind of weight, directed and not. None has more than 40 nodes.
const std::vector<NamedGraph>& awkward_graphs();

/// The n × n weights, 0 where there is no edge.
std::vector<std::vector<double>> dense_weights(const Graph& graph);

}  // namespace nodekin::test
