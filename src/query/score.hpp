// Converts between a role measure's value, its divergence J, and the papers' score 1 − J / Jmax.
#pragma once

#include <algorithm>
#include <cmath>

namespace nodekin {

/// 1 − J / Jmax, or 1 if Jmax is 0. NaN stays NaN.
inline double score_of(double divergence, double largest) {
  if (std::isnan(divergence)) return divergence;
  return largest == 0 ? 1 : std::max(0.0, 1 - (divergence / largest));
}

/// The divergence that a role measure's value stands for, never −0.
inline double divergence_of(double value) { return 0.0 - value; }

}  // namespace nodekin
