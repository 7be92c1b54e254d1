// Walks of three steps, discounted for the hubs on the way. They join nodes that complement each
// other, as interacting proteins or the two sides of a two-mode graph do.
#include <algorithm>

#include "kernels/walk/set_walk.hpp"
#include "measures/reach.hpp"
#include "measures/walk/double_cover.hpp"
#include "measures/walk/explain_walks.hpp"
#include "measures/walk/walk.hpp"

namespace nodekin::measures {
namespace {

std::unique_ptr<Scorer> prepare_paths(const Graph& graph, const Settings& settings,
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

// On an undirected graph every pattern of arrows is the same walk.
bool shares_targets(const Graph& graph, const Settings& settings) {
  return graph.directed() && settings.get<std::string>("direction") == "shared";
}

// The walks x→a←b→y are the plain walks of the double cover, and have their degrees there.
std::unique_ptr<Scorer> prepare_l3(const Graph& graph, const Settings& settings,
                                   const Context& context) {
  if (!shares_targets(graph, settings)) return prepare_paths(graph, settings, context);
  return std::make_unique<DoubleCoverScorer>(
      graph, [&](const Graph& cover) { return prepare_paths(cover, settings, context); }, context);
}

void explain_l3(const Graph& graph, const Settings& settings, const Scorer& scorer, Pair pair,
                Explanation& explanation, const Context& context) {
  if (const auto* shared = dynamic_cast<const DoubleCoverScorer*>(&scorer)) {
    explain_walks(shared->cover(), settings, shared->inner(), shared->lifted(pair), explanation,
                  context);
  } else {
    explain_walks(graph, settings, scorer, pair, explanation, context);
  }
}

std::unique_ptr<SetWorker> l3_set_worker(const Scorer& scorer, const Context& context) {
  const bool shared = dynamic_cast<const DoubleCoverScorer*>(&scorer) != nullptr;
  return shared ? nullptr : walk::sum_set_worker(scorer, context);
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
          .explain = explain_l3,
          .reach = odd_walks,
          .set_worker = l3_set_worker};
}

}  // namespace nodekin::measures
