// The vector updates of the iterative solvers (conjugate gradients, summing a series, and
// over-relaxation), each fused into one pass over a block of lanes.
#pragma once

#include <span>

#include "kernels/walk/spmm.hpp"

namespace nodekin::walk {

/// Conjugate gradients: residual −= step · image. Returns the residual's squared norm.
PerLane shrink_residual(Node nodes, const PerLane& step, const double* image, double* residual);

/// Conjugate gradients: sum += step · direction, and then direction = residual + beta · direction.
/// Returns a positive number for a lane whose residual has reached a node that its sum has not.
PerLane advance_direction(Node nodes, const PerLane& step, const PerLane& beta,
                          const double* residual, double* direction, double* sum);

struct TermSizes {
  PerLane weighted;  ///< Σ weight · term.
  PerLane fresh;     ///< Σ term over the nodes whose sum was 0.
};

/// sum += step · term.
TermSizes add_term(std::span<const double> weights, const PerLane& step, const double* term,
                   double* sum);

struct Relaxed {
  PerLane change;   ///< The largest |goal − current|.
  PerLane largest;  ///< The largest goal.
};

/// Over-relaxation: next = omega · goal + (1 − omega) · next, where goal = scale · product.
Relaxed relax(Node nodes, double scale, double omega, const double* product, const double* current,
              double* next);

}  // namespace nodekin::walk
