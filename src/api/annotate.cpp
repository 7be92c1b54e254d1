#include "api/annotate.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <limits>
#include <utility>

#include "api/options.hpp"
#include "api/sides.hpp"
#include "core/parsing.hpp"
#include "core/wording.hpp"
#include "io/listing.hpp"
#include "io/sides.hpp"
#include "nodekin/attributes.hpp"

namespace nodekin::api {
namespace {

constexpr Node no_node = ~Node{0};

Texts shown_attributes(const Request& request) {
  return request.given("show") ? request.get<Texts>("show") : Texts();
}

// Such as `source_symbol`, or plain `symbol` for the column `node` unless that name is taken.
std::string annotation_name(const Table& table, const std::string& nodes, const std::string& what) {
  const auto is_taken = [&](const std::string& name) {
    return name == "side" || std::ranges::count(table.columns, name, &Column::name) != 0;
  };
  std::string name = nodes == "node" && !is_taken(what) ? what : nodes + "_" + what;
  while (is_taken(name) || name == "target_side") name += '_';
  return name;
}

Column attribute_column(std::string name, const Attribute& attribute, std::span<const Node> nodes) {
  if (const auto* numbers = std::get_if<Buffer<double>>(&attribute.values)) {
    Buffer<double> cells(nodes.size());
    std::ranges::transform(nodes, cells.begin(), [&](Node node) {
      return node == no_node ? std::numeric_limits<double>::quiet_NaN() : (*numbers)[node];
    });
    return {std::move(name), std::move(cells)};
  }
  const auto& texts = std::get<Names>(attribute.values);
  Texts cells(nodes.size());
  std::ranges::transform(nodes, cells.begin(), [&](Node node) {
    return std::string(node == no_node ? "" : texts[node]);
  });
  return {std::move(name), std::move(cells)};
}

Column side_column(std::string name, const NodeColumn& column) {
  const std::vector<std::uint8_t>& sides = column.graph.node_set().sides;
  Texts cells(column.size());
  std::ranges::transform(column.nodes, cells.begin(), [&](Node node) {
    return std::string(node == no_node ? "" : io::side_words.at(sides[node]));
  });
  return {std::move(name), std::move(cells)};
}

bool mixes_sides(const NodeColumn& column) {
  const std::vector<std::uint8_t>& sides = column.graph.node_set().sides;
  const auto side = [&](Node node) { return sides[node]; };
  return !sides.empty() &&
         std::ranges::adjacent_find(column.nodes, std::not_equal_to(), side) != column.nodes.end();
}

void insert_columns(Table& table, std::size_t place, std::vector<Column> columns) {
  table.columns.insert(table.columns.begin() + static_cast<std::ptrdiff_t>(place),
                       std::make_move_iterator(columns.begin()),
                       std::make_move_iterator(columns.end()));
}

}  // namespace

Option show_option() {
  return {"show", Type::texts, "Put this attribute of the nodes beside their ids", "COLUMN"};
}

void settle_shown(Request& request, const Graph& graph) {
  if (!request.given("show")) return;
  std::vector<Graph> graphs{graph};
  for (const Option& row : request.command().options) {
    const auto* other = std::get_if<std::shared_ptr<const Engine>>(&request.value(row.name));
    if (other != nullptr) graphs.push_back((*other)->graph());
  }
  const auto find = [&](const std::string& name) -> const Attribute* {
    for (const Graph& one : graphs) {
      if (const Attribute* found = find_attribute(one, name)) return found;
    }
    return nullptr;
  };
  Texts exact;
  for (const std::string& given : request.get<Texts>("show")) {
    for (const std::string& name : find(given) != nullptr ? Texts{given} : split_at(given, ',')) {
      const Attribute* found = find(name);
      if (found == nullptr) {
        const std::vector<Attribute>& known = graph.node_set().attributes;
        const auto quoted = [&](std::size_t index) { return in_quotes(known[index].name); };
        throw Error(
            fmt::format("{}: the nodes have no attribute {}; {}", option("show"), in_quotes(name),
                        known.empty() ? option("attributes") + " adds a table of them"
                                      : "they have " + io::listing(known.size(), 20, quoted)));
      }
      if (std::ranges::count(exact, found->name) == 0) exact.push_back(found->name);
    }
  }
  request.set("show", std::move(exact));
}

void annotate(const Request& resolved, Table& table) {
  std::vector<std::pair<std::string, const NodeColumn*>> ends;
  std::size_t after_nodes = 0;
  for (std::size_t place = 0; place < table.columns.size(); ++place) {
    const auto* nodes = std::get_if<NodeColumn>(&table.columns[place].cells);
    if (nodes == nullptr || resolved.command().find("show") == nullptr) continue;
    ends.emplace_back(table.columns[place].name, nodes);
    after_nodes = place + 1;
  }
  std::vector<Column> shown;
  for (const std::string& name : shown_attributes(resolved)) {
    for (const auto& [heading, nodes] : ends) {
      const Attribute* attribute = find_attribute(nodes->graph, name);
      if (attribute == nullptr) continue;
      shown.push_back(
          attribute_column(annotation_name(table, heading, name), *attribute, nodes->nodes));
    }
  }
  std::vector<Column> sides;
  for (const auto& [heading, nodes] : ends) {
    const bool first = nodes == ends[0].second;
    // Without an option of their own, the targets' side follows from the sources'.
    const char* name = first ? "side" : "target-side";
    if (resolved.command().find(name) != nullptr ? asks_for_both(resolved, name)
                                                 : sides.empty() && mixes_sides(*nodes)) {
      sides.push_back(side_column(first ? "side" : heading + "_side", *nodes));
    }
  }
  insert_columns(table, after_nodes, std::move(shown));
  insert_columns(table, table.columns.size(), std::move(sides));
}

void annotate_items(const Request& resolved, const Graph& graph,
                    std::span<const std::optional<Node>> items, Table& table) {
  NodeColumn column{graph};
  for (const auto item : items) column.nodes.push_back(item.value_or(no_node));
  std::vector<Column> shown;
  for (const std::string& name : shown_attributes(resolved)) {
    shown.push_back(attribute_column("item_" + name, *find_attribute(graph, name), column.nodes));
  }
  const auto item = std::ranges::find(table.columns, "item", &Column::name);
  insert_columns(table, 1 + (item - table.columns.begin()), std::move(shown));
  if (graph.two_mode()) table.columns.push_back(side_column("side", column));
}

}  // namespace nodekin::api
