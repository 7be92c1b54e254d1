#include "kernels/distance/chebyshev_grid.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace nodekin::distance {
namespace {

// How many Chebyshev points an axis needs. The distance is analytic within `gap` of the box, so its
// Chebyshev coefficients fall as gap · ρ⁻ⁿ · (2/n)^1.5, where ρ is the parameter of the largest
// Bernstein ellipse in that region. If the far points are at most `off_axis` from the axis, the
// distance is linear but for a term of off_axis² / gap, and only that term contributes to the
// coefficients after the first two.
std::size_t points_needed(double half_width, double gap, double off_axis, double error) {
  // The errors of one-point grids do not alternate in sign, so their tolerance is tighter.
  if (8 * half_width <= error) return 1;
  const double ratio = gap / half_width;
  const double rho = ratio + std::sqrt(1 + (ratio * ratio));
  const double bend = 4 * off_axis < gap ? 2 * (off_axis / gap) * (off_axis / gap) : 1;
  std::size_t count = 2;
  for (double size = gap / rho / rho; count < ChebyshevGrid::max_per_axis; ++count, size /= rho) {
    const double damping = 2 / static_cast<double>(count);
    if (size * std::min(damping * std::sqrt(damping), bend) <= error) break;
  }
  return count;
}

}  // namespace

double Box::diagonal() const {
  return std::hypot(high[0] - low[0], high[1] - low[1], high[2] - low[2]);
}

double Box::distance_to(const Box& other) const {
  double sum = 0;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const double gap = std::max({low[axis] - other.high[axis], other.low[axis] - high[axis], 0.0});
    sum += gap * gap;
  }
  return std::sqrt(sum);
}

const ChebyshevGrid::Rule& ChebyshevGrid::Axis::rule() const {
  static const auto rules = [] {
    std::array<Rule, max_per_axis + 1> all{};
    for (std::size_t size = 1; size < all.size(); ++size) {
      auto& [points, scales] = all.at(size);
      for (std::size_t own = 0; own < size; ++own) {
        points.at(own) = std::cos(std::numbers::pi * (static_cast<double>(own) + 0.5) /
                                  static_cast<double>(size));
      }
      for (std::size_t own = 0; own < size; ++own) {
        scales.at(own) = 1;
        for (std::size_t other = 0; other < size; ++other) {
          if (other != own) scales.at(own) /= points.at(own) - points.at(other);
        }
      }
    }
    return all;
  }();
  return rules.at(count);
}

ChebyshevGrid::ChebyshevGrid(const Box& box) {
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const double half_width = (box.high[axis] - box.low[axis]) / 2;
    axes_[axis] = {box.low[axis] + half_width, half_width};
  }
}

void ChebyshevGrid::refine(const Box& other, double gap, double error) {
  std::array<double, 3> widest{};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const Axis& own = axes_[axis];
    widest[axis] =
        own.half_width + std::max(other.high[axis] - own.centre, own.centre - other.low[axis]);
  }
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const double off_axis = std::sqrt((widest[(axis + 1) % 3] * widest[(axis + 1) % 3]) +
                                      (widest[(axis + 2) % 3] * widest[(axis + 2) % 3]));
    Axis& own = axes_[axis];
    own.count = std::max(own.count, points_needed(own.half_width, gap, off_axis, error));
  }
}

void ChebyshevGrid::write_points(std::span<WeightedPoint> points) const {
  for (std::size_t index = 0; index < points.size(); ++index) {
    points[index].weight = 0;
    for (std::size_t axis = 0, rest = index; axis < 3; rest /= axes_[axis++].count) {
      const Axis& own = axes_[axis];
      points[index].position[axis] =
          own.centre + (own.half_width * own.rule().points[rest % own.count]);
    }
  }
}

}  // namespace nodekin::distance
