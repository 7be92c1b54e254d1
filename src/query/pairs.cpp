// Pairs are grouped by source, so that a kernel's work on a source serves all of its pairs.
#include "query/pairs.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <numeric>
#include <utility>

#include "core/wording.hpp"
#include "measures/definition.hpp"
#include "query/checks.hpp"
#include "query/score.hpp"
#include "query/workers.hpp"

namespace nodekin {
namespace {

constexpr std::size_t pairs_per_check = 1U << 20U;
constexpr std::size_t max_pairs_in_batch = 1U << 16U;

struct Grouped {
  Buffer<Pair> pairs;
  Buffer<std::size_t> positions;  // Each pair's index in the caller's list.
};

// A counting sort, unless the pairs are too few to pay for a counter for each node.
Grouped group_by_source(std::span<const Pair> pairs, const Context& context) {
  Grouped grouped{Buffer<Pair>(pairs.size()), Buffer<std::size_t>(pairs.size())};
  const std::size_t sources = std::size_t{std::ranges::max(pairs, {}, &Pair::source).source} + 1;
  if (pairs.size() < sources / 16) {
    std::iota(grouped.positions.begin(), grouped.positions.end(), 0);
    std::ranges::sort(grouped.positions, {},
                      [&](std::size_t position) { return pairs[position].source; });
    std::ranges::transform(grouped.positions, grouped.pairs.begin(),
                           [&](std::size_t position) { return pairs[position]; });
    return grouped;
  }
  Buffer<std::size_t> next(sources + 1, 0);
  const Context one_thread = serial(context);
  parallel_each(one_thread, pairs.size(), pairs_per_check,
                [&](std::size_t position) { ++next[std::size_t{pairs[position].source} + 1]; });
  std::partial_sum(next.begin(), next.end(), next.begin());
  parallel_each(one_thread, pairs.size(), pairs_per_check, [&](std::size_t position) {
    const std::size_t slot = next[pairs[position].source]++;
    grouped.pairs[slot] = pairs[position];
    grouped.positions[slot] = position;
  });
  return grouped;
}

// Where each batch starts, and the last one ends. A source's pairs stay together.
std::vector<std::size_t> batch_bounds(std::span<const Pair> pairs, std::size_t sources_per_batch) {
  std::vector<std::size_t> bounds{0};
  std::size_t sources = 0;
  for (std::size_t index = 1; index < pairs.size(); ++index) {
    if (pairs[index].source == pairs[index - 1].source) continue;
    if (++sources == sources_per_batch || index - bounds.back() >= max_pairs_in_batch) {
      bounds.push_back(index);
      sources = 0;
    }
  }
  bounds.push_back(pairs.size());
  return bounds;
}

void note_linked_pairs(const Prepared& prepared, std::span<const Pair> pairs,
                       const Context& context) {
  const Adjacency& out = prepared.graph().out();
  const auto linked = std::ranges::count_if(
      pairs, [&](Pair pair) { return out.contains(pair.source, pair.target); });
  if (linked == 0) return;
  note(context, {Code::linked_pairs,
                 fmt::format("{} gives no score to {} that the graph has; {} with {} judges those",
                             prepared.measure().label, counted(linked, "link"), command("outliers"),
                             option("edges")),
                 {{"pairs", linked}}});
}

}  // namespace

Buffer<double> pair_values(const Scorer& scorer, std::span<const Pair> pairs,
                           const Context& context) {
  Buffer<double> values(pairs.size());
  if (pairs.empty()) return values;
  const Grouped grouped = group_by_source(pairs, context);
  const std::vector<std::size_t> bounds = batch_bounds(grouped.pairs, scorer.batch_size());
  Workers workers(scorer, context);
  const auto score_batch = [&](Chunk chunk) {
    const std::size_t first = bounds[chunk.begin];
    const auto batch = std::span(grouped.pairs).subspan(first, bounds[chunk.end] - first);
    Buffer<double> found(batch.size());
    workers[chunk].pairs(batch, found);
    for (std::size_t index = 0; index < batch.size(); ++index) {
      const bool itself = batch[index].source == batch[index].target;
      values[grouped.positions[first + index]] =
          itself ? std::numeric_limits<double>::quiet_NaN() : found[index];
    }
  };
  parallel_for(context, bounds.size() - 1, 1, score_batch, "scoring pairs");
  return values;
}

std::vector<Column> Prepared::score(std::span<const Pair> pairs, const Context& context) const {
  for (const Pair pair : pairs) check_node(graph_, std::max(pair.source, pair.target));
  if (measure_.info().cost == Cost::pass) {
    warn_if_long(*this, std::min<std::size_t>(pairs.size(), graph_.nodes()), context);
  }
  if (!measure_.definition->scores_edges) note_linked_pairs(*this, pairs, context);
  Buffer<double> values = pair_values(*scorer_, pairs, context);
  std::vector<Column> columns;
  if (const std::optional<double> largest = scorer_->largest_divergence(context)) {
    Buffer<double> scores(values.size());
    for (std::size_t index = 0; index < values.size(); ++index) {
      values[index] = divergence_of(values[index]);
      scores[index] = score_of(values[index], *largest);
    }
    columns.push_back({measure_.label, std::move(scores)});
    columns.push_back({measure_.label + ".divergence", std::move(values)});
  } else {
    columns.push_back({measure_.label, std::move(values)});
  }
  return columns;
}

Table score_table(std::span<const Prepared> measures, std::span<const Pair> pairs,
                  const Context& context) {
  if (measures.empty()) throw UsageError("name at least one measure to score the pairs with");
  Table table;
  for (const auto& [name, end] : {std::pair{"source", &Pair::source}, {"target", &Pair::target}}) {
    NodeColumn column{measures[0].graph(), Buffer<Node>(pairs.size())};
    std::ranges::transform(pairs, column.nodes.begin(), end);
    table.columns.push_back({name, std::move(column)});
  }
  for (const Prepared& prepared : measures) {
    for (Column& column : prepared.score(pairs, context))
      table.columns.push_back(std::move(column));
  }
  return table;
}

}  // namespace nodekin
