// What the tasks of `evaluate` share.
#pragma once

#include <string>
#include <vector>

#include "api/options.hpp"

namespace nodekin::api {

/// Adds `-m` to the options, takes several graphs, and writes a row a measure for people.
CommandDefinition evaluation_command(Command described, const std::string& usual_measures);

/// The summary, the curves and each run's values, under the graph's name in the request.
Result evaluation_result(const Request& request, std::vector<EvaluationResult> evaluated);

}  // namespace nodekin::api
