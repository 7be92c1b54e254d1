#include "api/link_request.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "api/evaluate.hpp"
#include "api/split_files.hpp"
#include "eval/paired.hpp"

namespace nodekin::api {
namespace {

unsigned count_of(const Request& request, std::string_view name) {
  return static_cast<unsigned>(request.get<std::uint64_t>(name));
}

// The paired differences of every metric, after columns that name the graph and the metric.
Table differences_of(const Request& request, std::span<const EvaluationResult> evaluated) {
  Table all;
  Texts seen;
  for (const EvaluationResult& one : evaluated) {
    for (const Metric& metric : one.runs.at(0).metrics) {
      if (std::ranges::count(seen, metric.name) != 0) continue;
      seen.push_back(metric.name);
      Table table = compare_pairs(evaluated, metric.name, request.get<double>("holdout"));
      table.columns.insert(table.columns.begin(),
                           {{"graph", Texts(table.rows(), request.get<std::string>("name"))},
                            {"metric", Texts(table.rows(), metric.name)}});
      append_rows(all, std::move(table));
    }
  }
  return all;
}

}  // namespace

LinkProtocol splitting_of(const Request& request) {
  return {.runs = count_of(request, "runs"),
          .holdout = request.get<double>("holdout"),
          .keep_connected = request.get<bool>("keep-connected"),
          .temporal = request.get<bool>("temporal"),
          .test = request.find<std::vector<Pair>>("test"),
          .samples = request.get<std::uint64_t>("samples"),
          .all_nodes = request.get<bool>("all-nodes"),
          .cold_start = request.get<bool>("cold-start"),
          .trust_scores = request.given("trust-scores") && request.get<bool>("trust-scores"),
          .test_negatives = request.get<std::vector<Pair>>("negatives"),
          .unknown_test_pairs = request.get<std::uint64_t>("unknown-pairs")};
}

LinkProtocol protocol_of(const Request& request) {
  LinkProtocol protocol = splitting_of(request);
  protocol.top = count_of(request, "top");
  protocol.k = count_of(request, "k");
  protocol.sources = count_of(request, "sources");
  return protocol;
}

Context with_split_seed(const Request& request, Context context) {
  context.seed = request.find<std::uint64_t>("split-seed").value_or(context.seed);
  return context;
}

std::vector<Predictor> predictors_of(const Task& task, const LinkProtocol& protocol) {
  std::vector<Predictor> predictors = score_lists(task, protocol.splits());
  for (Measure& named : task.measures()) predictors.emplace_back(std::move(named));
  for (const auto& function : task.request.get<std::vector<ScoreFunction>>("functions")) {
    predictors.emplace_back(function);
  }
  return with_baselines(task.graph(), std::move(predictors));
}

Result links_result(const Request& request, std::vector<EvaluationResult> evaluated,
                    std::span<const Predictor> predictors, const Context& context) {
  note_leads(context, request.get<std::string>("name"), evaluated, predictors,
             request.get<double>("holdout"));
  Table differences = differences_of(request, evaluated);
  Result result = evaluation_result(request, std::move(evaluated));
  result.details["differences"] = std::move(differences);
  return result;
}

double seconds_of(const LinkPlan& plan, const LinkProtocol& protocol) {
  return std::accumulate(plan.seconds.begin(), plan.seconds.end(), 0.0) * protocol.splits();
}

}  // namespace nodekin::api
