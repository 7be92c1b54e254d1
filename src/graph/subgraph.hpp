// Parts of a graph: some of its nodes, and the records behind its edges.
#pragma once

#include <limits>
#include <span>
#include <vector>

#include "nodekin/builder.hpp"

namespace nodekin {

/// The new numbers of some nodes, which keep their order.
class Renumbering {
 public:
  /// `kept` ascends, and holds numbers below `nodes`.
  Renumbering(std::vector<Node> kept, Node nodes);

  [[nodiscard]] std::span<const Node> kept() const { return kept_; }
  [[nodiscard]] bool keeps(Node node) const { return numbers_[node] != dropped; }
  [[nodiscard]] bool keeps(Pair pair) const { return keeps(pair.source) && keeps(pair.target); }
  /// For a pair that is kept.
  [[nodiscard]] Pair to_new(Pair pair) const {
    return {numbers_[pair.source], numbers_[pair.target]};
  }
  [[nodiscard]] std::vector<Pair> to_old(std::vector<Pair> pairs) const;

  /// The entries between kept nodes. A matrix without rows stays so.
  [[nodiscard]] Adjacency restricted(const Adjacency& rows) const;
  /// The induced subgraph, with the names, sides, attributes and events of what is kept.
  [[nodiscard]] Graph restricted(const Graph& graph) const;

 private:
  static constexpr Node dropped = std::numeric_limits<Node>::max();

  std::vector<Node> kept_;
  std::vector<Node> numbers_;
};

/// The timed records of `source` that add to an edge of `graph`, which has the same nodes. Loops,
/// and records dropped for their weight, add to none.
Records events_on_edges(const Graph& source, const Graph& graph);

}  // namespace nodekin
