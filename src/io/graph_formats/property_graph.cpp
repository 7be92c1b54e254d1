#include "io/graph_formats/property_graph.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "core/parallel.hpp"
#include "core/wording.hpp"
#include "io/naming.hpp"
#include "io/scanner.hpp"

namespace nodekin::io {
namespace {

constexpr Node undeclared = ~Node{0};
constexpr std::uint8_t no_side = 2;
// Sentinels in a column of weights, whose real values are finite.
constexpr double absent = HUGE_VAL;
constexpr double no_number = -HUGE_VAL;
constexpr std::size_t size_check_interval = 65536;
constexpr std::size_t intern_batch = 64;

// Numbers that NetworkX, D3 and Cytoscape put on edges, and that nobody would want as weights.
bool is_bookkeeping(std::string_view name) {
  constexpr std::array names{"id", "key", "index", "suid", "selected"};
  return std::ranges::any_of(names, [&](const char* known) { return is_word(name, known); });
}

}  // namespace

PropertyGraph::PropertyGraph(const Input& input) : input_(&input), node_attributes_(input) {
  const std::vector<std::string>& columns = input.options.columns;
  if (columns.size() > 1 && !(is_word(columns[0], "source") && is_word(columns[1], "target"))) {
    input.fail("this format states each edge's ends, so " + option("columns") +
               " can only choose the weight, as in " + option("columns", "source,target,weight"));
  }
  if (input.options.build.unweighted) return;
  if (columns.size() > 2) {
    weight_columns_.push_back({lower_case(columns[2])});
  } else {
    for (const char* name : {"weight", "value"}) weight_columns_.push_back({name});
  }
}

Node PropertyGraph::number(std::string_view place, std::string_view id) {
  const Node number = ids_.intern(id);
  if (number == positions_.size()) {
    if (number % size_check_interval == 0) input_->require_size(place, number, edges_.size());
    positions_.push_back(undeclared);
    first_seen_.push_back(place.data());
  }
  return number;
}

Node PropertyGraph::add_node(std::string_view place, std::optional<std::string_view> id) {
  if (!id || id->empty()) input_->fail(place, "the node has no id");
  const Node node = number(place, *id);
  if (positions_[node] != undeclared) {
    input_->fail(place, fmt::format("node {} is declared twice", in_quotes(*id)));
  }
  positions_[node] = next_node();
  declared_.push_back(*id);
  return positions_[node];
}

std::optional<Node> PropertyGraph::find_node(std::string_view id) const {
  const auto node = ids_.find(id);
  if (!node || positions_[*node] == undeclared) return std::nullopt;
  return positions_[*node];
}

bool PropertyGraph::prefers(std::string_view name) const {
  return !weight_columns_.empty() && is_word(name, weight_columns_.front().name);
}

PropertyGraph::WeightColumn* PropertyGraph::find_weight_column(std::string_view name,
                                                               std::string_view cell) {
  for (WeightColumn& attribute : weight_columns_) {
    if (is_word(name, attribute.name)) return &attribute;
  }
  if (unused_attribute_.empty() && !is_bookkeeping(name) && to_number(trimmed(cell))) {
    unused_attribute_ = name;
  }
  return nullptr;
}

void PropertyGraph::describe_edge(std::size_t edge, std::string_view place, std::string_view name,
                                  std::string_view cell) {
  WeightColumn* attribute = find_weight_column(name, cell);
  if (attribute == nullptr) return;
  const auto value = to_number(trimmed(cell));
  if (edge >= attribute->values.size()) attribute->values.resize(edge + 1, absent);
  attribute->values[edge] = value.value_or(no_number);
  attribute->has_number |= value.has_value();
  if (!value && !attribute->first_bad) attribute->first_bad = {place, std::string(cell)};
}

void PropertyGraph::set_edge_default(std::string_view place, std::string_view name,
                                     std::string_view cell) {
  if (WeightColumn* attribute = find_weight_column(name, cell)) {
    attribute->default_cell = {place, std::string(cell)};
    attribute->has_number |= to_number(trimmed(cell)).has_value();
  }
}

std::size_t PropertyGraph::add_edge(std::string_view place, std::optional<std::string_view> source,
                                    std::optional<std::string_view> target, Direction direction) {
  if (!source || !target) {
    input_->fail(place, source ? "the edge has no target" : "the edge has no source");
  }
  if (edges_.size() % size_check_interval == 0) {
    input_->require_size(place, ids_.size(), 2 * edges_.size());
  }
  edges_.emplace_back();
  directions_.push_back(direction);
  for (const std::string_view id : {*source, *target}) {
    ids_.prefetch_slot(Interner::hash(id));
    waiting_ends_.push_back(id);
  }
  waiting_places_.push_back(place);
  if (waiting_places_.size() == intern_batch) number_waiting_ends();
  return edges_.size() - 1;
}

void PropertyGraph::number_waiting_ends() {
  const std::span edges = std::span(edges_).last(waiting_places_.size());
  for (std::size_t edge = 0; edge < edges.size(); ++edge) {
    edges[edge] = {number(waiting_places_[edge], waiting_ends_[2 * edge]),
                   number(waiting_places_[edge], waiting_ends_[(2 * edge) + 1])};
  }
  waiting_places_.clear();
  waiting_ends_.bytes.clear();
  waiting_ends_.offsets.resize(1);
}

// A `value` that is never a number is a description, but a bad `weight` is an error.
const PropertyGraph::WeightColumn* PropertyGraph::choose_weight() const {
  if (weight_columns_.empty()) return nullptr;
  if (weight_columns_.front().first_bad) return &weight_columns_.front();
  const auto found = std::ranges::find_if(weight_columns_, &WeightColumn::has_number);
  if (found != weight_columns_.end()) return &*found;
  if (input_->options.columns.size() > 2) {
    input_->fail(fmt::format("no edge has the attribute {} that {} names as the weight",
                             in_quotes(input_->options.columns[2]), option("columns")));
  }
  return nullptr;
}

void PropertyGraph::finish_nodes(Parsed& parsed) {
  if (const auto found = std::ranges::find(positions_, undeclared); found != positions_.end()) {
    const std::size_t node = found - positions_.begin();
    input_->fail({first_seen_[node], 0}, fmt::format("the edge ends at {}, but no node has that id",
                                                     in_quotes(ids_.names()[node])));
  }
  Names labels = node_attributes_.text("label", next_node());
  Names names = node_attributes_.text("name", next_node());
  const bool by_name =
      !names.bytes.empty() && (labels.empty() || first_unfit(labels, input_->context));
  parsed.labels = std::move(by_name ? names : labels);
  parsed.ids = std::move(declared_);
  node_attributes_.finish(parsed);
}

void PropertyGraph::finish_edges(Parsed& parsed, Direction usual) {
  const WeightColumn* weight = choose_weight();
  // Fails, unless such edges are to be skipped.
  const auto read = [&](const Cell& cell) { return input_->weight(cell.text, cell.place); };
  if (weight != nullptr && weight->first_bad) read(*weight->first_bad);
  std::optional<std::optional<double>> default_weight;
  std::uint64_t without_weight = 0;
  std::size_t kept = 0;
  parallel_each(serial(input_->context), edges_.size(), 65536, [&](std::size_t edge) {
    const Node source = positions_[edges_[edge].source];
    const Node target = positions_[edges_[edge].target];
    const double value =
        weight != nullptr && edge < weight->values.size() ? weight->values[edge] : absent;
    if (value != absent) {
      parsed.add(source, target, value == no_number ? std::nullopt : std::optional(value));
    } else if (weight != nullptr && weight->default_cell) {
      if (!default_weight) default_weight = read(*weight->default_cell);
      parsed.add(source, target, *default_weight);
    } else {
      parsed.add(source, target);
      ++without_weight;
    }
    if (kept == parsed.records.sources.size()) return;
    directions_[kept++] = directions_[edge] == Direction::unstated ? usual : directions_[edge];
  });
  directions_.resize(kept);
  if (weight != nullptr && without_weight != 0) {
    parsed.remarks.push_back(counted(without_weight, "edge") + " without a weight taken as 1");
  }
  if (weight == nullptr && !weight_columns_.empty() && !unused_attribute_.empty()) {
    parsed.remarks.push_back(
        option("columns", "source,target," + printable(unused_attribute_.substr(0, 80))) +
        " would give weights");
  }
}

// Unless every node states its side, sources go left and targets right. A node that is both is an
// error here: it was declared as one node, and an undirected edge may be written either way round.
void PropertyGraph::finish_sides(Parsed& parsed) const {
  const auto nodes = static_cast<Node>(parsed.ids.size());
  std::vector<std::uint8_t>& sides = parsed.sides;
  sides.assign(nodes, no_side);
  for (const char* name : {"type", "bipartite"}) {
    const Names cells = node_attributes_.text(name, nodes);
    for (Node node = 0; node < cells.size(); ++node) {
      if (to_number(cells[node]) == 0 || is_word(cells[node], "false")) sides[node] = 0;
      if (to_number(cells[node]) == 1 || is_word(cells[node], "true")) sides[node] = 1;
    }
  }
  if (std::ranges::count(sides, no_side) != 0) {
    sides.assign(nodes, 0);
    for (const Node target : parsed.records.targets) sides[target] = 1;
  }
  for (std::size_t edge = 0; edge < parsed.records.sources.size(); ++edge) {
    const Node source = parsed.records.sources[edge];
    const Node target = parsed.records.targets[edge];
    if (sides[source] != sides[target]) continue;
    input_->fail(fmt::format(
        "{} and {} are linked but on the same side; for {}, give every "
        "node the attribute 'bipartite', 0 or 1",
        in_quotes(parsed.ids[source]), in_quotes(parsed.ids[target]), option("two-mode")));
  }
}

Parsed PropertyGraph::finish(Direction usual) && {
  number_waiting_ends();
  Parsed parsed;
  finish_nodes(parsed);
  finish_edges(parsed, usual);
  if (input_->options.two_mode == true) finish_sides(parsed);
  parsed.records.direction = usual;
  state_direction(*input_, parsed, directions_);
  return parsed;
}

}  // namespace nodekin::io
