// Builds a binary k-d tree (Bentley, 1975) over embeddings, in O(n log n) time for each coordinate.
//
// A cell is split first by which coordinates its points lack, because one point that lacks a
// coordinate makes the cell's box unbounded along it. Otherwise it is split near the mean of the
// coordinate with the largest variance.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "nodekin/graph.hpp"

namespace nodekin::role {

inline constexpr std::size_t leaf_size = 32;
inline constexpr std::size_t max_dimensions = 64;

using Embedding = std::array<double, max_dimensions>;

struct Embeddings {
  Buffer<double> coordinates;  ///< A row of `width` for each node; NaN where one is missing.
  std::size_t width;
  double error;  ///< How far rounding may have moved an embedding or a query.
  /// Whether every position of a signature is a coordinate. A node that has none in common with the
  /// query is then no result.
  bool whole = false;

  [[nodiscard]] const double* row(std::size_t index) const { return &coordinates[index * width]; }
};

/// Bit masks of the coordinates that all, and that any, of some embeddings have.
struct Presence {
  std::uint64_t in_all = ~std::uint64_t{0};
  std::uint64_t in_any = 0;

  void add(Presence other) {
    in_all &= other.in_all;
    in_any |= other.in_any;
  }
};

struct KdTree {
  struct Cell {
    std::uint32_t begin;  ///< Its range of `rows`.
    std::uint32_t end;
    std::uint32_t children = 0;  ///< The first of two consecutive cells, or 0 for a leaf.
    std::uint32_t leaves = 1;
    Presence presence;
  };
  struct Extent {
    double low;
    double high;
  };

  Buffer<std::uint32_t> rows;
  Buffer<Cell> cells;    ///< The root is the first.
  Buffer<Extent> boxes;  ///< For each cell and coordinate; unbounded if a point lacks it.
  double largest = 0;    ///< The largest absolute value of any coordinate.
};

KdTree build_kd_tree(const Embeddings& embeddings, const Context& context);

}  // namespace nodekin::role
