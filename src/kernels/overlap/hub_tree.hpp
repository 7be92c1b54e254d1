// The posting lists of the *hubs*, the neighbours with many targets, as one block-max index (Ding
// and Suel, 2011) with many levels.
//
// The targets are sorted by their hubs, longest list first, so that like targets lie together. They
// are the leaves of a tree in which a node has 16 children. For each hub that reaches a leaf below
// it, a node holds the highest value of those edges. Scoring a node as if it were a target then
// bounds the scores of all its leaves.
//
// A hub has entries only for the nodes that it reaches, so the size is at most the hubs' edges
// times the depth.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "kernels/overlap/wedges.hpp"

namespace nodekin::overlap {

class HubTree {
 public:
  static constexpr unsigned fan_out = 16;
  /// A hub's posting list has at least this many targets.
  static constexpr Node min_length = 32;

  /// A hub's entry for an inner node. Its entries for the node's children lie together.
  struct Branch {
    std::uint64_t reached : fan_out;  ///< A bit for each child that the hub reaches.
    std::uint64_t first : 48;         ///< The first of their entries, on the level below.
    std::uint64_t ranks;  ///< Four bits for each child: how many of those come before it.

    [[nodiscard]] bool reaches(unsigned child) const { return ((reached >> child) & 1U) != 0; }
    [[nodiscard]] Offset entry(unsigned child) const {
      return first + ((ranks >> (4 * child)) & 15U);
    }
  };

  /// Level 0 holds the leaves. Each array is padded, so that a node's children can be read whole.
  struct Level {
    // For each entry. On an inner level, 0 counts as a value, since a leaf may lack the hub.
    Buffer<double> highest;
    Buffer<double> lowest;  ///< Empty unless the graph has signs.
    Buffer<Branch> branches;
    // For each node, over its leaves:
    Buffer<Node> least_target;
    Buffer<double> least_total;
  };

  /// What a measure's bounds need to know of the targets.
  struct Values {
    /// The value of a target's edge, from its weight.
    std::function<double(Node, double)> side = [](Node, double) { return 0.0; };
    std::span<const double> totals;  ///< A number for each target, or empty.
    bool has_signs = false;
  };

  HubTree(const Adjacency& lists, const Values& values, const Context& context);

  /// From the leaves to the root.
  [[nodiscard]] std::span<const Level> levels() const { return levels_; }
  /// A hub's entry for the root.
  [[nodiscard]] Branch root(Node hub) const { return levels_.back().branches[ranks_[hub]]; }
  /// Puts distinct sources in the order of the leaves, so that each finds the last one's entries in
  /// the cache.
  void order_sources(std::span<Node> sources) const;

 private:
  void add_level(Adjacency& reached, const Context& context);

  Buffer<Node> ranks_;  // Of each hub, by falling length.
  Buffer<Node> order_;  // The leaves, and then the other nodes.
  std::vector<Level> levels_;
};

}  // namespace nodekin::overlap
