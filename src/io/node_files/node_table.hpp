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

std::size_t length_of(const Attribute& column);
/// Empty for a missing value.
std::string cell_text(const Attribute& column, std::size_t row);
/// For messages: "column 'gene'".
std::string column_in_words(const Attribute& column);

JoinedTable join_node_table(const NodeTable& table, std::size_t id_column, NodeResolver& resolver,
                            const AttributeOptions& options, const Context& context);

}  // namespace nodekin::io
