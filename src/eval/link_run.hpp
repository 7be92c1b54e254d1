// The predictors on one split: the unit of work of a link evaluation.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "eval/link_plan.hpp"
#include "eval/run_split.hpp"

namespace nodekin {

const std::string& label_of(const Predictor& predictor);

/// A result for each predictor. Notes how many pairs a list of scores covers.
std::vector<RunResult> run_predictors(std::span<const Predictor> predictors, const LinkPlan& plan,
                                      const LinkProtocol& protocol, const RunSplit& split,
                                      const Context& context);

/// `evaluate_links` with only the runs from `begin` up to `end`, and only some of the predictors
/// that `plan` was made for. Its notes come with `begin` at 0, even if `end` is too.
std::vector<EvaluationResult> evaluate_link_runs(const Graph& graph,
                                                 std::span<const Predictor> predictors,
                                                 const LinkPlan& plan, const LinkProtocol& protocol,
                                                 unsigned begin, unsigned end,
                                                 const Context& context);

}  // namespace nodekin
