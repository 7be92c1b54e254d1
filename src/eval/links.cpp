// Link prediction over many splits.
//
// A run is a function of the graph, the protocol, the seed and its number, so the runs may go in
// any order. Short ones are shared among the threads whole. Long ones go one at a time, with the
// threads sharing their sources, so that only one training graph is in memory.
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
#include "query/checks.hpp"

namespace nodekin {
namespace {

// Up to this many edges, a run's loops are too short to keep several threads busy.
constexpr Offset most_edges_of_short_run = 200'000;

bool runs_side_by_side(const Graph& graph, std::span<const Predictor> predictors,
                       std::span<const LinkPlan> plans, unsigned runs, const Context& context) {
  const unsigned threads = thread_count(context);
  if (threads == 1 || runs <= threads || graph.edges() > most_edges_of_short_run) return false;
  const double budget = memory_budget(context);
  const auto fits = [&](const LinkPlan& plan) { return plan.bytes * threads < budget / 2; };
  const auto is_ours = [](const Predictor& predictor) {
    return std::holds_alternative<Measure>(predictor);
  };
  return std::ranges::all_of(plans, fits) && std::ranges::all_of(predictors, is_ours);
}

void note_plan(const Predictor& predictor, const LinkPlan& plan, const LinkProtocol& protocol,
               unsigned runs, const Context& context) {
  if (plan.negatives != 0 && (protocol.samples == 0 || plan.positives != 0)) {
    note(context,
         {Code::approximate,
          fmt::format("ranking every pair by {} would take too long, so each run samples {}{}; see "
                      "auc_standard_error, or use {}",
                      label_of(predictor), counted(plan.negatives, "non-edge"),
                      plan.positives == 0 ? "" : " and " + counted(plan.positives, "held-out edge"),
                      option("exhaustive"))});
  }
  if (const auto* measure = std::get_if<Measure>(&predictor)) {
    warn_of_time(*measure, plan.seconds * runs / thread_count(context), context);
  }
}

void note_samples(std::span<const LinkPlan> plans, const LinkProtocol& protocol,
                  const Context& context) {
  if (protocol.samples == 0 || plans.empty()) return;
  if (plans[0].negatives == 0) {
    note(context,
         "there are no more non-edges than " + option("samples") + " asks for, so all are used");
    return;
  }
  note(context, {Code::approximate,
                 fmt::format("each run samples {}, the same for every measure; metrics that "
                             "they cannot estimate are left out",
                             counted(protocol.samples, "non-edge"))});
}

}  // namespace

std::vector<Predictor> with_baselines(const Graph& graph, std::vector<Predictor> predictors) {
  const bool present = std::ranges::any_of(predictors, [](const Predictor& predictor) {
    const auto* measure = std::get_if<Measure>(&predictor);
    return measure != nullptr && measure->definition->product_of_degrees;
  });
  if (!present) predictors.emplace_back(parse_measure("pa"));
  if (graph.directed()) predictors.emplace_back(reverse_arc_baseline());
  predictors.emplace_back(chance_baseline());
  return predictors;
}

std::vector<EvaluationResult> evaluate_links(const Graph& graph,
                                             std::span<const Predictor> predictors,
                                             const LinkProtocol& protocol, const Context& context) {
  return evaluate_link_runs(graph, predictors, protocol, 0, protocol.splits(), context);
}

std::vector<EvaluationResult> evaluate_link_runs(const Graph& graph,
                                                 std::span<const Predictor> predictors,
                                                 const LinkProtocol& protocol, unsigned begin,
                                                 unsigned end, const Context& context) {
  check_protocol(graph, protocol);
  const unsigned runs = end - begin;
  require_memory(context, 2e3 * protocol.splits() * static_cast<double>(predictors.size()),
                 "keeping " + counted(protocol.splits(), "run"), "lower " + option("runs"));
  std::vector<LinkPlan> plans;
  std::vector<EvaluationResult> results;
  for (const Predictor& predictor : predictors) {
    plans.push_back(plan_links(graph, predictor, protocol, context));
    results.push_back({label_of(predictor), std::vector<RunResult>(runs)});
  }
  const auto run_all = [&](const Split& split, unsigned run, const Context& inner) {
    for (std::size_t index = 0; index < predictors.size(); ++index) {
      results[index].runs[run - begin] =
          run_predictor(predictors[index], plans[index], split, run, inner);
    }
  };

  std::optional<Split> first;
  if (begin == 0) {
    first = split_of_run(graph, protocol, 0, context);
    note_split(graph, protocol, *first, context);
    note_samples(plans, protocol, context);
    for (std::size_t index = 0; index < predictors.size(); ++index) {
      note_plan(predictors[index], plans[index], protocol, runs, context);
    }
  }

  const bool side_by_side = runs_side_by_side(graph, predictors, plans, runs, context);
  Context outer = context;
  Context inner = side_by_side ? serial(context) : context;
  if (!side_by_side) outer.threads = 1;
  if (runs > 1) inner.on_progress = nullptr;
  parallel_each(
      outer, runs, 1,
      [&](unsigned place) {
        const unsigned run = begin + place;
        if (run == 0) {
          run_all(*std::exchange(first, std::nullopt), run, inner);
        } else {
          run_all(split_of_run(graph, protocol, run, inner), run, without_notes(inner));
        }
      },
      runs > 1 ? "evaluating" : "");
  return results;
}

RunResult evaluate_link_run(const Graph& graph, const Predictor& predictor,
                            const LinkProtocol& protocol, unsigned run, const Context& context) {
  check_protocol(graph, protocol);
  const LinkPlan plan = plan_links(graph, predictor, protocol, context);
  return run_predictor(predictor, plan, split_of_run(graph, protocol, run, context), run, context);
}

LinkSplit link_split(const Graph& graph, const LinkProtocol& protocol, unsigned run,
                     const Context& context) {
  check_protocol(graph, protocol);
  const Split split = split_of_run(graph, protocol, run, context);
  LinkSplit parts{split.training, draw_positives(split, 0, run, context)};
  if (protocol.samples != 0) {
    const bool all = protocol.samples >= NonEdges(graph).size();
    parts.negatives = draw_negatives(split, all ? 0 : protocol.samples, run, context);
  }
  return parts;
}

}  // namespace nodekin
