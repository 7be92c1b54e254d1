// Ranks held-out edges against a sample of the non-edges.
#pragma once

#include <span>

#include "eval/histogram.hpp"
#include "graph/split.hpp"
#include "kernels/scorer.hpp"

namespace nodekin {

struct SampledPairs {
  RankHistogram histogram;
  /// Of the AUC, as an estimate of this split's exact AUC.
  double standard_error = 0;
  /// How many equal negatives would be as precise as these are under their degree weights.
  double effective_negatives = 0;
};

/// `positives` are some or all of the split's, drawn without replacement.
SampledPairs rank_sampled_pairs(const Scorer& scorer, const Split& split,
                                std::span<const Pair> positives, std::span<const Pair> negatives,
                                const Context& context);

}  // namespace nodekin
