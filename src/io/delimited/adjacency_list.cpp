// Adjacency lists: on each row a node, then its neighbours.
//
// Gephi's, which have a visible separator, are directed. NetworkX's, with spaces, do not say.
#include <algorithm>
#include <set>

#include "io/delimited/cells.hpp"
#include "io/delimited/parsers.hpp"
#include "io/delimited/sniffer.hpp"
#include "io/interner.hpp"
#include "io/numbering.hpp"

namespace nodekin::io {

bool sniff_adjacency_list(const Input& input) {
  if (!input.options.columns.empty()) return false;
  const Sniffed sniffed = sniff(input);
  const bool by_networkx = sniffed.preamble.find("\n# GMT ") != std::string_view::npos;
  if (by_networkx || input.extension() == "adjlist") return true;
  if (!sniffed.header.empty() || sniffed.width() < 3) return false;
  // Otherwise it takes what no edge list has: a node alone, and names where weights would be.
  std::set<std::string_view> heads;
  bool alone = false;
  for (const TextRow& row : sniffed.sample()) {
    if (!heads.insert(row[0]).second || is_numeric(row[2])) return false;
    alone = alone || row.size() == 1;
  }
  return alone;
}

Parsed parse_adjacency_list(const Input& input) {
  const Sniffed sniffed = sniff(input);
  Parsed parsed;
  Interner nodes;
  const std::size_t start = sniffed.top[0].text.data() - input.text.data();
  Rows rows(input, input.text.substr(start), sniffed.dialect);
  for (TextRow row; rows.next(row);) {
    if (row[0].empty()) input.fail(row.text, "the row does not start with a node");
    if (row.cells.back().starts_with('{') || row.cells.back().ends_with('}')) {
      input.fail(row.text, "NetworkX's multiline lists are not read; save it with write_edgelist");
    }
    const Node source = nodes.intern(row[0]);
    for (const std::string_view cell : std::span(row.cells).subspan(1)) {
      if (!cell.empty()) parsed.add(source, nodes.intern(cell));
    }
  }
  parsed.ids = std::move(nodes).take_names();
  put_in_node_order(parsed, input.context);
  if (sniffed.dialect.separator != Dialect::blanks) {
    parsed.records.direction = Direction::directed;
    parsed.records.undirected_if_mirrored = true;
  }
  return parsed;
}

}  // namespace nodekin::io
