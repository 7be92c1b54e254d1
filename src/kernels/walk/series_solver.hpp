// Solves for whole rows of a Neumann series, in doubles, for a block of 16 sources.
//
// If M is symmetric, a row solves a positive definite system, by conjugate gradients (Hestenes and
// Stiefel, 1952). Otherwise the series is summed term by term. An iteration is one pass over the
// arcs, and reaches one step further, so even a tiny score has a few correct digits.
//
// Each source stops on its own, once a bound on its error is within the accuracy. It continues for
// up to 64 steps, however, while its walks still reach new nodes: those have tiny scores, but an
// evaluation must rank them above the unreachable ones.
#pragma once

#include <limits>
#include <span>

#include "kernels/walk/neumann_series.hpp"
#include "kernels/walk/spmm.hpp"

namespace nodekin::walk {

/// What the solvers of all threads share.
struct SeriesSystem {
  /// Throws Error if the sums overflow.
  SeriesSystem(NeumannSeries given, const Context& context);

  [[nodiscard]] bool symmetric() const { return series.arcs.symmetric(); }

  /// An entry of the iteration matrix. That is D M or, to keep a symmetric M symmetric, √D M √D.
  [[nodiscard]] double step(Pair arc, double weight) const {
    return weight *
           (symmetric() ? roots[arc.source] * roots[arc.target] : series.damping[arc.source]);
  }

  /// The factor that converts an entry of the symmetrised series back to the score, given √D at the
  /// two ends.
  [[nodiscard]] double unsymmetrise(double source_root, double target_root) const {
    const double ratio = source_root / target_root;
    return series.both_ways ? ratio + (1 / ratio) : ratio;
  }

  NeumannSeries series;
  Buffer<double> steps;  ///< The iteration matrix, one entry for each incoming arc.
  Buffer<double>
      tails;  ///< If not symmetric, an upper bound on the sum of the walks from each node.
  Buffer<double> roots;  ///< If symmetric, √D.
  double min_root = std::numeric_limits<double>::infinity();
  double largest_root = 0;

 private:
  void take_roots();
  void bound_tails(const Context& context);
};

class SeriesSolver {
 public:
  SeriesSolver(const SeriesSystem& system, const Context& context);

  /// Takes at most `double_lanes` sources.
  void solve(std::span<const Node> sources);

  /// The score of a pair, whose source was solved in this lane.
  [[nodiscard]] double score(std::size_t lane, Pair pair) const {
    const double sum = sum_[(pair.target * double_lanes) + lane];
    if (!(sum > 0)) return 0;
    if (!system_.symmetric()) return system_.series.scale * sum;
    return system_.series.scale * largest_[lane] * sum *
           system_.unsymmetrise(system_.roots[pair.source], system_.roots[pair.target]);
  }

 private:
  void take_first_step(std::span<const Node> sources);
  void add_terms();
  void conjugate_gradients(std::span<const Node> sources);

  const SeriesSystem& system_;
  const Context& context_;
  Arcs out_;
  Arcs steps_;
  PerLane largest_{};  ///< The largest first step, a lower bound on the largest sum.
  Buffer<double> term_;
  Buffer<double> sum_;
  Buffer<double> direction_;
  Buffer<double> image_;
};

}  // namespace nodekin::walk
