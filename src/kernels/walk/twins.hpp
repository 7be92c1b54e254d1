// Twins, or structurally equivalent nodes: those that can be swapped without changing the graph,
// whether they are adjacent or not. They are found by hashing rows, in about linear time.
//
// Any other node gives twins the same score in exact arithmetic, but rounding may not, and would
// then decide their order. Reading each score from one representative pair makes such ties exact.
#pragma once

#include <vector>

#include "kernels/walk/arcs.hpp"

namespace nodekin {

class Twins {
 public:
  Twins(const TwoWayArcs& arcs, const Context& context);

  /// The lowest-numbered of a node and its twins.
  [[nodiscard]] Node first(Node node) const { return first_[node]; }
  /// The lowest-numbered of `target` and its twins that is not `source`.
  [[nodiscard]] Node representative(Node source, Node target) const {
    return first_[target] == source ? second_[source] : first_[target];
  }

 private:
  std::vector<Node> first_;
  std::vector<Node> second_;  ///< For the lowest of each set: the next, or itself if it is alone.
};

}  // namespace nodekin
