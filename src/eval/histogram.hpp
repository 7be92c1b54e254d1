// A histogram of the negatives' scores, with the positives' scores as its bin edges. Every ranking
// metric can be computed from it.
//
// Only the positives are sorted. A negative is counted in the bucket at or between their values, so
// memory does not grow with the negatives, and many equal ones can be added at once. The counts are
// integers, so their sums do not depend on the threads. A lookup table over the leading bits of a
// value finds its bucket, most often without a binary search.
#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <span>
#include <vector>

namespace nodekin {

/// An integer that sorts as the value does, with no score below everything.
using Key = std::uint64_t;

inline constexpr Key no_score = 0;

inline Key key_of(double value) {
  // Adding zero turns −0 into +0.
  const auto bits = std::bit_cast<Key>(value + 0.0);
  const Key key = bits ^ ((0 - (bits >> 63U)) | (Key{1} << 63U));
  return std::isnan(value) ? no_score : key;
}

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

/// Buckets for values, lowest first. Bucket 0 is for no score, each further even one for a value
/// that a positive has, and each odd one for what lies between.
class Buckets {
 public:
  explicit Buckets(std::span<const double> positives);

  [[nodiscard]] std::size_t size() const { return positives_.size(); }
  /// How many positives each bucket holds.
  [[nodiscard]] std::span<const std::uint64_t> positives() const { return positives_; }

  [[nodiscard]] std::size_t find(double value) const {
    const Key key = key_of(value);
    const std::size_t cell = cell_of(key);
    std::size_t level = below_[cell];
    level += static_cast<std::size_t>(key >= levels_[level + 1]);
    if (key >= levels_[level + 1]) [[unlikely]] {
      level = search(key, level, below_[cell + 1]);
    }
    return (2 * level) + static_cast<std::size_t>(key > levels_[level]);
  }

 private:
  [[nodiscard]] std::size_t cell_of(Key key) const {
    return (std::min(std::max(key, lowest_), highest_) - lowest_) >> shift_;
  }
  [[nodiscard]] std::size_t search(Key key, std::size_t first, std::size_t last) const;

  std::vector<Key> levels_;  ///< No score, the positives' distinct keys, and one above any key.
  std::vector<std::uint64_t> positives_;
  std::vector<std::uint32_t> below_;  ///< For each cell of the table, the last level before it.
  Key lowest_ = 0;
  Key highest_ = 0;
  std::size_t shift_ = 0;
};

struct RankHistogram {
  Buckets buckets;
  std::vector<RankMass> negatives;  ///< For each bucket.

  explicit RankHistogram(std::span<const double> positives)
      : buckets(positives), negatives(buckets.size()) {}

  void add(double value, RankMass mass) { negatives[buckets.find(value)] += mass; }
  [[nodiscard]] std::uint64_t positive_count() const;
  [[nodiscard]] RankMass negative_mass() const;
};

}  // namespace nodekin
