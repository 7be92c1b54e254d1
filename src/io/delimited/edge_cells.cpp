#include "io/delimited/edge_cells.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/wording.hpp"
#include "io/delimited/numbers.hpp"
#include "io/naming.hpp"

namespace nodekin::io {

std::optional<double> read_weight(const Input& input, std::string_view place, std::string_view cell,
                                  DecimalMark mark) {
  const auto number = read_number(input, place, cell, mark);
  return number ? number : input.weight(cell, place);
}

double read_time(const Input& input, std::string_view place, std::string_view cell) {
  if (const auto time = to_time(cell)) return *time;
  if (input.options.time_column.empty()) return unknown_time(cell);
  input.fail(place, fmt::format("the time {} is neither a number nor a date such as 2024-01-31 or "
                                "2024-01-31T09:30:00Z",
                                in_quotes(cell)));
}

Direction read_direction(const Input& input, std::string_view place, std::string_view cell) {
  const std::string type = lower_case(cell);
  if (type == "undirected" || type == "mutual") return Direction::undirected;
  if (type == "directed") return Direction::directed;
  if (type.empty()) return Direction::unstated;
  input.fail(place, fmt::format("the type {} is neither Directed nor Undirected", in_quotes(cell)));
}

void finish_edges(const Input& input, const Layout& layout, std::span<const Direction> directions,
                  Parsed& parsed) {
  Records& records = parsed.records;
  records.direction = layout.ends.direction;
  records.undirected_if_mirrored = layout.undirected_if_mirrored;
  if (std::ranges::any_of(records.times, [](double time) { return std::isnan(time); })) {
    parsed.remarks.emplace_back("times not kept, as some are not numbers or dates like 2024-01-31");
  }
  state_direction(input, parsed, directions);
  if (input.options.two_mode.value_or(layout.ends.two_mode)) split_sides(parsed, input.context);
}

}  // namespace nodekin::io
