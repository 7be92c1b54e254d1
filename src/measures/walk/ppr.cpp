// Personalised PageRank: the time spent at the target by a walk that keeps restarting at the
// source.
#include <cmath>
#include <utility>

#include "core/parallel.hpp"
#include "kernels/walk/neumann_series.hpp"
#include "kernels/walk/set_walk.hpp"
#include "measures/walk/explain_walks.hpp"
#include "measures/walk/walk.hpp"

namespace nodekin::measures {
namespace {

std::unique_ptr<Scorer> prepare_ppr(const Graph& graph, const Settings& settings,
                                    const Context& context) {
  const TwoWayArcs arcs = chosen_arcs(graph, settings, context);
  const double alpha = settings.get<double>("alpha");
  Buffer<double> damping(arcs.nodes());
  parallel_each(context, arcs.nodes(), 1U << 14U, [&](Node node) {
    damping[node] = alpha * reciprocal(arcs.out.strength(node)).high;
    if (arcs.out.rows->degree(node) == 0 || std::isnormal(damping[node])) return;
    throw Error("ppr: the weights are too large or too small to divide by; rescale them");
  });
  return walk::make_series_scorer({.arcs = arcs,
                                   .damping = std::move(damping),
                                   .radius = alpha,
                                   .scale = 1 - alpha,
                                   .both_ways = arcs.symmetric()},
                                  context);
}

}  // namespace

Definition ppr() {
  return {.info = with_walk_options(
              {.name = "ppr",
               .title = "Personalised PageRank",
               .formula = "π_x(y) + π_y(x), with π_x = (1−α)·e_x·(I − αP)⁻¹",
               .source = "Tong, Faloutsos and Pan (2006)",
               .parameters = {{"alpha", "the chance of walking on, not restarting", 0.85, 0, 1}},
               .cost = Cost::pass,
               .iterated = true}),
          .estimate =
              [](const Graph& graph, const Settings& settings, const Context& context) {
                return estimate_series(chosen_arcs(graph, settings, context),
                                       settings.get<double>("alpha"), context);
              },
          .prepare = prepare_ppr,
          .explain = explain_series,
          .set_worker = walk::series_set_worker};
}

}  // namespace nodekin::measures
