// Joining a table with a row for each node to a graph.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "nodekin/graph.hpp"

namespace nodekin {

struct AttributeOptions {
  std::string encoding;
  /// The side of a two-mode graph that the table describes, if its headings do not say.
  std::string side;
};

struct JoinedTable {
  Graph graph;
  std::size_t node_column = 0;
  /// The row of each node that only the table has. Those nodes come last, and have no edges.
  std::vector<std::size_t> added_rows;
};

/// `columns` have a value for each row. One of them names the nodes, and the others become
/// attributes. Where the graph already has an attribute of that name, filled cells replace its
/// values. `name` is for messages.
JoinedTable join_attributes(const std::string& name, std::vector<Attribute> columns,
                            const Graph& graph, const AttributeOptions& options = {},
                            const Context& context = {});

/// The same for a delimited file with a header.
Graph read_attributes(const std::string& path, const Graph& graph,
                      const AttributeOptions& options = {}, const Context& context = {});

/// By its exact name, or else in any letter case. Null if there is none.
const Attribute* find_attribute(const Graph& graph, std::string_view name);

}  // namespace nodekin
