// How much of a measure's answer survives a little noise in the graph.
//
// The copy keeps the node order, so looking a node up in it must not break ties by that order:
// `hits` counts them by their expectation. `overlap@10` compares the lists that `similar` would
// print.
#include <algorithm>
#include <cmath>
#include <limits>

#include "core/parallel.hpp"
#include "core/wording.hpp"
#include "eval/metrics.hpp"
#include "eval/nearest.hpp"
#include "eval/protocol.hpp"
#include "eval/sources.hpp"
#include "graph/ends.hpp"
#include "graph/split.hpp"
#include "nodekin/query.hpp"

namespace nodekin {
namespace {

// Beyond this a factor could overflow, and long before it the weights mean nothing.
constexpr double most_jitter = 10;

void check_noise_protocol(const NoiseProtocol& protocol) {
  if (protocol.runs == 0) throw UsageError(option("runs") + " must be at least 1");
  if (std::isnan(protocol.drop) || protocol.drop < 0 || protocol.drop >= 1) {
    throw UsageError(option("drop") + " is a share of the edges, from 0 to below 1, such as 0.05");
  }
  if (std::isnan(protocol.jitter) || protocol.jitter < 0 || protocol.jitter > most_jitter) {
    throw UsageError(
        fmt::format("{} must be from 0 to {}, such as 0.1", option("jitter"), most_jitter));
  }
}

Graph noisy_copy(const Graph& graph, const NoiseProtocol& protocol, unsigned run,
                 const Context& context) {
  Graph thinned = random_split(graph, share_of_edges(graph, protocol.drop), false,
                               stream(Stream::split, run, context), context)
                      .training;
  if (!graph.weighted()) return thinned;
  Adjacency rows = thinned.out();
  const std::uint64_t seed = stream(Stream::jitter, run, context).bits();
  parallel_each(context, rows.nodes(), 1024, [&](Node node) {
    for (Offset entry = rows.offsets[node]; entry < rows.offsets[node + 1]; ++entry) {
      // Keyed by its ends, an edge gets the same factor in both its rows.
      const Pair edge = canonical(graph, {node, rows.targets[entry]});
      rows.weights[entry] *=
          std::exp(protocol.jitter * Random(seed, edge.source, edge.target).normal());
    }
  });
  return thinned.with_edges(std::move(rows));
}

std::span<const Node> targets_of(const Ranking& ranking, std::size_t index) {
  return std::span(ranking.targets)
      .subspan(ranking.offsets[index], ranking.offsets[index + 1] - ranking.offsets[index]);
}

// NaN for a source that had no result to keep.
std::vector<double> shares_kept(const Ranking& before, const Ranking& after) {
  std::vector<double> shares(before.sources.size(), std::numeric_limits<double>::quiet_NaN());
  for (std::size_t index = 0; index < shares.size(); ++index) {
    const auto old_targets = targets_of(before, index);
    const auto new_targets = targets_of(after, index);
    if (old_targets.empty()) continue;
    const auto kept = std::ranges::count_if(old_targets, [&](Node target) {
      return std::ranges::find(new_targets, target) != new_targets.end();
    });
    shares[index] = static_cast<double>(kept) / static_cast<double>(old_targets.size());
  }
  return shares;
}

void add_hits(RunResult& run_result, const Prepared& original, const Prepared& copy,
              const Sources& sources, const Context& context) {
  std::vector<double> first(sources.nodes.size());
  std::vector<double> among_ten(sources.nodes.size());
  const auto look_up = [&](std::size_t index, const Row& nearest) {
    const auto own = std::ranges::find(nearest.targets, sources.nodes[index]);
    if (own == nearest.targets.end()) return;
    RankCounts rank = count_ranks(nearest.values, nearest.values[own - nearest.targets.begin()]);
    --rank.tied;
    first[index] = hits(rank, 1);
    among_ten[index] = hits(rank, nearest_count);
  };
  each_nearest_in_copy(original, copy, sources.nodes, look_up, context);
  sources.add_mean(run_result, "hits@1", first);
  sources.add_mean(run_result, "hits@10", among_ten);
}

}  // namespace

std::vector<EvaluationResult> evaluate_noise(const Graph& graph, std::span<const Measure> measures,
                                             const NoiseProtocol& protocol,
                                             const Context& context) {
  check_noise_protocol(protocol);
  // Isolated nodes have no signature, so they are left out.
  std::vector<Node> linked;
  for (Node node = 0; node < graph.nodes(); ++node) {
    if (graph.undirected(context).degree(node) != 0) linked.push_back(node);
  }
  if (linked.empty()) throw Error("the graph has no edges to disturb");
  note(context, fmt::format("each copy lacks {} of the {}{}", share_of_edges(graph, protocol.drop),
                            counted(graph.edges(), "edge"),
                            graph.weighted() ? ", and its weights are jittered"
                                             : "; there are no weights to jitter"));
  const Context inner = silent(context);
  std::vector<EvaluationResult> results;
  for (const Measure& measure : measures) {
    const Sources sources = choose_sources(graph, measure, linked, context);
    const Selection ten{.count = 10, .sources = sources.nodes};
    const Prepared original(graph, measure, inner);
    const Ranking before = original.similar(ten, inner);
    const std::string text = protocol_text(
        fmt::format("drop={} jitter={} {}", protocol.drop, protocol.jitter, sources.text()),
        context);
    EvaluationResult result{measure.label};
    Context outer = context;
    outer.threads = 1;
    const auto one_run = [&](unsigned run) {
      const Prepared copy(noisy_copy(graph, protocol, run, inner), measure, inner);
      RunResult& run_result = result.runs.emplace_back(RunResult{text});
      sources.add_mean(run_result, "overlap@10", shares_kept(before, copy.similar(ten, inner)));
      if (measure.info().comparable) add_hits(run_result, original, copy, sources, inner);
    };
    parallel_each(outer, protocol.runs, 1, one_run, "evaluating " + measure.label);
    results.push_back(std::move(result));
  }
  return results;
}

}  // namespace nodekin
