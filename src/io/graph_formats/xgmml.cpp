// XGMML 1.0 (Punin and Krishnamoorthy), as Cytoscape 2 and 3 write it. Nested graphs are flattened.
//
// An <att> holds a named value of its node or edge, or a list, or a nested graph. A node or an edge
// with `xlink:href` only refers to one that is declared elsewhere.
#include "core/parallel.hpp"
#include "io/graph_formats/parsers.hpp"
#include "io/graph_formats/property_graph.hpp"
#include "io/graph_formats/xml.hpp"

namespace nodekin::io {
namespace {

class XgmmlReader {
 public:
  explicit XgmmlReader(const Input& input) : input_(&input), xml_(input, "graph"), graph_(input) {}

  Parsed read() && {
    const pugi::xml_node root = xml_.root();
    const Direction usual = direction_of(root, "directed", Direction::undirected);
    read_members(root, usual);
    // Other formats also have a <graph>, and keep their nodes or weights where these are not found.
    if (graph_.next_node() == 0 || attribute_of(root, "edgedefault")) {
      input_->fail(xml_.place(root),
                   "this <graph> is not XGMML, or has no nodes; GraphML needs <graphml> around it");
    }
    return std::move(graph_).finish(usual);
  }

 private:
  [[nodiscard]] Direction direction_of(pugi::xml_node element, std::string_view attribute,
                                       Direction usual) const {
    const Direction stated = xml_.direction(element, attribute, flag_directions);
    return stated == Direction::unstated ? usual : stated;
  }

  void read_members(pugi::xml_node parent, Direction usual) {
    for (const pugi::xml_node child : parent) {
      check_stop(input_->context);
      if (is_element(child, "att")) {
        read_members(child, usual);
      } else if (is_element(child, "graph")) {
        read_members(child, direction_of(child, "directed", usual));
      } else if (is_element(child, "node") && !attribute_of(child, "xlink:href")) {
        read_node(child);
        read_members(child, usual);
      } else if (is_element(child, "edge") && !attribute_of(child, "xlink:href")) {
        read_edge(child, usual);
      }
    }
  }

  // Calls `visit(name, value, att)` for each <att> of `owner` that has a single value.
  template <class Visit>
  static void for_each_att(pugi::xml_node owner, const Visit& visit) {
    for (const pugi::xml_node att : owner) {
      if (!is_element(att, "att")) continue;
      const auto name = attribute_of(att, "name");
      const auto value = attribute_of(att, "value");
      if (name && value) visit(*name, *value, att);
    }
  }

  void read_node(pugi::xml_node element) {
    const auto id = attribute_of(element, "id");
    const Node node =
        graph_.add_node(xml_.place(element), id ? id : attribute_of(element, "label"));
    AttributeColumns& attributes = graph_.node_attributes();
    for (const char* name : {"label", "name"}) {
      if (const auto cell = attribute_of(element, name)) {
        attributes.set(node, name, *cell, CellType::text);
      }
    }
    if (const auto weight = attribute_of(element, "weight")) {
      attributes.set(node, "weight", *weight, CellType::inferred);
    }
    for_each_att(element, [&](auto name, auto cell, pugi::xml_node att) {
      attributes.set(node, name, cell, declared_type(attribute_of(att, "type").value_or("")));
    });
  }

  void read_edge(pugi::xml_node element, Direction usual) {
    const std::string_view place = xml_.place(element);
    const std::size_t edge =
        graph_.add_edge(place, attribute_of(element, "source"), attribute_of(element, "target"),
                        direction_of(element, "cy:directed", usual));
    if (const auto weight = attribute_of(element, "weight")) {
      graph_.describe_edge(edge, place, "weight", *weight);
    }
    for_each_att(element, [&](auto name, auto cell, pugi::xml_node att) {
      graph_.describe_edge(edge, xml_.place(att), name, cell);
    });
  }

  const Input* input_;
  Xml xml_;
  PropertyGraph graph_;
};

}  // namespace

bool sniff_xgmml(const Input& input) { return has_root(input, "graph"); }

Parsed parse_xgmml(const Input& input) { return XgmmlReader(input).read(); }

}  // namespace nodekin::io
