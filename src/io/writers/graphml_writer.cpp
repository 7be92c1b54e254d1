// A graph and its predicted links as GraphML 1.0, streamed in pieces so that no tree is held.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <iterator>
#include <numeric>
#include <set>
#include <tuple>
#include <vector>

#include "core/parallel.hpp"
#include "core/wording.hpp"
#include "io/naming.hpp"
#include "nodekin/write.hpp"

namespace nodekin::io {
namespace {

// XML 1.0 has no way to write most control codes, U+FFFE or U+FFFF, so those are spelled out.
std::string xml_escaped(std::string_view text) {
  std::string escaped;
  while (!text.empty()) {
    const std::size_t length = utf8_length(text);
    const auto lead = static_cast<unsigned char>(text[0]);
    const bool forbidden =
        length == 0 || text.starts_with("\xef\xbf\xbe") || text.starts_with("\xef\xbf\xbf");
    if (std::string_view("&<>\"\t\n\r").find(text[0]) != std::string_view::npos) {
      escaped += fmt::format("&#{};", lead);
    } else if (forbidden || lead < 0x20) {
      escaped += fmt::format("\\x{:02x}", lead);
    } else {
      escaped += text.substr(0, length);
    }
    text.remove_prefix(forbidden ? 1 : length);
  }
  return escaped;
}

// An empty text is a missing value.
std::string xml_cell(const Buffer<double>& cells, std::size_t row) {
  if (std::isinf(cells[row])) return cells[row] < 0 ? "-Infinity" : "Infinity";
  return std::isnan(cells[row]) ? "" : fmt::format("{}", cells[row]);
}
template <class Integers>
  requires std::integral<typename Integers::value_type>
std::string xml_cell(const Integers& cells, std::size_t row) {
  return std::to_string(cells[row]);
}
std::string xml_cell(const Names& cells, std::size_t row) { return xml_escaped(cells[row]); }
std::string xml_cell(const std::vector<std::string>& cells, std::size_t row) {
  return xml_escaped(cells[row]);
}
std::string xml_cell(const NodeColumn& cells, std::size_t row) {
  return xml_cell(cells.graph.names(), cells.nodes[row]);
}

template <class Cells>
constexpr std::string_view graphml_type() {
  if constexpr (std::is_same_v<Cells, Buffer<double>>) return "double";
  if constexpr (std::is_same_v<Cells, Buffer<std::uint32_t>>) return "long";
  if constexpr (std::is_same_v<Cells, std::vector<std::uint8_t>>) return "int";
  return "string";
}

template <class Cells>
const Cells* find_cells(const Table& table, std::string_view name) {
  const auto found = std::ranges::find(table.columns, name, &Column::name);
  return found == table.columns.end() ? nullptr : std::get_if<Cells>(&found->cells);
}

class GraphmlWriter {
 public:
  GraphmlWriter(Output& output, const Table& links, const NodeColumn& sources,
                const NodeColumn& targets, const Context& context)
      : output_(&output),
        links_(&links),
        sources_(&sources),
        targets_(&targets),
        graph_(sources.graph),
        context_(&context) {}

  void write() {
    text_ =
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
        "<graphml xmlns=\"http://graphml.graphdrawing.org/xmlns\">\n";
    declare_node_keys(choose_ids());
    declare_edge_keys();
    text_ += fmt::format("<graph edgedefault=\"{}directed\">\n", graph_.directed() ? "" : "un");
    for (Node node = 0; node < graph_.nodes(); ++node) {
      text_.append("<node id=\"").append(ids_[node]).append("\">");
      finish_element("node", node_keys_, node);
    }
    write_edges();
    for (const std::size_t row : distinct_links()) {
      start_edge(sources_->nodes[row], targets_->nodes[row], true);
      finish_element("edge", link_keys_, row);
    }
    output_->write(text_ + "</graph>\n</graphml>\n", *context_);
  }

 private:
  struct Key {
    std::string id;
    std::function<std::string(std::size_t row)> cell;
  };

  // Returns whether the names can be the ids. The two sides of a graph may share names.
  bool choose_ids() {
    for (Node node = 0; node < graph_.nodes(); ++node)
      ids_.push_back(xml_cell(graph_.names(), node));
    if (!first_unfit(ids_, *context_)) return true;
    ids_ = {};
    for (Node node = 0; node < graph_.nodes(); ++node) ids_.push_back(fmt::format("n{}", node));
    return false;
  }

  void declare(std::string_view id, std::string_view owner, std::string_view name,
               std::string_view type) {
    text_ += fmt::format("<key id=\"{}\" for=\"{}\" attr.name=\"{}\" attr.type=\"{}\"/>\n", id,
                         owner, name, type);
  }

  // A name that is taken gets an underscore.
  template <class Cells>
  void add_key(std::string_view owner, std::string_view wanted, const Cells& cells) {
    std::string name = xml_escaped(wanted);
    while (!taken_.emplace(owner, name).second) name += '_';
    Key key{fmt::format("d{}", taken_.size()),
            [&cells](std::size_t row) { return xml_cell(cells, row); }};
    declare(key.id, owner, name, graphml_type<Cells>());
    (owner == "node" ? node_keys_ : link_keys_).push_back(std::move(key));
  }

  void declare_node_keys(bool ids_are_names) {
    const NodeSet& nodes = graph_.node_set();
    const auto has = [&](std::string_view name) {
      return std::ranges::find(nodes.attributes, name, &Attribute::name) != nodes.attributes.end();
    };
    if (!ids_are_names || !has("label")) add_key("node", "label", nodes.names);
    if (!nodes.aliases.empty()) add_key("node", "alias", nodes.aliases);
    if (graph_.two_mode()) add_key("node", "bipartite", nodes.sides);
    for (const Attribute& attribute : nodes.attributes) {
      if (graph_.two_mode() && attribute.name == "bipartite") continue;
      std::visit([&](const auto& cells) { add_key("node", attribute.name, cells); },
                 attribute.values);
    }
  }

  void declare_edge_keys() {
    taken_.insert({{"edge", "weight"}, {"edge", "predicted"}});
    if (graph_.weighted()) declare("weight", "edge", "weight", "double");
    declare("predicted", "edge", "predicted", "boolean");
    for (const Column& column : links_->columns) {
      if (column.name == "source" || column.name == "target") continue;
      std::visit([&](const auto& cells) { add_key("edge", column.name, cells); }, column.cells);
    }
  }

  void add_data(std::string_view key, std::string_view cell) {
    if (cell.empty()) return;
    text_.append("<data key=\"").append(key).append("\">").append(cell).append("</data>");
  }

  void start_edge(Node source, Node target, bool predicted) {
    text_.append("<edge source=\"").append(ids_[source]);
    text_.append("\" target=\"").append(ids_[target]).append("\">");
    add_data("predicted", predicted ? "true" : "false");
  }

  void finish_element(std::string_view name, std::span<const Key> keys, std::size_t row) {
    for (const Key& key : keys) add_data(key.id, key.cell(row));
    text_.append("</").append(name).append(">\n");
    if (text_.size() < std::size_t{1} << 20U) return;
    output_->write(text_, *context_);
    text_.clear();
  }

  void write_edges() {
    const Adjacency& rows = graph_.out();
    for (Node node = 0; node < graph_.nodes(); ++node) {
      for (Offset entry = rows.offsets[node]; entry < rows.offsets[node + 1]; ++entry) {
        if (!graph_.directed() && rows.targets[entry] < node) continue;
        start_edge(node, rows.targets[entry], false);
        if (graph_.weighted()) add_data("weight", xml_cell(rows.weights, entry));
        finish_element("edge", {}, 0);
      }
    }
  }

  // The rows to write, in order. Both ends of an undirected link may list it; the better rank
  // stays.
  [[nodiscard]] std::vector<std::size_t> distinct_links() const {
    const auto* ranks = find_cells<Buffer<std::uint32_t>>(*links_, "rank");
    const auto ends = [&](std::size_t row) {
      const Pair pair{sources_->nodes[row], targets_->nodes[row]};
      return graph_.directed() ? pair : std::min(pair, Pair{pair.target, pair.source});
    };
    std::vector<std::size_t> rows(links_->rows());
    std::iota(rows.begin(), rows.end(), 0);
    std::ranges::sort(rows, {}, [&](std::size_t row) {
      return std::tuple(ends(row), ranks == nullptr ? 0 : (*ranks)[row], row);
    });
    rows.erase(std::ranges::unique(rows, {}, ends).begin(), rows.end());
    check_stop(*context_);
    std::ranges::sort(rows);
    return rows;
  }

  Output* output_;
  const Table* links_;
  const NodeColumn* sources_;
  const NodeColumn* targets_;
  Graph graph_;
  const Context* context_;
  Names ids_;  // Escaped.
  std::set<std::pair<std::string_view, std::string>> taken_;
  std::vector<Key> node_keys_;
  std::vector<Key> link_keys_;
  std::string text_;
};

}  // namespace
}  // namespace nodekin::io

namespace nodekin {

void write_graphml(Output& output, const Table& links, const Context& context) {
  const auto* sources = io::find_cells<NodeColumn>(links, "source");
  const auto* targets = io::find_cells<NodeColumn>(links, "target");
  if (sources == nullptr || targets == nullptr ||
      &sources->graph.node_set() != &targets->graph.node_set()) {
    throw UsageError("GraphML needs the columns 'source' and 'target', with nodes of one graph");
  }
  io::GraphmlWriter(output, links, *sources, *targets, context).write();
}

}  // namespace nodekin
