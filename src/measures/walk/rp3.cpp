// RP3β (Paudel, Christoffel, Newell and Bernstein, 2016): P³(x, y) / k_y^β, the probability that a
// three-step random walk from x ends at y, discounted for y's popularity.
#include "kernels/walk/set_walk.hpp"
#include "measures/reach.hpp"
#include "measures/walk/explain_walks.hpp"
#include "measures/walk/walk.hpp"

namespace nodekin::measures {
namespace {

// The sum over walks is k_x·P³(x, y).
std::unique_ptr<Scorer> prepare_rp3(const Graph& graph, const Settings& settings,
                                    const Context& context) {
  const TwoWayArcs arcs = plain_edges(graph, context);
  const auto inverse = [](DoubleDouble degree) { return reciprocal(degree); };
  return walk::make_walk_scorer(
      {.arcs = arcs,
       .coefficients = {DoubleDouble{0}, DoubleDouble{0}, DoubleDouble{1}},
       .factors = from_strengths(arcs.out, inverse, context),
       .source_scales = discounts(arcs.out, 1, context),
       .target_scales = discounts(arcs.in, settings.get<double>("beta"), context)},
      context);
}

}  // namespace

Definition rp3() {
  return {.info = {.name = "rp3",
                   .title = "Three-step walk, discounted for popularity (RP3β)",
                   .formula = "P³(x,y)/k_y^β",
                   .source = "Paudel and others (2016)",
                   .parameters = {{.name = "beta",
                                   .meaning = "how much the target's degree counts against it",
                                   .default_value = 0.5,
                                   .highest = 10,
                                   .closed = true}}},
          .estimate =
              [](const Graph& graph, const Settings&, const Context& context) {
                return estimate_walks(plain_edges(graph, context), 3, context);
              },
          .prepare = prepare_rp3,
          .explain = explain_walks,
          .reach = odd_walks,
          .set_worker = walk::sum_set_worker};
}

}  // namespace nodekin::measures
