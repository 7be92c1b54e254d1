// Numbers and times as people write them in cells.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace nodekin::io {

enum class DecimalMark : std::uint8_t { unknown, point, comma };

/// A number with that decimal mark, whose thousands may be parted by the other mark or by spaces.
std::optional<double> to_number(std::string_view cell, DecimalMark mark);

/// A number, or the seconds since 1970 of a date that starts with its year, such as `2024-01-31` or
/// `2024-01-31T09:30:00.5+01:00`. Without an offset it is in UTC.
std::optional<double> to_time(std::string_view cell);

/// A NaN for a cell that `to_time` cannot read, whose bits still tell it from other such cells.
double unknown_time(std::string_view cell);

/// Whether the cell is a number under either decimal mark, or a time.
bool is_numeric(std::string_view cell);

/// Whether the cell is a date or a time of day, even one that `to_time` cannot read, as 01/02/2024.
bool looks_like_date(std::string_view cell);

/// What a cell that says whether a pair is a link holds for no, and for yes: 0, false or no, and 1,
/// true or yes.
bool says_no(std::string_view cell);
bool says_yes(std::string_view cell);

/// Whether the cell is empty or is how some program writes a missing number, such as `NA`.
bool is_missing(std::string_view cell);

}  // namespace nodekin::io
