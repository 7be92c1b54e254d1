#include "io/node_files/node_table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "core/memory.hpp"
#include "core/parallel.hpp"
#include "core/wording.hpp"
#include "io/delimited/headings.hpp"
#include "io/listing.hpp"
#include "io/node_files/id_column.hpp"
#include "io/node_files/pair_columns.hpp"
#include "io/sides.hpp"
#include "nodekin/error.hpp"

namespace nodekin {
namespace io {
namespace {

constexpr std::size_t no_row = std::numeric_limits<std::size_t>::max();
constexpr std::size_t table_rows_per_chunk = 4096;

// The column `side`, if it holds the graph's sides.
std::optional<std::size_t> find_side_column(const NodeTable& table, const Graph& graph) {
  for (std::size_t place = 0; place < table.columns.size(); ++place) {
    const Attribute& column = table.columns[place];
    if (heading_key(column.name) == "side" && side_named(graph, cell_text(column, 0))) return place;
  }
  return std::nullopt;
}

// Finds each row's node, and adds those that the graph lacks.
class RowMatcher {
 public:
  RowMatcher(const NodeTable& table, std::size_t id_column, NodeResolver& resolver,
             const AttributeOptions& options)
      : table_(&table),
        ids_(&table.columns[id_column]),
        resolver_(&resolver),
        graph_(&resolver.graph()),
        side_column_(find_side_column(table, *graph_)),
        side_(side_named(*graph_, ids_->name)) {
    if (!side_ && !options.side.empty())
      side_ = require_side(*graph_, "attribute-side", options.side);
    if (!side_ && !side_column_ && graph_->two_mode()) side_ = side_of_known_nodes();
  }

  [[nodiscard]] std::optional<std::size_t> side_column() const { return side_column_; }

  // A node that is new gets the next number, and is appended to `nodes`.
  Node node_of(std::size_t row, NodeSet& nodes) {
    const std::string id = cell_text(*ids_, row);
    if (id.empty()) throw Error(table_->place(row) + ": the row lacks a node");
    const auto side =
        side_column_ ? side_named(*graph_, cell_text(table_->columns[*side_column_], row)) : side_;
    if (side_column_ && !side) throw Error(table_->place(row) + ": the side must be left or right");
    const Scope scope{side.value_or(0), side.has_value()};
    if (resolver_->named(id, scope)) return resolver_->find(id, scope).value_or(0);
    if (graph_->two_mode() && !side) ask_for_side(fmt::format("the new node {}", in_quotes(id)));
    const Node added = added_.intern(static_cast<char>(scope.side) + id);
    if (graph_->nodes() + added == nodes.names.size()) {
      nodes.names.push_back(id);
      if (!nodes.aliases.empty()) nodes.aliases.push_back({});
      if (graph_->two_mode()) nodes.sides.push_back(scope.side);
    }
    return graph_->nodes() + added;
  }

 private:
  [[noreturn]] void ask_for_side(const std::string& what) const {
    throw Error(
        {Code::ambiguous_input,
         fmt::format("{}: {} could be of {} or of {}\ntry: {}\ntry: {}", printable(table_->name),
                     what, side_in_words(*graph_, 0), side_in_words(*graph_, 1),
                     option("attribute-side", "left"), option("attribute-side", "right"))});
  }

  // None if the table describes both sides.
  [[nodiscard]] std::optional<std::uint8_t> side_of_known_nodes() const {
    if (resolver_->sides_share_names()) ask_for_side("the column " + in_quotes(ids_->name));
    std::array<bool, 2> seen{};
    for (std::size_t row = 0; row < length_of(*ids_); ++row) {
      const auto node = resolver_->peek(cell_text(*ids_, row));
      if (node) seen.at(graph_->node_set().sides[*node]) = true;
    }
    if (seen[0] == seen[1]) return std::nullopt;
    return seen[0] ? 0 : 1;
  }

  const NodeTable* table_;
  const Attribute* ids_;
  NodeResolver* resolver_;
  const Graph* graph_;
  std::optional<std::size_t> side_column_;
  std::optional<std::uint8_t> side_;
  Interner added_;  // Each id after one byte for its side.
};

// Each node's value: that of its row in `column` if it has one, or else that in `old`. Either may
// be null. Numbers stay numbers only if both hold numbers.
Attribute merged_attribute(const Attribute* old, const Attribute* column,
                           std::span<const std::size_t> rows) {
  const auto holds_text = [](const Attribute* one) {
    return one != nullptr && std::holds_alternative<Names>(one->values);
  };
  const std::size_t known = old == nullptr ? 0 : length_of(*old);
  const auto fill = [&](auto values, const auto& missing, const auto& read,
                        const auto& is_missing) {
    for (std::size_t node = 0; node < rows.size(); ++node) {
      auto value = column == nullptr || rows[node] == no_row ? missing : read(*column, rows[node]);
      if (is_missing(value) && node < known) value = read(*old, node);
      values.push_back(value);
    }
    return Attribute{(old != nullptr ? old : column)->name, std::move(values)};
  };
  if (holds_text(old) || holds_text(column)) {
    return fill(Names(), std::string(), cell_text, [](const auto& text) { return text.empty(); });
  }
  return fill(
      Buffer<double>(), std::numeric_limits<double>::quiet_NaN(),
      [](const Attribute& of, std::size_t row) { return std::get<0>(of.values)[row]; },
      [](double number) { return std::isnan(number); });
}

void merge_attributes(std::span<const Attribute* const> columns, std::span<const std::size_t> rows,
                      std::vector<Attribute>& attributes, const Context& context) {
  require_memory(context, 8.0 * static_cast<double>(rows.size() * columns.size()),
                 "the table of nodes");
  for (Attribute& old : attributes) {
    if (length_of(old) < rows.size()) old = merged_attribute(&old, nullptr, rows);
  }
  for (const Attribute* column : columns) {
    check_stop(context);
    const auto old = std::ranges::find(attributes, column->name, &Attribute::name);
    if (old == attributes.end()) {
      attributes.push_back(merged_attribute(nullptr, column, rows));
    } else {
      *old = merged_attribute(&*old, column, rows);
    }
  }
}

// The same edges among more nodes. `remark` is added to the summary.
Graph with_nodes(const Graph& graph, NodeSet nodes, const std::string& remark) {
  Adjacency out = graph.out();
  const auto report = std::make_shared<BuildReport>(graph.build_report());
  for (Adjacency* rows : {&out, &report->too_light}) {
    if (rows == &out || rows->nodes() != 0) {
      rows->offsets.resize(nodes.names.size() + 1, rows->targets.size());
    }
  }
  report->summary.markup += "; " + remark;
  return {std::move(out), graph.directed(), std::make_shared<NodeSet>(std::move(nodes)), report};
}

// The columns that become attributes.
std::vector<const Attribute*> described_columns(const NodeTable& table, std::size_t id_column,
                                                std::optional<std::size_t> side_column) {
  std::vector<const Attribute*> columns;
  Interner headings;
  for (std::size_t place = 0; place < table.columns.size(); ++place) {
    const Attribute& column = table.columns[place];
    if (place == id_column || place == side_column || column.name.empty()) continue;
    if (headings.intern(column.name) < columns.size()) {
      throw Error(fmt::format("{}: two columns are headed {}; rename one", printable(table.name),
                              in_quotes(column.name)));
    }
    columns.push_back(&column);
  }
  return columns;
}

}  // namespace

std::size_t length_of(const Attribute& column) {
  return std::visit([](const auto& values) { return values.size(); }, column.values);
}

std::string cell_text(const Attribute& column, std::size_t row) {
  if (const auto* texts = std::get_if<Names>(&column.values)) return std::string((*texts)[row]);
  const double number = std::get<Buffer<double>>(column.values)[row];
  return std::isnan(number) ? "" : fmt::format("{}", number);
}

std::string column_in_words(const Attribute& column) {
  return column.name.empty() ? "column without a heading" : "column " + in_quotes(column.name);
}

JoinedTable join_node_table(const NodeTable& table, std::size_t id_column, NodeResolver& resolver,
                            const AttributeOptions& options, const Context& context) {
  const Graph& graph = resolver.graph();
  RowMatcher matcher(table, id_column, resolver, options);
  const auto columns = described_columns(table, id_column, matcher.side_column());
  NodeSet nodes = graph.node_set();
  std::vector<std::size_t> rows(graph.nodes(), no_row);  // Of each node.
  const Attribute& ids = table.columns[id_column];
  parallel_each(serial(context), length_of(ids), table_rows_per_chunk, [&](std::size_t row) {
    const Node node = matcher.node_of(row, nodes);
    rows.resize(nodes.names.size(), no_row);
    if (rows[node] == no_row) {
      rows[node] = row;
      return;
    }
    for (const Attribute* column : columns) {
      if (cell_text(*column, row) == cell_text(*column, rows[node])) continue;
      throw Error(
          fmt::format("{}: {} has two rows, in which {} is {} and {}; keep one of them, if the ids "
                      "are in the {}",
                      table.place(row), in_quotes(cell_text(ids, row)), in_quotes(column->name),
                      in_quotes(cell_text(*column, rows[node])), in_quotes(cell_text(*column, row)),
                      column_in_words(ids)));
    }
  });
  resolver.note_guesses(table.name);
  merge_attributes(columns, rows, nodes.attributes, context);

  std::vector<std::size_t> added(rows.begin() + graph.nodes(), rows.end());
  const auto heading = [&](std::size_t index) { return in_quotes(columns[index]->name); };
  std::string remark = fmt::format(
      "{} gives {} for {} of them, by its {}", printable(table.name),
      columns.empty() ? "a row" : listing(columns.size(), 5, heading),
      fmt::group_digits(graph.nodes() - std::ranges::count(rows, no_row)), column_in_words(ids));
  if (!added.empty()) {
    remark += fmt::format(", and adds {} without edges, such as {}", counted(added.size(), "node"),
                          in_quotes(nodes.names[graph.nodes()]));
  }
  return {with_nodes(graph, std::move(nodes), remark), id_column, std::move(added)};
}

}  // namespace io

JoinedTable join_attributes(const std::string& name, std::vector<Attribute> columns,
                            const Graph& graph, const AttributeOptions& options,
                            const Context& context) {
  if (std::ranges::adjacent_find(columns, std::not_equal_to(), io::length_of) != columns.end()) {
    throw Error("a table's columns must all have the same length");
  }
  const io::NodeTable table{name, std::move(columns), [&](std::size_t row) {
                              return fmt::format("{}, row {} from 0", printable(name), row);
                            }};
  io::NodeResolver resolver(graph, context);
  return io::join_node_table(table, io::find_id_column(table, resolver), resolver, options,
                             context);
}

const Attribute* find_attribute(const Graph& graph, std::string_view name) {
  const std::vector<Attribute>& attributes = graph.node_set().attributes;
  auto found = std::ranges::find(attributes, name, &Attribute::name);
  if (found == attributes.end()) {
    found = std::ranges::find(attributes, lower_case(name),
                              [](const Attribute& one) { return lower_case(one.name); });
  }
  return found == attributes.end() ? nullptr : &*found;
}

}  // namespace nodekin
