#include "kernels/overlap/select.hpp"

#include <array>
#include <bit>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/overlap/select.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace nodekin::overlap::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

template <class Sum>
HWY_INLINE std::size_t select_simd(std::span<const Sum> sums, Sum floor, Node* found) {
  const hn::CappedTag<Sum, 16> lanes;
  const auto floors = hn::Set(lanes, floor);
  std::size_t count = 0;
  std::size_t first = 0;
  for (; first + 64 <= sums.size(); first += 64) {
    std::uint64_t above = 0;
    HWY_UNROLL(16)
    for (std::size_t lane = 0; lane < 64; lane += hn::Lanes(lanes)) {
      std::array<std::uint8_t, 8> bytes{};
      hn::StoreMaskBits(lanes, hn::Gt(hn::LoadU(lanes, &sums[first + lane]), floors), bytes.data());
      above |= (bytes[0] | (std::uint64_t{bytes[1]} << 8U)) << lane;
    }
    for (; above != 0; above &= above - 1) found[count++] = first + std::countr_zero(above);
  }
  for (; first < sums.size(); ++first) {
    if (sums[first] > floor) found[count++] = first;
  }
  return count;
}

std::size_t select_doubles(std::span<const double> sums, double floor, Node* found) {
  return select_simd(sums, floor, found);
}

std::size_t select_words(std::span<const std::uint16_t> sums, std::uint16_t floor, Node* found) {
  return select_simd(sums, floor, found);
}

}  // namespace
}  // namespace nodekin::overlap::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace nodekin::overlap {

HWY_EXPORT(select_doubles);
HWY_EXPORT(select_words);

std::size_t select_above(std::span<const double> sums, double floor, Node* found) {
  return HWY_DYNAMIC_DISPATCH(select_doubles)(sums, floor, found);
}

std::size_t select_above(std::span<const std::uint16_t> sums, std::uint16_t floor, Node* found) {
  return HWY_DYNAMIC_DISPATCH(select_words)(sums, floor, found);
}

}  // namespace nodekin::overlap
#endif
