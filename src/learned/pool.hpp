// The pool of one source's candidates: the union of what each retriever ranks first.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "kernels/sparse_rows.hpp"

namespace nodekin::learned {

class Pool {
 public:
  explicit Pool(Node nodes) : sums_(nodes), ranks_(nodes, absent) {}

  /// Empties the pool, for a list of `wanted` results among the targets that `admits` accepts. The
  /// retrievers' ranks are kept only if `ranked`.
  void begin(std::size_t wanted, std::function<bool(Node)> admits, bool ranked);

  [[nodiscard]] std::size_t wanted() const { return wanted_; }
  /// Distinct, in no order.
  [[nodiscard]] std::span<const Node> nodes() const { return nodes_; }
  /// The best rank that any retriever gave, from 0; `absent` for a node outside the pool.
  [[nodiscard]] Node rank(Node node) const { return ranks_[node]; }
  static constexpr Node absent = ~Node{0};

  /// Takes the first `count` admitted nodes of a ranking.
  void take_first(std::span<const Node> ranking, std::size_t count);
  /// Takes each of these nodes that is admitted, with the middle rank.
  void take_all(std::span<const Node> nodes);
  /// Takes the `count` admitted entries of largest value. If there are `discounts`, which are at
  /// most 1, each value is first multiplied by its node's.
  void take_best(std::span<const SparseEntry> entries, std::size_t count,
                 std::span<const float> discounts = {});
  /// Replaces a sparse vector by its product with a matrix. It is a beam search: only the largest
  /// entries are followed, up to a number of edges that is proportional to the results wanted.
  void spread(std::vector<SparseEntry>& entries, const Adjacency& matrix);

 private:
  void take(Node node, std::size_t rank);

  std::size_t wanted_ = 0;
  std::function<bool(Node)> admits_;
  bool ranked_ = false;
  PositiveSums sums_;
  Buffer<Node> ranks_;
  std::vector<Node> nodes_;
  std::vector<SparseEntry> best_;
};

}  // namespace nodekin::learned
