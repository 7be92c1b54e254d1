// The square root dominates the cost, so each distance is computed once and added to both points.
#include "kernels/distance/direct_sums.hpp"

#include <algorithm>
#include <array>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/distance/direct_sums.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace nodekin::distance::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr std::size_t tile_size = 128;

// Up to `tile_size` points as a structure of arrays. Padding points have weight 0.
struct Tile {
  using Column = std::array<double, tile_size>;
  alignas(64) std::array<Column, 3> positions;
  Column weights;
  Column sums;
};

void add_distances_simd(std::span<const WeightedPoint> first, double* first_sums,
                        std::span<const WeightedPoint> second, double* second_sums) {
  const hn::CappedTag<double, 8> tag;
  const std::size_t lanes = hn::Lanes(tag);
  Tile tile;
  for (std::size_t begin = 0; begin < first.size(); begin += tile_size) {
    const std::size_t count = std::min(tile_size, first.size() - begin);
    for (std::size_t index = 0; index < (count + lanes - 1) / lanes * lanes; ++index) {
      const WeightedPoint point = index < count ? first[begin + index] : WeightedPoint{};
      for (std::size_t axis = 0; axis < 3; ++axis)
        tile.positions[axis][index] = point.position[axis];
      tile.weights[index] = point.weight;
      tile.sums[index] = 0;
    }
    for (std::size_t other = 0; other < second.size(); ++other) {
      const WeightedPoint point = second[other];
      auto sum = hn::Zero(tag);
      for (std::size_t index = 0; index < count; index += lanes) {
        const auto gap = [&](std::size_t axis) HWY_ATTR {
          return hn::Sub(hn::Load(tag, &tile.positions[axis][index]),
                         hn::Set(tag, point.position[axis]));
        };
        const auto distance = hn::Sqrt(
            hn::MulAdd(gap(0), gap(0), hn::MulAdd(gap(1), gap(1), hn::Mul(gap(2), gap(2)))));
        sum = hn::MulAdd(distance, hn::Load(tag, &tile.weights[index]), sum);
        double* sums = &tile.sums[index];
        hn::Store(hn::MulAdd(distance, hn::Set(tag, point.weight), hn::Load(tag, sums)), tag, sums);
      }
      second_sums[other] += hn::GetLane(hn::SumOfLanes(tag, sum));
    }
    if (first_sums == second_sums) continue;
    for (std::size_t index = 0; index < count; ++index)
      first_sums[begin + index] += tile.sums[index];
  }
}

}  // namespace
}  // namespace nodekin::distance::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace nodekin::distance {

HWY_EXPORT(add_distances_simd);

void add_distances(std::span<const WeightedPoint> first, double* first_sums,
                   std::span<const WeightedPoint> second, double* second_sums) {
  HWY_DYNAMIC_DISPATCH(add_distances_simd)(first, first_sums, second, second_sums);
}

}  // namespace nodekin::distance
#endif
