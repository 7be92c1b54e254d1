// A tensor grid of Chebyshev points in a box, on which the distance to far points is interpolated.
//
// Each axis gets only the points that its extent needs, so a thin box has a small grid.
#pragma once

#include <array>
#include <cstddef>
#include <span>

#include "kernels/distance/distance_sums.hpp"

namespace nodekin::distance {

struct Box {
  std::array<double, 3> low;
  std::array<double, 3> high;

  [[nodiscard]] double diagonal() const;
  [[nodiscard]] double distance_to(const Box& other) const;
};

class ChebyshevGrid {
 public:
  static constexpr std::size_t max_per_axis = 24;

  /// Chebyshev points in [−1, 1], and the factors that normalise their Lagrange polynomials.
  struct Rule {
    std::array<double, max_per_axis> points;
    std::array<double, max_per_axis> scales;
  };
  struct Axis {
    double centre;
    double half_width;
    std::size_t count = 1;

    [[nodiscard]] const Rule& rule() const;
  };

  /// The grid has one point until it is refined.
  explicit ChebyshevGrid(const Box& box);

  /// Adds points until the interpolation error is at most `error`, for the distance to any position
  /// that is in `other` and at least `gap` away.
  void refine(const Box& other, double gap, double error);

  /// Among its points, the first axis varies fastest.
  [[nodiscard]] const std::array<Axis, 3>& axes() const { return axes_; }
  [[nodiscard]] std::size_t size() const {
    return axes_[0].count * axes_[1].count * axes_[2].count;
  }
  /// Writes its points, with no weight.
  void write_points(std::span<WeightedPoint> points) const;

 private:
  std::array<Axis, 3> axes_{};
};

}  // namespace nodekin::distance
