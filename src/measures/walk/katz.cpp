// The Katz index, Σ β^l·A^l over l ≥ 1: a Neumann series that counts every walk, damped by β for
// each step. It converges only for β below 1/λmax, the reciprocal of the spectral radius.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/parallel.hpp"
#include "core/wording.hpp"
#include "kernels/walk/neumann_series.hpp"
#include "kernels/walk/set_walk.hpp"
#include "kernels/walk/spectral_radius.hpp"
#include "measures/walk/explain_walks.hpp"
#include "measures/walk/walk.hpp"

namespace nodekin::measures {
namespace {

constexpr double usual_beta = 0.01;
// These three are values of β·λmax. Beyond the last, rounding alone would exceed the accuracy.
constexpr double default_radius = 0.5;
constexpr double comfortable_radius = 0.9;
constexpr double largest_radius = 1 - 1e-7;

struct Damping {
  double beta;
  double radius;
};

Damping default_damping(const TwoWayArcs& arcs, const Context& context) {
  const walk::Interval largest = walk::spectral_radius(arcs, default_radius / usual_beta, context);
  if (usual_beta * largest.upper <= default_radius) return {usual_beta, default_radius};
  if (!std::isfinite(largest.upper)) throw Error("katz: the weights overflow; rescale them");
  const double beta = default_radius / largest.upper;
  note(context, fmt::format("katz uses beta={:.6g}, {}half of the "
                            "largest value for which its sum converges on this graph",
                            beta, largest.closed() ? "" : "at most "));
  return {beta, default_radius};
}

Damping given_damping(double beta, const TwoWayArcs& arcs, const Context& context) {
  const double largest = walk::spectral_radius(arcs, comfortable_radius / beta, context).upper;
  const double radius = beta * largest;
  if (radius >= largest_radius) {
    throw Error(
        fmt::format("katz: beta={} is too large, as the sum converges only below 1/λmax = {:.9g} "
                    "on this graph; choose one clearly below that, or leave beta out",
                    beta, 1 / largest));
  }
  if (radius > comfortable_radius && !arcs.symmetric()) {
    const double seconds = estimate_series(arcs, radius, context).source_seconds * arcs.nodes();
    if (seconds > 60) {
      note(context,
           {Code::long_wait,
            fmt::format("katz: beta is close to its limit of {:.9g}, so scoring every node "
                        "would take about {} on one core",
                        1 / largest, time_in_words(seconds)),
            {{"seconds", seconds}}});
    }
  }
  return {beta, radius};
}

std::unique_ptr<Scorer> prepare_katz(const Graph& graph, const Settings& settings,
                                     const Context& context) {
  const TwoWayArcs arcs = chosen_arcs(graph, settings, context);
  const auto [beta, radius] = settings.has("beta")
                                  ? given_damping(settings.get<double>("beta"), arcs, context)
                                  : default_damping(arcs, context);
  return walk::make_series_scorer({arcs, Buffer<double>(arcs.nodes(), beta), radius}, context);
}

}  // namespace

Definition katz() {
  return {.info = with_walk_options(
              {.name = "katz",
               .title = "Katz",
               .formula = "Σ β^l·A^l over l ≥ 1",
               .source = "Katz (1953)",
               .parameters = {{"beta", "the damping of a step; by default min(0.01, 0.5/λmax)"}},
               .cost = Cost::pass,
               .iterated = true}),
          .estimate =
              [](const Graph& graph, const Settings& settings, const Context& context) {
                return estimate_series(chosen_arcs(graph, settings, context), default_radius,
                                       context);
              },
          .prepare = prepare_katz,
          .explain = explain_series,
          .set_worker = walk::series_set_worker};
}

}  // namespace nodekin::measures
