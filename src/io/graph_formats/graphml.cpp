// GraphML 1.0. Nested graphs are flattened and ports are ignored.
//
// An attribute is identified by its key's `attr.name` and not by the key's id, because NetworkX
// declares one key for each type that an attribute takes. yEd keeps a node's label in its graphics.
#include <array>

#include "core/parallel.hpp"
#include "io/graph_formats/parsers.hpp"
#include "io/graph_formats/property_graph.hpp"
#include "io/graph_formats/xml.hpp"
#include "io/scanner.hpp"

namespace nodekin::io {
namespace {

constexpr auto graph_directions = std::to_array<Xml::Spelling>(
    {{"directed", Direction::directed}, {"undirected", Direction::undirected}});

class GraphmlReader {
 public:
  explicit GraphmlReader(const Input& input)
      : input_(&input), xml_(input, "graphml"), graph_(input) {}

  Parsed read() && {
    for (const pugi::xml_node child : xml_.root()) {
      if (is_element(child, "key")) read_key(child);
    }
    const Direction usual = read_graph(xml_.chosen_graph(), Direction::unstated);
    return std::move(graph_).finish(usual);
  }

 private:
  void read_key(pugi::xml_node element) {
    const std::string_view id = attribute_of(element, "id").value_or("");
    const AttributeKey key{attribute_of(element, "attr.name").value_or(id),
                           declared_type(attribute_of(element, "attr.type").value_or(""))};
    const std::string_view scope = attribute_of(element, "for").value_or("all");
    const bool of_nodes = is_word(scope, "node") || is_word(scope, "all");
    const bool of_edges = is_word(scope, "edge") || is_word(scope, "all");
    // A few writers use one id for a key of nodes and a key of edges.
    if (of_nodes) node_keys_[id] = key;
    if (of_edges) edge_keys_[id] = key;
    for (const pugi::xml_node child : element) {
      if (!is_element(child, "default")) continue;
      if (of_nodes) graph_.node_attributes().set_default(key.name, text_of(child), key.type);
      if (of_edges) graph_.set_edge_default(xml_.place(child), key.name, text_of(child));
    }
  }

  static AttributeKey key_of(pugi::xml_node data, const AttributeKeys& keys) {
    return find_key(keys, attribute_of(data, "key").value_or(""));
  }

  Direction read_graph(pugi::xml_node graph, Direction outer) {
    const Direction stated = xml_.direction(graph, "edgedefault", graph_directions);
    const Direction usual = stated == Direction::unstated ? outer : stated;
    for (const pugi::xml_node child : graph) {
      check_stop(input_->context);
      if (is_element(child, "edge")) {
        read_edge(child, usual);
      } else if (is_element(child, "node")) {
        read_node(child);
      } else if (is_element(child, "hyperedge")) {
        input_->fail(xml_.place(child), "hyperedges are not supported; write each as a node");
      } else if (is_element(child, "locator")) {
        input_->fail(xml_.place(child), "a locator is not followed; put the graph in this file");
      } else {
        continue;
      }
      for (const pugi::xml_node inner : child) {
        if (is_element(inner, "graph")) read_graph(inner, usual);
      }
    }
    return usual;
  }

  void read_node(pugi::xml_node element) {
    const Node node = graph_.add_node(xml_.place(element), attribute_of(element, "id"));
    pugi::xml_node drawn;
    bool labelled = false;
    for (const pugi::xml_node data : element) {
      if (!is_element(data, "data")) continue;
      const AttributeKey key = key_of(data, node_keys_);
      const std::string cell = text_of(data);
      graph_.node_attributes().set(node, key.name, cell, key.type);
      labelled |= is_word(key.name, "label") && !cell.empty();
      if (drawn.empty()) {
        drawn = data.find_node([](pugi::xml_node inner) { return is_element(inner, "nodelabel"); });
      }
    }
    if (labelled || drawn.empty()) return;
    graph_.node_attributes().set(node, "label", text_of(drawn), CellType::text);
  }

  void read_edge(pugi::xml_node element, Direction usual) {
    const std::string_view place = xml_.place(element);
    const Direction stated = xml_.direction(element, "directed", flag_directions);
    const std::size_t edge =
        graph_.add_edge(place, attribute_of(element, "source"), attribute_of(element, "target"),
                        stated == Direction::unstated ? usual : stated);
    // Not in the standard, but some writers put it there.
    if (const auto weight = attribute_of(element, "weight")) {
      graph_.describe_edge(edge, place, "weight", *weight);
    }
    for (const pugi::xml_node data : element) {
      if (is_element(data, "data")) {
        graph_.describe_edge(edge, xml_.place(data), key_of(data, edge_keys_).name, text_of(data));
      }
    }
  }

  const Input* input_;
  Xml xml_;
  PropertyGraph graph_;
  AttributeKeys node_keys_;
  AttributeKeys edge_keys_;
};

}  // namespace

bool sniff_graphml(const Input& input) { return has_root(input, "graphml"); }

Parsed parse_graphml(const Input& input) { return GraphmlReader(input).read(); }

}  // namespace nodekin::io
