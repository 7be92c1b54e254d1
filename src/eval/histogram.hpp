// A histogram of the negatives' scores, with the positives' scores as its bin edges. Every ranking
// metric can be computed from it.
//
// Only the positives are sorted. A negative is counted in the bucket at or between their values, so
// memory does not grow with the negatives, and many equal ones can be added at once. The counts are
// integers, so their sums do not depend on the threads.
#pragma once

#include <cstdint>
#include <numeric>
#include <span>
#include <vector>

#include "kernels/buckets.hpp"

namespace nodekin {

/// Some negatives: how many, and the sum of their weights.
struct RankMass {
  std::uint64_t count = 0;
  std::uint64_t weight = 0;

  RankMass& operator+=(RankMass other) {
    count += other.count;
    weight += other.weight;
    return *this;
  }
};

struct RankHistogram {
  Buckets buckets;
  std::vector<RankMass> negatives;  ///< For each bucket.

  RankHistogram(std::span<const double> positives, const Context& context)
      : buckets(positives, context), negatives(buckets.size()) {}

  void add(double value, RankMass mass) { negatives[buckets.find(value)] += mass; }
  [[nodiscard]] std::uint64_t positive_count() const {
    return std::reduce(buckets.positives().begin(), buckets.positives().end());
  }
  [[nodiscard]] RankMass negative_mass() const {
    RankMass total;
    for (const RankMass mass : negatives) total += mass;
    return total;
  }
};

}  // namespace nodekin
