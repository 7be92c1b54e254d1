// Lower bounds on the squared Hellinger distance between a list and shorter lists padded to its
// length.
//
// A padded list holds a run of equal values c. Whatever c is, the window of the longer list that
// faces the run contributes
//
//     Σ (√p − √c)² ≥ Σ (√p − mean √p)²,
//
// the sum of squared deviations of its square roots. With prefix sums, that bounds a whole
// class of lengths in constant time.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "kernels/role/signatures.hpp"

namespace nodekin::role {

/// Each bound is on the squared distance between square roots, the distance between embeddings.
class VarianceBound {
 public:
  void assign(const Signature& signature) {
    length_ = signature.length;
    rounding_ = 1e-15 * (100.0 + signature.length);
    roots_.resize(signature.support);
    sums_.resize(std::size_t{signature.support} + 1);
    for (std::size_t index = 0; index < signature.support; ++index) {
      const double value = signature.values[index];
      roots_[index] = std::sqrt(value);
      sums_[index + 1] = {sums_[index].roots + roots_[index], sums_[index].values + value};
    }
  }

  /// A bound for any list of length `shorter` that has a filler. It falls as `shorter` grows.
  [[nodiscard]] double against_any(std::size_t shorter) const {
    return 2 * shorter < length_ ? squared_deviations(shorter, length_ - shorter) : 0;
  }

  /// Whether all such lists, and all shorter ones, are outside the radius. This is tighter, and
  /// takes time linear in `shorter`.
  [[nodiscard]] bool rules_out(std::size_t shorter, double squared_radius) const {
    // Lists are flattest towards their ends, so that is where a near window usually is.
    for (std::size_t head = shorter + 1; head-- > 0;) {
      if (squared_deviations(head, head + length_ - shorter) <= squared_radius) return false;
    }
    return true;
  }

  /// Whether one shorter list is outside the radius, in time linear in its length and not in this
  /// one's.
  [[nodiscard]] bool rules_out(const Signature& shorter, double squared_radius) const {
    const std::size_t run = length_ - shorter.length;
    const double scale = 1 / (1 + (static_cast<double>(run) * shorter.filler));
    double sum = -2 * rounding_;
    if (const double level = shorter.filler * scale; level > 0) {
      const Window part = window(shorter.head, shorter.head + run);
      sum += part.values - (2 * std::sqrt(level) * part.roots) + (part.size * level);
    }
    for (std::size_t index = 0; index < shorter.support && sum <= squared_radius; ++index) {
      const std::size_t position = index < shorter.head ? index : index + run;
      if (position >= roots_.size()) break;
      const double gap = roots_[position] - std::sqrt(shorter.values[index] * scale);
      sum += gap * gap;
    }
    return sum > squared_radius;
  }

 private:
  struct Sums {
    double roots = 0;
    double values = 0;
  };
  struct Window {
    double size;
    double roots;
    double values;
  };

  [[nodiscard]] Window window(std::size_t begin, std::size_t end) const {
    end = std::min(end, sums_.size() - 1);
    begin = std::min(begin, end);
    return {static_cast<double>(end - begin), sums_[end].roots - sums_[begin].roots,
            sums_[end].values - sums_[begin].values};
  }

  [[nodiscard]] double squared_deviations(std::size_t begin, std::size_t end) const {
    const Window part = window(begin, end);
    return part.size < 2 ? 0 : part.values - (part.roots * part.roots / part.size) - rounding_;
  }

  std::size_t length_ = 0;
  double rounding_ = 0;
  std::vector<double> roots_;
  std::vector<Sums> sums_;
};

}  // namespace nodekin::role
