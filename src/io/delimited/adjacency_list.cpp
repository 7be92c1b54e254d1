// Adjacency lists: on each row a node, then its neighbours.
//
// Gephi's, which have a visible separator, are directed. NetworkX's, with spaces, do not say.
#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "io/delimited/cells.hpp"
#include "io/delimited/odd_names.hpp"
#include "io/delimited/parsers.hpp"
#include "io/delimited/shape.hpp"
#include "io/interner.hpp"
#include "io/numbering.hpp"
#include "io/question.hpp"
#include "io/scanner.hpp"

namespace nodekin::io {

namespace {

bool is_by_networkx(const Sniffed& sniffed) {
  return sniffed.preamble.find("\n# GMT ") != std::string_view::npos;
}

// Whether each row opens with another node and a colon, as in "a: b c" or "a:b,c". A colon inside a
// cell may be part of a name, as in chr1:100, unless what stands before it is a neighbour
// elsewhere.
bool has_colons(const Sniffed& sniffed) {
  std::set<std::string_view> heads;
  std::set<std::string_view> neighbours;
  bool apart = true;
  for (const TextRow& row : sniffed.top) {
    const std::size_t colon = row[0].find(':');
    if (colon == std::string_view::npos || !heads.insert(row[0].substr(0, colon)).second)
      return false;
    apart = apart && colon + 1 == row[0].size();
    neighbours.insert(row.cells.begin() + 1, row.cells.end());
  }
  return heads.size() >= 3 && (apart || std::ranges::any_of(heads, [&](auto head) {
                                 return neighbours.contains(head);
                               }));
}

// The rows' shape alone leaves open whether they hold neighbours, a user's items, or the words of
// longer names. A list of neighbours has a row for each node, and names no node as its own.
void ask_about_rows(const Input& input, const Sniffed& sniffed, const Parsed& parsed,
                    std::size_t rows) {
  const Records& records = parsed.records;
  const bool closed = rows == parsed.ids.size() &&
                      std::ranges::equal(records.sources, records.targets, std::not_equal_to());
  const bool blanks = sniffed.dialect.separator == Dialect::blanks;
  const bool numbers = std::ranges::all_of(parsed.ids.bytes, is_digit);
  const bool alone = std::ranges::count(sniffed.sample(), 1, &TextRow::size) != 0;
  if (closed || (alone && !numbers && !blanks && !has_relations(sniffed)) ||
      (!numbers && has_colons(sniffed)) || !input.options.format.empty() ||
      is_by_networkx(sniffed) || (numbers && input.options.two_mode)) {
    return;
  }
  std::vector<Offer> offers;
  const bool codes = std::ranges::any_of(sniffed.sample()[0][0], is_digit);
  if (has_relations(sniffed)) offers.push_back(option("from", "sif"));
  if (numbers) offers.push_back(option("from", "adjlist") + " " + option("two-mode"));
  if (codes || !blanks || sniffed.width() > 6) offers.push_back(option("from", "adjlist"));
  ask(input, sniffed,
      fmt::format("the rows differ in length. Each may hold a node and its neighbours, which {} "
                  "reads; if names hold spaces or the separator, quote them",
                  option("from", "adjlist")),
      offers);
}

}  // namespace

bool sniff_adjacency_list(const Input& input) {
  if (!input.options.columns.empty() || !input.options.time_column.empty()) return false;
  const Sniffed sniffed = sniff(input);
  if (is_by_networkx(sniffed) || (sniffed.top[0][0].ends_with(':') && has_colons(sniffed)))
    return true;
  const std::size_t width = sniffed.width();
  if (!sniffed.header.empty() || width < 3) return false;
  // Otherwise each row starts with another node, holds only names of one type, and has its own
  // length.
  const bool numbers = to_count(sniffed.sample()[0][0]).has_value();
  const auto is_other = [&](std::string_view cell) {
    return cell.starts_with('{') || (numbers ? !to_count(cell) : is_numeric(cell));
  };
  std::set<std::string_view> heads;
  std::set<std::size_t> lengths;
  for (const TextRow& row : sniffed.sample()) {
    if (!heads.insert(row[0]).second ||
        std::ranges::any_of(std::span(row.cells).subspan(numbers ? 0 : 1), is_other))
      return false;
    lengths.insert(row.size());
  }
  return lengths.contains(1) || (lengths.size() > 1 && width > 3);
}

Parsed parse_adjacency_list(const Input& input) {
  const Sniffed sniffed = sniff(input);
  require_distinct_cells(input, sniffed);
  Parsed parsed;
  std::size_t count = 0;
  Interner nodes;
  const bool colons = has_colons(sniffed);
  const std::size_t start = sniffed.top[0].text.data() - input.text.data();
  Rows rows(input, input.options.header == true ? sniffed.body : input.text.substr(start),
            sniffed.dialect);
  for (TextRow row; rows.next(row); ++count) {
    if (const std::size_t colon = row[0].find(':'); colons && colon != std::string_view::npos) {
      row.cells.insert(row.cells.begin() + 1, trimmed(row[0].substr(colon + 1)));
      row.cells[0] = trimmed(row[0].substr(0, colon));
    }
    if (row[0].empty()) input.fail(row.text, "the row does not start with a node");
    if (row.cells.back().starts_with('{') || row.cells.back().ends_with('}')) {
      input.fail(row.text, "NetworkX's multiline lists are not read; save it with write_edgelist");
    }
    if (skips_node(input, row[0])) continue;
    const Node source = nodes.intern(row[0]);
    for (const std::string_view cell : std::span(row.cells).subspan(1)) {
      if (!cell.empty() && !skips_node(input, cell)) parsed.add(source, nodes.intern(cell));
    }
  }
  parsed.ids = std::move(nodes).take_names();
  ask_about_rows(input, sniffed, parsed, count);
  ask_about_missing_nodes(input, sniffed, parsed);
  put_in_node_order(parsed, input.context);
  if (sniffed.dialect.separator != Dialect::blanks) {
    parsed.records.direction = Direction::directed;
    parsed.records.undirected_if_mirrored = true;
  }
  return parsed;
}

}  // namespace nodekin::io
