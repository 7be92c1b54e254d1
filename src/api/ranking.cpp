// `similar`, `predict` and `match`: the best targets of each source, or the best pairs overall.
#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <utility>

#include "api/annotate.hpp"
#include "api/models.hpp"
#include "api/write_in_parts.hpp"
#include "core/parallel.hpp"
#include "measures/definition.hpp"
#include "query/checks.hpp"
#include "query/ranker.hpp"
#include "query/work.hpp"

namespace nodekin::api {
namespace {

// How many pairs `predict` lists when it is given neither a count nor sources.
constexpr std::uint64_t default_top = 100;
constexpr std::size_t rows_a_part = 1U << 23U;
constexpr std::size_t least_rows_to_overlap = 1U << 19U;

Options ranking_options(std::string about_measure, std::string about_top,
                        const std::string& of_graph = {}) {
  Options options{measure_option(std::move(about_measure)),
                  {.name = "k",
                   .type = Type::whole,
                   .help = "Results for each source",
                   .default_value = Selection().count,
                   .lowest = 1},
                  {.name = "top",
                   .type = Type::whole,
                   .help = std::move(about_top),
                   .lowest = 1,
                   .excludes = {"k"}},
                  {.name = "min-score",
                   .type = Type::real,
                   .help = "Drop results that score less",
                   .may_be_infinite = true},
                  {.name = "max-divergence",
                   .type = Type::real,
                   .help = "Drop results that diverge more, under a role measure",
                   .may_be_infinite = true}};
  std::ranges::move(node_options(of_graph), std::back_inserter(options));
  return options;
}

bool predicts(const Request& request) { return request.command().name == "predict"; }

bool is_overall(const Request& request) {
  const bool by_source = request.given("k") || request.given("node") || request.given("nodes");
  return request.given("top") || (predicts(request) && !by_source);
}

Selection selection_of(const Request& request) {
  const bool overall = request.given("top");
  return {.count = request.get<std::uint64_t>(overall ? "top" : "k"),
          .overall = overall,
          .sources = request.find<std::vector<Node>>("nodes"),
          .candidates = request.find<std::vector<Node>>("among"),
          .min_score = request.find<double>("min-score"),
          .max_divergence = request.find<double>("max-divergence")};
}

// Preparing may take minutes, or be refused for its memory, so all checks come before it.
void complete_selection(Request& request, const Graph& graph, const Measure& usual,
                        const Context& context) {
  if (!is_overall(request)) {
    request.set("k", request.value("k"));
  } else if (!request.given("top")) {
    request.set("top", OptionValue(default_top));
  }
  gather_nodes(request, graph);
  default_to(request, usual, context);
  check_selection(selection_of(request), measures_of(request).at(0));
}

void complete_ranking(Request& request, const Graph& graph, const Context& context) {
  const bool links = predicts(request);
  complete_selection(request, graph, (links ? default_for_predict : default_for_similar)(graph),
                     context);
  (links ? check_crosses_sides : check_joins_a_side)(graph, measures_of(request).at(0));
}

// Unless the engine keeps it, the prepared measure is freed before the table is made.
Result run_ranking(const Task& task) {
  const auto ask = predicts(task.request) ? &Prepared::predict : &Prepared::similar;
  Ranking ranking = (task.prepare().at(0).*ask)(selection_of(task.request), task.context);
  return timed(task.timings.write,
               [&] { return Result{to_table(std::move(ranking), task.context)}; });
}

double estimate_ranking(const Task& task) {
  const Measure measure = task.measure();
  check_signs(task.graph(), measure);
  return measure.definition->estimate(task.graph(), measure.settings, task.context).source_seconds *
         static_cast<double>(nodes_or_all(task.request, "nodes", task.graph()).size());
}

// An item is a source, in node order.
void plan_ranking(const Task& task, Plan& plan) {
  const Measure measure = task.measure();
  const Buffer<double> work = source_work(task.graph(), measure, task.context);
  std::vector<Node> sources = nodes_or_all(task.request, "nodes", task.graph());
  std::ranges::sort(sources);
  for (const Node source : sources) plan.work.push_back(work[source]);
  const Selection selection = selection_of(task.request);
  const std::uint64_t targets =
      selection.candidates ? selection.candidates->size() : task.graph().nodes();
  const std::uint64_t rows_each = std::max<std::uint64_t>(1, std::min(selection.count, targets));
  plan.most_items = selection.overall ? sources.size() : rows_a_part / rows_each;
  if (scans_rows(measure, task.context)) plan.seconds = estimate_ranking(task);
  plan.measures = {measure.label};
}

class RankingJob : public Job {
 public:
  explicit RankingJob(const Task& task)
      : prepared_(task.prepare().at(0)),
        ranker_(prepared_,
                predicts(task.request) ? missing_links(prepared_, task.context)
                                       : similar_pairs(prepared_),
                selection_of(task.request), task.context) {}

  Part part(std::size_t begin, std::size_t end, const Context& context) override {
    RankedPart ranked = ranker_.part(begin, end, context);
    return {to_table(std::move(ranked.ranking), context), ranked.shortfall.empty,
            ranked.shortfall.tied};
  }

 private:
  Prepared prepared_;
  Ranker ranker_;
};

// How many parts to write a ranking in. The role measures search nearby sources together, and lose
// about as much by parts as the overlap would gain.
std::size_t parts_to_write(const Task& task, std::size_t sources, const Destination& destination) {
  const TableFormat format = destination.table_format();
  if (is_overall(task.request) || measures_of(task.request).at(0).info().family == Family::role ||
      is_for_people(format) || is_binary(format) || destination.wants_graphml()) {
    return 1;
  }
  // However long the lists, a part needs enough sources for all the threads.
  const auto each = std::min<std::uint64_t>(task.request.get<std::uint64_t>("k"), 100);
  return std::clamp<std::size_t>(sources * each / least_rows_to_overlap, 1, 4);
}

void stream_ranking(const Task& task, Destination& destination) {
  const std::size_t sources = nodes_or_all(task.request, "nodes", task.graph()).size();
  const std::size_t parts = parts_to_write(task, sources, destination);
  if (parts == 1) {
    Table table = run_ranking(task).table;
    timed(task.timings.write, [&] {
      annotate(task.request, table);
      destination.write(table, task.context);
    });
    return;
  }
  RankingJob job(task);
  const Part totals = write_in_parts(task, job, sources, parts, destination);
  note_shortfall(measures_of(task.request).at(0), selection_of(task.request), 0,
                 {totals.empty, totals.tied}, task.context);
}

Partition ranking_partition() {
  return {.plan = plan_ranking,
          .start = [](const Task& task) { return std::make_unique<RankingJob>(task); },
          .needs_merging = is_overall,
          .trim =
              [](const Request& request, Table& table) {
                if (request.given("top")) keep_best(table, request.get<std::uint64_t>("top"));
              },
          .finish =
              [](const Request& request, Part merged, const Context& context) {
                note_shortfall(measures_of(request).at(0), selection_of(request),
                               merged.table.rows(), {merged.empty, merged.tied}, context);
                return Result{std::move(merged.table)};
              }};
}

CommandDefinition ranking_command(Command described, Targets targets, std::string about_top) {
  described.options =
      ranking_options("Such as aa or redd:d=5; see " + command("measures"), std::move(about_top));
  described.arguments = {"measure"};
  CommandDefinition definition{std::move(described)};
  definition.complete = complete_ranking;
  definition.run = run_ranking;
  definition.stream = stream_ranking;
  definition.estimate = estimate_ranking;
  definition.partition = ranking_partition();
  definition.targets = targets;
  return definition;
}

// The graph as if it had been read with these options.
Graph rebuilt(const Graph& graph, const BuildOptions& options, const Context& context) {
  const Adjacency& rows = graph.out();
  Records records{.direction = graph.directed() ? Direction::directed : Direction::undirected};
  for (Node node = 0; node < rows.nodes(); ++node) {
    for (Offset entry = rows.offsets[node]; entry < rows.offsets[node + 1]; ++entry) {
      if (!graph.directed() && rows.targets[entry] < node) continue;
      records.sources.push_back(node);
      records.targets.push_back(rows.targets[entry]);
      if (graph.weighted()) records.weights.push_back(rows.weights[entry]);
    }
  }
  return build_graph(graph.node_set(), std::move(records), options, context);
}

// Weights or direction in only one graph would make every signature differ from its counterpart's,
// so that graph is matched without them.
Prepared prepare_to_match(const Task& task, const Engine& engine, const Graph& other,
                          std::string_view name) {
  const Graph& graph = engine.graph();
  const Measure measure = task.measure();
  const bool weights = measure.reads_weights() && graph.weighted() && !other.weighted();
  const bool direction = measure.reads_direction() && graph.directed() && !other.directed();
  if (!weights && !direction) return task.prepare_on(engine).at(0);
  note(task.context, {Code::ignored_input,
                      fmt::format("only {} has {}, which the match leaves out", name,
                                  weights && direction ? "weights and direction"
                                                       : (weights ? "weights" : "direction"))});
  const BuildOptions alike{direction ? Direction::undirected : Direction::unstated, weights};
  return task.prepare_on(Engine(rebuilt(graph, alike, task.context), 0)).at(0);
}

Result run_match(const Task& task) {
  const Engine& other = *task.request.get<std::shared_ptr<const Engine>>("other");
  Ranking ranking = prepare_to_match(task, task.engine, other.graph(), "GRAPH")
                        .match(prepare_to_match(task, other, task.graph(), "OTHER"),
                               selection_of(task.request), task.context);
  return timed(task.timings.write,
               [&] { return Result{to_table(std::move(ranking), task.context)}; });
}

}  // namespace

CommandDefinition similar_command() {
  return ranking_command({"similar", "List each node's most similar nodes",
                          "similar routes.csv -m resg --node Oslo -k 5"},
                         Targets::same_side, "The best pairs overall, instead");
}

CommandDefinition predict_command() {
  CommandDefinition definition = ranking_command(
      {"predict", "List the likeliest missing links",
       "predict friends.tsv -m aa --top 20 -o links.csv"},
      Targets::across,
      fmt::format("The best pairs overall (default, unless sources are chosen: {})", default_top));
  add_model_options(definition.options);
  return definition;
}

CommandDefinition match_command() {
  CommandDefinition definition{{"match",
                                "List, for each node, the nodes of another graph in the same role",
                                "match 2023.csv 2024.csv --node Oslo -k 5",
                                ranking_options("profile (the default), resg or lre",
                                                "The best pairs overall, instead", "other"),
                                {"other", "measure"}}};
  definition.options.push_back({.name = "other",
                                .type = Type::graph,
                                .help = "The graph of the candidates",
                                .placeholder = "OTHER",
                                .required = true,
                                .positional = true});
  definition.check = [](const Request& request) {
    for (const Measure& named : measures_of(request)) check_comparable(named);
  };
  definition.complete = [](Request& request, const Graph& graph, const Context& context) {
    complete_selection(request, graph, default_role_measure(), context);
  };
  definition.run = run_match;
  definition.targets = Targets::same_side;
  return definition;
}

}  // namespace nodekin::api
