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

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "kernels/role/kd_tree.hpp"

namespace nodekin::role {

/// Nodes are visited this many at a time, so that a shrinking radius can rule out the rest.
inline constexpr std::size_t visit_size = 12;

class Visitor {
 public:
  virtual ~Visitor() = default;
  /// Takes up to `visit_size` nodes that are within the radius, and may shrink the radius.
  virtual void visit(std::span<const Node> nodes) = 0;

  /// The squared distance beyond which no node is wanted.
  [[nodiscard]] double squared_radius() const { return squared_radius_; }
  /// Its square root, enlarged slightly so that rounding hides no node.
  [[nodiscard]] double radius() const { return radius_; }

 protected:
  void set_squared_radius(double squared_radius) {
    squared_radius_ = squared_radius;
    radius_ = std::sqrt(squared_radius) * (1 + 1e-5);
  }

 private:
  double squared_radius_ = 0;
  double radius_ = 0;
};

/// A query's embedding, and the visitor that receives the nodes near it.
struct TreeQuery {
  const double* embedding;
  Visitor* visitor;
};

class WideTree {
 public:
  static constexpr std::size_t fanout = 16;
  static constexpr std::size_t max_batch = 32;
  /// Boxes are stored in sets of this many: for each coordinate, their lows and then their highs.
  static constexpr std::size_t box_set = 8;

  struct Child {
    Presence presence;
    std::uint64_t start;  ///< A branch's number, or where a leaf's points are among the floats.
    std::uint32_t first;  ///< A leaf's first position in `nodes()`.
    std::uint32_t size;   ///< 0 for a branch.
  };
  struct Branch {
    std::uint64_t bounded;  ///< The coordinates that some child's box bounds.
    std::uint64_t start;    ///< Where its children's boxes are among the floats.
    double error;           ///< The largest rounding error of its floats.
    std::uint32_t first;    ///< Its first child.
    std::uint16_t size;
    bool mixed;  ///< Whether its points differ in which coordinates they lack.
  };

  /// `nodes` is not empty.
  WideTree(std::span<const Node> nodes, const Embeddings& embeddings, const Context& context);

  /// For each query, visits every node within its visitor's radius, mostly the nearer ones first.
  /// It is fastest if each `max_batch` consecutive queries are near each other.
  void search(std::span<const TreeQuery> queries) const;

  /// The nodes, with near ones together.
  [[nodiscard]] std::span<const Node> nodes() const { return nodes_; }
  [[nodiscard]] std::size_t width() const { return width_; }
  [[nodiscard]] double error() const { return error_; }
  [[nodiscard]] std::optional<double> sphere_centre() const { return sphere_centre_; }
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
  std::optional<double> sphere_centre_;
  double scale_ = 1;
  Buffer<Node> nodes_;
  std::vector<Branch> branches_;
  std::vector<Child> children_;
  Buffer<double> corners_;
  Buffer<float> floats_;
};

}  // namespace nodekin::role
