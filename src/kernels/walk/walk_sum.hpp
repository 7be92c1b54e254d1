// Scores that sum over the short walks between two nodes, a polynomial in the adjacency matrix:
//
//     score = Σ_l c_l · M (D M)^(l-1)
//
// M holds the arcs, and the diagonal D a factor for each node that a walk passes through. A step
// costs at most one pass over the arcs.
//
// Sums are kept as double-double numbers and rounded once, so a score does not depend on the order
// of its terms. That makes scores symmetric and ties exact, and lets each query use the cheapest
// method: a sparse frontier while few nodes are reached, SpMM for a block of sources once many are,
// a bidirectional walk for a pair, and cheap upper bounds for the top k.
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

  [[nodiscard]] std::size_t steps() const { return coefficients.size(); }
  [[nodiscard]] DoubleDouble coefficient(std::size_t length) const {
    return coefficients[length - 1];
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
