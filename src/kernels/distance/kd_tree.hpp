// A k-d tree (Bentley, 1975) over weighted points in three dimensions. Each cell is split at the
// midpoint of its longest axis. Building it takes one pass over the points for each level.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "kernels/distance/chebyshev_grid.hpp"

namespace nodekin::distance {

struct KdTree {
  struct Cell {
    std::size_t begin;  ///< Its range of `points`.
    std::size_t end;
    std::size_t parent = 0;
    std::size_t children = 0;  ///< The first of two consecutive cells, or 0 for a leaf.
    Box box;
    double weight = 0;
  };

  /// In the cells' order, and shifted so that their mean is the origin, where doubles are densest.
  Buffer<WeightedPoint> points;
  Buffer<std::uint32_t> order;      ///< Each point's index in the caller's list.
  std::vector<Cell> cells;          ///< The root is the first.
  std::vector<std::size_t> levels;  ///< The first cell of each level, and then the number of cells.
  /// A lower bound on the mean distance from any position to the points.
  double min_mean_distance = 0;

  static std::size_t sibling(std::size_t cell) { return cell % 2 == 0 ? cell - 1 : cell + 1; }
};

/// `points` is not empty.
KdTree build_kd_tree(std::span<const WeightedPoint> points, const Context& context);

}  // namespace nodekin::distance
