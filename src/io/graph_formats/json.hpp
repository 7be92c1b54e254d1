// The layouts of a graph in JSON, and the steps that they share.
#pragma once

#include <cstddef>
#include <string_view>

#include "io/graph_formats/json_tree.hpp"
#include "io/graph_formats/property_graph.hpp"

namespace nodekin::io {

bool is_node_link(JsonValue root);
Parsed parse_node_link(const Input& input, JsonValue root);

bool is_cytoscape_js(JsonValue root);
Parsed parse_cytoscape_js(const Input& input, JsonValue root);

bool is_cx(JsonValue root);
Parsed parse_cx(const Input& input, JsonValue root);

/// What a member `directed` states. It may be absent.
Direction json_direction(const Input& input, JsonValue flag);

inline CellType cell_type(JsonValue value) {
  return value.is(JsonKind::number) ? CellType::inferred : CellType::text;
}

/// Gives a node the members of `object` as attributes, but for lists and the member `id_key`.
void describe_json_node(PropertyGraph& graph, Node node, JsonValue object, std::string_view id_key);
/// The same for an edge, without the members that give its ends.
void describe_json_edge(PropertyGraph& graph, std::size_t edge, JsonValue object);

}  // namespace nodekin::io
