// A short diffusion for growing a set: √k_x · (P + 2P² + 2P³)(x, y) / k_y^β.
//
// Summed over a set, the root lets a well-connected member count for more, and the power of k_y
// keeps hubs from heading every list. The constants were chosen on disease genes.
#include <utility>
#include <vector>

#include "kernels/walk/set_walk.hpp"
#include "measures/walk/explain_walks.hpp"
#include "measures/walk/walk.hpp"

namespace nodekin::measures {
namespace {

// The sum over walks of t steps is k_x·Pᵗ(x, y).
std::unique_ptr<Scorer> prepare_diffusion(const Graph& graph, const Settings& settings,
                                          const Context& context) {
  const TwoWayArcs arcs = chosen_arcs(graph, settings, context);
  const auto inverse = [](DoubleDouble strength) { return reciprocal(strength); };
  std::vector coefficients(settings.get<std::int64_t>("steps"), DoubleDouble{2});
  coefficients[0] = DoubleDouble{1};
  return walk::make_walk_scorer(
      {.arcs = arcs,
       .coefficients = std::move(coefficients),
       .factors = from_strengths(arcs.out, inverse, context),
       .source_scales = discounts(arcs.out, 0.5, context),
       .target_scales = discounts(arcs.in, settings.get<double>("beta"), context)},
      context);
}

}  // namespace

Definition diffusion() {
  return {.info = with_walk_options(
              {.name = "diffusion",
               .title = "Short diffusion, scaled by the degrees",
               .formula = "√k_x·(P + 2P² + … + 2Pᵗ)(x,y)/k_y^β",
               .source = "nodekin",
               .parameters = {{"steps", "the length of the longest walk", std::int64_t{3}, 1, 1000},
                              {.name = "beta",
                               .meaning = "how much the target's degree counts against it",
                               .default_value = 0.25,
                               .highest = 10,
                               .closed = true}}}),
          .estimate =
              [](const Graph& graph, const Settings& settings, const Context& context) {
                return estimate_walks(chosen_arcs(graph, settings, context),
                                      settings.get<std::int64_t>("steps"), context);
              },
          .prepare = prepare_diffusion,
          .explain = explain_walks,
          .reach = reach_of_every_step,
          .set_worker = walk::sum_set_worker};
}

}  // namespace nodekin::measures
