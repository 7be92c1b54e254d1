// Graphs in JSON. The members of an object come in any order, so the layout is told from the tree.
#include "io/graph_formats/json.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "core/wording.hpp"
#include "io/graph_formats/parsers.hpp"
#include "io/scanner.hpp"

namespace nodekin::io {
namespace {

// Calls `visit(member)` for each member that is a single value. Graphology, the JSON Graph Format
// and others keep an element's attributes one level down.
template <class Visit>
void for_each_scalar(JsonValue object, const Visit& visit) {
  constexpr std::array holders{"attributes", "metadata", "properties", "data"};
  if (!object.is(JsonKind::object)) return;
  for (const JsonValue member : object) {
    if (!member.is_container()) {
      visit(member);
    } else if (std::ranges::count(holders, member.key()) != 0) {
      for_each_scalar(member, visit);
    }
  }
}

}  // namespace

Direction json_direction(const Input& input, JsonValue flag) {
  if (!flag) return Direction::unstated;
  if (is_word(flag.text(), "true") || flag.text() == "1") return Direction::directed;
  if (is_word(flag.text(), "false") || flag.text() == "0") return Direction::undirected;
  input.fail(flag.place(),
             fmt::format("'directed' must be true or false, not {}", in_quotes(flag.text())));
}

void describe_json_node(PropertyGraph& graph, Node node, JsonValue object,
                        std::string_view id_key) {
  for_each_scalar(object, [&](JsonValue member) {
    if (member.key() == id_key) return;
    graph.node_attributes().set(node, member.key(), member.text(), cell_type(member));
  });
}

void describe_json_edge(PropertyGraph& graph, std::size_t edge, JsonValue object) {
  constexpr std::array ends{"source", "target", "from", "to"};
  for_each_scalar(object, [&](JsonValue member) {
    if (std::ranges::count(ends, member.key()) != 0) return;
    graph.describe_edge(edge, member.place(), member.key(), member.text());
  });
}

bool sniff_json(const Input& input) {
  constexpr std::array extensions{"json", "cyjs", "cx", "cx2"};
  if (std::ranges::count(extensions, input.extension()) != 0) return true;
  std::string_view text = input.text.substr(0, 4096);
  while (text.starts_with("//")) take_line(text);
  std::string start;
  for (const char letter : text) {
    if (static_cast<unsigned char>(letter) > ' ') start += letter;
    if (start.size() == 2) break;
  }
  return start == "{\"" || start == "[{" || start == "[[" || start == "[]" || start == "{}";
}

Parsed parse_json(const Input& input) {
  const JsonTree tree(input);
  const JsonValue root = tree.root();
  if (is_cytoscape_js(root)) return parse_cytoscape_js(input, root);
  if (is_node_link(root)) return parse_node_link(input, root);
  if (is_cx(root)) return parse_cx(input, root);
  input.fail(
      "this JSON is not node-link, Cytoscape.js or CX; it needs a list 'links' or 'edges' of "
      "objects with 'source' and 'target', as NetworkX's node_link_data writes");
}

}  // namespace nodekin::io
