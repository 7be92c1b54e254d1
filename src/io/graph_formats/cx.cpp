// CX and CX2, the exchange formats of NDEx and Cytoscape.
//
// A file is a list of fragments, such as {"nodes": [...]}, each with some elements of one "aspect".
// Fragments repeat and come in any order. CX keeps attributes in aspects of their own, and may hold
// several subnetworks. CX2 keeps them in each element's `v`, under aliases that it declares.
#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "core/parallel.hpp"
#include "core/wording.hpp"
#include "io/graph_formats/common.hpp"
#include "io/graph_formats/json.hpp"

namespace nodekin::io {
namespace {

// The ids of a subnetwork's nodes or edges: a list, or "all".
class CxMembers {
 public:
  CxMembers() = default;
  explicit CxMembers(JsonValue list) : all_(list.text() == "all") {
    for (const JsonValue id : list) ids_.insert(id.text());
  }
  [[nodiscard]] bool contains(std::string_view id) const { return all_ || ids_.contains(id); }

 private:
  bool all_ = true;
  std::unordered_set<std::string_view> ids_;
};

class CxReader {
 public:
  CxReader(const Input& input, JsonValue root) : input_(&input), root_(root), graph_(input) {}

  Parsed read() && {
    for_each("status", [&](JsonValue status) {
      if (status["success"].text() != "false") return;
      input_->fail(status.place(), fmt::format("the file's writer reports that it failed: {}",
                                               in_quotes(status["error"].text())));
    });
    choose_subnetwork();
    for_each("attributeDeclarations", [&](JsonValue element) { read_declarations(element); });
    for_each("nodes", [&](JsonValue node) { read_node(node); });
    for_each_attribute("nodeAttributes", [&](std::string_view id, JsonValue attribute) {
      const auto node = graph_.find_node(id);
      if (!node) return;
      const JsonValue value = attribute["v"];
      graph_.node_attributes().set(
          *node, attribute["n"].text(), value.text(),
          attribute["d"] ? declared_type(attribute["d"].text()) : cell_type(value));
    });
    for_each_attribute("edgeAttributes", [&](std::string_view id, JsonValue attribute) {
      edge_attributes_[id].emplace_back(attribute["n"].text(), attribute["v"]);
    });
    for_each("edges", [&](JsonValue edge) { read_edge(edge); });
    return std::move(graph_).finish(states_direction_ ? Direction::undirected
                                                      : Direction::unstated);
  }

 private:
  using Aliases = std::unordered_map<std::string_view, std::string_view>;
  using NamedValues = std::vector<std::pair<std::string_view, JsonValue>>;

  static JsonValue id_of(JsonValue element) {
    return element["@id"] ? element["@id"] : element["id"];
  }
  static std::string_view full_name(const Aliases& aliases, std::string_view name) {
    const auto found = aliases.find(name);
    return found == aliases.end() ? name : found->second;
  }

  template <class Visit>
  void for_each(std::string_view aspect, const Visit& visit) const {
    for (const JsonValue fragment : root_) {
      for (const JsonValue element : fragment[aspect]) {
        check_stop(input_->context);
        visit(element);
      }
    }
  }

  // `po` is the id of the node or edge that an attribute is a property of, or a list of such ids.
  template <class Visit>
  void for_each_attribute(std::string_view aspect, const Visit& visit) const {
    for_each(aspect, [&](JsonValue attribute) {
      const JsonValue subnetwork = attribute["s"];
      if (subnetwork && subnetwork_ && subnetwork.text() != *subnetwork_) return;
      const JsonValue owner = attribute["po"];
      if (!owner.is_container()) visit(owner.text(), attribute);
      for (const JsonValue id : owner) visit(id.text(), attribute);
    });
  }

  void choose_subnetwork() {
    std::unordered_map<std::string_view, std::string_view> titles;
    for_each("cyNetworkRelations",
             [&](JsonValue relation) { titles[relation["c"].text()] = relation["name"].text(); });
    std::vector<JsonValue> subnetworks;
    std::vector<std::string_view> names;
    for_each("cySubNetworks", [&](JsonValue subnetwork) {
      subnetworks.push_back(subnetwork);
      names.push_back(titles[id_of(subnetwork).text()]);
    });
    if (subnetworks.size() < 2) return;
    const JsonValue chosen = subnetworks[choose_graph(*input_, names)];
    subnetwork_ = id_of(chosen).text();
    nodes_ = CxMembers(chosen["nodes"]);
    edges_ = CxMembers(chosen["edges"]);
  }

  // A declaration has an attribute's type `d`, and perhaps an alias `a` and a default `v`.
  void read_declarations(JsonValue element) {
    for (const JsonValue declared : element["nodes"]) {
      if (declared["a"]) node_aliases_[declared["a"].text()] = declared.key();
      if (const JsonValue value = declared["v"]) {
        graph_.node_attributes().set_default(declared.key(), value.text(), cell_type(value));
      }
    }
    for (const JsonValue declared : element["edges"]) {
      if (declared["a"]) edge_aliases_[declared["a"].text()] = declared.key();
      const JsonValue value = declared["v"];
      if (!value) continue;
      graph_.set_edge_default(value.place(), declared.key(), value.text());
      if (declared.key() == "directed") default_direction_ = json_direction(*input_, value);
    }
  }

  void read_node(JsonValue element) {
    if (!nodes_.contains(id_of(element).text())) return;
    const Node node = graph_.add_node(element.place(), id_of(element).as_id());
    const auto set = [&](std::string_view name, JsonValue value) {
      if (value) graph_.node_attributes().set(node, name, value.text(), cell_type(value));
    };
    set("name", element["n"]);
    set("represents", element["r"]);
    for (const JsonValue value : element["v"]) set(full_name(node_aliases_, value.key()), value);
  }

  // The format has no direction of its own. By NDEx's convention an edge attribute states it.
  void read_edge(JsonValue element) {
    const std::string_view id = id_of(element).text();
    if (!edges_.contains(id)) return;
    NamedValues values = std::exchange(edge_attributes_[id], {});
    for (const JsonValue value : element["v"]) {
      values.emplace_back(full_name(edge_aliases_, value.key()), value);
    }
    Direction direction = default_direction_;
    for (const auto& [name, value] : values) {
      if (!value || value.is_container()) continue;
      if (name == "directed") {
        direction = json_direction(*input_, value);
      } else {
        graph_.describe_edge(graph_.next_edge(), value.place(), name, value.text());
      }
    }
    states_direction_ |= direction != Direction::unstated;
    graph_.add_edge(element.place(), element["s"].as_id(), element["t"].as_id(), direction);
  }

  const Input* input_;
  JsonValue root_;
  PropertyGraph graph_;
  std::optional<std::string_view> subnetwork_;
  CxMembers nodes_;
  CxMembers edges_;
  Aliases node_aliases_;
  Aliases edge_aliases_;
  std::unordered_map<std::string_view, NamedValues> edge_attributes_;
  Direction default_direction_ = Direction::unstated;
  bool states_direction_ = false;
};

}  // namespace

bool is_cx(JsonValue root) {
  if (!root.is(JsonKind::array)) return false;
  for (const JsonValue fragment : root) {
    // A list of node-link graphs also has `nodes`, but each with its links beside them.
    if (fragment["nodes"].is(JsonKind::array)) return !fragment["links"];
  }
  return false;
}

Parsed parse_cx(const Input& input, JsonValue root) { return CxReader(input, root).read(); }

}  // namespace nodekin::io
