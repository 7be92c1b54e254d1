// Walks of three steps, discounted for the hubs on the way. They join nodes that complement each
// other, as interacting proteins or the two sides of a two-mode graph do.
#include <algorithm>
#include <limits>
#include <utility>

#include "kernels/walk/set_walk.hpp"
#include "measures/reach.hpp"
#include "measures/walk/explain_walks.hpp"
#include "measures/walk/walk.hpp"
#include "nodekin/builder.hpp"
#include "nodekin/error.hpp"

namespace nodekin::measures {
namespace {

walk::WalkSum paths_of(const Graph& graph, const Settings& settings, const Context& context) {
  // The degrees are those of the undirected view even when the walk follows arcs.
  Arcs edges = plain_edges(graph, context).out;
  if (settings.get<bool>("weighted")) edges.weights = edges.rows->weights;
  const auto discount = [](DoubleDouble strength) { return reciprocal(square_root(strength)); };
  return {chosen_arcs(graph, settings, context),
          {DoubleDouble{0}, DoubleDouble{0}, DoubleDouble{1}},
          from_strengths(edges, discount, context)};
}

// The bipartite double cover has each node twice, as a target and then as a source, and an edge
// from source x to target y for each arc x→y.
Graph double_cover(const Graph& graph, const Context& context) {
  const Node nodes = graph.nodes();
  if (nodes > std::numeric_limits<Node>::max() / 2) {
    throw Error("direction=shared takes at most 2,147,483,647 nodes");
  }
  Adjacency rows = graph.in(context);
  for (Node& source : rows.targets) source += nodes;
  const Adjacency& out = graph.out();
  for (Node node = 1; node <= nodes; ++node)
    rows.offsets.push_back(graph.edges() + out.offsets[node]);
  rows.targets.insert(rows.targets.end(), out.targets.begin(), out.targets.end());
  rows.weights.insert(rows.weights.end(), out.weights.begin(), out.weights.end());
  // Explanations show both copies of a node by its name.
  auto copies = std::make_shared<NodeSet>(NodeSet{.names = graph.names()});
  for (Node node = 0; node < nodes; ++node) copies->names.push_back(graph.names()[node]);
  return {std::move(rows), false, std::move(copies), std::make_shared<BuildReport>()};
}

// The walks x→a←b→y are the plain walks of the double cover, and have their degrees there. On an
// undirected graph every pattern of arrows is the same walk.
std::unique_ptr<Scorer> prepare_l3(const Graph& graph, const Settings& settings,
                                   const Context& context) {
  std::shared_ptr<const Graph> cover;
  if (graph.directed() && settings.get<std::string>("direction") == "shared") {
    cover = std::make_shared<Graph>(double_cover(graph, context));
  }
  walk::WalkSum sum = paths_of(cover ? *cover : graph, settings, context);
  sum.cover = std::move(cover);
  return walk::make_walk_scorer(std::move(sum), context);
}

MeasureInfo with_shared_direction(MeasureInfo info) {
  Parameter& direction = *std::ranges::find(info.parameters, "direction", &Parameter::name);
  direction.meaning = "follow the arcs from source to target, any edge, or the pattern x→a←b→y";
  direction.choices.emplace_back("shared");
  return info;
}

}  // namespace

Definition l3() {
  return {.info = with_shared_direction(
              with_walk_options({.name = "l3",
                                 .title = "Paths of length three",
                                 .formula = "Σ over walks x–a–b–y of 1/√(k_a·k_b)",
                                 .source = "Kovács and others (2019)"})),
          .estimate = estimate_three_steps,
          .prepare = prepare_l3,
          .explain = explain_walks,
          .reach = odd_walks,
          .set_worker = walk::sum_set_worker};
}

}  // namespace nodekin::measures
