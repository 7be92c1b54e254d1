// GraphML 1.0. Nested graphs are flattened and ports are ignored.
//
// An attribute is identified by its key's `attr.name` and not by the key's id, because NetworkX
// declares one key for each type that an attribute takes. yEd keeps a node's label in its graphics.
#include <array>
#include <unordered_map>

#include "core/parallel.hpp"
#include "io/graph_formats/parsers.hpp"
#include "io/graph_formats/property_graph.hpp"
#include "io/graph_formats/xml.hpp"
#include "io/scanner.hpp"

namespace nodekin::io {
namespace {

constexpr auto graph_directions = std::to_array<Xml::Spelling>(
    {{"directed", Direction::directed}, {"undirected", Direction::undirected}});
constexpr auto edge_directions = std::to_array<Xml::Spelling>({{"true", Direction::directed},
                                                               {"false", Direction::undirected},
                                                               {"1", Direction::directed},
                                                               {"0", Direction::undirected}});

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
  void read_key(pugi::xml_node key) {
    const std::string_view id = attribute_of(key, "id").value_or("");
    const std::string_view name = attribute_of(key, "attr.name").value_or(id);
    const std::string_view scope = attribute_of(key, "for").value_or("all");
    // A few writers use one id for a key of nodes and a key of edges.
    if (is_word(scope, "node") || is_word(scope, "all")) node_keys_[id] = name;
    if (!is_word(scope, "edge") && !is_word(scope, "all")) return;
    edge_keys_[id] = name;
    for (const pugi::xml_node child : key) {
      if (is_element(child, "default")) graph_.set_default(xml_.place(child), name, text_of(child));
    }
  }

  using Keys = std::unordered_map<std::string_view, std::string_view>;
  static std::string_view name_of(pugi::xml_node data, const Keys& keys) {
    const std::string_view id = attribute_of(data, "key").value_or("");
    const auto found = keys.find(id);
    return found == keys.end() ? id : found->second;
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

  void read_node(pugi::xml_node node) {
    pugi::xml_node drawn;
    for (const pugi::xml_node data : node) {
      if (!is_element(data, "data")) continue;
      graph_.describe_node(name_of(data, node_keys_), text_of(data));
      if (drawn.empty()) {
        drawn = data.find_node([](pugi::xml_node inner) { return is_element(inner, "nodelabel"); });
      }
    }
    graph_.describe_node("label", text_of(drawn));
    graph_.add_node(xml_.place(node), attribute_of(node, "id"));
  }

  void read_edge(pugi::xml_node edge, Direction usual) {
    const std::string_view place = xml_.place(edge);
    // Not in the standard, but some writers put it there.
    if (const auto weight = attribute_of(edge, "weight")) {
      graph_.describe_edge(place, "weight", *weight);
    }
    for (const pugi::xml_node data : edge) {
      if (is_element(data, "data")) {
        graph_.describe_edge(xml_.place(data), name_of(data, edge_keys_), text_of(data));
      }
    }
    const Direction stated = xml_.direction(edge, "directed", edge_directions);
    graph_.add_edge(place, attribute_of(edge, "source"), attribute_of(edge, "target"),
                    stated == Direction::unstated ? usual : stated);
  }

  const Input* input_;
  Xml xml_;
  PropertyGraph graph_;
  Keys node_keys_;
  Keys edge_keys_;
};

}  // namespace

bool sniff_graphml(const Input& input) { return has_root(input, "graphml"); }

Parsed parse_graphml(const Input& input) { return GraphmlReader(input).read(); }

}  // namespace nodekin::io
