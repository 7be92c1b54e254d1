// Ranking metrics, from a histogram or from one item's rank counts. None depends on how ties are
// ordered.
//
// `sample_weight` is how many non-edges each counted negative represents: 1 unless they were
// sampled.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "eval/histogram.hpp"
#include "kernels/rank_counts.hpp"

namespace nodekin {

/// The chance that a positive outranks a negative, a tie counting a half. Negatives are drawn in
/// proportion to `by`.
double auc(const RankHistogram& histogram, std::uint64_t RankMass::* by = &RankMass::count);

/// The mean over the positives of the precision among all that score as high. A tie enters whole,
/// as in scikit-learn, so that one value for every pair gives the share of positives.
double average_precision(const RankHistogram& histogram, double sample_weight);

/// The expected share of positives among as many top pairs as there are positives.
double top_precision(const RankHistogram& histogram, double sample_weight);

/// The positives among the first `places` pairs that have a value of at least `lowest`.
struct TopPositives {
  std::uint64_t count = 0;
  /// The value at the last place, if the count is left open by a tie of both classes there.
  std::optional<double> open_tie;
};
TopPositives positives_in_top(const RankHistogram& histogram, std::uint64_t places, double lowest);

/// Hits@K as the Open Graph Benchmark defines it: the share of the positives that score strictly
/// above the K-th best negative, and 1 if there are fewer negatives.
double ogb_hits(const RankHistogram& histogram, std::uint64_t places);

/// The precision on first reaching a recall of 1%, 2%, ... 100%.
std::vector<double> precision_curve(const RankHistogram& histogram, double sample_weight);

/// For each bucket, the share of the other class that an item there is ranked correctly against.
/// The AUC is its mean over either class, and its spread gives the AUC's sampling error.
struct Placements {
  std::vector<double> positive;
  std::vector<double> negative;
};
Placements placements(const RankHistogram& histogram);

/// Expectations over the orders of the tie: of 1 / rank, and of being among the first `places`.
double reciprocal_rank(RankCounts rank);
double hits(RankCounts rank, std::uint64_t places);

}  // namespace nodekin
