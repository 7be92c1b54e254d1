// The pairs that could be edges but are not: counted, listed or sampled.
//
// They are ordered pairs if the graph is directed, and pairs across the sides if it is two-mode.
// Sampling draws ranks in the sorted list of non-edges and unranks them in one pass over the graph.
// Unlike rejection sampling, k draws take O(n + m + k) time even on a nearly complete graph.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "core/random.hpp"
#include "nodekin/graph.hpp"

namespace nodekin {

std::uint64_t count_non_edges(const Graph& graph);

class NonEdges {
 public:
  explicit NonEdges(Graph graph);

  [[nodiscard]] std::uint64_t size() const { return size_; }
  /// The nodes that `source` could link to, in order: the other side if two-mode, and else all.
  [[nodiscard]] std::span<const Node> partners(Node source) const {
    return sides_[graph_.two_mode() ? 1 - graph_.node_set().sides[source] : 0];
  }
  /// How many non-edges start at `source`.
  [[nodiscard]] Node count_from(Node source) const;

  /// `all` and `sample` return sorted pairs, with source < target if the graph is undirected.
  [[nodiscard]] std::vector<Pair> all(const Context& context) const;
  /// Uniform, with replacement. There must be a non-edge.
  [[nodiscard]] std::vector<Pair> sample(std::uint64_t count, Random random,
                                         const Context& context) const;

 private:
  /// The non-edges that have these ranks, which must be in ascending order.
  [[nodiscard]] std::vector<Pair> unrank(std::span<const std::uint64_t> ranks,
                                         const Context& context) const;

  Graph graph_;
  std::array<std::vector<Node>, 2> sides_;
  std::uint64_t size_;
};

}  // namespace nodekin
