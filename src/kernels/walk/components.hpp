// Strongly connected components, by Tarjan's algorithm (1972), without recursion and in linear
// time. For an undirected graph they are the connected components.
#pragma once

#include <span>
#include <vector>

#include "nodekin/graph.hpp"

namespace nodekin {

struct Components {
  std::vector<Node> labels;        ///< Each node's component.
  std::vector<Node> order;         ///< The nodes, component by component.
  std::vector<Node> starts = {0};  ///< Where each component starts in `order`.

  [[nodiscard]] Node count() const { return static_cast<Node>(starts.size() - 1); }
  [[nodiscard]] std::span<const Node> members(Node component) const {
    return {order.data() + starts[component], order.data() + starts[component + 1]};
  }
};

Components strong_components(const Adjacency& rows, const Context& context);

}  // namespace nodekin
