#include "kernels/walk/spmm.hpp"

#include <algorithm>
#include <cmath>

#include "core/parallel.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/walk/spmm.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace nodekin::walk::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

// A vector holds at most a quarter of a node's lanes, since four independent sums hide the latency
// of an addition.
template <class T>
using Quarter = hn::CappedTag<T, 32 / sizeof(T)>;
using Doubles = hn::Vec<Quarter<double>>;
constexpr Quarter<double> doubles;

HWY_INLINE void check_stop_sometimes(Node node, const Context& context) {
  if (node % 1024 == 0) check_stop(context);
}

// Calls `take(lane, sums)` for each vector of lanes of one node's product.
template <class Take>
HWY_INLINE void pull(const Arcs& arcs, Node node, const double* from, const Take& take) {
  const std::size_t width = hn::Lanes(doubles);
  const Node* targets = arcs.rows->targets.data();
  constexpr Offset ahead = 16;
  const Offset last = arcs.size() - 1;
  const Offset end = arcs.end(node);
  for (std::size_t lane = 0; lane < double_lanes; lane += 4 * width) {
    auto first = hn::Zero(doubles);
    auto second = first;
    auto third = first;
    auto fourth = first;
    for (Offset entry = arcs.begin(node); entry < end; ++entry) {
      // Prefetch across the end of the row, whose mispredicted branch would otherwise delay the
      // next row's cache misses.
      const double* soon = from + (targets[std::min(entry + ahead, last)] * double_lanes);
      __builtin_prefetch(soon);
      __builtin_prefetch(soon + (double_lanes / 2));
      const double* values = from + (targets[entry] * double_lanes) + lane;
      const auto weight = hn::Set(doubles, arcs.weights[entry]);
      first = hn::MulAdd(weight, hn::Load(doubles, values), first);
      second = hn::MulAdd(weight, hn::Load(doubles, values + width), second);
      third = hn::MulAdd(weight, hn::Load(doubles, values + (2 * width)), third);
      fourth = hn::MulAdd(weight, hn::Load(doubles, values + (3 * width)), fourth);
    }
    take(lane, first);
    take(lane + width, second);
    take(lane + (2 * width), third);
    take(lane + (3 * width), fourth);
  }
}

// The same steps as the operators of DoubleDouble, lane by lane.
HWY_INLINE void add_double_double(Doubles& high, Doubles& low, Doubles other_high,
                                  Doubles other_low) {
  const Doubles sum = hn::Add(high, other_high);
  const Doubles taken = hn::Sub(sum, high);
  const Doubles lost = hn::Add(hn::Sub(high, hn::Sub(sum, taken)), hn::Sub(other_high, taken));
  low = hn::Add(low, hn::Add(lost, other_low));
  high = sum;
}

HWY_INLINE void multiply_double_double(Doubles& high, Doubles& low, double factor) {
  const Doubles factors = hn::Set(doubles, factor);
  const Doubles product = hn::Mul(high, factors);
#if HWY_NATIVE_FMA
  const Doubles lost = hn::MulSub(high, factors, product);
#else
  std::array<double, 4> lanes{};
  hn::StoreU(high, doubles, lanes.data());
  for (std::size_t lane = 0; lane < hn::Lanes(doubles); ++lane) {
    lanes[lane] = std::fma(lanes[lane], factor, -(lanes[lane] * factor));
  }
  const Doubles lost = hn::LoadU(doubles, lanes.data());
#endif
  low = hn::MulAdd(low, factors, lost);
  high = product;
}

template <bool Weighted>
HWY_INLINE void pull_double_double(const Arcs& arcs, Node node, const double* from, double* to) {
  const std::size_t width = hn::Lanes(doubles);
  Doubles first_high = hn::Zero(doubles);
  Doubles first_low = first_high;
  Doubles second_high = first_high;
  Doubles second_low = first_high;
  for (Offset entry = arcs.begin(node); entry < arcs.end(node); ++entry) {
    const auto add = [&](Doubles& high, Doubles& low, const double* values) HWY_ATTR {
      Doubles other_high = hn::Load(doubles, values);
      Doubles other_low = hn::Load(doubles, values + double_double_lanes);
      if (Weighted) multiply_double_double(other_high, other_low, arcs.weights[entry]);
      add_double_double(high, low, other_high, other_low);
    };
    const double* values = from + (arcs.target(entry) * double_lanes);
    add(first_high, first_low, values);
    add(second_high, second_low, values + width);
  }
  hn::Store(first_high, doubles, to);
  hn::Store(second_high, doubles, to + width);
  hn::Store(first_low, doubles, to + double_double_lanes);
  hn::Store(second_low, doubles, to + double_double_lanes + width);
}

// `pull` for a block of packed bounds, in which each 32-bit word holds two lanes.
template <class Weigh, class Take>
HWY_INLINE void pull_bounds(const Arcs& arcs, Node node, const std::uint32_t* from,
                            const Weigh& weigh, const Take& take) {
  const Quarter<float> floats;
  const Quarter<std::uint32_t> words;
  const std::size_t width = hn::Lanes(words);
  for (std::size_t lane = 0; lane < words_per_node; lane += 2 * width) {
    auto first_lower = hn::Zero(floats);
    auto first_upper = first_lower;
    auto second_lower = first_lower;
    auto second_upper = first_lower;
    for (Offset entry = arcs.begin(node); entry < arcs.end(node); ++entry) {
      const auto weight = hn::Set(floats, weigh(entry));
      const auto add = [&](auto& lower, auto& upper, const std::uint32_t* position) HWY_ATTR {
        const auto both = hn::Load(words, position);
        const auto upper_bits = hn::And(both, hn::Set(words, 0xffff0000U));
        lower = hn::MulAdd(weight, hn::BitCast(floats, hn::ShiftLeft<16>(both)), lower);
        upper = hn::MulAdd(weight, hn::BitCast(floats, upper_bits), upper);
      };
      const std::uint32_t* values = from + (arcs.target(entry) * words_per_node) + lane;
      add(first_lower, first_upper, values);
      add(second_lower, second_upper, values + width);
    }
    take(lane, first_lower);
    take(lane + width, second_lower);
    take(lane + words_per_node, first_upper);
    take(lane + words_per_node + width, second_upper);
  }
}

template <class Weigh>
HWY_INLINE void bound_nodes(const Arcs& arcs, const Weigh& weigh, std::span<const float> factors,
                            const std::uint32_t* from, float* to, float* peaks,
                            const Context& context) {
  const Quarter<float> tag;
  for (Node node = 0; node < arcs.nodes(); ++node) {
    check_stop_sometimes(node, context);
    const auto slack =
        hn::Set(tag, float_slack(arcs.rows->degree(node)) * (factors.empty() ? 1 : factors[node]));
    float* peak = peaks + (node / nodes_per_group * float_lanes);
    if (node % nodes_per_group == 0) std::fill_n(peak, float_lanes, 0);
    pull_bounds(arcs, node, from, weigh, [&](std::size_t lane, auto sums) HWY_ATTR {
      const auto bounds = hn::Mul(sums, slack);
      hn::Store(bounds, tag, to + (node * float_lanes) + lane);
      hn::Store(hn::Max(bounds, hn::Load(tag, peak + lane)), tag, peak + lane);
    });
  }
}

void spmm(const Arcs& arcs, const double* from, double* to, const Context& context) {
  for (Node node = 0; node < arcs.nodes(); ++node) {
    check_stop_sometimes(node, context);
    pull(arcs, node, from, [&](std::size_t lane, Doubles sums) HWY_ATTR {
      hn::Store(sums, doubles, to + (node * double_lanes) + lane);
    });
  }
}

void spmm_double_double(const Arcs& arcs, std::span<const DoubleDouble> factors, const double* from,
                        double* to, const Context& context) {
  for (Node node = 0; node < arcs.nodes(); ++node) {
    check_stop_sometimes(node, context);
    double* result = to + (node * double_lanes);
    for (std::size_t lane = 0; lane < double_double_lanes; lane += 2 * hn::Lanes(doubles)) {
      if (arcs.weights.empty()) {
        pull_double_double<false>(arcs, node, from + lane, result + lane);
      } else {
        pull_double_double<true>(arcs, node, from + lane, result + lane);
      }
    }
    if (factors.empty()) continue;
    for (std::size_t lane = 0; lane < double_double_lanes; lane += hn::Lanes(doubles)) {
      Doubles high = hn::Load(doubles, result + lane);
      Doubles low = hn::Load(doubles, result + double_double_lanes + lane);
      const Doubles cross = hn::Mul(high, hn::Set(doubles, factors[node].low));
      multiply_double_double(high, low, factors[node].high);
      hn::Store(high, doubles, result + lane);
      hn::Store(hn::Add(low, cross), doubles, result + double_double_lanes + lane);
    }
  }
}

void spmm_upper_bound(const Arcs& arcs, double scale, std::span<const float> factors,
                      const std::uint32_t* from, float* to, float* peaks, const Context& context) {
  const auto one = [](Offset) { return 1.0F; };
  const auto scaled = [scale, weights = arcs.weights.data()](Offset entry) {
    return as_bound(weights[entry] * scale);
  };
  if (arcs.weights.empty()) {
    bound_nodes(arcs, one, factors, from, to, peaks, context);
  } else {
    bound_nodes(arcs, scaled, factors, from, to, peaks, context);
  }
}

PerLane apply_system(const Arcs& arcs, const double* direction, double* image,
                     const Context& context) {
  PerLane products{};
  for (Node node = 0; node < arcs.nodes(); ++node) {
    check_stop_sometimes(node, context);
    pull(arcs, node, direction, [&](std::size_t lane, Doubles sums) HWY_ATTR {
      const Doubles own = hn::Load(doubles, direction + (node * double_lanes) + lane);
      const Doubles result = hn::Sub(own, sums);
      hn::Store(result, doubles, image + (node * double_lanes) + lane);
      hn::StoreU(hn::MulAdd(own, result, hn::LoadU(doubles, &products[lane])), doubles,
                 &products[lane]);
    });
  }
  return products;
}

}  // namespace
}  // namespace nodekin::walk::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace nodekin::walk {

HWY_EXPORT(spmm);
HWY_EXPORT(spmm_double_double);
HWY_EXPORT(spmm_upper_bound);
HWY_EXPORT(apply_system);

void spmm(const Arcs& arcs, const double* from, double* to, const Context& context) {
  HWY_DYNAMIC_DISPATCH(spmm)(arcs, from, to, context);
}

void spmm_double_double(const Arcs& arcs, std::span<const DoubleDouble> factors, const double* from,
                        double* to, const Context& context) {
  HWY_DYNAMIC_DISPATCH(spmm_double_double)(arcs, factors, from, to, context);
}

void spmm_upper_bound(const Arcs& arcs, double scale, std::span<const float> factors,
                      const std::uint32_t* from, float* to, float* peaks, const Context& context) {
  HWY_DYNAMIC_DISPATCH(spmm_upper_bound)(arcs, scale, factors, from, to, peaks, context);
}

PerLane apply_system(const Arcs& arcs, const double* direction, double* image,
                     const Context& context) {
  return HWY_DYNAMIC_DISPATCH(apply_system)(arcs, direction, image, context);
}

}  // namespace nodekin::walk
#endif
