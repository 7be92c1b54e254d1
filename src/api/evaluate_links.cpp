// `evaluate links`, whole or in parts, and one of its splits.
#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <numeric>
#include <utility>

#include "api/evaluate.hpp"
#include "api/split_files.hpp"
#include "core/parallel.hpp"
#include "eval/link_run.hpp"
#include "eval/paired.hpp"
#include "eval/split_folder.hpp"

namespace nodekin::api {
namespace {

Options splitting_options() {
  const LinkProtocol usual;
  Options options;
  add_group(
      options, "Splitting",
      {count_option("runs", "How many random splits", std::uint64_t{usual.runs}),
       {"holdout", Type::real, "The share of the edges to hide", "SHARE", usual.holdout},
       {"keep-connected", Type::flag, "Never hide a bridge"},
       {"temporal", Type::flag, "Hide the edges that appear last, in one run"},
       {.name = "test",
        .type = Type::links,
        .help = "Hide these pairs, in one run",
        .excludes = {"holdout"},
        .per_graph = PerGraph::own},
       {.name = "negatives",
        .type = Type::pairs,
        .help = "Non-links for ogb_hits and listed_auc (default: the test pairs marked 0)",
        .per_graph = PerGraph::own},
       {"all-nodes", Type::flag, "Also judge the nodes left without an edge, as most papers do"},
       {"cold-start", Type::flag, "Also judge such nodes if they have attributes"},
       {.name = "samples",
        .type = Type::whole,
        .help = "Rank against this many random non-edges instead of all",
        .lowest = 1},
       skip_unknown_option(),
       {.name = "unknown-pairs",
        .type = Type::whole,
        .help = "How many more test pairs name a node that the graph lacks",
        .audience = Audience::library}});
  return options;
}

Options list_options() {
  const LinkProtocol usual;
  Options options;
  add_group(options, "Lists",
            {count_option("top", "The N of precision@N", std::uint64_t{usual.top}),
             count_option("k", "The k of ndcg@k, recall@k and ogb_hits@k", std::uint64_t{usual.k}),
             count_option("sources",
                          "Judge the lists of at most this many nodes (default: as time allows)")});
  options[1].letter = 'k';
  return options;
}

Options file_options() {
  Options options;
  add_group(
      options, "Other programs",
      {{.name = "write-split",
        .type = Type::text,
        .help = "Write each run's training graph and test pairs here",
        .placeholder = "FOLDER",
        .excludes = {"scheduler"},
        .per_graph = PerGraph::marked},
       {.name = "split",
        .type = Type::text,
        .help = "Use the splits that " + option("write-split") + " wrote here",
        .placeholder = "FOLDER",
        .excludes = {"runs", "holdout", "keep-connected", "temporal", "test", "negatives",
                     "all-nodes", "cold-start", "samples", "write-split"},
        .per_graph = PerGraph::marked},
       {.name = "scores",
        .type = Type::files,
        .help = "Two nodes and a score a row, to evaluate too; {run} stands for 1, 2, ..., "
                "and {graph} for the graph's name",
        .excludes = {"scheduler"},
        .per_graph = PerGraph::marked},
       {"trust-scores", Type::flag, "Judge them even if they seem to have seen the hidden edges"},
       {.name = "split-seed",
        .type = Type::whole,
        .help = "The seed of the splits that were read, which replaces the context's",
        .audience = Audience::library},
       {.name = "functions",
        .type = Type::functions,
        .help = "The caller's own predictors",
        .audience = Audience::library}});
  add_group(options, "Tables",
            {{.name = "paper",
              .type = Type::text,
              .help = "Also write every table, as TSV, Markdown and LaTeX, and the figures here",
              .placeholder = "FOLDER",
              .excludes = {"scheduler"},
              .audience = Audience::command_line}});
  return options;
}

void check_negatives(const Request& request) {
  if (request.given("negatives") && !request.given("test")) {
    throw UsageError(
        fmt::format("{} go with the links of {}", option("negatives"), option("test")));
  }
}

void check_links(const Request& request) {
  check_negatives(request);
  const bool split_is_known =
      request.given("test") || request.given("split") || request.given("split-seed");
  if (request.given("scores") && !split_is_known) {
    throw UsageError(
        fmt::format("scores made on another split have seen the held-out edges, so {} needs the "
                    "split that they "
                    "were made on: the folder of {} as {}, or its pairs as {}",
                    option("scores"), option("write-split"), option("split"), option("test")));
  }
}

unsigned count_of(const Request& request, std::string_view name) {
  return static_cast<unsigned>(request.get<std::uint64_t>(name));
}

// Of a resolved request.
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
  const Request& request = task.request;
  const LinkProtocol protocol = protocol_of(request);
  const std::vector<Predictor> predictors = predictors_of(task, protocol);
  if (const auto folder = request.find<std::string>("write-split")) {
    write_split_folder(path_for_graph(request, *folder), task.graph(), protocol, task.context);
  }
  const Context context = with_split_seed(request, task.context);
  return links_result(request, evaluate_links(task.graph(), predictors, protocol, context),
                      predictors, context);
}

double seconds_of(const LinkPlan& plan, const LinkProtocol& protocol) {
  return std::accumulate(plan.seconds.begin(), plan.seconds.end(), 0.0) * protocol.splits();
}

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

CommandDefinition evaluate_links_command() {
  Options options = splitting_options();
  for (const Options& more : {list_options(), file_options()}) {
    options.insert(options.end(), more.begin(), more.end());
  }
  CommandDefinition definition = evaluation_command(
      {"evaluate links", "How well each measure finds edges that were hidden from it",
       "evaluate links friends.tsv -m aa,l3,lrw --keep-connected", std::move(options)},
      "by the kind of graph");
  definition.more_inputs = score_files;
  definition.check = check_links;
  definition.complete = [](Request& request, const Graph& graph, const Context& context) {
    load_split_folder(request, graph, context);
    load_test_pairs(request, graph, context);
    if (request.given("measure") || request.given("functions")) return;
    Texts labels;
    for (const Measure& usual : default_for_links(graph)) labels.push_back(usual.label);
    request.set("measure", std::move(labels));
  };
  definition.run = run_links;
  definition.estimate = [](const Task& task) {
    const std::vector<Measure> named = task.measures();
    const std::vector<Predictor> predictors(named.begin(), named.end());
    const LinkProtocol protocol = protocol_of(task.request);
    return seconds_of(plan_links(task.graph(), predictors, protocol, task.context), protocol);
  };
  definition.partition = {
      .plan = plan_runs,
      .start = [](const Task& task) { return std::make_unique<LinksJob>(task); },
      .needs_merging = [](const Request&) { return true; },
      .finish =
          [](const Request& request, const Part& merged, const Context& context) {
            const unsigned runs = splitting_of(request).splits();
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
  definition.check = check_negatives;
  definition.complete = load_test_pairs;
  definition.run = [](const Task& task) -> Result {
    const LinkProtocol protocol = splitting_of(task.request);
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
