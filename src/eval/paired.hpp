// The corrected resampled t-test (Nadeau and Bengio, Machine Learning 52, 2003) of two measures.
//
// Both saw the same splits, so their differences are paired. The splits share most of their edges
// and are not independent, so a plain t-test would find any difference significant, given enough
// runs. The correction multiplies the variance by 1/runs + holdout/(1 − holdout) instead of 1/runs.
#pragma once

#include <span>
#include <string_view>

#include "nodekin/evaluate.hpp"

namespace nodekin {

/// The two-sided p-value of Student's t with so many degrees of freedom.
double t_test_p_value(double t, std::size_t freedom);

/// The columns `measure rival difference wins losses p`, for each ordered pair of results that
/// have the metric in every run. `p` is two-sided, and 1 for a single run. `holdout` is the share
/// of the edges that each run held out.
Table compare_pairs(std::span<const EvaluationResult> results, std::string_view metric,
                    double holdout);

/// Notes by how much, and how surely, the best at the top of the list leads the next, and how each
/// of the caller's own predictors stands to the best, each also in AUC. `results` are those of
/// `predictors`, in order, which may be left out if all are measures.
void note_leads(const Context& context, std::string_view graph,
                std::span<const EvaluationResult> results, std::span<const Predictor> predictors,
                double holdout);

}  // namespace nodekin
