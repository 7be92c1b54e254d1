// Walks of three steps, discounted for the hubs on the way. They join nodes that complement each
// other, as interacting proteins or the two sides of a two-mode graph do.
#include "measures/reach.hpp"
#include "measures/walk/explain_walks.hpp"
#include "measures/walk/walk.hpp"

namespace nodekin::measures {
namespace {

std::unique_ptr<Scorer> prepare_l3(const Graph& graph, const Settings& settings,
                                   const Context& context) {
  // The degrees are those of the undirected view even when the walk follows arcs.
  Arcs edges = plain_edges(graph, context).out;
  if (settings.get<bool>("weighted")) edges.weights = edges.rows->weights;
  const auto discount = [](DoubleDouble strength) { return reciprocal(square_root(strength)); };
  return walk::make_walk_scorer({chosen_arcs(graph, settings, context),
                                 {DoubleDouble{0}, DoubleDouble{0}, DoubleDouble{1}},
                                 from_strengths(edges, discount, context)},
                                context);
}

}  // namespace

Definition l3() {
  return {.info = with_walk_options({.name = "l3",
                                     .title = "Paths of length three",
                                     .formula = "Σ over walks x–a–b–y of 1/√(k_a·k_b)",
                                     .source = "Kovács and others (2019)"}),
          .estimate = estimate_three_steps,
          .prepare = prepare_l3,
          .explain = explain_walks,
          .reach = odd_walks};
}

}  // namespace nodekin::measures
