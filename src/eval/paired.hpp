// Whether one measure is really better than another, judged split by split.
//
// Both saw the same splits, so most of the luck of a split cancels in their difference. The splits
// share most of their edges, though, and a plain t-test would grow sure of anything with enough of
// them. Nadeau and Bengio's correction (Machine Learning 52, 2003) allows for that.
#pragma once

#include <span>
#include <string_view>

#include "nodekin/evaluate.hpp"

namespace nodekin {

/// The chance that Student's t, with so many degrees of freedom, is at least this far from 0.
double t_test_chance(double t, std::size_t freedom);

/// The columns `measure rival difference wins losses p`, for each ordered pair of findings that
/// have the metric in every run. `p` is two-sided, and 1 for a single run. `holdout` is the share
/// of the edges that each run held out.
Table compare_pairs(std::span<const EvaluationResult> findings, std::string_view metric,
                    double holdout);

/// Notes by how much, and how surely, the best AUC leads the next, and how each of the caller's own
/// predictors stands to the best of the others. `findings` are those of `predictors`, in order,
/// which may be left out if all are measures.
void note_leads(const Context& context, std::string_view graph,
                std::span<const EvaluationResult> findings, std::span<const Predictor> predictors,
                double holdout);

}  // namespace nodekin
