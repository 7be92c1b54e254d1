// For each point x in three dimensions, the weighted sum of its distances to all points:
//
//     S(x) = Σ_y w_y ‖x − y‖
//
// A fast multipole method computes all n sums in about O(n log n) time instead of O(n²).
#pragma once

#include <array>
#include <span>

#include "nodekin/buffer.hpp"
#include "nodekin/context.hpp"

namespace nodekin::distance {

struct WeightedPoint {
  std::array<double, 3> position;
  double weight;
};

/// Each sum has a relative error of at most 1e-11. No weight may be negative, and the squares of
/// the coordinates must not overflow.
Buffer<double> distance_sums(std::span<const WeightedPoint> points, const Context& context);

}  // namespace nodekin::distance
