#include "measures/overlap/family.hpp"

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "core/parallel.hpp"
#include "kernels/overlap/intersector.hpp"
#include "measures/explaining.hpp"
#include "measures/reach.hpp"

namespace nodekin::measures {
namespace {

Wedges wedges_along(const Graph& graph, const Settings& settings, const Context& context) {
  const auto& direction = settings.get<std::string>("direction");
  if (direction == "any") return Wedges::undirected(graph.undirected(context));
  const Adjacency& out = graph.out();
  const Adjacency& in = graph.in(context);
  if (direction == "out") return {out, in, out, in, in};
  if (direction == "in") return {in, out, in, out, out};
  return {out, in, in, out, graph.undirected(context)};
}

}  // namespace

Estimate estimate_wedges(const Graph& graph, double seconds, const Context& context) {
  const Adjacency& out = graph.out();
  const Adjacency& in = graph.in(context);
  double wedges = 0;
  for (Node node = 0; node < graph.nodes(); ++node) {
    const double degree = out.degree(node) + (graph.directed() ? in.degree(node) : 0.0);
    wedges += degree * degree;
  }
  const double nodes = std::max<double>(graph.nodes(), 1);
  const auto entries = static_cast<double>(2 * graph.edges());
  return {.bytes = (4 * entries) + ((24 + (24.0 * thread_count(context))) * nodes),
          .prepare_seconds = 1e-8 * nodes,
          .source_seconds = seconds * wedges / nodes,
          .pair_seconds = 2 * seconds * entries / nodes};
}

Attribution attribution(Term term) {
  return [term](const Wedges& wedges, Pair, std::span<CommonNeighbour> neighbours, Explanation&,
                const Context&) {
    for (CommonNeighbour& neighbour : neighbours)
      neighbour.part = term(wedges.neighbour_rows.degree(neighbour.node));
  };
}

Attribution attribution(Ratio ratio) {
  return [ratio](const Wedges& wedges, Pair pair, std::span<CommonNeighbour> neighbours,
                 Explanation&, const Context&) {
    const auto count = static_cast<double>(neighbours.size());
    const double score = ratio.one(count, wedges.source_rows.degree(pair.source),
                                   wedges.target_rows.degree(pair.target));
    for (CommonNeighbour& neighbour : neighbours) neighbour.part = score / count;
  };
}

void explain_common_neighbours(const Graph& graph, const Wedges& wedges, Pair pair, Reads weights,
                               const Attribution& share, Explanation& explanation,
                               const Context& context) {
  const Adjacency& first = wedges.source_rows;
  const Adjacency& second = wedges.target_rows;
  const bool weighted = weights == Reads::always && graph.weighted();
  std::vector<CommonNeighbour> neighbours;
  for (overlap::Intersector intersector(wedges); const auto found : intersector.common(pair)) {
    const Offset here = first.offsets[pair.source] + found.in_source;
    const Offset there = second.offsets[pair.target] + found.in_target;
    neighbours.push_back({first.targets[here], weighted ? first.weight(here) : Explanation::blank,
                          weighted ? second.weight(there) : Explanation::blank});
  }
  add_degrees(first, second, pair, explanation);
  explanation.step({.step = "count",
                    .item = "common neighbours",
                    .value = static_cast<double>(neighbours.size())});
  if (!neighbours.empty()) share(wedges, pair, neighbours, explanation, context);
  for (const CommonNeighbour& neighbour : neighbours) {
    explanation.part(name_of(graph, neighbour.node), neighbour.part, neighbour.source_weight,
                     neighbour.target_weight);
  }
}

Definition overlap_measure(MeasureInfo info, MakeOverlap make, Attribution share) {
  info.parameters = {{.name = "direction",
                      .meaning = "on a directed graph, z is any common neighbour, a common "
                                 "successor (out) or predecessor (in), or on a path x→z→y",
                      .default_value = std::string("any"),
                      .choices = {"any", "out", "in", "path"}}};
  info.direction = Reads::optional;
  const Reads weights = info.weights;
  return {.info = std::move(info),
          .estimate = [](const Graph& graph, const Settings&,
                         const Context& context) { return estimate_wedges(graph, 3e-9, context); },
          .prepare =
              [make = std::move(make)](const Graph& graph, const Settings& settings,
                                       const Context& context) {
                return make(wedges_along(graph, settings, context), context);
              },
          .explain =
              [weights, share = std::move(share)](
                  const Graph& graph, const Settings& settings, const Scorer&, Pair pair,
                  Explanation& explanation, const Context& context) {
                explain_common_neighbours(graph, wedges_along(graph, settings, context), pair,
                                          weights, share, explanation, context);
              },
          .reach = even_walks};
}

}  // namespace nodekin::measures
