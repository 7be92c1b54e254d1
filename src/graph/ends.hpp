// The ends of a pair: their sides, and their order.
#pragma once

#include <cstdint>

#include "nodekin/graph.hpp"

namespace nodekin {

/// 0 for left and 1 for right. Every node of a one-mode graph is on the left.
inline std::uint8_t side_of(const Graph& graph, Node node) {
  const auto& sides = graph.node_set().sides;
  return sides.empty() ? 0 : sides[node];
}

/// Whether any of `arcs`, which join the graph's nodes, starts on the right side.
inline bool leaves_right_side(const Graph& graph, const Adjacency& arcs) {
  for (Node node = 0; node < graph.nodes(); ++node) {
    if (side_of(graph, node) == 1 && arcs.degree(node) != 0) return true;
  }
  return false;
}

/// The pair with its lower node first, unless the graph is directed.
inline Pair canonical(const Graph& graph, Pair pair) {
  return pair.source <= pair.target || graph.directed() ? pair : Pair{pair.target, pair.source};
}

}  // namespace nodekin
