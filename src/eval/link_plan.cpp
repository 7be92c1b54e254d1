#include "eval/link_plan.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "core/memory.hpp"
#include "core/parallel.hpp"
#include "core/wording.hpp"
#include "eval/protocol.hpp"
#include "graph/non_edges.hpp"
#include "measures/definition.hpp"
#include "query/checks.hpp"

namespace nodekin {
namespace {

// Every pair is ranked if that takes at most this long, plus a little for each edge, in one run.
constexpr double free_seconds = 0.4;
constexpr double seconds_per_edge = 2e-6;
// A caller's function is given every non-edge up to this many.
constexpr std::uint64_t most_function_pairs = 5'000'000;
// However costly a pair is, this many positives and as many negatives are scored.
constexpr std::uint64_t fewest_pairs = 500;
constexpr double bytes_per_sample = 64;

double seconds_per_run(const Graph& graph, const Estimate& estimate) {
  return std::max(free_seconds + (seconds_per_edge * static_cast<double>(graph.edges())),
                  estimate.prepare_seconds);
}

Offset wanted_positives(const Graph& graph, const LinkProtocol& protocol) {
  return protocol.test ? protocol.test->size() : share_of_edges(graph, protocol.holdout);
}

// Enough to estimate the precisions, rounded up to a multiple of 100,000, and at most 2,000,000.
std::uint64_t default_samples(std::uint64_t non_edges, Offset positives) {
  constexpr std::uint64_t step = 100'000;
  const std::uint64_t tops = (non_edges / std::max<Offset>(positives, 1)) + 1;
  return step * std::min<std::uint64_t>((fewest_samples_per_top * tops / step) + 1, 20);
}

void plan_measure(const Graph& graph, const Measure& measure, Offset positives,
                  std::uint64_t default_negatives, LinkPlan& plan, const Context& context) {
  check_crosses_sides(graph, measure);
  check_signs(graph, measure);
  const Estimate estimate = measure.definition->estimate(graph, measure.settings, context);
  const double affordable = seconds_per_run(graph, estimate);
  plan.by_degrees = measure.definition->product_of_degrees && !context.exhaustive;
  const double all_rows = plan.by_degrees ? 0 : estimate.source_seconds * graph.nodes();
  const double each = estimate.pair_seconds.value_or(estimate.source_seconds);
  const auto seconds_for = [&](std::uint64_t pairs) {
    return std::min(all_rows, each * static_cast<double>(pairs));
  };
  plan.bytes = estimate.bytes;
  plan.seconds = estimate.prepare_seconds;
  const bool chosen = plan.negatives != 0;
  if (!chosen && (context.exhaustive || all_rows <= affordable)) {
    plan.seconds += all_rows;
    return;
  }
  if (!chosen) plan.negatives = default_negatives;
  if (!context.exhaustive && seconds_for(positives + plan.negatives) > affordable) {
    // In steps of ten, so that measures of like cost get the same sample.
    std::uint64_t most = fewest_pairs;
    while (seconds_for(2 * (10 * most)) <= affordable) most *= 10;
    if (!chosen) plan.negatives = std::min(plan.negatives, most);
    most = std::max(most, plan.negatives);
    if (most < positives) positives = plan.positives = most;
  }
  plan.seconds += seconds_for(positives + plan.negatives);
}

std::string link_protocol_text(const LinkProtocol& protocol, const LinkPlan& plan,
                               const Context& context) {
  std::string_view kind = protocol.keep_connected ? "keep-connected" : "random";
  if (protocol.temporal) kind = "temporal";
  std::string text =
      protocol.test ? "split=test" : fmt::format("split={} holdout={}", kind, protocol.holdout);
  text += plan.negatives == 0 ? " negatives=all" : fmt::format(" samples={}", plan.negatives);
  if (plan.positives != 0) text += fmt::format(" positives={}", plan.positives);
  return protocol_text(text, context);
}

Split make_split(const Graph& graph, const LinkProtocol& protocol, unsigned run,
                 const Context& context) {
  if (protocol.test) return listed_split(graph, *protocol.test, context);
  const Offset count = share_of_edges(graph, protocol.holdout);
  if (protocol.temporal) return temporal_split(graph, count, context);
  return random_split(graph, count, protocol.keep_connected, stream(Stream::split, run, context),
                      context);
}

void check_across(const Graph& graph, Pair pair) {
  const auto& sides = graph.node_set().sides;
  if (sides.empty() || sides[pair.source] != sides[pair.target]) return;
  throw Error(fmt::format(
      "{} and {} are on the same side of a two-mode graph, where links go across; remove that "
      "pair, or use {}",
      in_quotes(graph.names()[pair.source]), in_quotes(graph.names()[pair.target]),
      option("one-mode")));
}

void note_unusual_split(const Graph& graph, const LinkProtocol& protocol, const Split& split,
                        const Context& context) {
  const Offset held = split.positive_count();
  const Offset wanted = wanted_positives(graph, protocol);
  if (protocol.test) {
    note(context, fmt::format("the test pairs include {} of the graph, removed before scoring",
                              counted(graph.edges() - split.training.edges(), "edge")));
    if (held < wanted) {
      note(context, fmt::format("left out {} among the test pairs",
                                counted(wanted - held, "loop or repeat", "loops or repeats")));
    }
  } else if (protocol.keep_connected && held < wanted) {
    note(context, {Code::split,
                   fmt::format("only {} of the {} asked for can go without disconnecting the graph",
                               held, counted(wanted, "edge"))});
  } else if (!protocol.temporal && !graph.build_report().events.times.empty()) {
    note(context, "the split is random, although the edges have times; " + option("temporal") +
                      " hides the latest");
  }
  const Adjacency& seen = split.training.undirected(context);
  const auto unseen = std::ranges::count_if(draw_positives(split, 0, 0, context), [&](Pair pair) {
    return seen.degree(pair.source) == 0 || seen.degree(pair.target) == 0;
  });
  if (20 * static_cast<Offset>(unseen) > held) {
    note(context, fmt::format("{}{} had an end with no training edge, where a measure has nothing "
                              "to go on",
                              protocol.splits() > 1 ? "in the first run, " : "",
                              counted(unseen, "held-out edge")));
  }
}

}  // namespace

void check_protocol(const Graph& graph, const LinkProtocol& protocol) {
  if (protocol.runs == 0) throw UsageError(option("runs") + " must be at least 1");
  if (std::isnan(protocol.holdout) || protocol.holdout <= 0 || protocol.holdout >= 1) {
    throw UsageError(option("holdout") +
                     " is a share of the edges, above 0 and below 1, such as 0.1");
  }
  if (std::ranges::count(
          std::array{protocol.keep_connected, protocol.temporal, protocol.test.has_value()}, true) >
      1) {
    throw UsageError(fmt::format("{}, {} and {} each choose the split; give one",
                                 option("keep-connected"), option("temporal"), option("test")));
  }
  if (protocol.test) {
    for (const Pair pair : *protocol.test) {
      check_node(graph, std::max(pair.source, pair.target));
      check_across(graph, pair);
    }
  }
  for (Node node = 0; graph.two_mode() && node < graph.nodes(); ++node) {
    for (const Node target : graph.out().neighbours(node)) check_across(graph, {node, target});
  }
  if (graph.edges() == 0) throw Error("the graph has no edges to learn from");
}

LinkPlan plan_links(const Graph& graph, const Predictor& predictor, const LinkProtocol& protocol,
                    const Context& context) {
  const std::uint64_t non_edges = NonEdges(graph).size();
  const Offset positives = wanted_positives(graph, protocol);
  const std::uint64_t default_negatives = default_samples(non_edges, positives);
  LinkPlan plan{.negatives = protocol.samples};
  if (const auto* measure = std::get_if<Measure>(&predictor)) {
    plan_measure(graph, *measure, positives, default_negatives, plan, context);
  } else if (std::holds_alternative<ScoreFunction>(predictor) && plan.negatives == 0 &&
             non_edges > most_function_pairs && !context.exhaustive) {
    plan.negatives = default_negatives;
  }
  if (plan.negatives >= non_edges) plan.negatives = plan.positives = 0;
  plan.bytes += bytes_per_sample * static_cast<double>(plan.negatives + graph.edges());
  plan.protocol = link_protocol_text(protocol, plan, context);
  return plan;
}

Split split_of_run(const Graph& graph, const LinkProtocol& protocol, unsigned run,
                   const Context& context) {
  if (run >= protocol.splits()) {
    throw UsageError(fmt::format("there is no run {} among {}, which count from 0", run,
                                 counted(protocol.splits(), "run")));
  }
  Split split = make_split(graph, protocol, run, context);
  if (split.positive_count() == 0) {
    throw Error(protocol.keep_connected
                    ? "every edge is a bridge, so none can be held out; drop " +
                          option("keep-connected")
                    : "there is no pair to hold out; a test pair needs two different nodes");
  }
  if (NonEdges(split.whole).size() == 0) {
    throw Error("every possible pair is an edge, so there is no non-edge to rank them against");
  }
  return split;
}

std::vector<Pair> draw_positives(const Split& split, std::uint64_t count, unsigned run,
                                 const Context& context) {
  std::vector<Pair> pairs = edge_list(split.held_out, split.whole.directed(), context);
  if (count == 0 || count >= pairs.size()) return pairs;
  stream(Stream::positives, run, context).shuffle(pairs);
  pairs.resize(count);
  std::ranges::sort(pairs);
  return pairs;
}

std::vector<Pair> draw_negatives(const Split& split, std::uint64_t count, unsigned run,
                                 const Context& context) {
  const NonEdges non_edges(split.whole);
  const std::uint64_t listed = count == 0 ? non_edges.size() : count;
  require_memory(context, bytes_per_sample * static_cast<double>(listed),
                 "listing " + counted(listed, "non-edge"), "draw fewer with " + option("samples"));
  return count == 0 ? non_edges.all(context)
                    : non_edges.sample(count, stream(Stream::negatives, run, context), context);
}

void note_split(const Graph& graph, const LinkProtocol& protocol, const Split& split,
                const Context& context) {
  if (!context.on_note) return;
  std::string how = fmt::format("at random{}, in each of {}",
                                protocol.keep_connected ? " but never a bridge" : "",
                                counted(protocol.runs, "run"));
  if (protocol.temporal) how = "the latest to appear";
  if (protocol.test) how = "the test pairs";
  note(context,
       {Code::split,
        fmt::format("holding out {} ({}) to rank against {}, and learning from {}; ties count "
                    "half in the AUC",
                    counted(split.positive_count(), "edge"), how,
                    counted(NonEdges(split.whole).size(), "non-edge"),
                    counted(split.training.edges(), "edge"))});
  note_unusual_split(graph, protocol, split, context);
}

}  // namespace nodekin
