#include "io/delimited/edge_cells.hpp"

#include <fmt/format.h>

#include <cmath>

#include "core/wording.hpp"
#include "io/delimited/numbers.hpp"
#include "io/scanner.hpp"

namespace nodekin::io {

std::optional<double> read_weight(const Input& input, std::string_view place, std::string_view cell,
                                  DecimalMark mark) {
  if (const auto number = read_number(input, place, cell, mark)) return number;
  if (says_yes(cell) || says_no(cell)) return says_yes(cell) ? 1 : 0;
  return input.weight(cell, place);
}

double read_time(const Input& input, std::string_view place, std::string_view cell) {
  if (const auto time = to_time(cell)) return *time;
  const ReadOptions& options = input.options;
  if (options.skip_missing_times ||
      (options.time_column.empty() && options.since.empty() && options.until.empty())) {
    return unknown_time(cell);
  }
  input.fail(place, fmt::format("the time {} is neither a number nor a date such as 2024-01-31 or "
                                "2024-01-31T09:30:00Z; {} leaves such rows out",
                                in_quotes(cell), option("missing-time", "skip")));
}

Direction read_direction(const Input& input, std::string_view place, std::string_view cell) {
  const std::string type = lower_case(cell);
  if (type == "undirected" || type == "mutual") return Direction::undirected;
  if (type == "directed") return Direction::directed;
  if (type.empty()) return Direction::unstated;
  input.fail(place, fmt::format("the type {} is neither Directed nor Undirected", in_quotes(cell)));
}

void RowCounts::add(const RowCounts& other) {
  comments += other.comments;
  repeated_headers += other.repeated_headers;
  endless += other.endless;
  unweighted += other.unweighted;
  undated += other.undated;
  outside += other.outside;
  marked_no += other.marked_no;
  marked_minus += other.marked_minus;
}

bool RowCounts::keeps(const Input& input, const Layout& layout, double time) {
  const bool lacks_time = std::isnan(time) && input.options.skip_missing_times;
  const bool is_outside = time < layout.since || time > layout.until;
  undated += lacks_time ? 1 : 0;
  outside += is_outside ? 1 : 0;
  return !lacks_time && !is_outside;
}

void RowCounts::see_mark(std::string_view cell) {
  marked_no += says_no(cell) ? 1 : 0;
  marked_minus += to_number(cell) == -1 ? 1 : 0;
}

}  // namespace nodekin::io
