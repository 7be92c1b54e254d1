// The profile of a table's columns: what the values in its first rows say of each.
//
// Every guess about columns rests on this and on the headings, and on nothing else.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <string_view>
#include <vector>

#include "io/delimited/headings.hpp"
#include "io/delimited/sniffer.hpp"

namespace nodekin::io {

/// What most of a column's cells hold. A column of numbers is `real` if any has a fraction.
enum class CellType : std::uint8_t { missing, integer, real, date, dictionary, text };

struct ColumnProfile {
  CellType type = CellType::missing;
  std::vector<std::string_view> values;  ///< Distinct and sorted.
  std::size_t filled = 0;                ///< Cells that are not missing.
  double least = 0;                      ///< Of the numbers, as are the next three.
  double median = 0;
  double greatest = 0;
  bool ascending = false;
  bool has_zero = false;
  bool grouped = false;    ///< Equal values stand together, as in a list sorted by this column.
  bool yes_or_no = false;  ///< Every cell `says_yes` or `says_no`.

  [[nodiscard]] std::size_t distinct() const { return values.size(); }
  [[nodiscard]] bool is_number() const {
    return type == CellType::integer || type == CellType::real;
  }
  /// 1, or 1000 if all are Unix times in milliseconds, or 0 unless all fall in 1989 to 2039.
  [[nodiscard]] double unix_time_unit() const;
  [[nodiscard]] bool is_time() const { return type == CellType::date || unix_time_unit() != 0; }
  /// Whether all could be years, months such as 202401, or days such as 20240131.
  [[nodiscard]] bool could_be_calendar() const;
};

/// How far two columns hold the same values.
struct Overlap {
  std::size_t shared =
      0;  ///< Distinct values in both, other than those that only pair with themselves.
  double jaccard = 0;  ///< `shared` over the distinct values in either.
  double loops = 0;    ///< The share of the rows in which the two cells are equal.
};

class Profile {
 public:
  explicit Profile(const Sniffed& table) : sniffed(table), headings(table.header) {}

  /// Computed when first asked for.
  const ColumnProfile& operator[](std::size_t column) const;
  [[nodiscard]] Overlap overlap(std::size_t first, std::size_t second) const;
  [[nodiscard]] std::size_t rows() const { return sniffed.sample().size(); }

  const Sniffed& sniffed;
  const Headings headings;

 private:
  mutable std::map<std::size_t, ColumnProfile> columns_;
};

}  // namespace nodekin::io
