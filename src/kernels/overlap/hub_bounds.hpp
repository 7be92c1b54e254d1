// A weighted overlap measure's scores for the 16 children of a node of a `HubTree`, with SIMD.
//
// It does the arithmetic of weighted.hpp, in the same order. So a leaf gets its exact score, and
// since rounding is monotone, an inner node's bound needs no margin and can settle ties.
#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "kernels/overlap/hub_tree.hpp"

namespace nodekin::overlap {

/// One of a source's hubs, at a node that it reaches.
struct Cursor {
  HubTree::Branch branch;
  double side;  ///< The value of the source's edge to the hub.
  Node hub;
  Node position;  ///< In the source's row.
};

/// The children of one node.
struct Children {
  const HubTree::Level& level;
  Node first;
  std::span<const Cursor> cursors;  ///< In node order of the hubs.
};

using Bounds = std::array<double, HubTree::fan_out>;

/// How the values a and b of two edges to a common neighbour z make a score.
enum class Combination : std::uint8_t {
  sum,            ///< Σ (a + b) / divisor_z.
  cosine,         ///< Σ a·b, and at most 1.
  signed_cosine,  ///< The same, where values may be zero or negative.
  jaccard,        ///< Σ min(a, b), over the two totals less that sum.
};

/// Fills `bounds`, and returns a bit for each child whose bound is at least `threshold`.
unsigned bound_children(const Children& children, Combination combination,
                        std::span<const double> divisors, double source_total, double threshold,
                        Bounds& bounds);

}  // namespace nodekin::overlap
