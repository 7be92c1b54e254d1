// `evaluate links` in parts, for a cluster.
#include <algorithm>
#include <memory>

#include "api/link_request.hpp"
#include "core/parallel.hpp"
#include "eval/link_run.hpp"

namespace nodekin::api {
namespace {

// An item is one predictor in one run, and the items of a run are consecutive.
void plan_runs(const Task& task, Plan& plan) {
  const Request& request = task.request;
  if (request.given("functions") || request.given("scores") || request.given("write-split")) {
    throw UsageError(
        "a cluster takes measures by name; write splits and evaluate your own scores on one "
        "machine");
  }
  const LinkProtocol protocol = protocol_of(request);
  const std::vector<Predictor> predictors = predictors_of(task, protocol);
  const Context context = with_split_seed(request, task.context);
  check_protocol(task.graph(), protocol);
  const LinkPlan sampling = plan_links(task.graph(), predictors, protocol, context);
  // No runs: only the checks and the notes.
  evaluate_link_runs(task.graph(), predictors, sampling, protocol, 0, 0, context);
  plan.work.assign(predictors.size() * protocol.splits(), 1);
  plan.most_items = plan.work.size();
  plan.seconds = seconds_of(sampling, protocol);
}

// A part has a row for each metric of each item, and one without a name for each point of a curve.
struct RunRows {
  Buffer<std::uint32_t> predictors;
  Buffer<std::uint32_t> runs;
  Texts labels;
  Texts protocols;
  Texts metrics;
  Buffer<double> values;

  void add(unsigned predictor, unsigned run, const std::string& label, const RunResult& found) {
    const auto add_row = [&](const std::string& metric, double value) {
      predictors.push_back(predictor);
      runs.push_back(run);
      labels.push_back(label);
      protocols.push_back(metric.empty() ? "" : found.protocol);
      metrics.push_back(metric);
      values.push_back(value);
    };
    for (const Metric& metric : found.metrics) add_row(metric.name, metric.value);
    for (const double precision : found.curve) add_row("", precision);
  }

  [[nodiscard]] Table table() const {
    return {{{"predictor", predictors},
             {"run", runs},
             {"measure", labels},
             {"protocol", protocols},
             {"metric", metrics},
             {"value", values}}};
  }
};

std::vector<EvaluationResult> from_run_rows(const Table& table, unsigned runs) {
  const auto numbers = [&](int place) -> auto& {
    return std::get<Buffer<std::uint32_t>>(table.columns.at(place).cells);
  };
  const auto texts = [&](int place) -> auto& {
    return std::get<Texts>(table.columns.at(place).cells);
  };
  std::vector<EvaluationResult> evaluated;
  for (std::size_t row = 0; row < table.rows(); ++row) {
    evaluated.resize(std::max<std::size_t>(evaluated.size(), numbers(0)[row] + 1));
    EvaluationResult& one = evaluated[numbers(0)[row]];
    one.measure = texts(2)[row];
    one.runs.resize(runs);
    RunResult& run = one.runs.at(numbers(1)[row]);
    const double value = std::get<Buffer<double>>(table.columns.at(5).cells)[row];
    if (texts(4)[row].empty()) {
      run.curve.push_back(value);
    } else {
      run.protocol = texts(3)[row];
      run.metrics.push_back({texts(4)[row], value});
    }
  }
  return evaluated;
}

class LinksJob : public Job {
 public:
  explicit LinksJob(const Task& task)
      : graph_(task.graph()),
        request_(task.request),
        protocol_(protocol_of(request_)),
        all_(predictors_of(task, protocol_)),
        plan_(plan_links(graph_, all_, protocol_, with_split_seed(request_, task.context))) {}

  Part part(std::size_t begin, std::size_t end, const Context& context) override {
    const std::size_t width = all_.size();
    if (end > width * protocol_.splits()) throw UsageError("the part lies outside the runs");
    RunRows rows;
    // Whole runs go together, so that the threads can share them.
    for (std::size_t item = begin; item < end;) {
      const std::size_t first = item % width;
      const std::size_t count = std::min(width - first, end - item);
      const auto run = static_cast<unsigned>(item / width);
      const auto runs = static_cast<unsigned>(count == width ? (end - item) / width : 1);
      const std::vector<EvaluationResult> found =
          evaluate_link_runs(graph_, std::span(all_).subspan(first, count), plan_, protocol_, run,
                             run + runs, with_split_seed(request_, silent(context)));
      for (unsigned index = 0; index < count; ++index) {
        for (unsigned step = 0; step < runs; ++step) {
          rows.add(first + index, run + step, found[index].measure, found[index].runs[step]);
        }
      }
      item += count * runs;
    }
    return {rows.table()};
  }

 private:
  Graph graph_;
  Request request_;
  LinkProtocol protocol_;
  std::vector<Predictor> all_;
  LinkPlan plan_;
};

}  // namespace

Partition link_runs_in_parts() {
  return {.plan = plan_runs,
          .start = [](const Task& task) { return std::make_unique<LinksJob>(task); },
          .needs_merging = [](const Request&) { return true; },
          .finish =
              [](const Request& request, const Part& merged, const Context& context) {
                const unsigned runs = splitting_of(request).splits();
                return links_result(request, from_run_rows(merged.table, runs), {}, context);
              }};
}

}  // namespace nodekin::api
