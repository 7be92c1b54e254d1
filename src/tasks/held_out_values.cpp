// Cross-validation over the edges: any measure can be prepared on the graph without a fold.
#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <numeric>

#include "core/parallel.hpp"
#include "graph/split.hpp"
#include "measures/definition.hpp"
#include "query/checks.hpp"
#include "query/pairs.hpp"
#include "tasks/edge_surprise.hpp"

namespace nodekin::tasks {
namespace {

constexpr std::uint64_t edge_fold_stream = 0xd001;

// As many as fit into a few seconds, up to one for each edge.
std::size_t count_folds(const Graph& graph, const Measure& measure, const Context& context) {
  constexpr double seconds_for_folds = 2;
  constexpr double least_folds = 10;
  const Estimate estimate = measure.definition->estimate(graph, measure.settings, context);
  const auto edges = static_cast<double>(graph.edges());
  // The walks solve for 16 sources at a time.
  const double each = estimate.prepare_seconds + (16 * estimate.source_seconds) +
                      (1e-8 * (edges + graph.nodes())) + 2e-5;
  const double folds =
      context.exhaustive ? edges : std::min(edges, std::max(least_folds, seconds_for_folds / each));
  const double pairs = estimate.pair_seconds
                           ? *estimate.pair_seconds * edges
                           : estimate.source_seconds * std::min(edges, folds * graph.nodes());
  warn_of_time(measure, (folds * each) + (pairs / thread_count(context)), context);
  return static_cast<std::size_t>(folds);
}

}  // namespace

Buffer<double> held_out_values(const Graph& graph, const Measure& measure,
                               std::span<const Pair> edges, const Context& context) {
  check_signs(graph, measure);
  const std::size_t folds = count_folds(graph, measure, context);
  if (folds < edges.size()) {
    note(context, {Code::approximate,
                   fmt::format("{} scores each edge without itself and a random 1/{} of the "
                               "others; {} removes one at a time",
                               measure.label, folds, option("exhaustive"))});
  }
  std::vector<std::size_t> order(edges.size());
  std::iota(order.begin(), order.end(), 0);
  Random(context.seed, edge_fold_stream).shuffle(order);
  Buffer<double> values(edges.size());
  const auto score_fold = [&](std::size_t fold, Context inner) {
    inner.on_note = [&](const Diagnostic& said) {
      if (fold == 0 && said.code == Code::ignored_input) note(context, said);
    };
    std::vector<Pair> hidden;
    for (std::size_t place = fold; place < order.size(); place += folds) {
      hidden.push_back(edges[order[place]]);
    }
    const Graph rest = without_edges(graph, hidden, silent(inner));
    const Buffer<double> found =
        pair_values(Prepared(rest, measure, inner).scorer(), hidden, inner);
    const Adjacency& rows = rest.undirected(silent(inner));
    for (std::size_t index = 0; index < hidden.size(); ++index) {
      const bool alone =
          rows.degree(hidden[index].source) == 0 || rows.degree(hidden[index].target) == 0;
      values[order[fold + (index * folds)]] =
          alone ? std::numeric_limits<double>::quiet_NaN() : found[index];
    }
  };
  // Many folds mean a small graph, whose loops are too short for the threads to share. The first
  // fold may give a note, so it stays on this thread.
  const std::size_t one_by_one = folds > 100 && !context.exhaustive ? 1 : folds;
  for (std::size_t fold = 0; fold < one_by_one; ++fold) {
    score_fold(fold, part_of(context, fold, folds));
  }
  parallel_each(
      context, folds - one_by_one, 1,
      [&](std::size_t later) { score_fold(one_by_one + later, serial(context)); }, "scoring edges");
  return values;
}

}  // namespace nodekin::tasks
