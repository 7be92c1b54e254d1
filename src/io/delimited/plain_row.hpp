// The fast path for the rows that make up nearly every large file: two bare names and perhaps a
// number, with one separator between them.
//
// It reads eight bytes at a time, so that no branch depends on a name's length, and it declines
// whatever it is unsure of. The general reader then takes that row.
#pragma once

#include <bit>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <string_view>

#include "io/scanner.hpp"

namespace nodekin::io {

struct PlainName {
  static constexpr std::uint32_t no_number = ~std::uint32_t{0};
  std::string_view text;
  std::uint32_t number = no_number;  ///< Its value, if it is up to 7 digits with no leading zero.
};

struct PlainRow {
  PlainName source;
  PlainName target;
  double weight = 1;
};

class PlainRowReader {
 public:
  PlainRowReader(char separator, bool weighted, const char* end)
      : separator_(separator), weighted_(weighted), end_(end) {}

  /// Reads the row at `place` and returns where the next starts, or null to decline.
  const char* read(const char* place, PlainRow& row) const {
    place = read_name(place, row.source);
    if (place == nullptr || *place != separator_) return nullptr;
    place = read_name(place + 1, row.target);
    if (place == nullptr) return nullptr;
    if (weighted_) {
      if (*place != separator_) return nullptr;
      const auto [stop, error] = std::from_chars(place + 1, end_, row.weight);
      if (error != std::errc{} || end_ - stop < 2 || !std::isfinite(row.weight)) return nullptr;
      place = stop;
    }
    if (*place == '\n') return place + 1;
    return place[0] == '\r' && place[1] == '\n' ? place + 2 : nullptr;
  }

 private:
  static_assert(std::endian::native == std::endian::little);
  static constexpr std::uint64_t ones = 0x0101010101010101;
  static constexpr std::uint64_t high_bits = 0x80 * ones;
  static constexpr std::ptrdiff_t longest_name = 256;

  static std::uint64_t load(const char* place) {
    std::uint64_t word = 0;
    std::memcpy(&word, place, sizeof word);
    return word;
  }
  // The lowest set bit is the high bit of the first byte below `limit`.
  static std::uint64_t bytes_below(std::uint64_t word, std::uint64_t limit) {
    return (word - (limit * ones)) & ~word & high_bits;
  }
  // Adds neighbouring digits, then pairs, then fours. The first digit is in the lowest byte.
  static std::uint32_t value_of(std::uint64_t digits) {
    digits = ((digits * 2561) >> 8U) & 0x00ff00ff00ff00ff;
    digits = ((digits * 6553601) >> 16U) & 0x0000ffff0000ffff;
    return static_cast<std::uint32_t>((digits * 42949672960001) >> 32U);
  }

  // A name ends at the separator or at any byte up to a space.
  const char* read_name(const char* start, PlainName& name) const {
    if (end_ - start < longest_name + 16) return nullptr;
    const std::uint64_t digits = load(start) ^ ('0' * ones);
    const std::uint64_t others = ((digits + (0x76 * ones)) | digits) & high_bits;
    const unsigned length = std::countr_zero(others) / 8;
    if (length - 1 < 7 && (start[length] == separator_ || is_line_end(start[length])) &&
        (start[0] != '0' || length == 1)) {
      name = {{start, length}, value_of(digits << (64 - (8 * length)))};
      return start + length;
    }
    // Blanks, quotes, comment marks and the formula guard all come before the bracket.
    if (static_cast<unsigned char>(*start) < '(' || *start == separator_) return nullptr;
    for (const char* place = start; place - start < longest_name; place += 8) {
      const std::uint64_t word = load(place);
      const std::uint64_t ends =
          bytes_below(word, '!') |
          bytes_below(word ^ (static_cast<unsigned char>(separator_) * ones), 1);
      if (ends == 0) continue;
      place += std::countr_zero(ends) / 8;
      name = {{start, place}};
      return place;
    }
    return nullptr;
  }

  char separator_;
  bool weighted_;
  const char* end_;
};

}  // namespace nodekin::io
