#pragma once

#include <memory>

#include "nodekin/builder.hpp"

namespace nodekin {

/// The same nodes and edges, for a measure that reads weights where some are negative.
inline Graph without_weights(const Graph& graph) {
  return graph.with_edges({graph.out().offsets, graph.out().targets},
                          std::make_shared<BuildReport>());
}

}  // namespace nodekin
