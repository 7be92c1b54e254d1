// Stream compaction: the indices of the entries of a dense row that exceed a floor, in one pass.
//
// A scalar loop either mispredicts its branch or makes each store wait for a comparison. This one
// compares 64 entries into a bit mask with SIMD, and then iterates over the set bits.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "nodekin/graph.hpp"

namespace nodekin::overlap {

/// Writes the indices to `found`, in order, and returns how many there are.
std::size_t select_above(std::span<const double> sums, double floor, Node* found);
std::size_t select_above(std::span<const std::uint16_t> sums, std::uint16_t floor, Node* found);

}  // namespace nodekin::overlap
