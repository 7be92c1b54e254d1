// Finding nodes by name, for a caller that asks many times.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "nodekin/graph.hpp"

namespace nodekin {

class NodeIndex {
 public:
  explicit NodeIndex(Graph graph);

  /// None for a name that is unknown, or that could mean two nodes. `find_nodes` reports both.
  [[nodiscard]] std::optional<Node> find(std::string_view name) const;

 private:
  struct State;
  std::shared_ptr<const State> state_;
};

/// As `find_nodes`, for a request that cannot go on without any of them.
std::vector<Node> require_nodes(const Graph& graph, std::span<const std::string> names,
                                const Context& context = {});

}  // namespace nodekin
