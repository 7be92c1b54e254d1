// A k-d tree with 16 children to a branch, for exact radius search over Hellinger embeddings.
//
// The tree only rules nodes out; a visitor computes the true divergence of the rest, and shrinks
// the radius as it finds better ones. A coordinate may be missing (NaN), and then adds nothing to a
// distance. A query takes about logarithmic time if the points have few effective dimensions, and
// linear time at worst.
//
// The boxes of a branch's children are tested together, one to a SIMD lane. Boxes and points are
// stored as floats relative to their branch's corner, which doubles the SIMD width and still
// separates neighbours that differ only in the twelfth digit.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "kernels/role/kd_tree.hpp"
#include "kernels/role/visitor.hpp"

namespace nodekin::role {

/// A query's embedding, and the visitor that receives the nodes near it.
struct TreeQuery {
  const Embedding* embedding;
  Visitor* visitor;
};

class WideTree {
 public:
  static constexpr std::size_t fanout = 16;
  static constexpr std::size_t max_batch = 64;

  struct Child {
    Presence presence;
    std::uint64_t start;  ///< A branch's number, or where a leaf's points are among the floats.
    std::uint32_t first;  ///< A leaf's first position in `nodes()`.
    std::uint32_t size;   ///< 0 for a branch.
  };
  struct Branch {
    std::uint64_t bounded;  ///< The coordinates that some child's box bounds.
    std::uint64_t start;    ///< Among the floats: for each coordinate, 16 lows and 16 highs.
    double error;           ///< The largest rounding error of its floats.
    std::uint32_t first;    ///< Its first child.
    std::uint16_t size;
  };

  /// `nodes` is not empty.
  WideTree(std::span<const Node> nodes, const Embeddings& embeddings, const Context& context);

  /// For each query, visits every node within its visitor's radius, mostly the nearer ones first.
  /// There are at most `max_batch`, and it is fastest if they are near each other. Some visits may
  /// be left in the queue.
  void search(std::span<const TreeQuery> queries, VisitQueue& queue, const Context& context) const;

  /// The nodes, with near ones together.
  [[nodiscard]] std::span<const Node> nodes() const { return nodes_; }
  [[nodiscard]] std::size_t width() const { return width_; }
  [[nodiscard]] double error() const { return error_; }
  /// See `Embeddings::whole`.
  [[nodiscard]] bool whole() const { return whole_; }
  /// The root is number 0.
  [[nodiscard]] const Branch& branch(std::size_t number) const { return branches_[number]; }
  [[nodiscard]] const Child* children(const Branch& branch) const {
    return &children_[branch.first];
  }
  [[nodiscard]] const double* corner(std::size_t number) const {
    return &corners_[number * width_];
  }
  /// Offsets from a corner, times `scale()`. A leaf has `leaf_size` for each coordinate.
  [[nodiscard]] const float* floats(std::uint64_t start) const { return floats_.data() + start; }
  [[nodiscard]] double scale() const { return scale_; }

 private:
  std::vector<std::uint32_t> lay_out(const KdTree& binary_tree);
  void fill(std::size_t number, std::span<const std::uint32_t> cells, const KdTree& binary_tree,
            const Embeddings& embeddings);

  std::size_t width_;
  double error_;
  bool whole_;
  double scale_ = 1;
  Buffer<Node> nodes_;
  std::vector<Branch> branches_;
  std::vector<Child> children_;
  Buffer<double> corners_;
  Buffer<float> floats_;
};

}  // namespace nodekin::role
