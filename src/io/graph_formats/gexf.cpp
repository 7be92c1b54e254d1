// GEXF 1.1 to 1.3, Gephi's format. Hierarchies are flattened and times are ignored.
//
// A dynamic edge has a weight for each period, and is read as that many repeats. A mutual edge is
// undirected.
#include <array>
#include <utility>

#include "core/parallel.hpp"
#include "io/graph_formats/parsers.hpp"
#include "io/graph_formats/property_graph.hpp"
#include "io/graph_formats/xml.hpp"
#include "io/scanner.hpp"

namespace nodekin::io {
namespace {

constexpr auto gexf_edge_types =
    std::to_array<Xml::Spelling>({{"directed", Direction::directed},
                                  {"undirected", Direction::undirected},
                                  {"mutual", Direction::undirected}});

class GexfReader {
 public:
  explicit GexfReader(const Input& input) : input_(&input), xml_(input, "gexf"), graph_(input) {}

  Parsed read() && {
    const pugi::xml_node graph = xml_.chosen_graph();
    for (const pugi::xml_node child : graph) {
      if (!is_element(child, "attributes")) continue;
      const bool of_edges = is_word(attribute_of(child, "class").value_or(""), "edge");
      for (const pugi::xml_node attribute : child) read_attribute(attribute, of_edges);
    }
    read_members(graph);
    const Direction stated = xml_.direction(graph, "defaultedgetype", gexf_edge_types);
    Parsed parsed =
        std::move(graph_).finish(stated == Direction::unstated ? Direction::undirected : stated);
    if (attribute_of(graph, "mode") == "dynamic") parsed.remarks.emplace_back("all times pooled");
    return parsed;
  }

 private:
  void read_attribute(pugi::xml_node attribute, bool of_edges) {
    const std::string_view id = attribute_of(attribute, "id").value_or("");
    const AttributeKey key{attribute_of(attribute, "title").value_or(id),
                           declared_type(attribute_of(attribute, "type").value_or(""))};
    (of_edges ? edge_keys_ : node_keys_)[id] = key;
    for (const pugi::xml_node child : attribute) {
      if (!is_element(child, "default")) continue;
      if (of_edges) {
        graph_.set_edge_default(xml_.place(child), key.name, text_of(child));
      } else {
        graph_.node_attributes().set_default(key.name, text_of(child), key.type);
      }
    }
  }

  // The graph holds <nodes> and <edges>, and so may each node.
  void read_members(pugi::xml_node parent) {
    for (const pugi::xml_node child : parent) {
      check_stop(input_->context);
      if (is_element(child, "edge")) {
        read_edge(child);
      } else if (is_element(child, "node")) {
        read_node(child);
        read_members(child);
      } else if (is_element(child, "nodes") || is_element(child, "edges")) {
        read_members(child);
      }
    }
  }

  // Calls `visit(key, cell, element)` for each value that `owner` has.
  template <class Visit>
  static void for_each_value(pugi::xml_node owner, const AttributeKeys& keys, const Visit& visit) {
    for (const pugi::xml_node values : owner) {
      if (!is_element(values, "attvalues")) continue;
      for (const pugi::xml_node value : values) {
        // Before version 1.1, `for` was `id`.
        const std::string_view id =
            attribute_of(value, "for").value_or(attribute_of(value, "id").value_or(""));
        visit(find_key(keys, id), attribute_of(value, "value").value_or(""), value);
      }
    }
  }

  void read_node(pugi::xml_node element) {
    const Node node = graph_.add_node(xml_.place(element), attribute_of(element, "id"));
    AttributeColumns& attributes = graph_.node_attributes();
    const std::string_view label = attribute_of(element, "label").value_or("");
    attributes.set(node, "label", label, CellType::text);
    for_each_value(element, node_keys_, [&](AttributeKey key, auto cell, pugi::xml_node /*value*/) {
      if (key.name != "label" || label.empty()) attributes.set(node, key.name, cell, key.type);
    });
  }

  void read_edge(pugi::xml_node element) {
    const std::string_view place = xml_.place(element);
    const auto source = attribute_of(element, "source");
    const auto target = attribute_of(element, "target");
    const Direction direction = xml_.direction(element, "type", gexf_edge_types);
    std::size_t edge = graph_.add_edge(place, source, target, direction);
    if (const auto weight = attribute_of(element, "weight")) {
      graph_.describe_edge(edge, place, "weight", *weight);
    }
    bool weighed = false;
    for_each_value(element, edge_keys_, [&](AttributeKey key, auto cell, pugi::xml_node value) {
      if (graph_.prefers(key.name) && std::exchange(weighed, true)) {
        edge = graph_.add_edge(place, source, target, direction);
      }
      graph_.describe_edge(edge, xml_.place(value), key.name, cell);
    });
  }

  const Input* input_;
  Xml xml_;
  PropertyGraph graph_;
  AttributeKeys node_keys_;
  AttributeKeys edge_keys_;
};

}  // namespace

bool sniff_gexf(const Input& input) { return has_root(input, "gexf"); }

Parsed parse_gexf(const Input& input) { return GexfReader(input).read(); }

}  // namespace nodekin::io
