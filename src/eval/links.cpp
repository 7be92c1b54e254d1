// Link prediction over many splits.
//
// A run is a function of the graph, the protocol, the seed, the predictors and its number, so the
// runs may go in any order. Short ones are shared among the threads whole. Long ones go one at a
// time, with the threads sharing their sources, so that only one training graph is in memory.
#include <algorithm>
#include <utility>

#include "core/memory.hpp"
#include "core/parallel.hpp"
#include "core/wording.hpp"
#include "eval/baselines.hpp"
#include "eval/link_run.hpp"
#include "eval/protocol.hpp"
#include "graph/non_edges.hpp"
#include "measures/definition.hpp"

namespace nodekin {
namespace {

// Up to this many edges, a run's loops are too short to keep several threads busy.
constexpr Offset most_edges_of_short_run = 200'000;

bool runs_side_by_side(const Graph& graph, std::span<const Predictor> predictors,
                       const LinkPlan& plan, unsigned runs, const Context& context) {
  const unsigned threads = thread_count(context);
  if (threads == 1 || runs <= threads || graph.edges() > most_edges_of_short_run) return false;
  const auto is_ours = [](const Predictor& predictor) {
    return std::holds_alternative<Measure>(predictor);
  };
  return plan.bytes * threads < memory_budget(context) / 2 &&
         std::ranges::all_of(predictors, is_ours);
}

}  // namespace

std::vector<Predictor> with_baselines(const Graph& graph, std::vector<Predictor> predictors) {
  const Measure attachment = parse_measure("pa");
  const bool present = std::ranges::any_of(predictors, [&](const Predictor& predictor) {
    const auto* measure = std::get_if<Measure>(&predictor);
    return measure != nullptr && measure->definition == attachment.definition;
  });
  if (!present) predictors.emplace_back(attachment);
  if (graph.directed()) predictors.emplace_back(reverse_arc_baseline());
  if (!graph.build_report().events.times.empty()) {
    predictors.emplace_back(recent_activity_baseline());
  }
  predictors.emplace_back(chance_baseline());
  return predictors;
}

std::vector<EvaluationResult> evaluate_links(const Graph& graph,
                                             std::span<const Predictor> predictors,
                                             const LinkProtocol& protocol, const Context& context) {
  check_protocol(graph, protocol);
  return evaluate_link_runs(graph, predictors, plan_links(graph, predictors, protocol, context),
                            protocol, 0, protocol.splits(), context);
}

std::vector<EvaluationResult> evaluate_link_runs(const Graph& graph,
                                                 std::span<const Predictor> predictors,
                                                 const LinkPlan& plan, const LinkProtocol& protocol,
                                                 unsigned begin, unsigned end,
                                                 const Context& context) {
  const unsigned runs = end - begin;
  require_memory(context, 2e3 * protocol.splits() * static_cast<double>(predictors.size()),
                 "keeping " + counted(protocol.splits(), "run"), "lower " + option("runs"));
  std::vector<EvaluationResult> results;
  for (const Predictor& predictor : predictors) {
    results.push_back({label_of(predictor), std::vector<RunResult>(runs)});
  }
  const auto run_all = [&](const RunSplit& split, const Context& inner) {
    std::vector<RunResult> found = run_predictors(predictors, plan, protocol, split, inner);
    for (std::size_t index = 0; index < found.size(); ++index) {
      results[index].runs[split.run - begin] = std::move(found[index]);
    }
  };

  std::optional<RunSplit> first;
  if (begin == 0) {
    first = split_of_run(graph, protocol, 0, context);
    note_split(graph, protocol, *first, context);
    if (predictors.size() == plan.seconds.size()) note_plan(predictors, plan, protocol, context);
  }

  const bool side_by_side = runs_side_by_side(graph, predictors, plan, runs, context);
  Context outer = context;
  Context inner = side_by_side ? serial(context) : context;
  if (!side_by_side) outer.threads = 1;
  if (runs > 1) inner.on_progress = nullptr;
  parallel_each(
      outer, runs, 1,
      [&](unsigned place) {
        if (begin + place == 0) {
          run_all(*std::exchange(first, std::nullopt), inner);
        } else {
          run_all(split_of_run(graph, protocol, begin + place, inner), without_notes(inner));
        }
      },
      runs > 1 ? "evaluating" : "");
  return results;
}

std::vector<RunResult> evaluate_link_run(const Graph& graph, std::span<const Predictor> predictors,
                                         const LinkProtocol& protocol, unsigned run,
                                         const Context& context) {
  check_protocol(graph, protocol);
  const LinkPlan plan = plan_links(graph, predictors, protocol, context);
  return run_predictors(predictors, plan, protocol, split_of_run(graph, protocol, run, context),
                        context);
}

LinkSplit link_split(const Graph& graph, const LinkProtocol& protocol, unsigned run,
                     const Context& context) {
  check_protocol(graph, protocol);
  const RunSplit split = split_of_run(graph, protocol, run, context);
  std::vector<Pair> negatives = split.test_negatives;
  if (protocol.samples != 0) {
    const bool all = protocol.samples >= count_non_edges(graph);
    const std::vector<Pair> drawn = draw_negatives(split, all ? 0 : protocol.samples, context);
    negatives.insert(negatives.end(), drawn.begin(), drawn.end());
  }
  return {split.training, split.nodes.to_old(draw_positives(split, 0, context)),
          split.nodes.to_old(std::move(negatives))};
}

Table event_table(const Graph& graph) {
  Records events = events_on_edges(graph, graph);
  Table table{{{"source", NodeColumn{graph, std::move(events.sources)}},
               {"target", NodeColumn{graph, std::move(events.targets)}},
               {"time", std::move(events.times)}}};
  if (!events.weights.empty()) table.columns.push_back({"weight", std::move(events.weights)});
  return table;
}

}  // namespace nodekin
