// With w words to a node, quarter q of word i holds lane q·w + i. So unpacking a vector of words
// gives four vectors of consecutive lanes.
#include "kernels/walk/sweep.hpp"

#include <algorithm>
#include <cstdint>

#include "core/parallel.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/walk/sweep.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace nodekin::walk::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr std::uint64_t top_quarter = std::uint64_t{0xffff} << 48U;

// Moves a quarter of each word to the top, and clears the rest.
template <int Quarter, class Words>
HWY_INLINE Words unpack(Words words) {
  const hn::DFromV<Words> tag;
  if constexpr (Quarter == 3) return hn::ShiftLeft<48>(words);
#if HWY_TARGET != HWY_SCALAR
  if constexpr (Quarter != 0) {
    // One byte shuffle does the work of a shift and a mask. An index of 0x80 gives 0.
    constexpr std::uint64_t low = (Quarter == 1 ? 0x0504ULL : 0x0302ULL) << 48U | 0x808080808080U;
    alignas(16) static constexpr std::array<std::uint64_t, 2> indices{low,
                                                                      low + (0x0808ULL << 48U)};
    return hn::TableLookupBytesOr0(words, hn::LoadDup128(tag, indices.data()));
  }
#endif
  return hn::And(hn::ShiftLeft<16 * Quarter>(words), hn::Set(tag, top_quarter));
}

template <std::size_t Lanes, bool Weighted, bool Symmetric>
HWY_NOINLINE SweepSums sweep_lanes(const Arcs& in, std::span<const SweepNode> nodes,
                                   SweepBlock& block, const Context& context) {
  constexpr std::size_t words = Lanes / lanes_per_word;
  const hn::CappedTag<double, words> tag;
  const hn::RebindToUnsigned<decltype(tag)> word_tag;

  const Offset* offsets = in.rows->offsets.data();
  const Node* targets = in.rows->targets.data();
  const double* weights = in.weights.data();
  double* sent = block.sent();
  double* HWY_RESTRICT residuals = block.residual();
  double* HWY_RESTRICT solutions = block.solution();
  alignas(64) const SweepLanes omega = block.omega;
  alignas(64) const SweepLanes correction = block.correction;
  alignas(64) SweepSums sums{};

  for (std::size_t node = 0; node < nodes.size(); ++node) {
    if (node % 1024 == 0) check_stop(context);
    const SweepNode own = nodes[node];
    for (std::size_t word = 0; word < words; word += hn::Lanes(tag)) {
      auto first = hn::Zero(tag);
      auto second = first;
      auto third = first;
      auto fourth = first;
      for (Offset entry = offsets[node]; entry < offsets[node + 1]; ++entry) {
        __builtin_prefetch(sent + (targets[entry + arcs_ahead] * words));
        const auto packed =
            hn::BitCast(word_tag, hn::Load(tag, sent + (targets[entry] * words) + word));
        const auto add = [&](auto sum, auto bits) HWY_ATTR {
          const auto amount = hn::BitCast(tag, bits);
          return Weighted ? hn::MulAdd(hn::Set(tag, weights[entry]), amount, sum)
                          : hn::Add(amount, sum);
        };
        first = add(first, unpack<0>(packed));
        second = add(second, unpack<1>(packed));
        third = add(third, unpack<2>(packed));
        fourth = add(fourth, unpack<3>(packed));
      }
      const auto relax = [&](std::size_t quarter, auto received) HWY_ATTR {
        const std::size_t lane = (quarter * words) + word;
        const std::size_t position = (node * Lanes) + lane;
        auto residual =
            hn::MulAdd(hn::Set(tag, own.damping), received, hn::Load(tag, residuals + position));
        auto solution = hn::Load(tag, solutions + position);
        if (Symmetric) {
          const auto multiple = hn::Load(tag, &correction[lane]);
          residual = hn::NegMulAdd(multiple, hn::Set(tag, own.mode_image), residual);
          solution = hn::MulAdd(multiple, hn::Set(tag, own.mode), solution);
        }
        // Adding half of the last place to the bits rounds to the nearest.
        const auto whole = hn::BitCast(word_tag, hn::Mul(hn::Load(tag, &omega[lane]), residual));
        const auto bits = unpack<0>(hn::Add(whole, hn::Set(word_tag, std::uint64_t{1} << 47U)));
        const auto amount = hn::BitCast(tag, bits);
        hn::Store(hn::Sub(residual, amount), tag, residuals + position);
        hn::Store(hn::Add(solution, amount), tag, solutions + position);
        const auto add_to = [&](SweepLanes& sum, auto one, auto other) HWY_ATTR {
          hn::Store(hn::MulAdd(one, other, hn::Load(tag, &sum[lane])), tag, &sum[lane]);
        };
        if (Symmetric) {
          add_to(sums.norm, hn::Mul(residual, hn::Set(tag, own.norm_weight)), residual);
          add_to(sums.moved, amount, hn::Set(tag, own.norm_weight * own.mode_image));
        } else {
          add_to(sums.norm, hn::Abs(residual), hn::Set(tag, own.norm_weight));
        }
        return bits;
      };
      auto packed = relax(0, first);
      packed = hn::Or(packed, hn::ShiftRight<16>(relax(1, second)));
      packed = hn::Or(packed, hn::ShiftRight<32>(relax(2, third)));
      packed = hn::Or(packed, hn::ShiftRight<48>(relax(3, fourth)));
      hn::Store(hn::BitCast(tag, packed), tag, sent + (node * words) + word);
    }
  }
  return sums;
}

template <std::size_t Lanes>
SweepSums sweep_width(const Arcs& in, std::span<const SweepNode> nodes, bool symmetric,
                      SweepBlock& block, const Context& context) {
  const auto weighted =
      symmetric ? sweep_lanes<Lanes, true, true> : sweep_lanes<Lanes, true, false>;
  const auto plain = symmetric ? sweep_lanes<Lanes, false, true> : sweep_lanes<Lanes, false, false>;
  return (in.weights.empty() ? plain : weighted)(in, nodes, block, context);
}

SweepSums sweep(const Arcs& in, std::span<const SweepNode> nodes, bool symmetric, SweepBlock& block,
                const Context& context) {
  const auto of_width =
      block.lanes == wide_lanes ? sweep_width<wide_lanes> : sweep_width<narrow_lanes>;
  return of_width(in, nodes, symmetric, block, context);
}

void substitute(const Arcs& in, std::span<const double> damping, SweepBlock& block,
                const Context& context) {
  const hn::CappedTag<double, narrow_lanes> tag;
  const std::size_t lanes = block.lanes;
  double* solution = block.solution();
  const double* residual = block.residual();
  for (Node row = 0; row < in.nodes(); ++row) {
    if (row % 1024 == 0) check_stop(context);
    const std::size_t node = damping.size() - in.nodes() + row;
    for (std::size_t lane = 0; lane < lanes; lane += hn::Lanes(tag)) {
      auto sum = hn::Zero(tag);
      for (Offset entry = in.begin(row); entry < in.end(row); ++entry) {
        sum = hn::MulAdd(hn::Set(tag, in.weights[entry]),
                         hn::Load(tag, solution + (in.target(entry) * lanes) + lane), sum);
      }
      const std::size_t position = (node * lanes) + lane;
      hn::Store(hn::MulAdd(hn::Set(tag, damping[node]), sum, hn::Load(tag, residual + position)),
                tag, solution + position);
    }
  }
}

void find_peaks(std::span<const double> damping, const SweepBlock& block,
                const SweepLanes& over_damping, const SweepLanes& plain, double* peaks) {
  const hn::CappedTag<double, narrow_lanes> tag;
  const std::size_t lanes = block.lanes;
  for (std::size_t node = 0; node < damping.size(); ++node) {
    double* peak = peaks + (node / nodes_per_peak * lanes);
    if (node % nodes_per_peak == 0) std::fill_n(peak, lanes, 0);
    const auto inverse = hn::Set(tag, 1 / damping[node]);
    for (std::size_t lane = 0; lane < lanes; lane += hn::Lanes(tag)) {
      const auto solution = hn::Load(tag, block.solution() + (node * lanes) + lane);
      const auto value = hn::MulAdd(hn::Mul(solution, inverse), hn::LoadU(tag, &over_damping[lane]),
                                    hn::Mul(solution, hn::LoadU(tag, &plain[lane])));
      hn::Store(hn::Max(value, hn::Load(tag, peak + lane)), tag, peak + lane);
    }
  }
}

}  // namespace
}  // namespace nodekin::walk::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace nodekin::walk {

HWY_EXPORT(sweep);
HWY_EXPORT(substitute);
HWY_EXPORT(find_peaks);

SweepSums sweep(const Arcs& in, std::span<const SweepNode> nodes, bool symmetric, SweepBlock& block,
                const Context& context) {
  return HWY_DYNAMIC_DISPATCH(sweep)(in, nodes, symmetric, block, context);
}

void substitute(const Arcs& in, std::span<const double> damping, SweepBlock& block,
                const Context& context) {
  HWY_DYNAMIC_DISPATCH(substitute)(in, damping, block, context);
}

void find_peaks(std::span<const double> damping, const SweepBlock& block,
                const SweepLanes& over_damping, const SweepLanes& plain, double* peaks) {
  HWY_DYNAMIC_DISPATCH(find_peaks)(damping, block, over_damping, plain, peaks);
}

}  // namespace nodekin::walk
#endif
