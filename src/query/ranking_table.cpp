// A ranking as a table, and merging the tables of an overall ranking's parts.
#include <algorithm>
#include <numeric>
#include <utility>

#include "core/parallel.hpp"
#include "query/ranker.hpp"
#include "query/score.hpp"

namespace nodekin {

Table to_table(Ranking ranking, const Context& context) {
  const std::size_t rows = ranking.targets.size();
  Buffer<Node> sources(rows);
  Buffer<std::uint32_t> ranks(rows);
  parallel_each(context, ranking.sources.size(), 4096, [&](std::size_t index) {
    const Offset first = ranking.offsets[index];
    for (Offset row = first; row < ranking.offsets[index + 1]; ++row) {
      sources[row] = ranking.sources[index];
      ranks[row] = static_cast<std::uint32_t>(row + 1 - (ranking.overall ? 0 : first));
    }
  });
  Table table;
  table.columns.push_back({"source", NodeColumn{ranking.graph, std::move(sources)}});
  table.columns.push_back({"target", NodeColumn{ranking.target_graph, std::move(ranking.targets)}});
  table.columns.push_back({"rank", std::move(ranks)});
  if (const std::optional<double> largest = ranking.largest_divergence) {
    Buffer<double> scores(rows);
    parallel_each(context, rows, 1U << 16U,
                  [&](std::size_t row) { scores[row] = score_of(ranking.values[row], *largest); });
    table.columns.push_back({"score", std::move(scores)});
  }
  table.columns.push_back(
      {ranking.largest_divergence ? "divergence" : "score", std::move(ranking.values)});
  if (ranking.probabilities)
    table.columns.push_back({"probability", std::move(*ranking.probabilities)});
  return table;
}

void keep_best(Table& rows, std::uint64_t count) {
  const Buffer<Node>& sources = std::get<NodeColumn>(rows.columns.at(0).cells).nodes;
  const Buffer<Node>& targets = std::get<NodeColumn>(rows.columns.at(1).cells).nodes;
  // A divergence, which is better when it is smaller, decides the rank, or else the score does.
  const bool diverges = rows.columns.back().name == "divergence";
  const auto& values = std::get<Buffer<double>>(rows.columns.at(diverges ? 4 : 3).cells);
  const double sign = diverges ? -1 : 1;
  std::vector<std::size_t> order(values.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, &Collector::Entry::beats, [&](std::size_t row) {
    return Collector::Entry{sign * values[row], sources[row], targets[row]};
  });
  order.resize(std::min<std::uint64_t>(order.size(), count));
  const auto reorder = [&]<class Cell>(Buffer<Cell>& cells) {
    Buffer<Cell> kept(order.size());
    std::ranges::transform(order, kept.begin(), [&](std::size_t row) { return cells[row]; });
    cells = std::move(kept);
  };
  for (Column& column : rows.columns) {
    if (auto* ends = std::get_if<NodeColumn>(&column.cells)) reorder(ends->nodes);
    if (auto* numbers = std::get_if<Buffer<double>>(&column.cells)) reorder(*numbers);
    if (auto* ranks = std::get_if<Buffer<std::uint32_t>>(&column.cells)) {
      ranks->resize(order.size());
      std::iota(ranks->begin(), ranks->end(), 1);
    }
  }
}

}  // namespace nodekin
