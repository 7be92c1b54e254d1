// The unweighted overlap measures, as the sparse product A·D·Aᵀ:
//
//     score(x, y) = Σ_z term(k_z)   or   ratio(c, k_x, k_y)
//
// where z runs over the c common neighbours of x and y, and k is a degree. A row is computed by
// Gustavson's row-wise method (1978), and costs the sum of the degrees of the source's neighbours.
// A pair costs one intersection of two sorted rows. For the top k of each row, see top_k.hpp.
#pragma once

#include <cstddef>
#include <memory>
#include <span>

#include "kernels/overlap/accumulator.hpp"
#include "kernels/overlap/wedges.hpp"
#include "kernels/scorer.hpp"

namespace nodekin::overlap {

/// A score that is a function of the number of common neighbours and the degrees of the two ends.
/// The search relies on three properties, which must hold after rounding: the score does not fall
/// as the count rises, does not rise with the target's degree, and does not fall as the count and
/// the target's degree rise together from being equal.
struct Ratio {
  double (*one)(double count, double source_degree, double target_degree);
  /// Replaces each count by its score.
  void (*each)(SparseRow counts, double source_degree, const Node* degrees);

  template <auto formula>
  static constexpr Ratio of() {
    return {formula, [](SparseRow counts, double source_degree, const Node* degrees) {
              for (std::size_t index = 0; index < counts.values.size(); ++index) {
                counts.values[index] =
                    formula(counts.values[index], source_degree, degrees[counts.targets[index]]);
              }
            }};
  }
};

/// What a common neighbour adds to a score. It must be positive, and must not rise with the
/// neighbour's degree, which is at least 2.
using Term = double (*)(double degree);

std::unique_ptr<Scorer> overlap_scorer(const Wedges& wedges, Term term);
std::unique_ptr<Scorer> overlap_scorer(const Wedges& wedges, Ratio ratio);

}  // namespace nodekin::overlap
