// Ranks many values against a few, the *positives*, and sorts only those.
//
// The positives' distinct values are the edges of a histogram's bins. A lookup table over the
// leading bits of a value finds its bucket, most often without a binary search.
#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <span>
#include <vector>

#include "kernels/rank_counts.hpp"
#include "nodekin/context.hpp"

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

/// Buckets for values, lowest first. Bucket 0 is for no score, each further even one for a value
/// that a positive has, and each odd one for what lies between.
class Buckets {
 public:
  Buckets(std::span<const double> positives, const Context& context);

  [[nodiscard]] std::size_t size() const { return positives_.size(); }
  /// How many positives each bucket holds.
  [[nodiscard]] std::span<const std::uint64_t> positives() const { return positives_; }

  /// The value of the positives in an even bucket other than 0.
  [[nodiscard]] double value_of(std::size_t bucket) const {
    const Key key = levels_[bucket / 2];
    return std::bit_cast<double>(key >> 63U == 0 ? ~key : key ^ (Key{1} << 63U));
  }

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

/// Sets `ranks` to what `count_ranks` gives for each of `values`, in near-linear time.
void count_ranks_of_each(std::span<const double> others, std::span<const double> values,
                         std::span<RankCounts> ranks);

}  // namespace nodekin
