// Sparse rows as trees of maxima. All rows share one tree, whose leaves are the targets in a fixed
// order. A row keeps only the vertices above its own entries, each with the largest entry below it.
// So a sum of rows is bounded, over any subtree, by the same sum of their maxima there.
#pragma once

#include <bit>
#include <cstdint>
#include <span>

#include "core/double_double.hpp"
#include "nodekin/graph.hpp"

namespace nodekin::walk {

/// The shared tree. Its vertices are numbered level by level, from 0 for the root.
class TargetTree {
 public:
  static constexpr unsigned fan_out = 8;

  /// `targets` are some of `nodes` nodes, in the order of the leaves.
  TargetTree(std::span<const Node> targets, Node nodes);

  static Offset child(Offset vertex, unsigned place) { return (vertex * fan_out) + 1 + place; }
  static Offset parent(Offset vertex) { return (vertex - 1) / fan_out; }
  static unsigned place(Offset vertex) { return (vertex - 1) % fan_out; }

  [[nodiscard]] Offset first_leaf() const { return first_leaf_; }
  [[nodiscard]] Offset size() const { return lowest_.size(); }
  /// A target's leaf, or 0 for any other node.
  [[nodiscard]] Offset leaf(Node node) const { return leaves_[node]; }
  /// The lowest-numbered target below a vertex.
  [[nodiscard]] Node lowest(Offset vertex) const { return lowest_[vertex]; }

 private:
  Offset first_leaf_ = 1;
  Buffer<Offset> leaves_;
  Buffer<Node> lowest_;
};

/// One row's share of a vertex. A row's root comes first, and siblings lie side by side.
struct MaxCell {
  DoubleDouble largest;
  std::uint64_t places : 16;    ///< A bit for each child that the row has.
  std::uint64_t distance : 48;  ///< From this cell to the first of those.

  [[nodiscard]] const MaxCell* children() const { return this + distance; }
  /// Null if the row has nothing there.
  [[nodiscard]] const MaxCell* child(unsigned place) const {
    const unsigned bits = places;
    if (((bits >> place) & 1U) == 0) return nullptr;
    return children() + std::popcount(bits & ((1U << place) - 1));
  }
};

/// Empty for a row without entries.
using MaxTree = Buffer<MaxCell>;

/// Makes one row after another, each in time linear in its cells.
class MaxTreeBuilder {
 public:
  explicit MaxTreeBuilder(const TargetTree& tree)
      : tree_(tree), places_(tree.first_leaf(), 0), values_(tree.size() - tree.first_leaf()) {}

  /// At most once a row for each node. One that is not a target is ignored.
  void add(Node node, DoubleDouble value);
  /// Gives the row, and starts the next.
  MaxTree take();

 private:
  void fill(Offset vertex, std::size_t cell, MaxTree& row, std::size_t& used);

  const TargetTree& tree_;
  Buffer<std::uint16_t> places_;
  Buffer<DoubleDouble> values_;
  std::size_t cells_ = 0;
};

}  // namespace nodekin::walk
