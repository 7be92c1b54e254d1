// Double-double arithmetic: a number of about 106 bits, held as the sum of two doubles.
//
// A sum of positive terms that is rounded once, at the end, gives the same double in any order, and
// a difference keeps its digits where sixteen cancel. The error-free steps are Knuth's two-sum and
// the two-product by a fused multiply-add.
#pragma once

#include <cmath>

namespace nodekin {

struct DoubleDouble {
  double high = 0;
  double low = 0;

  DoubleDouble& operator+=(DoubleDouble other) {
    const double sum = high + other.high;
    const double taken = sum - high;
    low += ((high - (sum - taken)) + (other.high - taken)) + other.low;
    high = sum;
    return *this;
  }

  DoubleDouble& operator+=(double term) { return *this += DoubleDouble{term}; }

  friend DoubleDouble operator-(DoubleDouble first, DoubleDouble second) {
    return first += DoubleDouble{-second.high, -second.low};
  }

  friend DoubleDouble operator/(DoubleDouble top, DoubleDouble bottom) {
    const double quotient = top.high / bottom.high;
    const double rest =
        std::fma(-quotient, bottom.high, top.high) + top.low - (quotient * bottom.low);
    return {quotient, rest / bottom.high};
  }

  friend DoubleDouble operator*(DoubleDouble first, DoubleDouble second) {
    const double product = first.high * second.high;
    const double cross = (first.high * second.low) + (first.low * second.high);
    return {product, std::fma(first.high, second.high, -product) + cross};
  }

  /// The nearest double. Simple fractions often lie exactly halfway between two doubles, where
  /// rounding noise would decide. A tiny bias moves the boundary to a point that no simple fraction
  /// lies on.
  [[nodiscard]] double rounded() const { return high + (low + (high * 0x1.3c6ef372fe95p-64)); }
};

/// 0 for 0.
inline DoubleDouble reciprocal(DoubleDouble value) {
  if (value.high == 0) return {};
  const double guess = 1 / (value.high + value.low);
  const DoubleDouble one = value * DoubleDouble{guess};
  return {guess, guess * ((1 - one.high) - one.low)};
}

inline DoubleDouble square_root(DoubleDouble value) {
  if (value.high == 0) return {};
  const double guess = std::sqrt(value.high + value.low);
  return {guess, (std::fma(-guess, guess, value.high) + value.low) / (2 * guess)};
}

}  // namespace nodekin
