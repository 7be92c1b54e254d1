// A grid point's basis function is a product of three Lagrange polynomials, one for each axis. They
// are evaluated at several points at once, one to a SIMD lane.
#include "kernels/distance/interpolation.hpp"

#include <algorithm>
#include <array>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/distance/interpolation.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace nodekin::distance::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr std::size_t max_lanes = 8;
using Tag = hn::CappedTag<double, max_lanes>;
using Vector = hn::Vec<Tag>;
using Lanes = std::array<double, max_lanes>;

// The value of each axis's Lagrange polynomials at up to one SIMD vector of points.
class LagrangeBasis {
 public:
  HWY_INLINE LagrangeBasis(const ChebyshevGrid& grid, std::span<const WeightedPoint> points)
      : grid_(grid), size_(std::min(hn::Lanes(Tag()), points.size())) {
    std::array<Lanes, 3> offsets{};
    for (std::size_t lane = 0; lane < size_; ++lane) {
      weights_[lane] = points[lane].weight;
      for (std::size_t axis = 0; axis < 3; ++axis)
        offsets[axis][lane] = points[lane].position[axis] - grid.axes()[axis].centre;
    }
    for (std::size_t axis = 0; axis < 3; ++axis) evaluate(axis, offsets[axis]);
  }

  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] HWY_INLINE Vector weights() const { return hn::LoadU(Tag(), weights_.data()); }
  [[nodiscard]] HWY_INLINE Vector at(std::size_t axis, std::size_t step) const {
    return hn::Load(Tag(), values_[axis][step].data());
  }

  // Calls `visit(first, share)` for each line of the grid along its first axis. `first` is the
  // index of the line's first point, and `share` the product of the other two axes' polynomials.
  template <class Visit>
  HWY_INLINE void each_line(const Visit& visit) const {
    const auto& [along, across, up] = grid_.axes();
    for (std::size_t layer = 0, first = 0; layer < up.count; ++layer) {
      for (std::size_t line = 0; line < across.count; ++line, first += along.count)
        visit(first, hn::Mul(at(2, layer), at(1, line)));
    }
  }

 private:
  HWY_INLINE void evaluate(std::size_t axis, const Lanes& offsets) {
    const Tag tag;
    const ChebyshevGrid::Axis& own = grid_.axes()[axis];
    const ChebyshevGrid::Rule& rule = own.rule();
    // An axis without extent has one point, whose polynomial is 1 whatever this is.
    const Vector position = hn::Div(hn::LoadU(tag, offsets.data()), hn::Set(tag, own.half_width));
    Vector product = hn::Set(tag, 1);
    for (std::size_t step = 0; step < own.count; ++step) {
      hn::Store(hn::Mul(product, hn::Set(tag, rule.scales[step])), tag, values_[axis][step].data());
      product = hn::Mul(product, hn::Sub(position, hn::Set(tag, rule.points[step])));
    }
    product = hn::Set(tag, 1);
    for (std::size_t step = own.count; step-- > 0;) {
      hn::Store(hn::Mul(product, at(axis, step)), tag, values_[axis][step].data());
      product = hn::Mul(product, hn::Sub(position, hn::Set(tag, rule.points[step])));
    }
  }

  alignas(64) std::array<std::array<Lanes, ChebyshevGrid::max_per_axis>, 3> values_;
  Lanes weights_{};
  const ChebyshevGrid& grid_;
  std::size_t size_;
};

void anterpolate_simd(const ChebyshevGrid& grid, std::span<const WeightedPoint> points,
                      std::span<WeightedPoint> grid_points) {
  const Tag tag;
  const std::size_t lanes = hn::Lanes(tag);
  const std::size_t length = grid.axes()[0].count;
  Buffer<double> taken(grid.size() * lanes, 0);
  for (std::size_t begin = 0; begin < points.size(); begin += lanes) {
    const LagrangeBasis basis(grid, points.subspan(begin));
    basis.each_line([&](std::size_t first, Vector share) HWY_ATTR {
      const Vector weights = hn::Mul(share, basis.weights());
      double* own = &taken[first * lanes];
      for (std::size_t step = 0; step < length; ++step, own += lanes)
        hn::Store(hn::MulAdd(weights, basis.at(0, step), hn::Load(tag, own)), tag, own);
    });
  }
  for (std::size_t index = 0; index < grid_points.size(); ++index) {
    grid_points[index].weight +=
        hn::GetLane(hn::SumOfLanes(tag, hn::Load(tag, &taken[index * lanes])));
  }
}

void interpolate_simd(const ChebyshevGrid& grid, const double* grid_sums,
                      std::span<const WeightedPoint> points, double* sums) {
  const Tag tag;
  const std::size_t length = grid.axes()[0].count;
  for (std::size_t begin = 0; begin < points.size(); begin += hn::Lanes(tag)) {
    const LagrangeBasis basis(grid, points.subspan(begin));
    Vector total = hn::Zero(tag);
    basis.each_line([&](std::size_t first, Vector share) HWY_ATTR {
      Vector sum = hn::Zero(tag);
      for (std::size_t step = 0; step < length; ++step)
        sum = hn::MulAdd(hn::Set(tag, grid_sums[first + step]), basis.at(0, step), sum);
      total = hn::MulAdd(sum, share, total);
    });
    Lanes totals{};
    hn::StoreU(total, tag, totals.data());
    for (std::size_t lane = 0; lane < basis.size(); ++lane) sums[begin + lane] += totals[lane];
  }
}

}  // namespace
}  // namespace nodekin::distance::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace nodekin::distance {

HWY_EXPORT(anterpolate_simd);
HWY_EXPORT(interpolate_simd);

void anterpolate(const ChebyshevGrid& grid, std::span<const WeightedPoint> points,
                 std::span<WeightedPoint> grid_points) {
  HWY_DYNAMIC_DISPATCH(anterpolate_simd)(grid, points, grid_points);
}

void interpolate(const ChebyshevGrid& grid, const double* grid_sums,
                 std::span<const WeightedPoint> points, double* sums) {
  HWY_DYNAMIC_DISPATCH(interpolate_simd)(grid, grid_sums, points, sums);
}

}  // namespace nodekin::distance
#endif
