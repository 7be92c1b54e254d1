// Lagrange interpolation between points and the Chebyshev grid around them. Either direction costs
// the number of points times the size of the grid.
#pragma once

#include <span>

#include "kernels/distance/chebyshev_grid.hpp"

namespace nodekin::distance {

/// The upward pass, which is the transpose of interpolation: distributes the weights of `points`
/// over the grid's points.
void anterpolate(const ChebyshevGrid& grid, std::span<const WeightedPoint> points,
                 std::span<WeightedPoint> grid_points);

/// The downward pass: adds to `sums` the sums at `points`, interpolated from those at the grid.
void interpolate(const ChebyshevGrid& grid, const double* grid_sums,
                 std::span<const WeightedPoint> points, double* sums);

}  // namespace nodekin::distance
