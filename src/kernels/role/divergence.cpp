// The Jeffreys divergence from one signature to many, in SIMD. A pair costs its length.
//
// Padding a sorted list inserts one run of its filler and rescales. So a padded pair is three
// ranges (head, run and tail) and one logarithm, and needs no sort.
#include <algorithm>
#include <cmath>
#include <limits>

#include "kernels/role/signatures.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/role/divergence.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace nodekin::role::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Tag = hn::CappedTag<double, 8>;
using Vector = hn::Vec<Tag>;

constexpr double no_score = std::numeric_limits<double>::quiet_NaN();

HWY_INLINE double total(Vector sum) { return hn::GetLane(hn::SumOfLanes(Tag(), sum)); }

// Adds the terms of `first`'s positions from `begin` to `end`, against what `value` and `log` give
// for each position.
template <class Value, class Log>
HWY_INLINE Vector add_range(Vector sum, const Signature& first, std::size_t begin, std::size_t end,
                            const Value& value, const Log& log) {
  const Tag tag;
  const auto difference = [&](const double* own, const auto& other, std::size_t index) HWY_ATTR {
    return hn::Sub(hn::LoadU(tag, own + index), other(index));
  };
  std::size_t index = begin;
  for (; index + hn::Lanes(tag) < end; index += hn::Lanes(tag)) {
    sum =
        hn::MulAdd(difference(first.values, value, index), difference(first.logs, log, index), sum);
  }
  if (index >= end) return sum;
  const Vector terms =
      hn::Mul(difference(first.values, value, index), difference(first.logs, log, index));
  return hn::Add(sum, hn::IfThenElseZero(hn::FirstN(tag, end - index), terms));
}

HWY_INLINE double fixed_sum(const Signature& first, const Signature& second) {
  const Tag tag;
  Vector sum = hn::Zero(tag);
  auto shared = hn::FirstN(tag, 0);
  for (std::size_t index = 0; index < first.length; index += hn::Lanes(tag)) {
    const Vector terms = hn::Mul(
        hn::Sub(hn::LoadU(tag, first.values + index), hn::LoadU(tag, second.values + index)),
        hn::Sub(hn::LoadU(tag, first.logs + index), hn::LoadU(tag, second.logs + index)));
    const auto in_both = hn::Eq(terms, terms);
    shared = hn::Or(shared, in_both);
    sum = hn::Add(sum, hn::IfThenElseZero(in_both, terms));
  }
  return hn::AllFalse(tag, shared) ? no_score : total(sum);
}

HWY_INLINE double prefix_sum(const Signature& first, const Signature& second) {
  const Tag tag;
  const std::size_t end = std::min(first.support, second.support);
  if (end == 0) return no_score;
  return total(add_range(
      hn::Zero(tag), first, 0, end,
      [&](std::size_t index) HWY_ATTR { return hn::LoadU(tag, second.values + index); },
      [&](std::size_t index) HWY_ATTR { return hn::LoadU(tag, second.logs + index); }));
}

HWY_INLINE double padded_sum(const Signature& first, const Signature& second) {
  const Signature& longer = first.length < second.length ? second : first;
  const Signature& shorter = first.length < second.length ? first : second;
  const std::size_t run = longer.length - shorter.length;
  if (run == 0 || shorter.filler == 0) return prefix_sum(first, second);

  const Tag tag;
  const double mass = 1 + (static_cast<double>(run) * shorter.filler);
  const Vector scale = hn::Set(tag, 1 / mass);
  const Vector log_mass = hn::Set(tag, std::log(mass));
  const auto clipped = [&](std::size_t end) { return std::min<std::size_t>(end, longer.support); };
  const auto add_own = [&](Vector sum, std::size_t begin, std::size_t end,
                           std::size_t shift) HWY_ATTR {
    return add_range(
        sum, longer, begin + shift, clipped(end + shift),
        [&](std::size_t index)
            HWY_ATTR { return hn::Mul(hn::LoadU(tag, shorter.values + (index - shift)), scale); },
        [&](std::size_t index)
            HWY_ATTR { return hn::Sub(hn::LoadU(tag, shorter.logs + (index - shift)), log_mass); });
  };
  const Vector filler = hn::Mul(hn::Set(tag, shorter.filler), scale);
  const Vector log_filler = hn::Sub(hn::Set(tag, shorter.log_filler), log_mass);
  Vector sum = add_own(hn::Zero(tag), 0, shorter.head, 0);
  sum = add_range(
      sum, longer, shorter.head, clipped(shorter.head + run),
      [&](std::size_t) HWY_ATTR { return filler; },
      [&](std::size_t) HWY_ATTR { return log_filler; });
  return total(add_own(sum, shorter.head, shorter.support, run));
}

template <double (*Sum)(const Signature&, const Signature&)>
HWY_INLINE void each(const Signatures& signatures, const Signature query,
                     std::span<const Node> nodes, double* HWY_RESTRICT results) {
  const double scale = signatures.scale();
  const double noise = signatures.noise();
  for (std::size_t index = 0; index < nodes.size(); ++index) {
    const double divergence = scale * Sum(query, signatures[nodes[index]]);
    results[index] = divergence < noise ? 0 : divergence;
  }
}

void divergences_simd(const Signatures& signatures, const Signature& query,
                      std::span<const Node> nodes, double* results) {
  if (signatures.fixed()) {
    each<fixed_sum>(signatures, query, nodes, results);
  } else if (signatures.comparison() == Comparison::prefix) {
    each<prefix_sum>(signatures, query, nodes, results);
  } else {
    each<padded_sum>(signatures, query, nodes, results);
  }
}

}  // namespace
}  // namespace nodekin::role::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace nodekin::role {

HWY_EXPORT(divergences_simd);

void divergences(const Signatures& signatures, const Signature& query, std::span<const Node> nodes,
                 double* results) {
  HWY_DYNAMIC_DISPATCH(divergences_simd)(signatures, query, nodes, results);
}

}  // namespace nodekin::role
#endif
