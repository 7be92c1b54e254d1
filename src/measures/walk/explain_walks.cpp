// A walk that ends at the target is at one of its neighbours a step earlier. So one walk from the
// source gives every part, with no separate walk for each neighbour.
#include "measures/walk/explain_walks.hpp"

#include <algorithm>
#include <numeric>
#include <vector>

#include "core/parallel.hpp"
#include "core/wording.hpp"
#include "kernels/walk/neumann_series.hpp"
#include "kernels/walk/walk_sum.hpp"
#include "measures/explaining.hpp"

namespace nodekin::measures {
namespace {

// How many lengths of an infinite series are shown. Each costs a pass over the graph.
constexpr std::size_t lengths_shown = 4;

struct Arrivals {
  std::vector<double> by_length;
  std::vector<double> by_neighbour;  // One for each of the target's incoming arcs.
};

Arrivals follow(const walk::WalkSum& sum, Pair pair, const Context& context) {
  const Arcs& in = sum.arcs.in;
  Arrivals arrivals{std::vector<double>(sum.steps()),
                    std::vector<double>(in.rows->degree(pair.target))};
  Buffer<double> leaving(in.nodes(), 0);
  Buffer<double> next(in.nodes());
  leaving[sum.origin(pair.source)] = 1;
  for (std::size_t length = 1;; ++length, leaving.swap(next)) {
    const double scale = sum.ending_at(pair.target, sum.starting(pair.source, length)).high;
    for (std::size_t position = 0; position < arrivals.by_neighbour.size(); ++position) {
      const Offset entry = in.begin(pair.target) + position;
      const double walks = scale * (leaving[in.target(entry)] * in.weight(entry));
      arrivals.by_length[length - 1] += walks;
      arrivals.by_neighbour[position] += walks;
    }
    if (length == sum.steps()) return arrivals;
    parallel_each(context, in.nodes(), 1U << 14U, [&](Node node) {
      next[node] = in.dot(node, leaving) * (sum.factors.empty() ? 1 : sum.factors[node].high);
    });
  }
}

void add_lines(const Graph& graph, const walk::WalkSum& sum, const Arrivals& arrivals, Pair pair,
               Explanation& explanation) {
  add_degrees(*sum.arcs.out.rows, *sum.arcs.in.rows, {sum.origin(pair.source), pair.target},
              explanation);
  for (std::size_t length = 1; length <= sum.steps(); ++length) {
    if (sum.coefficients[length - 1].high == 0) continue;
    explanation.step({.step = "walks",
                      .item = counted(length, "step"),
                      .value = arrivals.by_length[length - 1]});
  }
  const std::span<const Node> neighbours = sum.arcs.in.rows->neighbours(pair.target);
  for (std::size_t position = 0; position < neighbours.size(); ++position) {
    if (arrivals.by_neighbour[position] == 0) continue;
    explanation.part(name_of(graph, neighbours[position]), arrivals.by_neighbour[position]);
  }
}

// A Neumann series is an infinite WalkSum with this coefficient at every length.
double coefficient(const walk::NeumannSeries& series, Pair pair) {
  return series.scale *
         (series.damping[pair.source] + (series.both_ways ? series.damping[pair.target] : 0));
}

}  // namespace

void explain_walks(const Graph& graph, const Settings& /*settings*/, const Scorer& scorer,
                   Pair pair, Explanation& explanation, const Context& context) {
  const walk::WalkSum& sum = walk::walk_sum_of(scorer);
  add_lines(sum.cover ? *sum.cover : graph, sum, follow(sum, pair, context), pair, explanation);
}

void explain_series(const Graph& graph, const Settings& /*settings*/, const Scorer& scorer,
                    Pair pair, Explanation& explanation, const Context& context) {
  const walk::NeumannSeries& series = walk::series_of(scorer);
  const double weight = coefficient(series, pair);
  walk::WalkSum first{series.arcs, std::vector(lengths_shown, DoubleDouble{weight})};
  for (const double damping : series.damping) first.factors.push_back({damping});
  Arrivals arrivals = follow(first, pair, context);

  // The scores of the target's neighbours hold the walks of every length that reach them.
  const Arcs& in = series.arcs.in;
  const std::span<const Node> neighbours = in.rows->neighbours(pair.target);
  const std::vector<double> scores = values_from(scorer, pair.source, neighbours, context);
  double longer = -std::reduce(arrivals.by_length.begin(), arrivals.by_length.end());
  for (std::size_t position = 0; position < neighbours.size(); ++position) {
    const Node neighbour = neighbours[position];
    double leaving = neighbour == pair.source ? 1 : 0;
    if (scores[position] > 0) {
      leaving += scores[position] *
                 (series.damping[neighbour] / coefficient(series, {pair.source, neighbour}));
    }
    longer += arrivals.by_neighbour[position] =
        weight * (leaving * in.weight(in.begin(pair.target) + position));
  }
  add_lines(graph, first, arrivals, pair, explanation);
  explanation.step({.step = "walks", .item = "longer", .value = std::max(longer, 0.0)});
}

}  // namespace nodekin::measures
