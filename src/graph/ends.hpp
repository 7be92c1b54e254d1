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

/// The pair with its lower node first, unless the graph is directed.
inline Pair canonical(const Graph& graph, Pair pair) {
  return pair.source <= pair.target || graph.directed() ? pair : Pair{pair.target, pair.source};
}

}  // namespace nodekin
