// A Neumann series made ready for over-relaxation.
//
// Nodes of low degree are eliminated, and only the core is swept. On a symmetric graph the slowest
// part of the error to fade is its share of the leading eigenvector, so that share is removed
// before each sweep (deflation; Nicolaides, 1987). The best factor ω depends on the rest of the
// spectrum, and is found by a trial with one candidate in each lane. All this costs about as much
// as solving one block.
#pragma once

#include <optional>

#include "kernels/walk/elimination.hpp"
#include "kernels/walk/series_solver.hpp"
#include "kernels/walk/sweep.hpp"

namespace nodekin::walk {

struct RelaxationSystem {
  /// Empty if relaxation is unsafe for this series, or converges too slowly to pay.
  static std::optional<RelaxationSystem> make(const SeriesSystem& system, const Context& context);

  /// Call it for each node of the core that starts with a residual, before the first sweep.
  void aim_correction(SweepBlock& block, std::size_t position) const;
  /// Sweeps once, and returns an upper bound on the norm of the residual that is left in each lane.
  SweepLanes relax(SweepBlock& block, const Context& context) const;

  bool symmetric = false;
  double radius = 0;
  ReducedSystem reduced;         ///< Its core has `arcs_ahead` spare targets.
  Buffer<SweepNode> nodes;       ///< Of the core.
  Buffer<double> plain_damping;  ///< By position, as it was before the elimination.
  double mode_energy = 0;        ///< Σ norm_weight · mode · mode_image, or 0 without deflation.
  double omega = 1;
  /// For a source that deflation does not reach: Young's optimum for the spectral radius.
  double plain_omega = 1;
  std::size_t max_sweeps = 0;
  /// A residual of norm 1 leaves an error of at most these in any z / damping, and in any z.
  double error_over_damping = 1;
  double error_plain = 0;
};

}  // namespace nodekin::walk
