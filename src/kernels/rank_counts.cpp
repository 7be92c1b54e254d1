#include "kernels/rank_counts.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/rank_counts.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace nodekin::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

RankCounts count_ranks_simd(std::span<const double> others, double value) {
  const hn::ScalableTag<double> doubles;
  const hn::RebindToUnsigned<decltype(doubles)> counts;
  const auto own = hn::Set(doubles, value);
  auto above = hn::Zero(counts);
  auto tied = above;
  std::size_t index = 0;
  for (; index + hn::Lanes(doubles) <= others.size(); index += hn::Lanes(doubles)) {
    const auto some = hn::LoadU(doubles, &others[index]);
    // A true lane is −1.
    above = hn::Sub(above, hn::BitCast(counts, hn::VecFromMask(doubles, hn::Gt(some, own))));
    tied = hn::Sub(tied, hn::BitCast(counts, hn::VecFromMask(doubles, hn::Eq(some, own))));
  }
  RankCounts result{hn::GetLane(hn::SumOfLanes(counts, above)),
                    hn::GetLane(hn::SumOfLanes(counts, tied))};
  for (const double other : others.subspan(index)) {
    result.above += static_cast<std::uint64_t>(other > value);
    result.tied += static_cast<std::uint64_t>(other == value);
  }
  return result;
}

void flag_unequal_simd(std::span<const double> values, double value, std::uint64_t* words) {
  const hn::CappedTag<double, 8> doubles;
  const auto own = hn::Set(doubles, value);
  if (values.size() < 64) {
    *words = 0;
    for (std::size_t index = 0; index < values.size(); ++index) {
      *words |= static_cast<std::uint64_t>(values[index] != value) << index;
    }
    return;
  }
  for (std::size_t first = 0; first < values.size(); first += 64) {
    // The last block reaches back, so as to be whole.
    const std::size_t start = std::min(first, values.size() - 64);
    std::uint64_t equal = 0;
    HWY_UNROLL(16)
    for (std::size_t lane = 0; lane < 64; lane += hn::Lanes(doubles)) {
      std::array<std::uint8_t, 8> bytes{};
      hn::StoreMaskBits(doubles, hn::Eq(hn::LoadU(doubles, &values[start + lane]), own),
                        bytes.data());
      equal |= std::uint64_t{bytes[0]} << lane;
    }
    *words++ = ~equal >> (first - start);
  }
}

}  // namespace
}  // namespace nodekin::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace nodekin {

HWY_EXPORT(count_ranks_simd);
HWY_EXPORT(flag_unequal_simd);

RankCounts count_ranks(std::span<const double> others, double value) {
  if (!std::isnan(value)) return HWY_DYNAMIC_DISPATCH(count_ranks_simd)(others, value);
  const std::uint64_t tied =
      std::ranges::count_if(others, [](double other) { return std::isnan(other); });
  return {others.size() - tied, tied};
}

void flag_unequal(std::span<const double> values, double value, std::uint64_t* words) {
  HWY_DYNAMIC_DISPATCH(flag_unequal_simd)(values, value, words);
}

}  // namespace nodekin
#endif
