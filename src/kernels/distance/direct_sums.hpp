// The near field of the fast multipole method: distance sums between two small sets, pair by pair.
#pragma once

#include <span>

#include "kernels/distance/distance_sums.hpp"

namespace nodekin::distance {

/// Adds to each set's sums the weighted distances to the other set. The two may be the same set.
void add_distances(std::span<const WeightedPoint> first, double* first_sums,
                   std::span<const WeightedPoint> second, double* second_sums);

}  // namespace nodekin::distance
