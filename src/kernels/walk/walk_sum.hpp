// Scores that sum over the short walks between two nodes, a polynomial in the adjacency matrix:
//
//     score = S · Σ_l c_l · M (D M)^(l-1) · T
//
// M holds the arcs. The diagonal D has a factor for each node that a walk passes through, and S and
// T have a scale for its source and its target. A step costs at most one pass over the arcs.
//
// Sums are kept as double-double numbers and rounded once, so a score does not depend on the order
// of its terms. That makes scores symmetric and ties exact, and lets each query use the cheapest
// method: a sparse frontier while few nodes are reached, SpMM for a block of sources once many are,
// a bidirectional walk for a pair, and for the top k cheap upper bounds or the hubs' shared rows.
#pragma once

#include <array>
#include <memory>
#include <vector>

#include "kernels/scorer.hpp"
#include "kernels/walk/arcs.hpp"

namespace nodekin::walk {

struct WalkSum {
  TwoWayArcs arcs;
  std::vector<DoubleDouble> coefficients;  ///< c, from walks of one step up. None is negative.
  Buffer<DoubleDouble> factors;            ///< D, or empty for ones.
  Buffer<double> source_scales;            ///< S, or empty for ones.
  Buffer<double> target_scales;            ///< T, or empty for ones.
  /// Set if the arcs are those of a graph's bipartite double cover. That has each node twice: first
  /// all of them as targets, and then all as sources. It takes no scales.
  std::shared_ptr<const Graph> cover;

  [[nodiscard]] std::size_t steps() const { return coefficients.size(); }
  /// The targets are the nodes below this number.
  [[nodiscard]] Node targets() const { return cover ? arcs.nodes() / 2 : arcs.nodes(); }
  /// The node at which a source's walks start.
  [[nodiscard]] Node origin(Node source) const { return cover ? targets() + source : source; }

  /// What a source's walks of this length start with.
  [[nodiscard]] DoubleDouble starting(Node source, std::size_t length) const {
    const DoubleDouble value = coefficients[length - 1];
    return source_scales.empty() ? value : value * DoubleDouble{source_scales[source]};
  }
  [[nodiscard]] DoubleDouble passing_through(Node node, DoubleDouble value) const {
    return factors.empty() ? value : value * factors[node];
  }
  [[nodiscard]] DoubleDouble ending_at(Node target, DoubleDouble value) const {
    return target_scales.empty() ? value : value * DoubleDouble{target_scales[target]};
  }
};

/// Estimates how fast the number of walks grows with their length.
class WalkGrowth {
 public:
  WalkGrowth(const TwoWayArcs& arcs, const Context& context);

  /// How many arcs step number `step`, from 1, follows from a typical source.
  [[nodiscard]] double volume(std::size_t step) const;

 private:
  double arcs_;
  double nodes_;
  std::array<double, 3> walks_{};  ///< How many there are of one, two and three steps.
};

/// Throws Error if the scores would overflow.
std::unique_ptr<Scorer> make_walk_scorer(WalkSum sum, const Context& context);
/// The sum of a scorer that `make_walk_scorer` made.
const WalkSum& walk_sum_of(const Scorer& scorer);

}  // namespace nodekin::walk
