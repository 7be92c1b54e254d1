// `evaluate links`, whole or in parts, and one of its splits.
#include <algorithm>
#include <map>
#include <numeric>
#include <utility>

#include "api/evaluate.hpp"
#include "api/split_files.hpp"
#include "core/parallel.hpp"
#include "eval/link_run.hpp"
#include "eval/paired.hpp"

namespace nodekin::api {
namespace {

Options splitting_options() {
  const LinkProtocol usual;
  Options options;
  add_group(options, "Splitting",
            {count_option("runs", "How many random splits", std::uint64_t{usual.runs}),
             {"holdout", Type::real, "The share of the edges to hide", "SHARE", usual.holdout},
             {"keep-connected", Type::flag, "Never hide a bridge"},
             {"temporal", Type::flag, "Hide the edges that appear last, in one run"},
             {.name = "test",
              .type = Type::links,
              .help = "Hide these pairs, in one run",
              .excludes = {"holdout"},
              .per_graph = PerGraph::refused},
             {.name = "samples",
              .type = Type::whole,
              .help = "Rank against this many random non-edges instead of all",
              .lowest = 1},
             skip_unknown_option()});
  return options;
}

// Without the test pairs, which a request has only once it is resolved.
LinkProtocol unresolved_protocol(const Request& request) {
  LinkProtocol protocol;
  protocol.runs = static_cast<unsigned>(request.get<std::uint64_t>("runs"));
  protocol.holdout = request.get<double>("holdout");
  protocol.keep_connected = request.get<bool>("keep-connected");
  protocol.temporal = request.get<bool>("temporal");
  if (request.given("test")) protocol.test.emplace();
  protocol.samples = request.get<std::uint64_t>("samples");
  return protocol;
}

LinkProtocol protocol_of(const Request& request) {
  LinkProtocol protocol = unresolved_protocol(request);
  protocol.test = request.find<std::vector<Pair>>("test");
  return protocol;
}

std::vector<Predictor> predictors_of(const Task& task) {
  std::vector<Predictor> predictors = score_lists(task);
  for (Measure& named : task.measures()) predictors.emplace_back(std::move(named));
  for (const auto& function : task.request.get<std::vector<ScoreFunction>>("functions")) {
    predictors.emplace_back(function);
  }
  return with_baselines(task.graph(), std::move(predictors));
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

Result links_result(const Request& request, std::vector<EvaluationResult> evaluated,
                    std::span<const Predictor> predictors, const Context& context) {
  note_leads(context, request.get<std::string>("name"), evaluated, predictors,
             request.get<double>("holdout"));
  Table differences = differences_of(request, evaluated);
  Result result = evaluation_result(request, std::move(evaluated));
  result.details["differences"] = std::move(differences);
  return result;
}

Result run_links(const Task& task) {
  const LinkProtocol protocol = protocol_of(task.request);
  if (task.request.given("write-split")) write_splits(task, protocol);
  const std::vector<Predictor> predictors = predictors_of(task);
  return links_result(task.request,
                      evaluate_links(task.graph(), predictors, protocol, task.context), predictors,
                      task.context);
}

double seconds_of(const Task& task, std::span<const Predictor> predictors) {
  const LinkProtocol protocol = protocol_of(task.request);
  double seconds = 0;
  for (const Predictor& one : predictors) {
    seconds += plan_links(task.graph(), one, protocol, task.context).seconds;
  }
  return seconds * protocol.splits();
}

// An item is one predictor in one run, and the items of a run are consecutive.
void plan_runs(const Task& task, Plan& plan) {
  if (task.request.given("functions") || task.request.given("scores")) {
    throw UsageError("a cluster takes measures by name; evaluate your own scores on one machine");
  }
  const LinkProtocol protocol = protocol_of(task.request);
  const std::vector<Predictor> predictors = predictors_of(task);
  // No runs: only the checks and the notes.
  evaluate_link_runs(task.graph(), predictors, protocol, 0, 0, task.context);
  plan.work.assign(predictors.size() * protocol.splits(), 1);
  plan.most_items = plan.work.size();
  plan.seconds = seconds_of(task, predictors);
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
      : graph_(task.graph()), protocol_(protocol_of(task.request)), all_(predictors_of(task)) {}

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
          evaluate_link_runs(graph_, std::span(all_).subspan(first, count), protocol_, run,
                             run + runs, silent(context));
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
  LinkProtocol protocol_;
  std::vector<Predictor> all_;
};

}  // namespace

CommandDefinition evaluate_links_command() {
  Options options = splitting_options();
  add_group(options, "Other programs",
            {{.name = "write-split",
              .type = Type::text,
              .help = "Write train-1.tsv, test-1.tsv and so on for each run",
              .placeholder = "FOLDER",
              .excludes = {"scheduler"},
              .per_graph = PerGraph::refused,
              .audience = Audience::command_line},
             {.name = "scores",
              .type = Type::files,
              .help = "Two nodes and a score a row, to evaluate too; {run} stands for 1, 2, ...",
              .excludes = {"scheduler"},
              .per_graph = PerGraph::refused,
              .audience = Audience::command_line},
             {.name = "functions",
              .type = Type::functions,
              .help = "The caller's own predictors",
              .audience = Audience::library}});
  CommandDefinition definition = evaluation_command(
      {"evaluate links", "How well each measure finds edges that were hidden from it",
       "evaluate links friends.tsv -m aa,l3,lrw --keep-connected", std::move(options)},
      "a few that are quick");
  definition.more_inputs = [](const Request& request) {
    return score_files(request, unresolved_protocol(request).splits());
  };
  definition.check = definition.more_inputs;
  definition.complete = [](Request& request, const Graph& graph, const Context&) {
    if (request.given("measure") || request.given("functions")) return;
    Texts labels;
    for (const Measure& usual : default_for_links(graph)) labels.push_back(usual.label);
    request.set("measure", std::move(labels));
  };
  definition.run = run_links;
  definition.estimate = [](const Task& task) {
    const std::vector<Measure> named = task.measures();
    return seconds_of(task, std::vector<Predictor>(named.begin(), named.end()));
  };
  definition.partition = {
      .plan = plan_runs,
      .start = [](const Task& task) { return std::make_unique<LinksJob>(task); },
      .needs_merging = [](const Request&) { return true; },
      .finish =
          [](const Request& request, const Part& merged, const Context& context) {
            const unsigned runs = unresolved_protocol(request).splits();
            return links_result(request, from_run_rows(merged.table, runs), {}, context);
          }};
  return definition;
}

CommandDefinition link_split_command() {
  CommandDefinition definition{{.name = "link split",
                                .summary = "One split of evaluate links; no graph after the last",
                                .options = splitting_options(),
                                .gives = Gives::split,
                                .audience = Audience::library}};
  definition.options.push_back(count_option("run", "Counted from 0", std::uint64_t{0}, 0));
  definition.options.back().audience = Audience::library;
  definition.run = [](const Task& task) -> Result {
    const LinkProtocol protocol = protocol_of(task.request);
    const auto run = static_cast<unsigned>(task.request.get<std::uint64_t>("run"));
    if (run >= protocol.splits()) return {};
    LinkSplit split = link_split(task.graph(), protocol, run, task.context);
    return {.table = pair_table(task.graph(), split.positives),
            .details = {{"negatives", pair_table(task.graph(), split.negatives)}},
            .graph = std::move(split.training)};
  };
  return definition;
}

}  // namespace nodekin::api
