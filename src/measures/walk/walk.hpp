// What the measures that follow walks have in common: their options, and their costs.
#pragma once

#include <cstddef>
#include <functional>

#include "kernels/walk/walk_sum.hpp"
#include "measures/definition.hpp"

namespace nodekin::measures {

/// Adds the parameters `direction` and `weighted`.
MeasureInfo with_walk_options(MeasureInfo info);

/// The arcs that those two parameters choose.
TwoWayArcs chosen_arcs(const Graph& graph, const Settings& settings, const Context& context);

/// The undirected view, without its weights.
TwoWayArcs plain_edges(const Graph& graph, const Context& context);

/// The cost of a WalkSum of so many steps.
Estimate estimate_walks(const TwoWayArcs& arcs, std::size_t steps, const Context& context);
/// The cost of a WalkSum of three steps along the chosen arcs.
Estimate estimate_three_steps(const Graph& graph, const Settings& settings, const Context& context);

/// The cost of a Neumann series with this spectral radius.
Estimate estimate_series(const TwoWayArcs& arcs, double radius, const Context& context);

/// A value for each node, worked out from its strength along `arcs`.
Buffer<DoubleDouble> from_strengths(const Arcs& arcs,
                                    const std::function<DoubleDouble(DoubleDouble)>& formula,
                                    const Context& context);

/// Each node's strength along `arcs` to the power −`power`, as a scale of sources or targets.
Buffer<double> discounts(const Arcs& arcs, double power, const Context& context);

/// The `reach` of the walks of every length up to the parameter `steps`.
Reach reach_of_every_step(const Settings& settings);

/// Liu and Lü's walk of `steps` steps, or the sum of those of up to that many.
Definition random_walk(MeasureInfo info, bool superposed);

}  // namespace nodekin::measures
