// One predictor on one split: the unit of work of a link evaluation.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "eval/link_plan.hpp"

namespace nodekin {

const std::string& label_of(const Predictor& predictor);

/// Notes how many pairs a list of scores covers.
RunResult run_predictor(const Predictor& predictor, const LinkPlan& plan, const Split& split,
                        unsigned run, const Context& context);

/// `evaluate_links` with only the runs from `begin` up to `end`. Its checks and notes come with
/// `begin` at 0, even if `end` is too.
std::vector<EvaluationResult> evaluate_link_runs(const Graph& graph,
                                                 std::span<const Predictor> predictors,
                                                 const LinkProtocol& protocol, unsigned begin,
                                                 unsigned end, const Context& context);

}  // namespace nodekin
