// Files of one node a row, alone or with its label.
#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "core/parallel.hpp"
#include "core/wording.hpp"
#include "io/delimited/column_names.hpp"
#include "io/naming.hpp"
#include "io/node_files/node_file.hpp"
#include "io/node_files/pair_columns.hpp"
#include "io/scanner.hpp"
#include "io/sides.hpp"
#include "nodekin/attributes.hpp"

namespace nodekin {

using namespace io;

namespace {

constexpr std::string_view node_headings = "node nodes nodeid id name source gene protein user";
constexpr std::string_view label_headings = "label class group community cluster category";

// The first column that holds nodes, trying the graph's headings, then known ones, then the rest.
std::size_t find_node_column(const NodeFile& file, const NodeResolver& resolver,
                             const Graph& graph) {
  const Sniffed& sniffed = file.sniffed;
  std::vector<std::size_t> columns;
  for (std::size_t column = 0; column < sniffed.header.size(); ++column) {
    if (side_headed(graph, sniffed.header[column])) columns.push_back(column);
  }
  if (columns.size() == 2 && side_headed(graph, sniffed.header[columns[1]]) == 0)
    std::swap(columns[0], columns[1]);
  for (std::string_view words = node_headings; !words.empty();) {
    if (const auto column = file.column_named(take_word(words))) columns.push_back(*column);
  }
  // A column that is headed as the nodes is taken unless another such has more of them.
  if (columns.empty()) {
    columns = sniffed.columns();
    std::erase(columns, file.column_named(label_headings));
  }
  const auto found = std::ranges::find_if(columns, [&](std::size_t column) {
    return holds_nodes(sniffed, column,
                       [&](std::string_view name) { return resolver.peek(name).has_value(); });
  });
  return found != columns.end() ? *found : (columns.empty() ? 0 : columns[0]);
}

// A heading such as `film` may mean either side, and where they share names it matters which.
NodeCells sided_column(const NodeFile& file, const NodeResolver& resolver,
                       const LookupOptions& options, std::size_t column) {
  const Graph& graph = resolver.graph();
  const NodeCells cells = file.node_cells(graph, options, {column})[0];
  const auto& header = file.sniffed.header;
  if (!resolver.sides_share_names() || cells.scope.stated || cells.side_column ||
      column >= header.size() || file.column_named("node nodes nodeid id name source") == column) {
    return cells;
  }
  file.input.fail(
      fmt::format("the column {} could be of {} or of {}; say which with {} or {}",
                  in_quotes(header[column]), side_in_words(graph, 0), side_in_words(graph, 1),
                  option("side", "left"), option("side", "right")),
      Code::ambiguous_input);
}

// Drops the rows whose label is written as a missing value, or they would all form one class.
// Among other codes of two capitals, such as EU, NA is one of them.
void drop_missing_labels(std::vector<NodeLabel>& labels, const Input& input) {
  const auto is_mark = [](const NodeLabel& row) {
    constexpr std::array<std::string_view, 8> marks{"NA",  "NaN",  "nan",  "NULL",
                                                    "N/A", "#N/A", "<NA>", "\\N"};
    return std::ranges::count(marks, row.label) != 0;
  };
  const bool all_codes = std::ranges::all_of(labels, [](const NodeLabel& row) {
    const auto is_capital = [](char letter) { return letter >= 'A' && letter <= 'Z'; };
    return row.label.size() == 2 && std::ranges::all_of(row.label, is_capital);
  });
  const auto first = std::ranges::find_if(labels, is_mark);
  if (all_codes || first == labels.end()) return;
  const std::string mark = in_quotes(first->label);
  note(input.context, fmt::format("{}: {} left out, since {} is no label", printable(input.name),
                                  counted(std::erase_if(labels, is_mark), "row"), mark));
}

// Labels are compared as they are written, so point out typing errors.
void note_confusable_labels(std::span<const NodeLabel> labels, const Input& input) {
  Interner distinct;
  for (const NodeLabel& row : labels) distinct.intern(row.label);
  if (const auto alike = confusable_names(distinct.names(), input.context)) {
    note(input.context, fmt::format("{}: labels as alike as {} are different labels",
                                    printable(input.name), *alike));
  }
}

}  // namespace

std::vector<Node> read_nodes(const std::string& path, const Graph& graph,
                             const LookupOptions& options, const Context& context) {
  NodeResolver resolver(graph, context, options.by_attribute);
  NodeFile file(path, options.encoding, context, resolver.has_marked_names());
  Sniffed& sniffed = file.sniffed;
  const auto is_heading = [&](std::string_view cell) {
    return !resolver.peek(cell) &&
           (side_headed(graph, cell) || find_attribute(graph, cell) != nullptr ||
            !Headings({&cell, 1}).find(node_headings).empty());
  };
  // Names may hold any separator, so it takes a header to make this a table.
  const bool table =
      sniffed.header_is_known || (std::ranges::any_of(file.first_row().cells, is_heading) &&
                                  !resolver.peek(trimmed(file.first_row().text)) &&
                                  trimmed(file.first_row().text) != file.first_row()[0]);
  std::size_t column = 0;
  if (table) {
    sniffed.set_header(true, file.input);
    column = find_node_column(file, resolver, graph);
  } else {
    sniffed.body = file.input.text.substr(sniffed.preamble.data() - file.input.text.data());
    // Whatever stands above a heading is a title, unless it is a node.
    for (const TextRow& row : sniffed.top) {
      if (resolver.peek(row[0]) || resolver.peek(trimmed(row.text))) break;
      if (row.size() != 1 || !is_heading(row[0])) continue;
      sniffed.titles = &row - sniffed.top.data();
      sniffed.set_header(true, file.input);
      break;
    }
    sniffed.dialect = {.separator = Dialect::none, .marked_names = true};
  }
  const NodeCells cells = sided_column(file, resolver, options, column);
  std::vector<Node> nodes;
  Rows rows = file.rows();
  for (TextRow row; rows.next(row);) {
    if (!table && !resolver.peek(row[0])) {
      // A spreadsheet pads a lone column with separators.
      row.cells[0] = row[0].substr(0, row[0].find_last_not_of(",;") + 1);
      if (row[0].empty() || is_comment_mark(row[0][0])) continue;
    }
    if (const auto node = file.find(resolver, row, cells)) nodes.push_back(*node);
  }
  resolver.finish(options, file.input.name);
  return nodes;
}

std::vector<NodeLabel> read_labels(const std::string& path, const Graph& graph,
                                   const LookupOptions& options, const Context& context) {
  NodeResolver resolver(graph, context, options.by_attribute);
  NodeFile file(path, options.encoding, context, resolver.has_marked_names());
  const TextRow& first = file.first_row();
  // A row whose label comes up again is data, whatever its node.
  file.settle_header(resolver, graph, 1,
                     std::ranges::count(file.sniffed.top, first[1],
                                        [](const TextRow& row) { return row[1]; }) == 1);
  std::vector<std::size_t> columns = file.sniffed.columns();
  const std::size_t node_column = find_node_column(file, resolver, graph);
  const NodeCells cells = sided_column(file, resolver, options, node_column);
  std::erase(columns, node_column);
  std::erase(columns, cells.side_column);
  auto named = file.column_named(label_headings);
  if (named == node_column) named.reset();
  if (!named && columns.size() != 1) {
    file.input.fail(
        fmt::format("each row needs a node and its label; {}.\nHead them node and "
                    "label, and quote any that holds the separator",
                    list_columns(file.sniffed)));
  }
  const std::size_t label_column = named ? *named : columns[0];
  const std::size_t width = file.sniffed.width();
  std::vector<NodeLabel> labels;
  Rows rows = file.rows();
  for (TextRow row; rows.next(row);) {
    if (row.size() > width) {
      file.input.fail(row.text, "the row has too many cells; quote any that holds the separator");
    }
    const auto node = file.find(resolver, row, cells);
    if (node && !row[label_column].empty())
      labels.push_back({*node, std::string(row[label_column])});
  }
  resolver.finish(options, file.input.name);
  drop_missing_labels(labels, file.input);
  note_confusable_labels(labels, file.input);
  return labels;
}

}  // namespace nodekin
