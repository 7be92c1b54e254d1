// One sweep of successive over-relaxation (Young, 1950) for a block of sources, one to a SIMD lane.
//
// The system is z = b + D Mᵀ z. Each node in turn adds to its residual what its neighbours last
// sent, moves most of the residual into its solution, and sends that amount on. A sweep is limited
// by fetching a cache line for each arc, so the amount is cut to the top 16 bits of a double, and
// one line serves 32 sources. Nothing is lost by that: what the cut leaves out stays in the
// residual for the next sweep, and every sum is in doubles.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <span>

#include "kernels/walk/arcs.hpp"

namespace nodekin::walk {

inline constexpr std::size_t wide_lanes = 32;
inline constexpr std::size_t narrow_lanes = 8;
/// A 64-bit word holds what a node sent in this many lanes.
inline constexpr std::size_t lanes_per_word = 4;
/// Cutting an amount to 16 bits changes it by at most this share.
inline constexpr double cut_error = 1.0 / 32;
/// A sweep reads this many entries past the last arc, to prefetch.
inline constexpr std::size_t arcs_ahead = 24;
inline constexpr std::size_t nodes_per_peak = 16;

using SweepLanes = std::array<double, wide_lanes>;

struct SweepNode {
  double damping;      ///< Its entry of D.
  double norm_weight;  ///< Its weight in the norm of a residual.
  double mode;         ///< Its entry of the vector v that is deflated, or 0.
  double mode_image;   ///< Its entry of v − D Mᵀ v.
};

struct SweepBlock {
  /// Empties the block, and gives it `wide_lanes` or `narrow_lanes`. Only the core is swept.
  void clear(std::size_t nodes, std::size_t core, std::size_t lane_count) {
    lanes = lane_count;
    cells = nodes * lanes;
    storage.resize((2 * cells) + (core * lanes / lanes_per_word));
    std::fill_n(solution(), core * lanes, 0.0);
    std::fill(residual(), storage.data() + storage.size(), 0.0);
    omega = correction = {};
  }

  /// Each array holds the lanes of a node side by side.
  [[nodiscard]] const double* solution() const { return storage.data(); }
  double* solution() { return storage.data(); }
  double* residual() { return storage.data() + cells; }
  double* sent() { return storage.data() + (2 * cells); }

  std::size_t lanes = 0;
  std::size_t cells = 0;
  Buffer<double> storage;   ///< One allocation, since only a large one is put on huge pages.
  SweepLanes omega{};       ///< The share of a residual that is moved. 0 stops a lane.
  SweepLanes correction{};  ///< The sweep first adds this multiple of v to the solution.
};

struct SweepSums {
  SweepLanes norm;   ///< Σ norm_weight · r², or · |r|, over the residuals that the nodes found.
  SweepLanes moved;  ///< Σ norm_weight · mode_image · the amount sent.
};

/// `in` lists the arcs into each node. `symmetric` chooses the norm of squares, and deflation.
SweepSums sweep(const Arcs& in, std::span<const SweepNode> nodes, bool symmetric, SweepBlock& block,
                const Context& context);

/// Solves for the nodes after the core, in order. Row i of `in` has the arcs into the i-th of them.
void substitute(const Arcs& in, std::span<const double> damping, SweepBlock& block,
                const Context& context);

/// Sets `peaks` to the largest of (z / damping) · over_damping + z · plain in each lane, for each
/// group of `nodes_per_peak` nodes.
void find_peaks(std::span<const double> damping, const SweepBlock& block,
                const SweepLanes& over_damping, const SweepLanes& plain, double* peaks);

}  // namespace nodekin::walk
