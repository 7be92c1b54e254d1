// Compares one value with an array of others in a single SIMD pass, to rank it without a sort.
#pragma once

#include <cstdint>
#include <span>

namespace nodekin {

/// How many other values exceed a value, and how many equal it.
struct RankCounts {
  std::uint64_t above = 0;
  std::uint64_t tied = 0;
};

/// NaN loses to every number, and ties with itself.
RankCounts count_ranks(std::span<const double> others, double value);

/// Sets bit `i % 64` of `words[i / 64]` if `values[i]` is not `value`, and clears it otherwise.
void flag_unequal(std::span<const double> values, double value, std::uint64_t* words);

}  // namespace nodekin
