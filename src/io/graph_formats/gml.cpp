// GML, after Himsolt's specification: a list of keys, each with a number, a string or a list.
//
// Ids may be any text, labels may be absent and edges may repeat, as in the files that NetworkX,
// igraph, Gephi and yEd write. Lists that do not matter are skipped without recursion.
#include <fmt/format.h>

#include <vector>

#include "core/parallel.hpp"
#include "core/wording.hpp"
#include "io/graph_formats/common.hpp"
#include "io/graph_formats/entities.hpp"
#include "io/graph_formats/parsers.hpp"
#include "io/graph_formats/property_graph.hpp"
#include "io/limits.hpp"

namespace nodekin::io {
namespace {

// A bracket, a word, or a string with its quotes. Empty at the end.
std::string_view take_gml_token(std::string_view& text) {
  const auto is_space = [](char letter) { return static_cast<unsigned char>(letter) <= ' '; };
  const auto is_mark = [](char letter) { return letter == '[' || letter == ']' || letter == '"'; };
  while (!text.empty() && (is_space(text[0]) || text[0] == '#')) {
    if (text[0] == '#') {
      take_line(text);
    } else {
      text.remove_prefix(1);
    }
  }
  if (text.empty()) return text;
  std::size_t length = 1;
  if (text[0] == '"') {
    length = std::min(text.find('"', 1), text.size() - 1) + 1;
  } else if (!is_mark(text[0])) {
    while (length < text.size() && !is_space(text[length]) && !is_mark(text[length])) ++length;
  }
  const std::string_view token = text.substr(0, length);
  text.remove_prefix(length);
  return token;
}

bool is_gml_key(std::string_view token) {
  return !token.empty() && static_cast<unsigned char>(token[0]) >= 'A' && token[0] != '[' &&
         token[0] != ']' && !token.ends_with('\\');
}

struct GmlEntry {
  std::string_view key;
  std::string_view value;  // "[" for a list, whose entries follow.

  [[nodiscard]] bool is_list() const { return value == "["; }
  [[nodiscard]] std::string_view unquoted() const {
    if (value[0] == '"') return value.substr(1, value.size() - 2);
    // Under NumPy 2, NetworkX writes a number as NP.FLOAT64(2.5).
    if (!value.starts_with("NP.") || !value.ends_with(')')) return value;
    return value.substr(0, value.size() - 1).substr(value.find('(') + 1);
  }
  [[nodiscard]] std::string text() const { return decode_entities(unquoted()); }
};

class GmlReader {
 public:
  explicit GmlReader(const Input& input) : input_(&input), rest_(input.text) {}

  // Keeps the first graph as it parses, so only a file with several graphs needs a second pass.
  Parsed read_file() {
    std::optional<Parsed> first;
    std::vector<std::string_view> names;
    std::vector<GmlReader> starts;
    while (const auto entry = next()) {
      if (!entry->is_list()) continue;
      if (!is_word(entry->key, "graph")) {
        skip_list();
        continue;
      }
      starts.push_back(*this);
      Parsed graph = read_graph(names.emplace_back());
      if (!first) first = std::move(graph);
    }
    const std::size_t chosen = choose_graph(*input_, names);
    if (first && chosen == 0) return std::move(*first);
    return starts[chosen].read_graph(names[chosen]);
  }

 private:
  // The next entry of the current list, or nothing at its end.
  std::optional<GmlEntry> next() {
    check_stop(input_->context);
    const std::string_view key = take_gml_token(rest_);
    if (key.empty() && depth_ > 0)
      input_->fail(key, "the file ends before its ]; is it cut short?");
    if (key.empty()) return std::nullopt;
    if (key == "]" && depth_ > 0) {
      --depth_;
      return std::nullopt;
    }
    if (!is_gml_key(key)) {
      input_->fail(key, fmt::format("expected a key, but found {}; check the brackets and quotes",
                                    in_quotes(key)));
    }
    const GmlEntry entry{key, take_gml_token(rest_)};
    if (entry.value.empty() || entry.value == "]") {
      input_->fail(key, fmt::format("{} has no value", in_quotes(key)));
    }
    if (entry.value[0] == '"' && (entry.value.size() == 1 || !entry.value.ends_with('"'))) {
      input_->fail(entry.value, "the string has no closing quote");
    }
    if (entry.is_list() && ++depth_ > limits::nesting) {
      input_->fail(key, fmt::format("lists nest deeper than the limit of {}", limits::nesting));
    }
    return entry;
  }

  void skip_list() {
    for (const std::size_t inside = depth_; depth_ >= inside;) next();
  }

  // The next entry of the current list that is not a list itself.
  std::optional<GmlEntry> next_value() {
    auto entry = next();
    for (; entry && entry->is_list(); entry = next()) skip_list();
    return entry;
  }

  [[nodiscard]] Direction direction_of(const GmlEntry& entry) const {
    const std::string_view flag = entry.unquoted();
    if (flag == "1" || is_word(flag, "true")) return Direction::directed;
    if (flag == "0" || is_word(flag, "false")) return Direction::undirected;
    input_->fail(entry.key, fmt::format("'directed' must be 0 or 1, not {}", in_quotes(flag)));
  }

  void set_once(std::optional<std::string>& field, const GmlEntry& entry) const {
    if (field) input_->fail(entry.key, fmt::format("{} is given twice", in_quotes(entry.key)));
    field = entry.text();
  }

  Parsed read_graph(std::string_view& name) {
    PropertyGraph graph(*input_);
    Direction direction = Direction::undirected;
    while (const auto entry = next()) {
      if (!entry->is_list()) {
        if (is_word(entry->key, "directed")) direction = direction_of(*entry);
        if (is_word(entry->key, "name") || is_word(entry->key, "label")) name = entry->unquoted();
      } else if (is_word(entry->key, "node")) {
        read_node(entry->key, graph);
      } else if (is_word(entry->key, "edge")) {
        read_edge(entry->key, graph);
      } else {
        skip_list();
      }
    }
    return std::move(graph).finish(direction);
  }

  void read_node(std::string_view place, PropertyGraph& graph) {
    std::optional<std::string> id;
    while (const auto entry = next_value()) {
      if (entry->key == "id" || (!id && is_word(entry->key, "id"))) set_once(id, *entry);
      if (entry->key == "id") continue;
      graph.node_attributes().set(graph.next_node(), entry->key, entry->text(),
                                  entry->value[0] == '"' ? CellType::text : CellType::inferred);
    }
    graph.add_node(place, id);
  }

  void read_edge(std::string_view place, PropertyGraph& graph) {
    std::optional<std::string> source;
    std::optional<std::string> target;
    Direction direction = Direction::unstated;
    while (const auto entry = next_value()) {
      // Keys differ by case, so a later `Source` is only an attribute.
      if (entry->key == "source" || (!source && is_word(entry->key, "source"))) {
        set_once(source, *entry);
      } else if (entry->key == "target" || (!target && is_word(entry->key, "target"))) {
        set_once(target, *entry);
      } else if (entry->key == "directed") {
        direction = direction_of(*entry);
      } else {
        graph.describe_edge(graph.next_edge(), entry->key, entry->key, entry->unquoted());
      }
    }
    graph.add_edge(place, source, target, direction);
  }

  const Input* input_;
  std::string_view rest_;
  std::size_t depth_ = 0;
};

}  // namespace

// Only a few entries, such as Creator and Version, come before the graph.
bool sniff_gml(const Input& input) {
  std::string_view text = input.text.substr(0, std::size_t{1} << 20U);
  for (int count = 0; count < 200; ++count) {
    const std::string_view key = take_gml_token(text);
    if (key == "]") continue;
    if (!is_gml_key(key)) break;
    if (take_gml_token(text) == "[" && is_word(key, "graph")) return true;
  }
  return input.extension() == "gml";
}

Parsed parse_gml(const Input& input) { return GmlReader(input).read_file(); }

}  // namespace nodekin::io
