#include "eval/histogram.hpp"

#include <limits>
#include <numeric>

namespace nodekin {

Buckets::Buckets(std::span<const double> positives) : levels_{no_score}, positives_{0, 0} {
  std::vector<Key> keys(positives.size());
  std::ranges::transform(positives, keys.begin(), key_of);
  std::ranges::sort(keys);
  for (const Key key : keys) {
    if (key != levels_.back()) {
      levels_.push_back(key);
      positives_.resize(2 * levels_.size());
    }
    ++positives_[positives_.size() - 2];
  }

  // Zero and no score lie far from the other keys, and would leave most of the table empty.
  std::erase_if(keys, [](Key key) { return key == no_score || key == key_of(0); });
  if (!keys.empty()) {
    const Key cells = std::min<Key>(16 * levels_.size(), 1U << 18U);
    shift_ = std::bit_width((keys.back() - keys.front()) / cells);
    // One cell lower, so that zero has a cell to itself.
    lowest_ = keys.front() - std::min(keys.front(), Key{1} << shift_);
    highest_ = keys.back();
  }
  below_.resize(cell_of(highest_) + 2);
  for (std::size_t level = 1; level < levels_.size(); ++level)
    ++below_[cell_of(levels_[level]) + 1];
  std::partial_sum(below_.begin(), below_.end(), below_.begin());
  levels_.push_back(std::numeric_limits<Key>::max());
}

std::size_t Buckets::search(Key key, std::size_t first, std::size_t last) const {
  for (std::size_t length = last - first + 1; length > 1;) {
    const std::size_t half = length / 2;
    first += levels_[first + half] <= key ? half : 0;
    length -= half;
  }
  return first;
}

std::uint64_t RankHistogram::positive_count() const {
  return std::reduce(buckets.positives().begin(), buckets.positives().end());
}

RankMass RankHistogram::negative_mass() const {
  RankMass total;
  for (const RankMass mass : negatives) total += mass;
  return total;
}

}  // namespace nodekin
