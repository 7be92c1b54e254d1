#include "io/node_files/pair_columns.hpp"

#include <algorithm>
#include <array>

#include "io/question.hpp"
#include "io/sides.hpp"

namespace nodekin::io {

std::optional<int> side_headed(const Graph& graph, std::string_view heading) {
  const std::string key = heading_key(heading);
  const auto& own = graph.build_report().headings;
  const bool source = heading_key(own[0]) == key;
  if (key.empty() || source == (heading_key(own[1]) == key)) return side_named(graph, heading);
  return source ? 0 : 1;
}

bool holds_nodes(const Sniffed& sniffed, std::size_t column, const IsNode& is_node) {
  const auto rows = sniffed.sample();
  return 2 * std::ranges::count_if(rows, [&](const TextRow& row) { return is_node(row[column]); }) >
         std::ssize(rows);
}

Ends find_pair_columns(const Input& input, const Sniffed& sniffed, const Graph& graph,
                       const IsNode& is_node) {
  const Headings headings(sniffed.header);
  std::array<std::optional<std::size_t>, 2> own;
  for (std::size_t column = 0; column < sniffed.header.size(); ++column) {
    if (const auto side = side_headed(graph, sniffed.header[column])) own.at(*side) = column;
  }
  if (own[0] && own[1]) return {.source = *own[0], .target = *own[1], .two_mode = graph.two_mode()};
  std::vector<Ends> named = headings.ends();
  std::vector<std::size_t> columns = sniffed.columns();
  if (named.empty() && columns.size() > 2) named = headings.lettered_ends();
  if (named.size() == 1) return named[0];

  const auto keep_if_two_remain = [&](const auto& test) {
    if (columns.size() <= 2) return;
    std::vector<std::size_t> kept = columns;
    std::erase_if(kept, [&](std::size_t column) { return !test(column); });
    if (kept.size() >= 2) columns = std::move(kept);
  };
  keep_if_two_remain(
      [&](std::size_t column) { return headings.meaning(column) <= Meaning::identifier; });
  keep_if_two_remain([&](std::size_t column) { return holds_nodes(sniffed, column, is_node); });
  // Without a header the ends come first, and small numbers after them may be nodes by chance.
  if (sniffed.header.empty()) return columns.size() < 2 ? Ends{} : Ends{columns[0], columns[1]};
  // If hardly any name is known, the list of unknown ones says more than a question would.
  if (columns.size() == 3 && !holds_nodes(sniffed, columns[2], is_node)) columns.pop_back();
  if (columns.size() != 2) {
    ask(input, sniffed,
        "it is not clear which columns hold the pairs; head them source and target");
  }
  const Ends ends{columns[0], columns[1]};
  const bool reversed = own[0] == ends.target || own[1] == ends.source || headings.reversed(ends);
  return reversed ? Ends{ends.target, ends.source} : ends;
}

}  // namespace nodekin::io
