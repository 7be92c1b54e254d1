// Collects a property graph: nodes that are declared by id, edges, and named attributes of both.
// GML, GraphML, GEXF, XGMML, DOT and the JSON formats are all read through it.
//
// An edge may come before its ends, and which attribute is the weight is known only when all have
// been seen. So ids are interned as they appear, each candidate for the weight gets a column, and
// `finish` resolves both. Each `place` is a view of the input's text, which gives an error its
// line.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "io/graph_formats/attribute_columns.hpp"
#include "io/interner.hpp"
#include "io/parsed.hpp"

namespace nodekin::io {

class PropertyGraph {
 public:
  explicit PropertyGraph(const Input& input);

  /// The indices that the next node and the next edge will get. Either may be described before it
  /// is added.
  [[nodiscard]] Node next_node() const { return static_cast<Node>(declared_.size()); }
  [[nodiscard]] std::size_t next_edge() const { return edges_.size(); }

  /// Fails if the id is missing or was declared before.
  Node add_node(std::string_view place, std::optional<std::string_view> id);
  /// The index of a node that has been added.
  [[nodiscard]] std::optional<Node> find_node(std::string_view id) const;
  [[nodiscard]] std::string_view id_of(Node node) const { return declared_[node]; }
  /// `label` and `name` may name a node, and `bipartite` or `type` may give its side.
  AttributeColumns& node_attributes() { return node_attributes_; }

  std::size_t add_edge(std::string_view place, std::optional<std::string_view> source,
                       std::optional<std::string_view> target, Direction direction);
  /// Whether an edge attribute of this name is the first choice for the weight.
  [[nodiscard]] bool prefers(std::string_view name) const;
  void describe_edge(std::size_t edge, std::string_view place, std::string_view name,
                     std::string_view cell);
  /// The value for the edges that lack the attribute.
  void set_edge_default(std::string_view place, std::string_view name, std::string_view cell);

  /// `usual` is the direction of the edges that state none.
  Parsed finish(Direction usual) &&;

 private:
  struct Cell {
    std::string_view place;
    std::string text;
  };
  struct WeightColumn {
    std::string name;
    Buffer<double> values;  ///< Up to the last edge that has one.
    std::optional<Cell> first_bad;
    std::optional<Cell> default_cell;
    bool has_number = false;
  };

  Node number(std::string_view place, std::string_view id);
  void number_waiting_ends();
  WeightColumn* find_weight_column(std::string_view name, std::string_view cell);
  [[nodiscard]] const WeightColumn* choose_weight() const;
  void finish_nodes(Parsed& parsed);
  void finish_edges(Parsed& parsed, Direction usual);
  void finish_sides(Parsed& parsed) const;

  const Input* input_;
  Interner ids_;
  /// For each id: its place among the declared nodes, and where it first appeared.
  std::vector<Node> positions_;
  std::vector<const char*> first_seen_;
  Names declared_;
  AttributeColumns node_attributes_;
  Buffer<Pair> edges_;
  /// The last few edges' ends and places. They are interned in a batch, after a prefetch of each.
  Names waiting_ends_;
  std::vector<std::string_view> waiting_places_;
  std::vector<Direction> directions_;
  std::vector<WeightColumn> weight_columns_;  ///< Those that may be the weight, best first.
  std::string unused_attribute_;              ///< The first other one that holds a number.
};

}  // namespace nodekin::io
