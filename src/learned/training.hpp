// Fits the model of `auto`, by hiding edges and learning to tell them from sampled non-edges.
//
// Nearly all non-edges are easy to reject, and the top of a ranking is decided among the few that
// are not. So most are drawn by short random walks (hard negative sampling). The probability of
// each draw is known, and adding its logarithm to the fitted log-odds undoes the bias, as in a
// case-control study. The ridge penalty then shrinks the model towards those walks, which are a
// good predictor already, instead of towards a constant.
#pragma once

#include <array>

#include "kernels/logistic.hpp"
#include "learned/features.hpp"

namespace nodekin::learned {

struct Fit {
  /// Gives the log-odds that a pair is a hidden edge, if one edge in ten is hidden.
  LogisticModel model;
  Offset positives = 0;
  Offset negatives = 0;
  Offset closing = 0;  ///< The positives that would close a triangle.
  /// For each feature group, the standard deviation over the examples of what it adds to the
  /// log-odds.
  std::array<double, feature_group_names.size()> importance{};
};

/// If the plan has no folds, the model is the first feature alone, which is `srw`.
Fit learn(const Graph& graph, const LearningPlan& plan, const Context& context);

}  // namespace nodekin::learned
