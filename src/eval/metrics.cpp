#include "eval/metrics.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

namespace nodekin {
namespace {

struct ClassCounts {
  double positives = 0;
  double negatives = 0;

  [[nodiscard]] double all() const { return positives + negatives; }
};

// Calls `visit(here, so_far)` for each bucket from the best down. `so_far` includes `here`.
template <class Visit>
void descend(const RankHistogram& histogram, std::uint64_t RankMass::* by, double sample_weight,
             const Visit& visit) {
  ClassCounts so_far;
  for (std::size_t bucket = histogram.buckets.size(); bucket-- > 0;) {
    const ClassCounts here{static_cast<double>(histogram.buckets.positives()[bucket]),
                           static_cast<double>(histogram.negatives[bucket].*by) * sample_weight};
    so_far.positives += here.positives;
    so_far.negatives += here.negatives;
    visit(here, so_far);
  }
}

// For each a below 64, Σ 1/i over a < i ≤ 64.
constexpr std::array<double, 64> sums_to_64 = [] {
  std::array<double, 64> sums{};
  for (std::size_t after = 0; after < sums.size(); ++after) {
    for (std::size_t term = after + 1; term <= 64; ++term) {
      sums.at(after) += 1 / static_cast<double>(term);
    }
  }
  return sums;
}();

// Σ 1/i over after < i ≤ last. From 64 on, the harmonic numbers' asymptotic series is as accurate
// as a double.
double harmonic_sum(std::uint64_t after, std::uint64_t last) {
  double sum = 0;
  if (after < 64 && last >= 64) sum = sums_to_64.at(std::exchange(after, 64));
  while (after < last && (after < 64 || last - after < 8)) sum += 1 / static_cast<double>(++after);
  if (after == last) return sum;
  const auto correction = [](std::uint64_t count) {
    const double inverse = 1 / static_cast<double>(count);
    const double square = inverse * inverse;
    return (inverse / 2) - (square * ((1.0 / 12) - (square * ((1.0 / 120) - (square / 252)))));
  };
  return sum + std::log1p(static_cast<double>(last - after) / static_cast<double>(after)) +
         (correction(last) - correction(after));
}

}  // namespace

double auc(const RankHistogram& histogram, std::uint64_t RankMass::* by) {
  double wins = 0;
  ClassCounts total;
  descend(histogram, by, 1, [&](ClassCounts here, ClassCounts so_far) {
    wins += here.negatives * (so_far.positives - (here.positives / 2));
    total = so_far;
  });
  return wins / (total.positives * total.negatives);
}

double average_precision(const RankHistogram& histogram, double sample_weight) {
  double sum = 0;
  descend(histogram, &RankMass::count, sample_weight, [&](ClassCounts here, ClassCounts so_far) {
    if (here.positives > 0) sum += here.positives * so_far.positives / so_far.all();
  });
  return sum / static_cast<double>(histogram.positive_count());
}

double top_precision(const RankHistogram& histogram, double sample_weight) {
  const auto places = static_cast<double>(histogram.positive_count());
  double found = 0;
  descend(histogram, &RankMass::count, sample_weight, [&](ClassCounts here, ClassCounts so_far) {
    const double left = places - (so_far.all() - here.all());
    if (here.positives > 0 && left > 0) found += here.positives * std::min(1.0, left / here.all());
  });
  return found / places;
}

TopPositives positives_in_top(const RankHistogram& histogram, std::uint64_t places, double lowest) {
  std::uint64_t found = 0;
  const std::size_t lowest_bucket = histogram.buckets.find(lowest);
  for (std::size_t bucket = histogram.buckets.size(); places > 0 && bucket-- > lowest_bucket;) {
    const std::uint64_t positives = histogram.buckets.positives()[bucket];
    const std::uint64_t all = positives + histogram.negatives[bucket].count;
    if (all > places && positives != 0 && positives != all) {
      return {found, histogram.buckets.value_of(bucket)};
    }
    found += std::min(positives, places);
    places -= std::min(all, places);
  }
  return {found};
}

double ogb_hits(const RankHistogram& histogram, std::uint64_t places) {
  double found = 0;
  descend(histogram, &RankMass::count, 1, [&](ClassCounts here, ClassCounts so_far) {
    if (so_far.negatives < static_cast<double>(places)) found += here.positives;
  });
  return found / static_cast<double>(histogram.positive_count());
}

std::vector<double> precision_curve(const RankHistogram& histogram, double sample_weight) {
  const auto positives = static_cast<double>(histogram.positive_count());
  std::vector<double> curve;
  descend(histogram, &RankMass::count, sample_weight, [&](ClassCounts, ClassCounts so_far) {
    while (100 * so_far.positives >= static_cast<double>(curve.size() + 1) * positives) {
      curve.push_back(so_far.positives / so_far.all());
    }
  });
  return curve;
}

Placements placements(const RankHistogram& histogram) {
  const auto positives = static_cast<double>(histogram.positive_count());
  const auto negatives = static_cast<double>(histogram.negative_mass().count);
  Placements shares;
  descend(histogram, &RankMass::count, 1, [&](ClassCounts here, ClassCounts so_far) {
    shares.positive.push_back(1 - ((so_far.negatives - (here.negatives / 2)) / negatives));
    shares.negative.push_back((so_far.positives - (here.positives / 2)) / positives);
  });
  std::ranges::reverse(shares.positive);
  std::ranges::reverse(shares.negative);
  return shares;
}

double reciprocal_rank(RankCounts rank) {
  return harmonic_sum(rank.above, rank.above + rank.tied + 1) / static_cast<double>(rank.tied + 1);
}

double hits(RankCounts rank, std::uint64_t places) {
  if (rank.above >= places) return 0;
  return std::min(1.0,
                  static_cast<double>(places - rank.above) / static_cast<double>(rank.tied + 1));
}

}  // namespace nodekin
