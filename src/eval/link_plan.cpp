#include "eval/link_plan.hpp"

#include <algorithm>
#include <cmath>

#include "core/parallel.hpp"
#include "core/wording.hpp"
#include "eval/lists.hpp"
#include "eval/protocol.hpp"
#include "eval/run_split.hpp"
#include "graph/non_edges.hpp"
#include "measures/definition.hpp"
#include "query/checks.hpp"

namespace nodekin {
namespace {

// Every pair is ranked if that takes at most this long, plus a little for each edge, in one run.
constexpr double free_seconds = 0.4;
constexpr double seconds_per_edge = 2e-6;
// A measure's lists may always take this long over all runs. A split that is not random has no
// other run to average a sampling error with, and is given more.
constexpr double list_seconds_of_random_splits = 8;
constexpr double list_seconds_of_one_split = 60;
// A caller's function is given every non-edge up to this many.
constexpr std::uint64_t most_function_pairs = 5'000'000;
// However costly a pair is, this many positives and as many negatives are scored.
constexpr std::uint64_t fewest_pairs = 500;
// Likewise, this many lists are made, unless a function would then be given too many pairs.
constexpr std::uint64_t fewest_sources = 250;

// What a measure's queries cost, in seconds.
struct QueryCosts {
  double prepare = 0;
  double all_rows = 0;
  double pair = 0;
  double list = 0;
  double affordable = free_seconds;  // For one kind of query in one run.

  [[nodiscard]] double of_pairs(std::uint64_t pairs) const {
    return std::min(all_rows, pair * static_cast<double>(pairs));
  }
};

QueryCosts costs_of(const Graph& graph, const Measure& measure, LinkPlan& plan,
                    const Context& context) {
  check_crosses_sides(graph, measure);
  check_signs(graph, measure);
  const Estimate estimate = measure.definition->estimate(graph, measure.settings, context);
  plan.bytes = std::max(plan.bytes, estimate.bytes);
  const double row =
      measure.definition->product_of_degrees && !context.exhaustive ? 0 : estimate.source_seconds;
  return {
      .prepare = estimate.prepare_seconds,
      .all_rows = row * graph.nodes(),
      .pair = estimate.pair_seconds.value_or(row),
      .list = context.exhaustive ? row : estimate.search_seconds.value_or(row),
      .affordable = std::max(free_seconds + (seconds_per_edge * static_cast<double>(graph.edges())),
                             estimate.prepare_seconds)};
}

// Enough to estimate the precisions, rounded up to a multiple of 100,000, and at most 2,000,000.
std::uint64_t default_samples(std::uint64_t non_edges, Offset positives) {
  constexpr std::uint64_t step = 100'000;
  // A quarter of the positives may turn out not to be judged.
  const std::uint64_t tops = (non_edges / std::max<Offset>(positives * 3 / 4, 1)) + 1;
  return step * std::min<std::uint64_t>((fewest_samples_per_top * tops / step) + 1, 20);
}

// Lowers the plan's sample of pairs to what this measure can afford.
void fit_pairs(const QueryCosts& costs, Offset positives, const LinkProtocol& protocol,
               LinkPlan& plan) {
  if (plan.positives != 0) positives = plan.positives;
  if (costs.of_pairs(positives + plan.negatives) <= costs.affordable) return;
  std::uint64_t most = fewest_pairs;
  while (costs.of_pairs(2 * (10 * most)) <= costs.affordable) most *= 10;
  // Where pairs cost their rows, a far smaller sample may save little, and every measure would get
  // it.
  if (costs.of_pairs(positives + plan.negatives) <= 4 * costs.of_pairs(2 * most)) return;
  if (protocol.samples == 0) plan.negatives = std::min(plan.negatives, most);
  most = std::max(most, protocol.samples);
  if (most < positives) plan.positives = most;
}

// How many lists the overall ranking and the sources' own rankings come to, with `limit` sources.
double lists_made(const Graph& graph, Offset positives, std::uint64_t limit) {
  const auto nodes = static_cast<double>(list_sources(graph).size());
  const bool from_both_ends = !graph.directed() && !graph.two_mode();
  const double with_positives =
      std::min(nodes, static_cast<double>(positives) * (from_both_ends ? 2 : 1));
  const auto most = static_cast<double>(limit);
  if (limit == 0) return (nodes / (from_both_ends ? 2 : 1)) + with_positives;
  return most + std::min(most, with_positives);
}

// 0 for all.
std::uint64_t affordable_sources(const Graph& graph, const QueryCosts& costs,
                                 const LinkProtocol& protocol) {
  const double seconds = std::max(
      costs.affordable, protocol.is_random() ? list_seconds_of_random_splits / protocol.runs
                                             : list_seconds_of_one_split);
  if (costs.list * lists_made(graph, wanted_positives(graph, protocol), 0) <= seconds) return 0;
  std::uint64_t count = fewest_sources;
  while (costs.list * 2 * static_cast<double>(2 * count) <= seconds) count *= 2;
  return count;
}

std::string link_protocol_text(const LinkProtocol& protocol, const LinkPlan& plan,
                               const Context& context) {
  std::string_view kind = protocol.keep_connected ? "keep-connected" : "random";
  if (protocol.temporal) kind = "temporal";
  std::string text =
      protocol.test ? "split=test" : fmt::format("split={} holdout={}", kind, protocol.holdout);
  const char* const nodes = protocol.cold_start ? " nodes=described" : " nodes=trained";
  text += protocol.all_nodes ? " nodes=all" : nodes;
  text += plan.sources == 0 ? " sources=all" : fmt::format(" sources={}", plan.sources);
  text += plan.negatives == 0 ? " negatives=all" : fmt::format(" samples={}", plan.negatives);
  if (plan.positives != 0) text += fmt::format(" positives={}", plan.positives);
  return protocol_text(text, context);
}

}  // namespace

LinkPlan plan_links(const Graph& graph, std::span<const Predictor> predictors,
                    const LinkProtocol& protocol, const Context& context) {
  const std::uint64_t non_edges = count_non_edges(graph);
  const Offset positives = wanted_positives(graph, protocol);
  LinkPlan plan{.negatives = protocol.samples,
                .sources = protocol.sources,
                .function_lists = protocol.samples == 0 || protocol.sources != 0};
  std::vector<QueryCosts> all_costs;
  bool large_for_function = false;
  for (const Predictor& predictor : predictors) {
    const auto* measure = std::get_if<Measure>(&predictor);
    all_costs.push_back(measure != nullptr ? costs_of(graph, *measure, plan, context)
                                           : QueryCosts{});
    large_for_function |=
        std::holds_alternative<ScoreFunction>(predictor) && non_edges > most_function_pairs;
  }

  const auto limit_sources = [&](std::uint64_t most) {
    if (protocol.sources != 0 || most == 0) return;
    plan.sources = plan.sources == 0 ? most : std::min(plan.sources, most);
  };
  if (!context.exhaustive) {
    const auto too_costly = [](const QueryCosts& costs) {
      return costs.all_rows > costs.affordable;
    };
    if (plan.negatives == 0 && (large_for_function || std::ranges::any_of(all_costs, too_costly))) {
      plan.negatives = default_samples(non_edges, positives);
    }
    for (const QueryCosts& costs : all_costs) {
      if (plan.negatives != 0) fit_pairs(costs, positives, protocol, plan);
      limit_sources(affordable_sources(graph, costs, protocol));
    }
    if (large_for_function && plan.function_lists) {
      limit_sources(std::max<std::uint64_t>(1, most_function_pairs / 2 / graph.nodes()));
    }
  }
  if (plan.negatives >= non_edges) plan.negatives = plan.positives = 0;
  if (plan.sources >= list_sources(graph).size()) plan.sources = 0;

  const std::uint64_t pairs = plan.negatives + (plan.positives == 0 ? positives : plan.positives);
  const double lists = lists_made(graph, positives, plan.sources);
  for (const QueryCosts& costs : all_costs) {
    plan.seconds.push_back(costs.prepare + (costs.list * lists) +
                           (plan.negatives == 0 ? costs.all_rows : costs.of_pairs(pairs)));
  }
  plan.bytes += bytes_per_listed_pair * static_cast<double>(plan.negatives + graph.edges());
  plan.protocol = link_protocol_text(protocol, plan, context);
  return plan;
}

void note_plan(std::span<const Predictor> predictors, const LinkPlan& plan,
               const LinkProtocol& protocol, const Context& context) {
  if (plan.negatives != 0) {
    const bool chosen = protocol.samples != 0 && plan.positives == 0;
    note(context,
         {Code::approximate,
          fmt::format("{}each run samples {}{} for the AUC, the same for every measure; metrics "
                      "that they cannot estimate are left out{}",
                      chosen ? "" : "ranking every pair would take too long, so ",
                      counted(plan.negatives, "non-edge"),
                      plan.positives == 0 ? "" : " and " + counted(plan.positives, "held-out edge"),
                      chosen ? "" : ", unless you use " + option("exhaustive"))});
  } else if (protocol.samples != 0) {
    note(context,
         "there are no more non-edges than " + option("samples") + " asks for, so all are used");
  }
  if (plan.sources != 0) {
    note(context, {Code::approximate,
                   fmt::format("each run estimates precision@{0}, ndcg@{1} and recall@{1} from the "
                               "lists of {2}, the same for every measure; {3} sets their number",
                               protocol.top, protocol.k, counted(plan.sources, "random source"),
                               option("sources"))});
  }
  for (std::size_t index = 0; index < predictors.size(); ++index) {
    if (const auto* measure = std::get_if<Measure>(&predictors[index])) {
      warn_of_time(*measure, plan.seconds[index] * protocol.splits() / thread_count(context),
                   context);
    }
  }
}

}  // namespace nodekin
