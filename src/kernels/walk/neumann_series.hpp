// Scores that sum over walks of every length, such as Katz and personalised PageRank: the Neumann
// series
//
//     F = Σ_{l≥1} (D M)^l = (I − D M)⁻¹ − I
//
// M holds the arcs, and the diagonal D a damping for each node that a walk leaves.
//
// There are two solvers. Relaxation is several times faster, but its error is spread over all
// targets, and would swamp the scores of distant ones. So a score far above the bound on that error
// is taken from `Relaxation`, and any other from `SeriesSolver`, which runs only when such a score
// is asked for. A list seldom needs one. Every query follows this rule, and gets the same bits.
#pragma once

#include <memory>

#include "kernels/scorer.hpp"
#include "kernels/walk/arcs.hpp"

namespace nodekin::walk {

/// The solvers' error, as a share of a source's largest score. It is half of the promised accuracy;
/// the rest is left for rounding.
inline constexpr double series_accuracy = 5e-10;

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
