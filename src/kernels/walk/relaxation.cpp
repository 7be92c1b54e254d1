#include "kernels/walk/relaxation.hpp"

#include <algorithm>
#include <array>
#include <limits>

#include "core/parallel.hpp"
#include "kernels/strategies.hpp"

namespace nodekin::walk {
namespace {

// A series that converges in fewer sweeps has scores that fall steeply with distance, and a list
// then needs the small ones.
constexpr std::size_t min_sweeps = 9;
// The bound is never taken to be below this share of the largest score, to allow for rounding.
constexpr double min_error = 1e-17;
constexpr double unbounded = std::numeric_limits<double>::infinity();

}  // namespace

// Each lane is scaled as if the source's heaviest arc brought 1.
void Relaxation::start(std::span<const Node> sources) {
  const bool narrow = sources.size() <= narrow_lanes && allows(context_, Strategy::narrow_block);
  if (narrow) count_work(context_, Strategy::narrow_block, sources.size());
  const ReducedSystem& reduced = system_.reduced;
  touched_.assign(reduced.order.size(), false);
  block_.clear(reduced.order.size(), system_.nodes.size(), narrow ? narrow_lanes : wide_lanes);
  sweeps_ = 0;
  over_damping_ = plain_ = largest_ = error_ = {};
  const Arcs& out = series_.arcs.out;
  for (std::size_t lane = 0; lane < sources.size(); ++lane) {
    const Node source = sources[lane];
    double heaviest = 0;
    for (Offset entry = out.begin(source); entry < out.end(source); ++entry) {
      heaviest = std::max(heaviest, out.weight(entry));
    }
    if (heaviest == 0) continue;
    over_damping_[lane] = series_.scale * series_.damping[source] * heaviest;
    plain_[lane] = series_.both_ways ? series_.scale * heaviest : 0;
    for (Offset entry = out.begin(source); entry < out.end(source); ++entry) {
      const Node target = out.target(entry);
      const Node position = reduced.positions[target];
      const double share = out.weight(entry) / heaviest;
      block_.residual()[(position * block_.lanes) + lane] = share * reduced.damping[position];
      touched_[position] = true;
      largest_[lane] = std::max(
          largest_[lane],
          share * (over_damping_[lane] + (system_.plain_damping[position] * plain_[lane])));
    }
    error_[lane] = unbounded;
  }
  pass_to_core();
  for (std::size_t lane = 0; lane < sources.size(); ++lane) {
    const bool as_tried = block_.correction[lane] != 0 || system_.mode_energy == 0;
    if (error_[lane] != 0) block_.omega[lane] = as_tried ? system_.omega : system_.plain_omega;
  }
}

// Forward substitution. An eliminated node keeps its residual, for the substitution back.
void Relaxation::pass_to_core() {
  const ReducedSystem& reduced = system_.reduced;
  const Adjacency& out = system_.symmetric ? reduced.in : reduced.out;
  const std::size_t lanes = block_.lanes;
  for (std::size_t position = touched_.size(); position-- > 0;) {
    if (!touched_[position]) continue;
    check_stop(context_);
    if (position < system_.nodes.size()) {
      system_.aim_correction(block_, position);
      continue;
    }
    const double* from = block_.residual() + (position * lanes);
    const std::size_t row = position - system_.nodes.size();
    for (Offset entry = out.offsets[row]; entry < out.offsets[row + 1]; ++entry) {
      const Node target = out.targets[entry];
      const double step = reduced.damping[target] * out.weights[entry];
      double* to = block_.residual() + (target * lanes);
      for (std::size_t lane = 0; lane < lanes; ++lane) to[lane] += step * from[lane];
      touched_[target] = true;
    }
  }
}

void Relaxation::run(double enough) {
  const auto is_wanted = [&] {
    for (std::size_t lane = 0; lane < block_.lanes; ++lane) {
      if (block_.omega[lane] != 0 && !(error_[lane] <= enough)) return true;
    }
    return false;
  };
  while (is_wanted()) {
    const SweepLanes norms = system_.relax(block_, context_);
    ++sweeps_;
    count_work(context_, Strategy::relaxation, block_.lanes);
    if (system_.mode_energy != 0) count_work(context_, Strategy::deflation, block_.lanes);
    for (std::size_t lane = 0; lane < block_.lanes; ++lane) {
      if (block_.omega[lane] != 0) {
        const double error = norms[lane] * ((system_.error_over_damping * over_damping_[lane]) +
                                            (system_.error_plain * plain_[lane]));
        error_[lane] = error + (min_error * largest_[lane]) + std::numeric_limits<double>::min();
        if (sweeps_ >= min_sweeps && error <= series_accuracy * largest_[lane]) {
          block_.omega[lane] = 0;
        } else if (sweeps_ == system_.max_sweeps) {
          block_.omega[lane] = 0;
          error_[lane] = unbounded;
        }
      }
      if (block_.omega[lane] == 0) block_.correction[lane] = 0;
    }
  }
  const ReducedSystem& reduced = system_.reduced;
  substitute({&reduced.in, reduced.in.weights}, reduced.damping, block_, context_);
}

bool Relaxation::reaches_below(std::size_t lane, double limit) const {
  for (Node position = 0; position < touched_.size(); ++position) {
    if (block_.solution()[(position * block_.lanes) + lane] != 0 &&
        !(score_at(lane, position) > limit)) {
      return true;
    }
  }
  return false;
}

void Relaxation::write_above(std::size_t lane, double limit, std::span<double> row) const {
  for (Node position = 0; position < row.size(); ++position) {
    double& cell = row[system_.reduced.order[position]];
    const std::array choices{cell, score_at(lane, position)};
    cell = choices[choices[1] > limit ? 1 : 0];
  }
}

void Relaxation::find_peaks() {
  peaks_.resize((touched_.size() + nodes_per_peak - 1) / nodes_per_peak * block_.lanes);
  walk::find_peaks(system_.plain_damping, block_, over_damping_, plain_, peaks_.data());
}

}  // namespace nodekin::walk
