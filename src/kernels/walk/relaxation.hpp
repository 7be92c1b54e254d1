// Solves for rows of a Neumann series by over-relaxation, for a block of up to 32 sources, with a
// bound on each row's error after every sweep.
//
// Each source stops on its own, so its scores depend neither on its block nor on any pause.
#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "kernels/walk/relaxation_system.hpp"

namespace nodekin::walk {

class Relaxation {
 public:
  Relaxation(const NeumannSeries& series, const RelaxationSystem& system, const Context& context)
      : series_(series), system_(system), context_(context) {}

  void start(std::span<const Node> sources);
  /// Sweeps until each source has finished, or has an error of at most `enough`.
  void run(double enough = 0);

  /// An upper bound on the error of any score of the lane.
  [[nodiscard]] double error(std::size_t lane) const { return error_[lane]; }
  [[nodiscard]] double score(std::size_t lane, Node target) const {
    return score_at(lane, system_.reduced.positions[target]);
  }
  /// Writes the scores that are above `limit`, by node, and leaves the rest of the row as it is.
  void write_above(std::size_t lane, double limit, std::span<double> row) const;
  /// Whether the lane has reached a node whose score is at most `limit`.
  [[nodiscard]] bool reaches_below(std::size_t lane, double limit) const;

  /// Finds the largest score in each small group of nodes, for `visit_above`.
  void find_peaks();

  /// Visits each target whose final score, or whose twin's, may be at least `least()`, which may
  /// rise meanwhile. Stops and returns false as soon as `visit` does.
  template <class Least, class Visit>
  bool visit_above(std::size_t lane, const Least& least, const Visit& visit) const {
    // The error counts twice, as the final score has one too. Peaks are rounded differently.
    const auto is_low = [&](double score) {
      return (score * (1 + 1e-12)) + (2 * error_[lane]) < least();
    };
    // Hubs come first, and raise `least` early.
    for (std::size_t group = 0; group < peaks_.size() / block_.lanes; ++group) {
      if (is_low(peaks_[(group * block_.lanes) + lane])) continue;
      const std::size_t end = std::min(system_.reduced.order.size(), (group + 1) * nodes_per_peak);
      for (std::size_t position = group * nodes_per_peak; position < end; ++position) {
        if (!is_low(score_at(lane, position)) && !visit(system_.reduced.order[position]))
          return false;
      }
    }
    return true;
  }

 private:
  void pass_to_core();

  [[nodiscard]] double score_at(std::size_t lane, std::size_t position) const {
    const double solution = block_.solution()[(position * block_.lanes) + lane];
    return (solution / system_.plain_damping[position] * over_damping_[lane]) +
           (solution * plain_[lane]);
  }

  const NeumannSeries& series_;
  const RelaxationSystem& system_;
  const Context& context_;
  SweepBlock block_;
  std::size_t sweeps_ = 0;
  // A score is (z / damping) · over_damping + z · plain.
  SweepLanes over_damping_{};
  SweepLanes plain_{};
  SweepLanes largest_{};  // The largest first step, a lower bound on the largest score.
  SweepLanes error_{};
  Buffer<double> peaks_;
  std::vector<bool> touched_;  // Whether each position starts with a residual in any lane.
};

}  // namespace nodekin::walk
