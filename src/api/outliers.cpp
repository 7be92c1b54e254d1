// `outliers`: the oddest nodes, or the least expected edges.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>
#include <utility>

#include "api/options.hpp"
#include "api/sides.hpp"
#include "core/parallel.hpp"
#include "core/wording.hpp"
#include "graph/split.hpp"
#include "graph/unweighted.hpp"
#include "kernels/scorer.hpp"
#include "nodekin/builder.hpp"
#include "query/checks.hpp"
#include "query/score.hpp"
#include "tasks/edge_surprise.hpp"
#include "tasks/odd_nodes.hpp"

namespace nodekin::api {
namespace {

// Cuts `places` down to the `--top` that have the largest scores, and sorts them.
template <class Index>
void keep_oddest(const Task& task, std::span<const double> scores, std::vector<Index>& places,
                 const char* kind) {
  const std::size_t unscored =
      std::erase_if(places, [&](Index place) { return std::isnan(scores[place]); });
  if (unscored != 0) {
    note(task.context, {Code::no_result,
                        "no score for " + counted(unscored, kind) + " with too few edges around"});
  }
  const std::size_t count = std::min(task.request.get<std::uint64_t>("top"), places.size());
  const auto sorted = static_cast<std::ptrdiff_t>(std::min(count + 1, places.size()));
  std::ranges::partial_sort(places, places.begin() + sorted, {},
                            [&](Index place) { return std::pair(-scores[place], place); });
  if (count < places.size() && scores[places[count]] == scores[places[count - 1]]) {
    const std::size_t tied = std::ranges::count(places, scores[places[count]],
                                                [&](Index place) { return scores[place]; });
    note(task.context, {Code::tie, fmt::format("{} tie at place {}, and go by node order",
                                               counted(tied, kind), count)});
  }
  places.resize(count);
}

Column rank_column(std::size_t rows) {
  Buffer<std::uint32_t> ranks(rows);
  std::iota(ranks.begin(), ranks.end(), 1);
  return {"rank", std::move(ranks)};
}

// Larger is less expected. Empty if the default has nothing to compare the edges with.
Buffer<double> surprise_of(const Task& task, std::span<const Pair> edges) {
  const Graph& graph = task.graph();
  if (!task.request.given("measure")) return tasks::edge_surprise(graph, edges, task.context);
  check_crosses_sides(graph, task.measure());
  Buffer<double> values = tasks::held_out_values(graph, task.measure(), edges, task.context);
  std::ranges::transform(values, values.begin(), std::negate());
  return values;
}

Result odd_edges(const Task& task) {
  const Graph& graph = task.graph();
  const bool named = task.request.given("measure");
  const std::vector<Pair> edges = edge_list(graph.out(), graph.directed(), task.context);
  const Buffer<double> surprise = surprise_of(task, edges);
  if (surprise.size() != edges.size()) {
    throw Error(fmt::format(
        "nearly every pair is an edge, so none is unexpected; {} keeps the strong ones only",
        option("min-weight")));
  }
  if (!named && graph.weighted()) {
    note(task.context,
         {Code::ignored_input, fmt::format("edges are judged without their weights; {} reads them",
                                           option("m", "wcosine"))});
  }
  std::vector<bool> asked(graph.nodes());
  for (const Node node : nodes_or_all(task.request, "nodes", graph)) asked[node] = true;
  std::vector<std::size_t> places;
  for (std::size_t place = 0; place < edges.size(); ++place) {
    if (asked[edges[place].source] || asked[edges[place].target]) places.push_back(place);
  }
  keep_oddest(task, surprise, places, "edge");

  std::optional<double> largest;
  if (named && task.measure().info().family == Family::role) {
    const Prepared whole = task.engine.prepare(task.measures(), silent(task.context))[0];
    // Without their edge, two nodes may diverge more than any two do in the whole graph.
    largest = std::max(whole.scorer().largest_divergence(task.context).value_or(0),
                       places.empty() ? 0 : surprise[places[0]]);
  }
  NodeColumn sources{graph};
  NodeColumn targets{graph};
  Buffer<double> scores;
  Buffer<double> divergences;
  for (const std::size_t place : places) {
    auto [source, target] = edges[place];
    if (graph.two_mode() && !graph.directed() && graph.node_set().sides[source] == 1) {
      std::swap(source, target);
    }
    sources.nodes.push_back(source);
    targets.nodes.push_back(target);
    divergences.push_back(surprise[place] + 0.0);
    const double score = named ? 0.0 - surprise[place] : surprise[place];
    scores.push_back(largest ? score_of(surprise[place], *largest) : score);
  }
  Table table{{{"source", std::move(sources)},
               {"target", std::move(targets)},
               rank_column(places.size()),
               {"score", std::move(scores)}}};
  if (largest) table.columns.push_back({"divergence", std::move(divergences)});
  return Result{std::move(table)};
}

// No role measure reads signs, and a default must not refuse the graph.
Prepared usual_roles(const Task& task) {
  const Measure measure = default_role_measure();
  if (task.graph().build_report().negative_weights == 0) {
    return task.engine.prepare({&measure, 1}, task.context)[0];
  }
  note(task.context, {Code::ignored_input, "the weights are ignored, since some are negative"});
  return {without_weights(task.graph()), measure, task.context};
}

tasks::Signal node_signal(const Task& task) {
  const Graph& graph = task.graph();
  const bool named = task.request.given("measure");
  if (named && task.measure().info().family == Family::role) {
    return tasks::rare_roles(task.prepare().at(0), task.context);
  }
  const std::vector<Pair> edges = edge_list(graph.out(), graph.directed(), task.context);
  tasks::Signal by_edges = tasks::surprising_edges(graph, edges, surprise_of(task, edges));
  if (named) return by_edges;
  const Prepared roles = timed(task.timings.prepare, [&] { return usual_roles(task); });
  return tasks::any_of({std::move(by_edges), tasks::rare_roles(roles, task.context),
                        tasks::shared_neighbours(graph, task.context)});
}

Result odd_nodes(const Task& task) {
  const tasks::Signal signal = node_signal(task);
  std::vector<Node> nodes = nodes_or_all(task.request, "nodes", task.graph());
  keep_oddest(task, signal.scores, nodes, "node");
  Buffer<double> scores(nodes.size());
  std::ranges::transform(nodes, scores.begin(), [&](Node node) { return signal.scores[node]; });
  return Result{{{{"node", NodeColumn{task.graph(), {nodes.begin(), nodes.end()}}},
                  rank_column(nodes.size()),
                  {"score", std::move(scores)},
                  {"because", signal.because(nodes)}}}};
}

}  // namespace

CommandDefinition outliers_command() {
  CommandDefinition definition{
      {.name = "outliers",
       .summary = "List the oddest nodes, or the least expected edges",
       .example = "outliers payments.csv --top 20",
       .options = {measure_option("Judge by this measure alone, such as redd or ra"),
                   {"edges", Type::flag, "List edges, each scored without itself"},
                   {.name = "top",
                    .type = Type::whole,
                    .help = "How many",
                    .default_value = std::uint64_t{100},
                    .lowest = 1}},
       .arguments = {"measure"}}};
  add_group(definition.options, "Choosing nodes",
            {{"node", Type::node, "Only this node, or its edges"},
             {"nodes", Type::nodes, "Only these nodes, or their edges"},
             skip_unknown_option()});
  definition.complete = [](Request& request, const Graph& graph, const Context&) {
    gather_nodes(request, graph);
    // An undirected edge is listed from its left end, so the table needs no column of sides.
    if (request.get<bool>("edges") && !graph.directed() && asks_for_both(request, "side")) {
      request.set("side", std::monostate());
    }
  };
  definition.run = [](const Task& task) {
    return task.request.get<bool>("edges") ? odd_edges(task) : odd_nodes(task);
  };
  definition.both_sides = true;
  return definition;
}

}  // namespace nodekin::api
