// A sum over short walks, scaled for each of its two ends, as by powers of their degrees.
//
// A source costs its whole row: the edges within reach, and at most a pass over the graph a step.
#pragma once

#include <memory>

#include "kernels/walk/walk_sum.hpp"
#include "measures/definition.hpp"

namespace nodekin::measures {

/// Scores sum(x, y) / (s_x^source_power · s_y^target_power), where s is the strength along the
/// sum's arcs: outgoing for x and incoming for y.
std::unique_ptr<Scorer> scaled_walks(walk::WalkSum sum, double source_power, double target_power,
                                     const Context& context);

/// Completes a definition whose `prepare` returns such a scorer.
Definition with_scaled_walks(Definition definition);

}  // namespace nodekin::measures
