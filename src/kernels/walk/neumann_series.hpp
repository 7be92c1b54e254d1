// Scores that sum over walks of every length, such as Katz and personalised PageRank: the Neumann
// series
//
//     F = Σ_{l≥1} (D M)^l = (I − D M)⁻¹ − I
//
// M holds the arcs, and the diagonal D a damping for each node that a walk leaves. If M is
// symmetric, a row of F solves a positive definite system, by conjugate gradients (Hestenes and
// Stiefel, 1952). Otherwise the series is summed term by term. An iteration is one pass over the
// arcs for a block of 16 sources; `series_passes` estimates how many are needed.
//
// Each source stops on its own, once a bound on its error is below 1e-9 of its largest score. It
// continues for up to 64 steps, however, while its walks still reach new nodes: those have tiny
// scores, but an evaluation must rank them above the unreachable ones.
#pragma once

#include <memory>

#include "kernels/scorer.hpp"
#include "kernels/walk/arcs.hpp"

namespace nodekin::walk {

struct NeumannSeries {
  TwoWayArcs arcs;
  Buffer<double> damping;  ///< D. Positive for a node with an arc to leave by.
  double radius;           ///< Below 1, and at least the spectral radius of D M.
  double scale = 1;        ///< The score is scale · F(x, y).
  bool both_ways = false;  ///< Whether to add scale · F(y, x). For symmetric arcs only.
};

/// About how many passes over the arcs a source needs to converge.
double series_passes(double radius, bool symmetric);
/// About how many passes a source needs to reach every node that it should.
double reach_passes(const Arcs& arcs, const Context& context);

/// Throws Error if the sums overflow. A row includes the walks that return to its source.
std::unique_ptr<Scorer> make_series_scorer(NeumannSeries series, const Context& context);
/// The series of a scorer that `make_series_scorer` made.
const NeumannSeries& series_of(const Scorer& scorer);

}  // namespace nodekin::walk
