// The REDD paper compares one random positive with one random negative, many times. Comparing each
// sampled negative with every positive has the same expectation and less variance, at the same
// cost.
#include "eval/sampled_pairs.hpp"

#include <cmath>
#include <vector>

#include "eval/all_pairs.hpp"
#include "eval/metrics.hpp"
#include "query/pairs.hpp"

namespace nodekin {
namespace {

// DeLong's variance of the AUC, with the positives drawn from a finite `population`.
double standard_error(const RankHistogram& histogram, double population) {
  const Placements shares = placements(histogram);
  const double area = auc(histogram);
  double positive_squares = 0;
  double negative_squares = 0;
  for (std::size_t bucket = 0; bucket < histogram.buckets.size(); ++bucket) {
    positive_squares += static_cast<double>(histogram.buckets.positives()[bucket]) *
                        std::pow(shares.positive[bucket] - area, 2);
    negative_squares += static_cast<double>(histogram.negatives[bucket].count) *
                        std::pow(shares.negative[bucket] - area, 2);
  }
  const auto positives = static_cast<double>(histogram.positive_count());
  const auto negatives = static_cast<double>(histogram.negative_mass().count);
  double variance = negative_squares / (negatives * (negatives - 1));
  if (positives < population) {
    variance += positive_squares / (positives * (positives - 1)) * (1 - (positives / population));
  }
  return std::sqrt(variance);
}

}  // namespace

SampledPairs rank_sampled_pairs(const Scorer& scorer, const Split& split,
                                std::span<const Pair> positives, std::span<const Pair> negatives,
                                const Context& context) {
  // Asked together, a source that has both costs one row.
  std::vector<Pair> pairs(positives.begin(), positives.end());
  pairs.insert(pairs.end(), negatives.begin(), negatives.end());
  const Buffer<double> values = pair_values(scorer, pairs, context);

  RankHistogram histogram({values.data(), positives.size()}, context);
  const DegreeProduct weights(split.whole, context);
  double squares = 0;
  for (std::size_t index = positives.size(); index < pairs.size(); ++index) {
    const std::uint64_t weight =
        weights.from(pairs[index].source) * weights.to(pairs[index].target);
    histogram.add(values[index], {1, weight});
    squares += std::pow(static_cast<double>(weight), 2);
  }
  const double effective =
      std::pow(static_cast<double>(histogram.negative_mass().weight), 2) / squares;
  const double error = standard_error(histogram, static_cast<double>(split.positive_count()));
  return {std::move(histogram), error, effective};
}

}  // namespace nodekin
