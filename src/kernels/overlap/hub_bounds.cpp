#include "kernels/overlap/hub_bounds.hpp"

#include <limits>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/overlap/hub_bounds.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace nodekin::overlap::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::CappedTag<double, 8> lanes;
constexpr hn::RebindToUnsigned<decltype(lanes)> words;
using Doubles = hn::Vec<hn::CappedTag<double, 8>>;

// Highway's `Iota` would write these to memory on each call, and wait to read them back.
constexpr std::array<std::uint64_t, HubTree::fan_out> child_numbers{0, 1, 2,  3,  4,  5,  6,  7,
                                                                    8, 9, 10, 11, 12, 13, 14, 15};

// The sums of the children from `child` on, one to a lane. A hub's values are packed, so each lane
// picks its own by its rank.
template <Combination combination>
HWY_INLINE Doubles sum_terms(const Children& children, unsigned child, const double* divisors) {
  const HubTree::Level& level = children.level;
  const auto numbers = hn::LoadU(words, &child_numbers[child]);
  const auto bits = hn::Shl(hn::Set(words, 1), numbers);
  constexpr bool has_signs = combination == Combination::signed_cosine;
  const Doubles least = hn::Set(lanes, std::numeric_limits<double>::denorm_min());
  Doubles sums = hn::Zero(lanes);
  for (const Cursor& cursor : children.cursors) {
    const auto ranks = hn::Set(words, cursor.branch.ranks);
    const auto picks = hn::And(hn::Sub(hn::Shr(ranks, hn::ShiftLeft<2>(numbers)),
                                       hn::Shr(ranks, hn::Set(words, 4 * child))),
                               hn::Set(words, 15));
    const Buffer<double>& values = has_signs && cursor.side < 0 ? level.lowest : level.highest;
    const Doubles other = hn::TableLookupLanes(
        hn::LoadU(lanes, &values[cursor.branch.entry(child)]), hn::IndicesFromVec(lanes, picks));
    Doubles term = hn::Set(lanes, cursor.side);
    if constexpr (combination == Combination::sum) {
      term = hn::Div(hn::Add(term, other), hn::Set(lanes, divisors[cursor.hub]));
    } else {
      term = combination == Combination::jaccard ? hn::Min(term, other) : hn::Mul(term, other);
    }
    if (!has_signs) term = hn::Max(term, least);
    const auto reached = hn::TestBit(hn::Set(words, cursor.branch.reached), bits);
    sums = hn::Add(sums, hn::IfThenElseZero(hn::RebindMask(lanes, reached), term));
  }
  return sums;
}

template <Combination combination>
HWY_INLINE Doubles score(const Children& children, unsigned child, Doubles sums, Doubles total) {
  if constexpr (combination == Combination::sum) return sums;
  if constexpr (combination != Combination::jaccard) return hn::Min(sums, hn::Set(lanes, 1));
  Doubles others = hn::LoadU(lanes, &children.level.least_total[children.first + child]);
  // Below an inner node, a target's total is also at least its own sum, but for rounding.
  if (!children.level.branches.empty()) {
    others = hn::Max(others, hn::Sub(sums, hn::Mul(total, hn::Set(lanes, 1e-6))));
  }
  return hn::Div(sums, hn::Sub(hn::Add(total, others), sums));
}

template <Combination combination>
unsigned bound_by(const Children& children, const double* divisors, double source_total,
                  double threshold, Bounds& bounds) {
  unsigned high = 0;
  for (unsigned child = 0; child < HubTree::fan_out; child += hn::Lanes(lanes)) {
    const Doubles scores =
        score<combination>(children, child, sum_terms<combination>(children, child, divisors),
                           hn::Set(lanes, source_total));
    hn::StoreU(scores, lanes, &bounds[child]);
    std::array<std::uint8_t, 8> bytes{};
    hn::StoreMaskBits(lanes, hn::Ge(scores, hn::Set(lanes, threshold)), bytes.data());
    high |= unsigned{bytes[0]} << child;
  }
  return high;
}

unsigned bound_simd(const Children& children, Combination combination, const double* divisors,
                    double source_total, double threshold, Bounds& bounds) {
  using enum Combination;
  static constexpr std::array kernels{bound_by<sum>, bound_by<cosine>, bound_by<signed_cosine>,
                                      bound_by<jaccard>};
  return kernels[static_cast<std::size_t>(combination)](children, divisors, source_total, threshold,
                                                        bounds);
}

}  // namespace
}  // namespace nodekin::overlap::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace nodekin::overlap {

HWY_EXPORT(bound_simd);

unsigned bound_children(const Children& children, Combination combination,
                        std::span<const double> divisors, double source_total, double threshold,
                        Bounds& bounds) {
  return HWY_DYNAMIC_DISPATCH(bound_simd)(children, combination, divisors.data(), source_total,
                                          threshold, bounds);
}

}  // namespace nodekin::overlap
#endif
