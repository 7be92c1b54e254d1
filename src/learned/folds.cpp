#include "learned/folds.hpp"

#include <algorithm>
#include <limits>
#include <utility>

#include "graph/non_edges.hpp"
#include "graph/split.hpp"

namespace nodekin::learned {

bool is_too_small(const Graph& graph) {
  return graph.edges() < fewest_examples || NonEdges(graph).size() < fewest_examples;
}

std::vector<Period> periods_of(const Graph& graph, const Context& context) {
  Buffer<double> times = first_times(graph, context);
  std::ranges::sort(times);
  const auto older_than = [&](double time) -> std::size_t {
    return std::ranges::lower_bound(times, time) - times.begin();
  };
  std::vector<Period> periods;
  for (std::size_t twentieths = 20; twentieths >= 15 && !times.empty(); --twentieths) {
    const double until = twentieths == 20 ? std::numeric_limits<double>::infinity()
                                          : times[times.size() * twentieths / 20];
    const Period period{times[older_than(until) * (fold_count - 1) / fold_count], until};
    // Where many edges share a time, a period may be longer, but never most of the history.
    const std::size_t past = older_than(period.from);
    if (past < std::max<std::size_t>(fewest_examples, older_than(until) / 4)) break;
    if (periods.empty() || periods.back() != period) periods.push_back(period);
  }
  return periods;
}

Fold random_fold(const Graph& graph, const Plan& plan, unsigned fold, const Context& context) {
  const Adjacency& rows = graph.undirected(context);
  // To learn to place a node that has only attributes, a fold also strips a few nodes of all edges.
  bool has_loners = false;
  for (Node node = 0; node < graph.nodes(); ++node) has_loners |= rows.degree(node) == 0;
  const bool strips = has_loners && !plan.attributes.empty();
  const auto is_stripped = [&](Node node) { return strips && plan.keys[node] % 50 == fold; };
  std::vector<Pair> hidden = edge_list(graph.out(), graph.directed(), context);
  std::erase_if(hidden, [&](Pair pair) {
    // An arc and its reverse are hidden independently, as they go missing.
    const bool turned = graph.directed() && plan.keys[pair.source] > plan.keys[pair.target];
    const double draw = plan.draw(pair, turned ? Draw::reverse_fold : Draw::fold);
    return static_cast<unsigned>(draw * fold_count) != fold && !is_stripped(pair.source) &&
           !is_stripped(pair.target);
  });
  Split split = listed_split(graph, hidden, context);
  // If a tenth of the links are missing, a tenth of the others are nine for every ten of those.
  return {std::move(split.training), std::move(split.held_out), 1 - (1.0 / fold_count)};
}

Fold temporal_fold(const Graph& graph, Period period, const Context& context) {
  Split split = split_at_time(graph_before(graph, period.until, context), period.from, context);
  // Where many edges share a time, a period has more than its tenth.
  const double exposure = static_cast<double>(split.positive_count() * (fold_count - 1)) /
                          static_cast<double>(std::max<Offset>(split.training.edges(), 1));
  return {std::move(split.training), std::move(split.held_out), exposure};
}

}  // namespace nodekin::learned
