// Graphviz's DOT, by recursive descent on the grammar of "The DOT Language":
//
//     graph     : [strict] (graph | digraph) [ID] '{' statement* '}'
//     statement : (graph | node | edge) attributes | ID '=' ID | ends (edgeop ends)* [attributes]
//     ends      : ID [port] (',' ID [port])* | [subgraph [ID]] '{' statement* '}'
//
// Graphviz's own parser, cgraph, is not used: it keeps its state in globals, so that two threads
// cannot read at once, and it can be neither interrupted nor held to a memory budget.
#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <map>
#include <set>
#include <tuple>
#include <vector>

#include "core/memory.hpp"
#include "core/parallel.hpp"
#include "core/wording.hpp"
#include "io/graph_formats/common.hpp"
#include "io/graph_formats/dot_lexer.hpp"
#include "io/graph_formats/entities.hpp"
#include "io/graph_formats/parsers.hpp"
#include "io/graph_formats/property_graph.hpp"
#include "io/limits.hpp"

namespace nodekin::io {
namespace {

struct DotValue {
  std::string text;
  DotToken token;
};
using DotAttributes = std::map<std::string, DotValue>;

// The graph or a subgraph. One that has a name can be opened again, and then goes on.
struct DotScope {
  DotScope* parent = nullptr;
  DotAttributes node_defaults;
  DotAttributes edge_defaults;
  std::set<Node> members;  // Empty for the graph itself.
  std::map<std::string, DotScope*> subgraphs;
};

// Reads one graph from the front of `rest`.
class DotReader {
 public:
  DotReader(const Input& input, std::string_view rest)
      : input_(&input), rest_(rest), graph_(input) {
    advance();
  }

  Parsed read() {
    strict_ = accept("strict");
    directed_ = accept("digraph");
    if (!directed_) expect("graph");
    if (token_.is_id()) name_ = take_id();
    read_block(scopes_.emplace_back(), 0);
    Parsed parsed =
        std::move(graph_).finish(directed_ ? Direction::directed : Direction::undirected);
    if (has_dir_) parsed.remarks.emplace_back("the drawing attribute 'dir' ignored");
    if (std::ranges::count(parsed.records.weights, 0) != 0) {
      parsed.remarks.push_back("if 'weight' only guides the layout, give " + option("unweighted"));
    }
    return parsed;
  }

  [[nodiscard]] const std::string& name() const { return name_; }
  /// The text after the graph, from its next token on.
  [[nodiscard]] std::string_view rest() const {
    return {token_.source.data(), token_.source.size() + rest_.size()};
  }

 private:
  // One side of an edge operator: some nodes, or all those of a subgraph.
  struct Ends {
    std::vector<Node> nodes;
    const DotScope* subgraph = nullptr;

    [[nodiscard]] std::size_t size() const {
      return subgraph == nullptr ? nodes.size() : subgraph->members.size();
    }
    [[nodiscard]] std::vector<Node> list() const {
      if (subgraph == nullptr) return nodes;
      return {subgraph->members.begin(), subgraph->members.end()};
    }
  };

  void advance() {
    check_stop(input_->context);
    token_ = take_dot_token(rest_);
    if (token_.kind == DotToken::Kind::bad) {
      input_->fail(token_.source, "the string or comment that starts here does not end");
    }
  }

  bool accept(std::string_view word) {
    if (!token_.is(word)) return false;
    advance();
    return true;
  }

  [[noreturn]] void fail_expecting(std::string_view what) const {
    if (token_.kind == DotToken::Kind::end) {
      input_->fail(token_.source, fmt::format("the file ends before {}; is it cut short?", what));
    }
    input_->fail(token_.source,
                 fmt::format("expected {}, but found {}; a name with punctuation needs quotes",
                             what, in_quotes(token_.source)));
  }

  void expect(std::string_view word) {
    if (!accept(word)) fail_expecting(fmt::format("'{}'", word));
  }

  // Quoted strings may be joined with +.
  std::string take_id() {
    if (!token_.is_id()) fail_expecting("a name");
    std::string id = token_.value();
    const bool quoted = token_.kind == DotToken::Kind::quoted;
    advance();
    while (quoted && accept("+")) {
      if (token_.kind != DotToken::Kind::quoted) fail_expecting("a quoted string");
      id += token_.value();
      advance();
    }
    return id;
  }

  // Subgraphs and the index of a strict graph's edges can take far more memory than their text.
  void count_bytes(std::size_t bytes) {
    if ((bytes_ + bytes) >> 16U != bytes_ >> 16U) {
      require_memory(input_->context, static_cast<double>(bytes_ + bytes),
                     printable(input_->name) + ": the DOT");
    }
    bytes_ += bytes;
  }

  void read_attributes(DotAttributes& attributes) {
    while (accept("[")) {
      while (!accept("]")) {
        std::string name = take_id();
        expect("=");
        const DotToken first = token_;
        attributes.insert_or_assign(std::move(name), DotValue{take_id(), first});
        if (!accept(",")) accept(";");
      }
    }
  }

  void read_block(DotScope& scope, std::size_t depth) {
    if (depth > limits::nesting) {
      input_->fail(token_.source,
                   fmt::format("subgraphs nest deeper than the limit of {}", limits::nesting));
    }
    expect("{");
    while (!accept("}")) {
      if (token_.kind == DotToken::Kind::end) fail_expecting("its closing '}'");
      DotAttributes of_graph;
      if (accept(";")) continue;
      if (accept("graph")) {
        read_attributes(of_graph);
      } else if (accept("node")) {
        read_attributes(scope.node_defaults);
      } else if (accept("edge")) {
        read_attributes(scope.edge_defaults);
      } else {
        read_statement(scope, depth);
      }
    }
  }

  void read_statement(DotScope& scope, std::size_t depth) {
    const std::string_view place = token_.source;
    std::optional<std::string> first_id;
    if (token_.is_id()) first_id = take_id();
    if (first_id && accept("=")) {
      take_id();
      return;
    }
    std::vector<Ends> chain;
    chain.push_back(first_id ? read_nodes(scope, *first_id, place) : read_ends(scope, depth));
    while (accept(directed_ ? "->" : "--")) chain.push_back(read_ends(scope, depth));
    if (token_.is("->") || token_.is("--")) {
      input_->fail(token_.source, "a digraph's edges are written ->, and a graph's are written --");
    }
    DotAttributes attributes;
    read_attributes(attributes);
    if (chain.size() == 1) {
      for (const Node node : chain[0].nodes) describe_node(node, attributes);
    }
    for (std::size_t step = 1; step < chain.size(); ++step) {
      add_edges(chain[step - 1], chain[step], scope, attributes, place);
    }
  }

  Ends read_ends(DotScope& scope, std::size_t depth) {
    if (!token_.is("{") && !accept("subgraph")) {
      const std::string_view place = token_.source;
      return read_nodes(scope, take_id(), place);
    }
    DotScope* anonymous = nullptr;
    DotScope*& subgraph = token_.is_id() ? scope.subgraphs[take_id()] : anonymous;
    if (subgraph == nullptr) {
      count_bytes(sizeof(DotScope));
      subgraph = &scopes_.emplace_back(DotScope{&scope});
    }
    read_block(*subgraph, depth + 1);
    return {{}, subgraph};
  }

  Ends read_nodes(DotScope& scope, std::string id, std::string_view place) {
    Ends ends;
    while (true) {
      ends.nodes.push_back(mention(scope, id, place));
      while (accept(":")) take_id();  // A port.
      if (!accept(",")) return ends;
      place = token_.source;
      id = take_id();
    }
  }

  // A node exists from its first mention, with the defaults that are then in force.
  Node mention(DotScope& scope, const std::string& id, std::string_view place) {
    auto node = graph_.find_node(id);
    if (!node) {
      node = graph_.add_node(place, id);
      describe_node(*node, defaults(scope, &DotScope::node_defaults));
    }
    for (DotScope* in = &scope; in->parent != nullptr && in->members.insert(*node).second;) {
      count_bytes(48);
      in = in->parent;
    }
    return *node;
  }

  static DotAttributes defaults(const DotScope& scope, DotAttributes DotScope::* kind) {
    DotAttributes merged;
    for (const DotScope* in = &scope; in != nullptr; in = in->parent) {
      merged.insert((in->*kind).begin(), (in->*kind).end());
    }
    return merged;
  }

  void describe_node(Node node, const DotAttributes& attributes) {
    AttributeColumns& columns = graph_.node_attributes();
    for (const auto& [name, value] : attributes) {
      if (name != "label") {
        columns.set(node, name, value.text, CellType::inferred);
        continue;
      }
      // \N stands for the id. An HTML label, or a record's with its ports, is a drawing and no
      // name.
      const bool drawn = value.token.kind == DotToken::Kind::html || value.text.starts_with('<') ||
                         value.text.starts_with('{') || value.text.find("\\N") != std::string::npos;
      columns.set(node, name, drawn ? "" : decode_entities(value.text), CellType::text);
    }
  }

  // An edge from each of `from` to each of `to`. A strict graph has one edge for a pair, and any
  // graph has one for a pair and a `key`. A later statement then only changes its attributes.
  void add_edges(const Ends& from, const Ends& to, const DotScope& scope, const DotAttributes& own,
                 std::string_view place) {
    if (from.size() == 0 || to.size() == 0) return;
    if (from.size() > 1 && to.size() > 1) {
      input_->require_size(place, graph_.next_node(),
                           graph_.next_edge() + (from.size() * to.size()));
    }
    DotAttributes all = own;
    all.merge(defaults(scope, &DotScope::edge_defaults));
    const auto key = strict_ ? own.end() : own.find("key");
    const bool unique = strict_ || key != own.end();
    const Node key_index = key == own.end() ? 0 : keys_.intern(key->second.text);
    const std::vector<Node> targets = to.list();
    for (const Node source : from.list()) {
      for (const Node target : targets) {
        check_stop(input_->context);
        std::size_t edge = graph_.next_edge();
        if (unique) {
          count_bytes(64);
          const bool swap = !directed_ && target < source;
          const std::tuple identity(swap ? target : source, swap ? source : target, key_index);
          edge = edges_.try_emplace(identity, edge).first->second;
        }
        const bool is_new = edge == graph_.next_edge();
        if (is_new) {
          graph_.add_edge(place, graph_.id_of(source), graph_.id_of(target), Direction::unstated);
        }
        describe_edge(edge, is_new ? all : own);
      }
    }
  }

  // Graphviz writes an attribute that an edge lacks as the empty string.
  void describe_edge(std::size_t edge, const DotAttributes& attributes) {
    for (const auto& [name, value] : attributes) {
      if (value.text.empty()) continue;
      has_dir_ |= name == "dir" && value.text != (directed_ ? "forward" : "none");
      graph_.describe_edge(edge, value.token.source, name, value.text);
    }
  }

  const Input* input_;
  std::string_view rest_;
  DotToken token_;
  PropertyGraph graph_;
  std::string name_;
  bool strict_ = false;
  bool directed_ = false;
  bool has_dir_ = false;
  std::deque<DotScope> scopes_;
  Interner keys_;
  std::map<std::tuple<Node, Node, Node>, std::size_t> edges_;  // By their ends and key.
  std::size_t bytes_ = 0;
};

}  // namespace

bool sniff_dot(const Input& input) {
  if (input.extension() == "dot" || input.extension() == "gv") return true;
  std::string_view text = input.text.substr(0, std::size_t{1} << 20U);
  DotToken token = take_dot_token(text);
  if (token.is("strict")) token = take_dot_token(text);
  if (!token.is("graph") && !token.is("digraph")) return false;
  token = take_dot_token(text);
  return (token.is_id() ? take_dot_token(text) : token).is("{");
}

// Keeps the first graph as it parses, so only a file with several graphs needs a second pass.
Parsed parse_dot(const Input& input) {
  std::optional<Parsed> first;
  std::vector<std::string> names;
  std::vector<std::string_view> starts;
  for (std::string_view rest = input.text; !first || !rest.empty();) {
    DotReader reader(input, starts.emplace_back(rest));
    Parsed graph = reader.read();
    if (!first) first = std::move(graph);
    names.push_back(reader.name());
    rest = reader.rest();
    // Not in the grammar, but a common slip.
    if (std::string_view after = rest;
        take_dot_token(after).is(";") && take_dot_token(after).kind == DotToken::Kind::end) {
      break;
    }
  }
  const std::size_t chosen =
      choose_graph(input, std::vector<std::string_view>(names.begin(), names.end()));
  return first && chosen == 0 ? std::move(*first) : DotReader(input, starts[chosen]).read();
}

}  // namespace nodekin::io
