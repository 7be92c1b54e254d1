#include "io/node_files/node_file.hpp"

#include <fmt/format.h>

#include "core/parallel.hpp"
#include "core/wording.hpp"
#include "io/delimited/headings.hpp"
#include "io/naming.hpp"
#include "io/node_files/pair_columns.hpp"
#include "io/scanner.hpp"
#include "io/sides.hpp"
#include "nodekin/node_index.hpp"

namespace nodekin::io {

NodeFile::NodeFile(const std::string& path, const std::string& encoding, const Context& context,
                   bool marked_names)
    : options{.encoding = encoding},
      text(Source(path, context).text(options)),
      input{text.view, text.name, options, context, text.parts},
      sniffed(sniff(input, marked_names)) {}

std::optional<std::size_t> NodeFile::column_named(std::string_view words) const {
  const Headings headings(sniffed.header);
  for (auto word = take_word(words); !word.empty(); word = take_word(words)) {
    if (const auto columns = headings.find(word); !columns.empty()) return columns[0];
  }
  return std::nullopt;
}

std::optional<Node> NodeFile::find(NodeResolver& resolver, const TextRow& row,
                                   const NodeCells& cells) const {
  const std::size_t column = cells.column;
  if (row[column].empty()) {
    input.fail(row.text, fmt::format("the row {} lacks a node in {}", in_quotes(row.text),
                                     sniffed.column_name(column)));
  }
  Scope scope = cells.scope;
  if (cells.side_column) {
    const auto side = side_named(resolver.graph(), row[*cells.side_column]);
    if (!side) input.fail(row.text, "the side must be left or right");
    scope = {*side, true};
  }
  const auto node = resolver.find(row[column], scope);
  if (!node) require_utf8(row[column], row.text, input);
  return node;
}

std::vector<NodeCells> NodeFile::node_cells(const Graph& graph, const LookupOptions& asked,
                                            std::initializer_list<std::size_t> columns) const {
  std::vector<std::string> headings;
  for (const std::size_t column : columns) {
    headings.emplace_back(column < sniffed.header.size() ? sniffed.header[column] : "");
  }
  LookupOptions sided;
  try {
    sided = under_headings(graph, asked, headings);
  } catch (Error& error) {
    error.locate(printable(input.name));
    throw;
  }
  std::vector<NodeCells> cells;
  for (const std::size_t column : columns) {
    auto sides = column_named(cells.empty() ? "side sourceside" : "targetside");
    if (sides && !side_named(graph, sniffed.sample().empty() ? "" : sniffed.sample()[0][*sides])) {
      sides.reset();
    }
    cells.push_back({column, cells.empty() ? sided.source : sided.target, sides});
  }
  return cells;
}

void NodeFile::settle_header(const NodeResolver& resolver, const Graph& graph,
                             std::size_t node_columns, bool guess) {
  if (sniffed.header_is_known) return;
  // What looked like a title is a row with a cell missing if it starts with a node.
  const auto is_node = [&](std::string_view cell) { return resolver.peek(cell).has_value(); };
  for (std::size_t index = 0; index < sniffed.titles; ++index) {
    if (!is_node(sniffed.top[index][0])) continue;
    sniffed.titles = index;
    sniffed.set_header(false, input);
    return;
  }
  const TextRow& row = first_row();
  const bool names_nodes =
      std::cmp_greater_equal(std::ranges::count_if(row.cells, is_node), node_columns);
  const bool headed = sniffed.data > sniffed.titles;
  const Headings headings(row.cells);
  if (headed && names_nodes && headings.known() < 2 && headings.ends().empty())
    sniffed.set_header(false, input);
  if (sniffed.header.empty() && !names_nodes && std::ranges::any_of(row.cells, [&](auto cell) {
        return !is_node(cell) && side_headed(graph, cell);
      })) {
    sniffed.set_header(true, input);
  }
  if (sniffed.header.empty() && !names_nodes && guess) {
    sniffed.set_header(true, input);
    note(input.context,
         fmt::format("{}: {} is taken as the header", printable(input.name), in_quotes(row.text)));
  }
}

}  // namespace nodekin::io
