// A file that names a graph's nodes: a list of nodes, pairs or labels.
//
// It is sniffed as an edge list is, with one more piece of evidence: a first row that names nodes
// is data.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "io/delimited/sniffer.hpp"
#include "io/node_resolver.hpp"
#include "io/sources/source.hpp"

namespace nodekin::io {

/// A column that names nodes.
struct NodeCells {
  std::size_t column;
  Scope scope;
  std::optional<std::size_t> side_column;  ///< It gives each row's side, in place of `scope`.
};

struct NodeFile {
  /// `marked_names` says that some names start as a comment does.
  NodeFile(const std::string& path, const std::string& encoding, const Context& context,
           bool marked_names);

  [[nodiscard]] const TextRow& first_row() const { return sniffed.top[sniffed.titles]; }
  [[nodiscard]] Rows rows() const { return {input, sniffed.body, sniffed.dialect}; }
  /// The first column with one of these headings, in the order of the words.
  [[nodiscard]] std::optional<std::size_t> column_named(std::string_view words) const;
  /// The node in a cell, which must be filled, or nothing if it is unknown.
  std::optional<Node> find(NodeResolver& resolver, const TextRow& row,
                           const NodeCells& cells) const;
  /// The column of nodes, or the two of pairs, each with the side that `asked`, its heading or a
  /// column of sides gives it.
  [[nodiscard]] std::vector<NodeCells> node_cells(const Graph& graph, const LookupOptions& asked,
                                                  std::initializer_list<std::size_t> columns) const;
  /// A first row of unknown words is a header only if the sniffer found it to be one, if it has one
  /// of the graph's headings, or if `guess`.
  void settle_header(const NodeResolver& resolver, const Graph& graph, std::size_t node_columns,
                     bool guess);

  ReadOptions options;
  Text text;
  Input input;
  Sniffed sniffed;
};

}  // namespace nodekin::io
