// One step of a walk for a block of sources at once, one to a SIMD lane.
//
// A block holds a node's lanes side by side. A step pulls along each node's incoming arcs, so an
// arc costs one index and a cache line or two for all the sources together. Lanes never mix: what a
// source gets does not depend on its company.
#pragma once

#include <array>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>

#include "kernels/walk/arcs.hpp"

namespace nodekin {

inline constexpr std::size_t double_lanes = 16;
inline constexpr std::size_t float_lanes = 32;
/// A node's high halves come first, then its low halves.
inline constexpr std::size_t wide_lanes = 8;

/// A number for each lane.
using PerLane = std::array<double, double_lanes>;

/// to = arcs · from. Here and in `apply_system`, the arcs must have weights.
void spread(const Arcs& arcs, const double* from, double* to, const Context& context);

/// The same for blocks of DoubleDouble numbers, with each node's result times its factor, if there
/// are any.
void spread_wide(const Arcs& arcs, std::span<const DoubleDouble> factors, const double* from,
                 double* to, const Context& context);

/// A number of at most 1 as a float, raised so that the product of two cannot underflow.
inline float as_bound(double value) { return static_cast<float>(value + 1e-18); }

/// What a float sum of products of such numbers must be multiplied by to be an upper bound.
inline float float_slack(std::size_t terms) {
  const float twice_lost = static_cast<float>(terms + 8) * 0x1p-23F;
  return twice_lost < 1 ? 1 + twice_lost : std::exp(twice_lost);
}

inline constexpr std::size_t words_per_node = float_lanes / 2;
inline constexpr std::size_t nodes_per_group = 32;

/// Puts a float's upper 16 bits, rounded up, into a block of zeros. A step is limited by how fast
/// its block can be read, and this halves the block.
inline void pack_bound(std::uint32_t* block, Node node, std::size_t lane, float value) {
  const std::uint32_t half = (std::bit_cast<std::uint32_t>(value) + 0xffffU) >> 16U;
  block[(node * words_per_node) + (lane % words_per_node)] |= half
                                                              << (lane < words_per_node ? 0U : 16U);
}

/// to ≥ scale · arcs · from, and less than 1% more; it is 0 only where the product is. `scale` must
/// bring the weights to at most 1. `peaks` gets the largest value of each group of nodes.
void spread_bounds(const Arcs& arcs, double scale, const std::uint32_t* from, float* to,
                   float* peaks, const Context& context);

/// image = direction − arcs · direction. Returns direction · image.
PerLane apply_system(const Arcs& arcs, const double* direction, double* image,
                     const Context& context);

}  // namespace nodekin
