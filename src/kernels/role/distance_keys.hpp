// The SIMD steps of a tree search: summing over a query's axes, and comparing and sorting the
// resulting distances. Highway includes this once for each instruction set, hence the odd guard.
#if defined(NODEKIN_DISTANCE_KEYS) == defined(HWY_TARGET_TOGGLE)
#ifdef NODEKIN_DISTANCE_KEYS
#undef NODEKIN_DISTANCE_KEYS
#else
#define NODEKIN_DISTANCE_KEYS
#endif

#include <hwy/highway.h>

#include <array>
#include <bit>
#include <cstdint>
#include <numeric>

#include "kernels/role/wide_tree.hpp"

HWY_BEFORE_NAMESPACE();
namespace nodekin::role::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

// A key is a squared distance as a float, with its lowest bits replaced by a slot number in a leaf
// or branch. As integers, keys are distinct and in the order of the distances.
inline constexpr std::int32_t slot_bits = leaf_size - 1;
using Keys = std::array<std::int32_t, leaf_size>;
using FloatTag = hn::CappedTag<float, WideTree::fanout>;
using Floats = hn::Vec<FloatTag>;
using KeyTag = hn::RebindToSigned<FloatTag>;

// Rank-sorts the keys of the `wanted` slots below `size`, and returns how many there are.
HWY_INLINE std::size_t sort_keys(const Keys& keys, std::uint64_t wanted, std::size_t size,
                                 Keys& sorted) {
  wanted &= (std::uint64_t{1} << size) - 1;
  const KeyTag tag;
  Keys ranks;
  for (std::size_t first = 0; (wanted >> first) != 0; first += 2 * hn::Lanes(tag)) {
    const auto low = hn::LoadU(tag, &keys[first]);
    const auto high = hn::LoadU(tag, &keys[first + hn::Lanes(tag)]);
    auto low_ranks = hn::Zero(tag);
    auto high_ranks = hn::Zero(tag);
    for (std::uint64_t bits = wanted; bits != 0; bits &= bits - 1) {
      const auto other = hn::Set(tag, keys[std::countr_zero(bits)]);
      low_ranks = hn::Sub(low_ranks, hn::VecFromMask(tag, hn::Lt(other, low)));
      high_ranks = hn::Sub(high_ranks, hn::VecFromMask(tag, hn::Lt(other, high)));
    }
    hn::StoreU(low_ranks, tag, &ranks[first]);
    hn::StoreU(high_ranks, tag, &ranks[first + hn::Lanes(tag)]);
  }
  for (std::uint64_t bits = wanted; bits != 0; bits &= bits - 1) {
    sorted[ranks[std::countr_zero(bits)]] = keys[std::countr_zero(bits)];
  }
  return std::popcount(wanted);
}

// Writes and returns the keys of the slots from `first` on. A table replaces Iota, which is slow in
// Highway 1.0.
HWY_INLINE hn::Vec<KeyTag> write_keys(Floats distances, std::size_t first, std::int32_t* keys) {
  static constexpr Keys slots = [] {
    Keys all{};
    std::iota(all.begin(), all.end(), 0);
    return all;
  }();
  const KeyTag tag;
  const auto found = hn::Or(hn::AndNot(hn::Set(tag, slot_bits), hn::BitCast(tag, distances)),
                            hn::LoadU(tag, &slots[first]));
  hn::StoreU(found, tag, keys + first);
  return found;
}

template <class Tag>
HWY_INLINE std::uint64_t bits_of(Tag tag, hn::Mask<Tag> mask) {
  std::array<std::uint8_t, 8> bytes;
  hn::StoreMaskBits(tag, mask, bytes.data());
  // Reading more bytes at once than were just stored would stall the processor.
  std::uint64_t bits = 0;
  for (std::size_t byte = 0; byte * 8 < hn::Lanes(tag); ++byte)
    bits |= std::uint64_t{bytes[byte]} << (8 * byte);
  return bits;
}

HWY_INLINE std::uint64_t bits_below(hn::Vec<KeyTag> keys, std::int32_t key_limit) {
  return bits_of(KeyTag(), hn::Lt(keys, hn::Set(KeyTag(), key_limit)));
}

// Calls `even` or `odd` for each axis in the mask. They keep separate sums, which hides the latency
// of an addition.
template <class Even, class Odd>
HWY_INLINE void for_each_axis(std::uint64_t axes, const Even& even, const Odd& odd) {
  std::size_t axis = 0;
  for (const std::size_t run = std::countr_one(axes) & 62U; axis < run; axis += 2) {
    even(axis);
    odd(axis + 1);
  }
  for (axes = axes >> axis << axis; axes != 0; axes &= axes - 1) even(std::countr_zero(axes));
}

}  // namespace nodekin::role::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
