// Collaborative-filtering features: whether the nodes whose links resemble those of x link to y.
//
// Three are kernel ridge regressions of x's row on all the other rows. With P = (K + λI)⁻¹, the
// leave-one-out fit of row x is that row of A − PA / P_xx, so one inverse serves every x (as in
// Steck's EASE, 2019). The fourth is a similarity-weighted vote. They take O(n²) memory and O(n³)
// time.
#pragma once

#include <array>
#include <cstddef>

#include "kernels/dense/matrix.hpp"

namespace nodekin::learned {

struct CollaborativeFeatures {
  static constexpr std::size_t kinds = 4;
  static constexpr std::size_t inverses = 3;

  /// `in` is the transpose of `out`.
  static CollaborativeFeatures of(const Adjacency& out, const Adjacency& in,
                                  const Context& context);

  /// The predicted link from x to y, at [y][x]: by the linear, cubed cosine and Gaussian kernels,
  /// and by the vote.
  std::array<dense::Matrix, kinds> links;
  /// The cosine similarities of the rows of tempered weights; empty without weights.
  dense::Matrix cosines;
};

}  // namespace nodekin::learned
