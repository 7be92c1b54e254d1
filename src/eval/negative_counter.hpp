// One thread's count of the negatives in each bucket.
//
// Most measures give a few values to most pairs, so a small direct-mapped cache holds the buckets
// of recent values. After a row in which the cache often missed, it is bypassed for some rows.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <span>
#include <vector>

#include "eval/histogram.hpp"
#include "nodekin/buffer.hpp"

namespace nodekin {

class NegativeCounter {
 public:
  NegativeCounter(const Buckets& buckets, std::size_t longest_row)
      : buckets_(buckets), masses_(buckets.size()), placed_(longest_row) {
    recent_.fill({0, buckets.find(0)});
  }

  /// Calls `each(add)`, which calls `add(value, weight)` for each negative of one row. The weights
  /// are multiplied by `factor`.
  template <class Each>
  void count(std::uint64_t factor, const Each& each) {
    RankMass* const masses = masses_.data();
    const Buckets& buckets = buckets_;
    if (bypass_ != 0) {
      --bypass_;
      // All buckets are found before any is incremented, so that the lookups do not wait on stores.
      Placed* next = placed_.data();
      each([&](double value, std::uint32_t weight) {
        *next++ = {static_cast<std::uint32_t>(buckets.find(value)), weight};
      });
      for (const auto [bucket, weight] : std::span(placed_.data(), next)) {
        masses[bucket] += {1, factor * weight};
      }
      return;
    }
    std::size_t calls = 0;
    std::size_t misses = 0;
    each([&](double value, std::uint64_t weight) {
      const auto bits = std::bit_cast<std::uint64_t>(value);
      Recent& recent = recent_[(bits * multiplier) >> (64 - hash_bits)];
      if (recent.bits != bits) [[unlikely]] {
        recent = {bits, buckets.find(value)};
        ++misses;
      }
      ++calls;
      masses[recent.bucket] += {1, factor * weight};
    });
    if (misses > allowed_misses + (calls / 5)) bypass_ = rows_to_bypass;
  }

  [[nodiscard]] std::span<const RankMass> masses() const { return masses_; }

 private:
  static constexpr std::uint64_t multiplier = 0x9e3779b97f4a7c15;
  static constexpr unsigned hash_bits = 11;
  static constexpr std::size_t allowed_misses = 8;
  static constexpr unsigned rows_to_bypass = 15;

  struct Placed {
    std::uint32_t bucket;
    std::uint32_t weight;
  };
  struct Recent {
    std::uint64_t bits;
    std::size_t bucket;
  };

  const Buckets& buckets_;
  std::vector<RankMass> masses_;
  Buffer<Placed> placed_;
  std::array<Recent, 1U << hash_bits> recent_;
  unsigned bypass_ = 0;  ///< How many more rows go without the cache.
};

}  // namespace nodekin
