#include "kernels/buckets.hpp"

#include <limits>
#include <numeric>

#include "core/parallel.hpp"

namespace nodekin {
namespace {

// For more values than this, a histogram is faster than a scan for each.
constexpr std::size_t most_scans = 32;
constexpr std::size_t keys_sorted_alone = 4096;

// A merge sort, whose runs the threads share.
std::vector<Key> sorted_keys(std::span<const double> values, const Context& context) {
  std::vector<Key> keys(values.size());
  std::ranges::transform(values, keys.begin(), key_of);
  Key* const first = keys.data();
  std::size_t run = std::max(keys_sorted_alone, (keys.size() / thread_count(context)) + 1);
  parallel_for(context, keys.size(), run,
               [&](Chunk chunk) { std::sort(first + chunk.begin, first + chunk.end); });
  for (; run < keys.size(); run *= 2) {
    parallel_for(context, keys.size(), 2 * run, [&](Chunk chunk) {
      std::inplace_merge(first + chunk.begin, first + std::min(chunk.begin + run, chunk.end),
                         first + chunk.end);
    });
  }
  return keys;
}

}  // namespace

Buckets::Buckets(std::span<const double> positives, const Context& context)
    : levels_{no_score}, positives_{0, 0} {
  std::vector<Key> keys = sorted_keys(positives, context);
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

void count_ranks_of_each(std::span<const double> others, std::span<const double> values,
                         std::span<RankCounts> ranks) {
  if (values.size() <= most_scans) {
    std::ranges::transform(values, ranks.begin(),
                           [&](double value) { return count_ranks(others, value); });
    return;
  }
  const Buckets buckets(values, {.threads = 1});
  std::vector<std::uint64_t> up_to(buckets.size() + 1);
  for (const double other : others) ++up_to[buckets.find(other) + 1];
  std::partial_sum(up_to.begin(), up_to.end(), up_to.begin());
  std::ranges::transform(values, ranks.begin(), [&](double value) {
    const std::size_t bucket = buckets.find(value);
    return RankCounts{others.size() - up_to[bucket + 1], up_to[bucket + 1] - up_to[bucket]};
  });
}

}  // namespace nodekin
