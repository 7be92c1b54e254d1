// Node-link JSON, as NetworkX and D3 write it: {"nodes": [...], "links": [...]}.
//
// The layout has no standard. `links` may be called `edges`, and `source` and `target` may be
// `from` and `to`. A link gives a node by its `id`, by another of its members, or (in D3 3 and
// NetworkX 1) by its position in `nodes`. The reader takes the way in which every link finds its
// nodes.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <string>
#include <vector>

#include "core/parallel.hpp"
#include "io/delimited/headings.hpp"
#include "io/graph_formats/json.hpp"
#include "io/scanner.hpp"

namespace nodekin::io {
namespace {

// The JSON Graph Format puts everything under `graph`, where NetworkX has the graph's attributes.
JsonValue node_link_body(JsonValue root) {
  return !root["links"] && !root["edges"] && root["graph"] ? root["graph"] : root;
}

JsonValue links_of(JsonValue body) {
  if (body.is(JsonKind::array)) return body;
  return body["links"].empty() && body["edges"] ? body["edges"] : body["links"];
}

std::array<JsonValue, 2> ends_of(JsonValue link) {
  if (link["source"]) return {link["source"], link["target"]};
  return {link["from"], link["to"]};
}

class NodeLinkReader {
 public:
  NodeLinkReader(const Input& input, JsonValue body)
      : input_(&input), body_(body), nodes_(body["nodes"]), links_(links_of(body)), graph_(input) {}

  Parsed read() && {
    if (!body_["links"].empty() && !body_["edges"].empty()) {
      input_->fail(body_["edges"].place(), "the graph has both 'links' and 'edges'; keep one");
    }
    choose_id_key();
    for (const JsonValue node : nodes_) read_node(node);
    Direction usual = json_direction(*input_, body_["directed"]);
    // Graphology's way to state it.
    const std::string_view type = body_["options"]["type"].text();
    if (type == "directed" || type == "mixed") usual = Direction::directed;
    if (type == "undirected") usual = Direction::undirected;
    for (const JsonValue link : links_) read_link(link, type == "mixed");
    Parsed parsed = std::move(graph_).finish(usual);
    if (by_position_) parsed.remarks.emplace_back("links give their nodes by position");
    return parsed;
  }

 private:
  // `node` is an item of `nodes`, or an end of a link. D3 replaces each end by the node's object.
  static std::optional<std::string> id_under(JsonValue node, std::string_view key) {
    return (node.is(JsonKind::object) ? node[key] : node).as_id();
  }

  [[nodiscard]] std::optional<std::string> declared_id(JsonValue node, std::string_view key) const {
    if (nodes_.is(JsonKind::object) && key == "id") return std::string(node.key());
    return id_under(node, key);
  }

  // The nodes' values under `key`, if every node has one of its own.
  [[nodiscard]] std::optional<Interner> ids_under(std::string_view key) const {
    Interner ids;
    for (const JsonValue node : nodes_) {
      check_stop(input_->context);
      const Node count = ids.size();
      const auto id = declared_id(node, key);
      if (!id || id->empty() || ids.intern(*id) != count) return std::nullopt;
    }
    return ids;
  }

  template <class Test>
  [[nodiscard]] bool all_ends(const Test& test) const {
    for (const JsonValue link : links_) {
      check_stop(input_->context);
      const auto [source, target] = ends_of(link);
      if (!test(source) || !test(target)) return false;
    }
    return true;
  }

  // The members that may tell the nodes apart: ids under any usual spelling, and then names.
  [[nodiscard]] std::vector<std::string_view> possible_keys() const {
    constexpr std::array spellings{"id", "key", "node", "nodeid"};
    constexpr std::size_t most_keys = 8;
    std::vector<std::string_view> keys{"id", "key"};
    for (const JsonValue member : nodes_.front()) {
      if (keys.size() < most_keys && std::ranges::count(keys, member.key()) == 0 &&
          std::ranges::count(spellings, heading_key(member.key())) != 0) {
        keys.push_back(member.key());
      }
    }
    keys.insert(keys.end(), {"name", "label"});
    return keys;
  }

  void choose_id_key() {
    std::uint64_t count = 0;
    for ([[maybe_unused]] const JsonValue node : nodes_) ++count;
    const bool positions_fit = !links_.empty() && all_ends([&](JsonValue end) {
      return end.is(JsonKind::number) && to_count(end.text()).value_or(count) < count;
    });
    std::optional<std::string_view> first_usable;
    for (const std::string_view key : possible_keys()) {
      const auto ids = ids_under(key);
      if (!ids) continue;
      if (!first_usable) first_usable = key;
      // Numbers that fit as positions are positions, unless they are ids.
      if (positions_fit && (key == "name" || key == "label")) break;
      const auto find = [&](JsonValue end) { return ids->find(id_under(end, key).value_or("")); };
      if (!all_ends([&](JsonValue end) { return find(end).has_value(); })) continue;
      if (positions_fit && nodes_.front()[key].is(JsonKind::string) &&
          !all_ends([&](JsonValue end) { return find(end) == to_count(end.text()); })) {
        input_->fail(links_.place(),
                     "the links' numbers could be the nodes' ids or their positions; write them "
                     "as strings, as the ids are");
      }
      id_key_ = key;
      return;
    }
    // If nothing fits, building the graph finds the node or link that is at fault.
    id_key_ = first_usable.value_or("id");
    by_position_ = positions_fit && (first_usable || !nodes_.front()["id"]);
    numbered_ = by_position_ && !first_usable;
  }

  void read_node(JsonValue node) {
    check_stop(input_->context);
    const auto id = numbered_ ? std::to_string(graph_.next_node()) : declared_id(node, id_key_);
    describe_json_node(graph_, graph_.add_node(node.place(), id), node, id_key_);
  }

  void read_link(JsonValue link, bool mixed) {
    check_stop(input_->context);
    const auto resolve = [&](JsonValue end) -> std::optional<std::string> {
      if (by_position_) return std::string(graph_.id_of(to_count(end.text()).value_or(0)));
      auto id = id_under(end, id_key_);
      // Without a list of nodes, the links declare them.
      if (id && !nodes_ && !graph_.find_node(*id)) graph_.add_node(end.place(), id);
      return id;
    };
    const auto [source, target] = ends_of(link);
    const auto source_id = resolve(source);
    const auto target_id = resolve(target);
    const bool undirected = mixed && link["undirected"].text() == "true";
    const std::size_t edge =
        graph_.add_edge(link.place(), source_id, target_id,
                        undirected ? Direction::undirected : Direction::unstated);
    describe_json_edge(graph_, edge, link);
  }

  const Input* input_;
  JsonValue body_;
  JsonValue nodes_;
  JsonValue links_;
  PropertyGraph graph_;
  std::string_view id_key_;
  bool by_position_ = false;
  bool numbered_ = false;  // No member tells the nodes apart, so their positions are their ids.
};

}  // namespace

bool is_node_link(JsonValue root) {
  const JsonValue body = node_link_body(root);
  const JsonValue links = links_of(body);
  if (!links.is(JsonKind::array)) return false;
  return links.empty() ? !body["nodes"].empty() : static_cast<bool>(ends_of(links.front())[0]);
}

Parsed parse_node_link(const Input& input, JsonValue root) {
  return NodeLinkReader(input, node_link_body(root)).read();
}

}  // namespace nodekin::io
