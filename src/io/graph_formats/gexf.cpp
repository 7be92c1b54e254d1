// GEXF 1.1 to 1.3, Gephi's format. Hierarchies are flattened and times are ignored.
//
// A dynamic edge has a weight for each period, and is read as that many repeats. A mutual edge is
// undirected.
#include <array>
#include <unordered_map>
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
  using Titles = std::unordered_map<std::string_view, std::string_view>;

  void read_attribute(pugi::xml_node attribute, bool of_edges) {
    const std::string_view id = attribute_of(attribute, "id").value_or("");
    const std::string_view title = attribute_of(attribute, "title").value_or(id);
    (of_edges ? edge_titles_ : node_titles_)[id] = title;
    if (!of_edges) return;
    for (const pugi::xml_node child : attribute) {
      if (is_element(child, "default"))
        graph_.set_default(xml_.place(child), title, text_of(child));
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

  // Calls `visit(title, cell, element)` for each value that `owner` has.
  template <class Visit>
  static void for_each_value(pugi::xml_node owner, const Titles& titles, const Visit& visit) {
    for (const pugi::xml_node values : owner) {
      if (!is_element(values, "attvalues")) continue;
      for (const pugi::xml_node value : values) {
        // Before version 1.1, `for` was `id`.
        const std::string_view id =
            attribute_of(value, "for").value_or(attribute_of(value, "id").value_or(""));
        const auto found = titles.find(id);
        visit(found == titles.end() ? id : found->second, attribute_of(value, "value").value_or(""),
              value);
      }
    }
  }

  void read_node(pugi::xml_node node) {
    graph_.describe_node("label", attribute_of(node, "label").value_or(""));
    for_each_value(node, node_titles_, [&](auto title, auto cell, pugi::xml_node /*value*/) {
      graph_.describe_node(title, cell);
    });
    graph_.add_node(xml_.place(node), attribute_of(node, "id"));
  }

  void read_edge(pugi::xml_node edge) {
    const std::string_view place = xml_.place(edge);
    const auto source = attribute_of(edge, "source");
    const auto target = attribute_of(edge, "target");
    const Direction direction = xml_.direction(edge, "type", gexf_edge_types);
    if (const auto weight = attribute_of(edge, "weight")) {
      graph_.describe_edge(place, "weight", *weight);
    }
    bool weighed = false;
    for_each_value(edge, edge_titles_, [&](auto title, auto cell, pugi::xml_node value) {
      if (graph_.prefers(title) && std::exchange(weighed, true)) {
        graph_.add_edge(place, source, target, direction);
      }
      graph_.describe_edge(xml_.place(value), title, cell);
    });
    graph_.add_edge(place, source, target, direction);
  }

  const Input* input_;
  Xml xml_;
  PropertyGraph graph_;
  Titles node_titles_;
  Titles edge_titles_;
};

}  // namespace

bool sniff_gexf(const Input& input) { return has_root(input, "gexf"); }

Parsed parse_gexf(const Input& input) { return GexfReader(input).read(); }

}  // namespace nodekin::io
