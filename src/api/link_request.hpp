// What a resolved request for `evaluate links` asks for, and its result, whether it is run whole or
// in parts.
#pragma once

#include <span>
#include <vector>

#include "api/command.hpp"
#include "eval/link_plan.hpp"

namespace nodekin::api {

/// The protocol as far as it decides the splits.
LinkProtocol splitting_of(const Request& request);
LinkProtocol protocol_of(const Request& request);

/// With the seed of the splits that were read, if any were.
Context with_split_seed(const Request& request, Context context);

/// The files of scores, the measures, the caller's functions, and the baselines.
std::vector<Predictor> predictors_of(const Task& task, const LinkProtocol& protocol);

/// The tables, with the paired differences. Notes who leads.
Result links_result(const Request& request, std::vector<EvaluationResult> evaluated,
                    std::span<const Predictor> predictors, const Context& context);

/// The estimate for all runs, on one core.
double seconds_of(const LinkPlan& plan, const LinkProtocol& protocol);

/// How a cluster shares the runs.
Partition link_runs_in_parts();

}  // namespace nodekin::api
