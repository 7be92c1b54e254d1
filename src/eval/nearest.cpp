#include "eval/nearest.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <vector>

#include "graph/ends.hpp"
#include "measures/definition.hpp"
#include "query/ranker.hpp"
#include "query/workers.hpp"

namespace nodekin {
namespace {

constexpr std::size_t nearest_searched = 2 * nearest_count;

// The sources that a search left open, with the value at their tenth place if it is known.
struct OpenSources {
  std::vector<std::size_t> indices;
  std::vector<Node> nodes;
  std::vector<double> thresholds;
};

// Visits the sources whose lists hold the whole tie.
OpenSources visit_lists(const Prepared& prepared, const Eligible& eligible,
                        const Selection& selection, const NearestSink& visit,
                        const Context& context) {
  const std::vector<Node>& sources = selection.sources.value();
  Ranking lists{prepared.graph(), prepared.graph()};
  lists.offsets.assign(sources.size() + 1, 0);
  if (!context.exhaustive && prepared.measure().definition->exact_search) {
    lists = Ranker(prepared, eligible, selection, context).part(0, sources.size(), context).ranking;
  }
  if (lists.largest_divergence) {
    std::ranges::transform(lists.values, lists.values.begin(), std::negate());
  }
  OpenSources open;
  for (std::size_t index = 0; index < sources.size(); ++index) {
    const Offset first = lists.offsets[index];
    const std::size_t count = lists.offsets[index + 1] - first;
    const auto values = std::span(lists.values).subspan(first, count);
    const double tenth = count < nearest_count ? -HUGE_VAL : values[nearest_count - 1];
    if (count >= nearest_count && (count < nearest_searched || values.back() < tenth)) {
      visit(index, {false, values, std::span(lists.targets).subspan(first, count)});
      continue;
    }
    open.indices.push_back(index);
    open.nodes.push_back(sources[index]);
    open.thresholds.push_back(tenth);
  }
  return open;
}

void visit_rows(const Eligible& eligible, const OpenSources& open, std::span<const Node> candidates,
                const NearestSink& visit, const Context& context) {
  const Graph& graph = *eligible.target_graph;
  std::array<std::vector<Node>, 2> on_side;
  for (const Node node : candidates) on_side.at(side_of(graph, node)).push_back(node);
  Workers workers(*eligible.scorer, context);
  const auto visit_chunk = [&](Chunk chunk) {
    Buffer<double> dense;
    Buffer<double> values(candidates.size());
    Buffer<Node> targets(candidates.size());
    std::size_t place = chunk.begin;
    const auto sink = [&](Node source, const Row& row) {
      check_stop(context);
      if (!row.dense) dense.assign(graph.nodes(), 0);
      for (std::size_t entry = 0; !row.dense && entry < row.values.size(); ++entry) {
        dense[row.targets[entry]] = row.values[entry];
      }
      const double* const all = row.dense ? row.values.data() : dense.data();
      const double threshold = open.thresholds[place];
      const Node itself = eligible.filter.two_graphs ? graph.nodes() : source;
      std::size_t count = 0;
      // This has no branch to mispredict. It keeps NaN, which ranks last.
      for (const Node node : on_side.at(side_of(graph, source))) {
        const double value = all[node];
        values[count] = value;
        targets[count] = node;
        count += static_cast<std::size_t>(!(value < threshold)) &
                 static_cast<std::size_t>(node != itself);
      }
      visit(open.indices[place++], {false, {values.data(), count}, {targets.data(), count}});
    };
    workers[chunk].rows(std::span(open.nodes).subspan(chunk.begin, chunk.end - chunk.begin), sink);
  };
  parallel_for(context, open.nodes.size(), workers.grain(open.nodes.size()), visit_chunk,
               "ranking");
}

void find_nearest(const Prepared& prepared, const Scorer& scorer, bool in_copy,
                  std::span<const Node> sources, std::span<const Node> candidates,
                  const NearestSink& visit, const Context& context) {
  const Graph& graph = prepared.graph();
  const Eligible eligible{&scorer, &graph, graph.two_mode() ? TargetSide::same : TargetSide::any,
                          Filter{.two_graphs = in_copy}};
  Selection selection{.count = nearest_searched,
                      .sources = std::vector(sources.begin(), sources.end())};
  if (candidates.size() != graph.nodes())
    selection.candidates.emplace(candidates.begin(), candidates.end());
  visit_rows(eligible, visit_lists(prepared, eligible, selection, visit, context), candidates,
             visit, context);
}

}  // namespace

void each_nearest(const Prepared& prepared, std::span<const Node> sources,
                  std::span<const Node> candidates, const NearestSink& visit,
                  const Context& context) {
  find_nearest(prepared, prepared.scorer(), false, sources, candidates, visit, context);
}

void each_nearest_in_copy(const Prepared& prepared, const Prepared& copy,
                          std::span<const Node> sources, const NearestSink& visit,
                          const Context& context) {
  std::vector<Node> everyone(copy.graph().nodes());
  std::iota(everyone.begin(), everyone.end(), 0);
  find_nearest(prepared, *prepared.scorer().against(copy.scorer()), true, sources, everyone, visit,
               context);
}

}  // namespace nodekin
