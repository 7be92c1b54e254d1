#include "io/delimited/profile.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <iterator>

#include "io/delimited/cells.hpp"
#include "io/scanner.hpp"

namespace nodekin::io {
namespace {

std::optional<double> to_any_number(std::string_view cell) {
  const auto number = to_number(cell, DecimalMark::point);
  return number ? number : to_number(cell, DecimalMark::comma);
}

void sort_distinct(std::vector<std::string_view>& values) {
  std::ranges::sort(values);
  values.erase(std::unique(values.begin(), values.end()), values.end());
}

ColumnProfile profile_column(std::span<const TextRow> rows, std::size_t column) {
  ColumnProfile profile{.yes_or_no = true};
  std::array<std::size_t, 6> votes{};
  std::vector<double> numbers;
  std::size_t runs = 0;
  for (const TextRow& row : rows) {
    const std::string_view cell = row[column];
    CellType type = cell.starts_with('{') ? CellType::dictionary : CellType::text;
    if (const auto number = to_any_number(cell)) {
      type = CellType::integer;
      numbers.push_back(*number);
    } else if (is_missing(cell)) {
      type = CellType::missing;
    } else if (looks_like_date(cell)) {
      type = CellType::date;
    }
    ++votes.at(static_cast<std::size_t>(type));
    if (type == CellType::missing) continue;
    runs += profile.values.empty() || profile.values.back() != cell ? 1 : 0;
    profile.values.push_back(cell);
    profile.yes_or_no = profile.yes_or_no && (says_yes(cell) || says_no(cell) || cell == "-1");
  }
  profile.filled = profile.values.size();
  sort_distinct(profile.values);
  profile.grouped = runs == profile.distinct();
  if (profile.filled == 0) return {};
  profile.type =
      static_cast<CellType>(std::max_element(votes.begin() + 1, votes.end()) - votes.begin());
  if (profile.type != CellType::integer) return profile;

  if (std::ranges::any_of(numbers, [](double number) { return number != std::floor(number); })) {
    profile.type = CellType::real;
  }
  profile.ascending = std::ranges::is_sorted(numbers);
  std::ranges::sort(numbers);
  profile.least = numbers.front();
  profile.median = numbers[numbers.size() / 2];
  profile.greatest = numbers.back();
  profile.has_zero = std::ranges::binary_search(numbers, 0);
  return profile;
}

}  // namespace

double ColumnProfile::unix_time_unit() const {
  for (const double unit : {1.0, 1000.0}) {
    if (least >= 6e8 * unit && greatest <= 2.2e9 * unit) return unit;
  }
  return 0;
}

bool ColumnProfile::could_be_calendar() const {
  const auto within = [&](double first, double last) { return least >= first && greatest <= last; };
  return type == CellType::integer &&
         (within(1900, 2100) || within(190001, 210012) || within(19000101, 21001231));
}

const ColumnProfile& Profile::operator[](std::size_t column) const {
  const auto [place, is_new] = columns_.try_emplace(column);
  if (is_new) place->second = profile_column(sniffed.sample(), column);
  return place->second;
}

Overlap Profile::overlap(std::size_t first, std::size_t second) const {
  std::array<std::vector<std::string_view>, 2> values;
  std::size_t loops = 0;
  for (const TextRow& row : sniffed.sample()) {
    if (row[first] == row[second]) {
      ++loops;
      continue;
    }
    values[0].push_back(row[first]);
    values[1].push_back(row[second]);
  }
  for (auto& some : values) sort_distinct(some);
  std::vector<std::string_view> shared;
  std::ranges::set_intersection(values[0], values[1], std::back_inserter(shared));
  const std::size_t either = values[0].size() + values[1].size() - shared.size();
  std::erase_if(shared, is_missing);
  const auto share = [](std::size_t part, std::size_t whole) {
    return static_cast<double>(part) / static_cast<double>(std::max<std::size_t>(whole, 1));
  };
  return {shared.size(), share(shared.size(), either), share(loops, rows())};
}

}  // namespace nodekin::io
