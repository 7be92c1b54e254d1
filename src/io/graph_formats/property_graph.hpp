// Collects a property graph: nodes that are declared by id, and edges with named attributes, as in
// GML, GraphML and GEXF.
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

#include "io/interner.hpp"
#include "io/parsed.hpp"

namespace nodekin::io {

class PropertyGraph {
 public:
  explicit PropertyGraph(const Input& input);

  /// An attribute of the node that is added next. `label` and `name` may name it, and `bipartite`
  /// or `type` may give its side.
  void describe_node(std::string_view name, std::string_view cell);
  void add_node(std::string_view place, std::optional<std::string_view> id);

  /// Whether an attribute of this name is the first choice for the weight.
  [[nodiscard]] bool prefers(std::string_view name) const;
  /// An attribute of the edge that is added next.
  void describe_edge(std::string_view place, std::string_view name, std::string_view cell);
  /// The value for the edges that lack the attribute.
  void set_default(std::string_view place, std::string_view name, std::string_view cell);
  void add_edge(std::string_view place, std::optional<std::string_view> source,
                std::optional<std::string_view> target, Direction direction);

  /// `usual` is the direction of the edges that state none.
  Parsed finish(Direction usual) &&;

 private:
  struct Cell {
    std::string_view place;
    std::string text;
  };
  struct NextNode {
    std::string label;
    std::string name;
    std::optional<std::uint8_t> side;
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
  void finish_sides(Parsed& parsed);

  const Input* input_;
  Interner ids_;
  /// For each id: its place among the declared nodes, and where it first appeared.
  std::vector<Node> positions_;
  std::vector<const char*> first_seen_;
  Names declared_;
  Names labels_;
  Names names_;
  std::vector<std::uint8_t> sides_;
  NextNode next_;
  Buffer<Pair> edges_;
  /// The last few edges' ends and places. They are interned in a batch, after a prefetch of each.
  Names waiting_ends_;
  std::vector<std::string_view> waiting_places_;
  std::vector<Direction> directions_;
  std::vector<WeightColumn> weight_columns_;  ///< Those that may be the weight, best first.
  std::string unused_attribute_;              ///< The first other one that holds a number.
};

}  // namespace nodekin::io
