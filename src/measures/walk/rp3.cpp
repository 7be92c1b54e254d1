// RP3β (Paudel, Christoffel, Newell and Bernstein, 2016): P³(x, y) / k_y^β, the probability that a
// three-step random walk from x ends at y, discounted for y's popularity.
#include "measures/reach.hpp"
#include "measures/walk/scaled_walks.hpp"
#include "measures/walk/walk.hpp"

namespace nodekin::measures {
namespace {

// The sum over walks is k_x·P³(x, y).
std::unique_ptr<Scorer> prepare_rp3(const Graph& graph, const Settings& settings,
                                    const Context& context) {
  const TwoWayArcs arcs = plain_edges(graph, context);
  const auto inverse = [](DoubleDouble degree) { return reciprocal(degree); };
  return scaled_walks({arcs,
                       {DoubleDouble{0}, DoubleDouble{0}, DoubleDouble{1}},
                       from_strengths(arcs.out, inverse, context)},
                      1, settings.get<double>("beta"), context);
}

}  // namespace

Definition rp3() {
  return with_scaled_walks(
      {.info = {.name = "rp3",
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
       .reach = odd_walks});
}

}  // namespace nodekin::measures
