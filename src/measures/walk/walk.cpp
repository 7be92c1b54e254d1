#include "measures/walk/walk.hpp"

#include <algorithm>
#include <cmath>
#include <string>
#include <utility>

#include "core/parallel.hpp"
#include "kernels/walk/frontier.hpp"
#include "kernels/walk/neumann_series.hpp"
#include "kernels/walk/set_walk.hpp"
#include "kernels/walk/spmm.hpp"
#include "measures/walk/explain_walks.hpp"

namespace nodekin::measures {
namespace {

constexpr double block_bytes = walk::double_lanes * sizeof(double);

// Reading a node at random takes several times longer once the nodes no longer fit in cache.
double seconds_per_arc(const TwoWayArcs& arcs) { return arcs.nodes() < 100'000 ? 3e-9 : 1e-8; }

Reach reach_of_last_step(const Settings& settings) {
  const bool odd = settings.get<std::int64_t>("steps") % 2 == 1;
  return {.across = odd, .same_side = !odd};
}

}  // namespace

Reach reach_of_every_step(const Settings& settings) {
  return {.same_side = settings.get<std::int64_t>("steps") > 1};
}

MeasureInfo with_walk_options(MeasureInfo info) {
  info.parameters.push_back({.name = "direction",
                             .meaning = "follow the arcs from source to target, or any edge",
                             .default_value = std::string("out"),
                             .choices = {"out", "any"}});
  info.parameters.push_back(
      {.name = "weighted", .meaning = "use weights and strengths", .default_value = false});
  info.direction = Reads::optional;
  info.weights = Reads::optional;
  return info;
}

TwoWayArcs chosen_arcs(const Graph& graph, const Settings& settings, const Context& context) {
  const auto arcs_of = [&](const Adjacency& rows) {
    return settings.get<bool>("weighted") ? Arcs{&rows, rows.weights} : Arcs{&rows, {}};
  };
  if (settings.get<std::string>("direction") == "out") {
    return {arcs_of(graph.out()), arcs_of(graph.in(context))};
  }
  const Arcs edges = arcs_of(graph.undirected(context));
  return {edges, edges};
}

TwoWayArcs plain_edges(const Graph& graph, const Context& context) {
  const Arcs edges{&graph.undirected(context), {}};
  return {edges, edges};
}

Estimate estimate_walks(const TwoWayArcs& arcs, std::size_t steps, const Context& context) {
  const walk::WalkGrowth growth(arcs, context);
  const double nodes = arcs.nodes();
  const auto pass = static_cast<double>(arcs.out.pass());
  double followed = 0;
  for (std::size_t step = 1; step <= steps; ++step) {
    followed += std::min(growth.volume(step), pass / walk::double_double_lanes);
  }
  const double frontier = std::min(nodes, growth.volume(std::max<std::size_t>(steps - 1, 1)));
  const double worker = (nodes * (64 + (4 * block_bytes))) +
                        (frontier * walk::float_lanes * sizeof(walk::FrontierEntry));
  return {.bytes = (nodes * sizeof(DoubleDouble)) + (worker * thread_count(context)),
          .prepare_seconds = pass * static_cast<double>(steps) * 1e-9,
          .source_seconds = followed * seconds_per_arc(arcs),
          .pair_seconds = 5e-7 + std::min(followed, growth.volume((steps + 1) / 2)) *
                                     seconds_per_arc(arcs) / 2};
}

Estimate estimate_three_steps(const Graph& graph, const Settings& settings,
                              const Context& context) {
  return estimate_walks(chosen_arcs(graph, settings, context), 3, context);
}

Estimate estimate_series(const TwoWayArcs& arcs, double radius, const Context& context) {
  const double nodes = arcs.nodes();
  const auto entries = static_cast<double>(arcs.out.size());
  const double block_seconds = static_cast<double>(arcs.out.pass()) * seconds_per_arc(arcs) *
                               std::max(walk::series_passes(radius, arcs.symmetric()),
                                        walk::reach_passes(arcs.out, context));
  const double source_seconds = block_seconds / walk::double_lanes;
  // A thread has four blocks for the series, and as much as four and a half for relaxation.
  return {.bytes = (entries * 40) + (nodes * (192 + (8.5 * block_bytes * thread_count(context)))),
          .prepare_seconds = (entries * 1e-7) + (block_seconds / 4),
          .source_seconds = source_seconds,
          .search_seconds = source_seconds / 4};
}

Buffer<DoubleDouble> from_strengths(const Arcs& arcs,
                                    const std::function<DoubleDouble(DoubleDouble)>& formula,
                                    const Context& context) {
  Buffer<DoubleDouble> values(arcs.nodes());
  parallel_each(context, arcs.nodes(), 1U << 14U,
                [&](Node node) { values[node] = formula(arcs.strength(node)); });
  return values;
}

// No walk meets a node without arcs, so any scale will do for it.
Buffer<double> discounts(const Arcs& arcs, double power, const Context& context) {
  Buffer<double> scales(arcs.nodes());
  parallel_each(context, arcs.nodes(), 1U << 14U, [&](Node node) {
    scales[node] = arcs.rows->degree(node) == 0 ? 1 : std::pow(arcs.strength(node).high, -power);
    if (std::isnormal(scales[node])) return;
    throw Error("the weights are too large or too small to divide by; rescale them");
  });
  return scales;
}

// k_x·Pᵗ(x, y) is an entry of A (K⁻¹A)^(t−1). That is symmetric if A is, so an undirected score's
// two halves are equal, and one walk gives both.
Definition random_walk(MeasureInfo info, bool superposed) {
  info.parameters = {{"steps", "the length of the walk", std::int64_t{3}, 1, 1000}};
  return {.info = with_walk_options(std::move(info)),
          .estimate =
              [](const Graph& graph, const Settings& settings, const Context& context) {
                return estimate_walks(chosen_arcs(graph, settings, context),
                                      settings.get<std::int64_t>("steps"), context);
              },
          .prepare =
              [superposed](const Graph& graph, const Settings& settings, const Context& context) {
                const TwoWayArcs arcs = chosen_arcs(graph, settings, context);
                DoubleDouble total;
                Buffer<DoubleDouble> factors = from_strengths(
                    arcs.out,
                    [&](DoubleDouble strength) {
                      total += strength;
                      return reciprocal(strength);
                    },
                    serial(context));
                const DoubleDouble share =
                    reciprocal(total) * DoubleDouble{arcs.symmetric() ? 2.0 : 1.0};
                std::vector coefficients(settings.get<std::int64_t>("steps"),
                                         superposed ? share : DoubleDouble{});
                coefficients.back() = share;
                return walk::make_walk_scorer({arcs, std::move(coefficients), std::move(factors)},
                                              context);
              },
          .explain = explain_walks,
          .reach = superposed ? reach_of_every_step : reach_of_last_step,
          .set_worker = walk::sum_set_worker};
}

}  // namespace nodekin::measures
