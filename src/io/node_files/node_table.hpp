// A table with a row for each node, from a file or from memory, and joining it to a graph.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "io/node_resolver.hpp"
#include "nodekin/attributes.hpp"

namespace nodekin::io {

struct NodeTable {
  std::string name;
  std::vector<Attribute> columns;  ///< With a value for each row. A heading may be empty.
  /// Where a row is, for messages: "people.csv:12".
  std::function<std::string(std::size_t row)> place;
};

/// The column that names the nodes. Throws Error if none names any.
std::size_t find_id_column(const NodeTable& table, const NodeResolver& resolver);

JoinedTable join_node_table(const NodeTable& table, std::size_t id_column, NodeResolver& resolver,
                            const AttributeOptions& options, const Context& context);

}  // namespace nodekin::io
