// From runs to tables. Sums go in run order, so runs made elsewhere give the same bytes.
#include <algorithm>

#include "eval/statistics.hpp"
#include "nodekin/evaluate.hpp"

namespace nodekin {

Table summarize(std::span<const EvaluationResult> results) {
  std::vector<std::string> graphs;
  std::vector<std::string> measures;
  std::vector<std::string> metrics;
  std::vector<std::string> protocols;
  Buffer<double> means;
  Buffer<double> deviations;
  Buffer<std::uint32_t> runs;
  for (const EvaluationResult& result : results) {
    if (result.runs.empty()) continue;
    for (const Metric& metric : result.runs[0].metrics) {
      const std::vector<double> values = values_of(result, metric.name);
      if (values.size() < result.runs.size()) continue;
      graphs.push_back(result.graph);
      measures.push_back(result.measure);
      metrics.push_back(metric.name);
      means.push_back(mean_of(values));
      deviations.push_back(deviation_of(values));
      runs.push_back(values.size());
      protocols.push_back(result.runs[0].protocol);
    }
  }
  return {{{"graph", graphs},
           {"measure", measures},
           {"metric", metrics},
           {"mean", means},
           {"sd", deviations},
           {"runs", runs},
           {"protocol", protocols}}};
}

Table run_values(std::span<const EvaluationResult> results) {
  std::vector<std::string> graphs;
  std::vector<std::string> measures;
  std::vector<std::string> metrics;
  Buffer<std::uint32_t> runs;
  Buffer<double> values;
  for (const EvaluationResult& result : results) {
    for (std::uint32_t run = 0; run < result.runs.size(); ++run) {
      for (const auto& [name, value] : result.runs[run].metrics) {
        graphs.push_back(result.graph);
        measures.push_back(result.measure);
        metrics.push_back(name);
        runs.push_back(run + 1);
        values.push_back(value);
      }
    }
  }
  return {{{"graph", graphs},
           {"measure", measures},
           {"metric", metrics},
           {"run", runs},
           {"value", values}}};
}

Table precision_recall(std::span<const EvaluationResult> results) {
  std::vector<std::string> graphs;
  std::vector<std::string> measures;
  Buffer<double> recalls;
  Buffer<double> precisions;
  for (const EvaluationResult& result : results) {
    if (result.runs.empty()) continue;
    const std::size_t points =
        std::ranges::min_element(result.runs, {}, [](const RunResult& run_result) {
          return run_result.curve.size();
        })->curve.size();
    for (std::size_t point = 0; point < points; ++point) {
      std::vector<double> values;
      values.reserve(result.runs.size());
      for (const RunResult& run_result : result.runs) values.push_back(run_result.curve[point]);
      graphs.push_back(result.graph);
      measures.push_back(result.measure);
      recalls.push_back(static_cast<double>(point + 1) / static_cast<double>(points));
      precisions.push_back(mean_of(values));
    }
  }
  return {
      {{"graph", graphs}, {"measure", measures}, {"recall", recalls}, {"precision", precisions}}};
}

}  // namespace nodekin
