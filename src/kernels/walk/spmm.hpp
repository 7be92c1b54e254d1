// The product of a CSR matrix and a block of dense vectors (SpMM): one step of a walk for several
// sources at once, one to a SIMD lane. It costs one pass over the arcs.
//
// A block holds a node's lanes side by side. A step pulls along each node's incoming arcs, so an
// arc costs one index and a cache line or two for all the sources together. Lanes never mix, so a
// source's result does not depend on the other sources of its block.
#pragma once

#include <array>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>

#include "kernels/walk/arcs.hpp"

namespace nodekin::walk {

inline constexpr std::size_t double_lanes = 16;
inline constexpr std::size_t float_lanes = 32;
/// In a double-double block, a node's high parts come first, then its low parts.
inline constexpr std::size_t double_double_lanes = 8;

/// A number for each lane.
using PerLane = std::array<double, double_lanes>;

/// to = arcs · from. Here and in `apply_system`, the arcs must have weights.
void spmm(const Arcs& arcs, const double* from, double* to, const Context& context);

/// The same for blocks of DoubleDouble numbers, with each node's result times its factor, if there
/// are any.
void spmm_double_double(const Arcs& arcs, std::span<const DoubleDouble> factors, const double* from,
                        double* to, const Context& context);

/// Converts a number of at most 1 to a float, and adds enough that a product of two cannot
/// underflow.
inline float as_bound(double value) { return static_cast<float>(value + 1e-18); }

/// The factor that makes a float sum of this many such products an upper bound despite rounding.
inline float float_slack(std::size_t terms) {
  const float twice_lost = static_cast<float>(terms + 8) * 0x1p-23F;
  return twice_lost < 1 ? 1 + twice_lost : std::exp(twice_lost);
}

inline constexpr std::size_t words_per_node = float_lanes / 2;
inline constexpr std::size_t nodes_per_group = 32;

/// Stores a float's upper 16 bits (a bfloat16), rounded up, in a zeroed block. A step is limited by
/// memory bandwidth, and this halves the block.
inline void pack_bound(std::uint32_t* block, Node node, std::size_t lane, float value) {
  const std::uint32_t half = (std::bit_cast<std::uint32_t>(value) + 0xffffU) >> 16U;
  block[(node * words_per_node) + (lane % words_per_node)] |= half
                                                              << (lane < words_per_node ? 0U : 16U);
}

/// Sets `to` to an upper bound on scale · arcs · from, which is less than 1% too high, and 0 only
/// where the product is. `scale` must bring the weights to at most 1. Each node's result is
/// multiplied by its factor, if there are any. `peaks` gets the largest value of each group of
/// `nodes_per_group` nodes.
void spmm_upper_bound(const Arcs& arcs, double scale, std::span<const float> factors,
                      const std::uint32_t* from, float* to, float* peaks, const Context& context);

/// The product that conjugate gradients need: image = (I − arcs) · direction. Returns the dot
/// product of direction and image.
PerLane apply_system(const Arcs& arcs, const double* direction, double* image,
                     const Context& context);

}  // namespace nodekin::walk
