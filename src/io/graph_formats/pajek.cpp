// Pajek networks and projects, after the manual by Batagelj and Mrvar.
//
// A file is a run of sections, each under a starred keyword. They are found first, because a
// project's partitions and vectors also say *Vertices, and it may hold several networks. Then only
// the chosen network's sections are read. Its relations are pooled, and its times are ignored.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <set>
#include <vector>

#include "core/memory.hpp"
#include "core/parallel.hpp"
#include "core/wording.hpp"
#include "io/graph_formats/common.hpp"
#include "io/graph_formats/entities.hpp"
#include "io/graph_formats/parsers.hpp"

namespace nodekin::io {
namespace {

constexpr std::string_view comment_marks = "%#";

enum class SectionKind : std::uint8_t {
  network,
  other_object,
  vertices,
  pairs,
  lists,
  matrix,
  unknown
};

struct Keyword {
  std::string_view word;
  SectionKind kind;
  Direction direction = Direction::directed;
};

Keyword find_keyword(std::string_view word) {
  static constexpr auto keywords = std::to_array<Keyword>({
      {"*network", SectionKind::network},
      {"*vertices", SectionKind::vertices},
      {"*arcs", SectionKind::pairs},
      {"*edges", SectionKind::pairs, Direction::undirected},
      {"*arcslist", SectionKind::lists},
      {"*edgeslist", SectionKind::lists, Direction::undirected},
      {"*matrix", SectionKind::matrix},
      {"*partition", SectionKind::other_object},
      {"*vector", SectionKind::other_object},
      {"*permutation", SectionKind::other_object},
      {"*cluster", SectionKind::other_object},
      {"*hierarchy", SectionKind::other_object},
  });
  for (const Keyword& keyword : keywords) {
    if (is_word(word.substr(0, word.find(':')), keyword.word)) return keyword;
  }
  return {word, SectionKind::unknown};
}

struct Section {
  Keyword keyword;
  std::string_view arguments;  // The rest of the keyword's line.
  std::string_view body;
};

std::vector<Section> find_sections(const Input& input) {
  const std::string_view text = input.text;
  std::vector<Section> sections;
  for (std::size_t star = 0; (star = text.find('*', star)) != std::string_view::npos; ++star) {
    check_stop(input.context);
    std::size_t start = star;
    while (start > 0 && is_blank(text[start - 1])) --start;
    if (start > 0 && !is_line_end(text[start - 1])) continue;
    if (!sections.empty()) sections.back().body.remove_suffix(text.size() - start);
    std::string_view rest = text.substr(star);
    std::string_view line = take_line(rest);
    sections.push_back({find_keyword(take_word(line)), trimmed(line), rest});
    if (sections.size() % 65536 != 0) continue;
    require_memory(input.context, 4.0 * sizeof(Section) * static_cast<double>(sections.size()),
                   printable(input.name) + ": its list of sections");
  }
  return sections;
}

// The chosen network's *Vertices, and the sections of links after it.
std::span<const Section> choose_network(const Input& input, std::span<const Section> sections) {
  std::vector<std::string_view> names;
  std::vector<std::span<const Section>> networks;
  for (std::size_t index = 0; index < sections.size(); ++index) {
    const auto [keyword, arguments, body] = sections[index];
    if (keyword.kind >= SectionKind::pairs && keyword.kind != SectionKind::unknown) {
      input.fail(arguments, "links come here without a network's *Vertices line before them");
    }
    const SectionKind before = index == 0 ? SectionKind::unknown : sections[index - 1].keyword.kind;
    if (keyword.kind != SectionKind::vertices || before == SectionKind::other_object) continue;
    std::size_t count = 1;
    while (index + count < sections.size() &&
           sections[index + count].keyword.kind >= SectionKind::pairs) {
      ++count;
    }
    names.push_back(before == SectionKind::network ? sections[index - 1].arguments : "");
    networks.push_back(sections.subspan(index, count));
    index += count - 1;
  }
  return networks[choose_graph(input, names)];
}

// NetworkX does not escape quotes inside a label. So the closing quote is the first one that ends
// a word and leaves the inner quotes paired, or failing that, the first one that ends a word.
std::string_view label_of(const Input& input, std::string_view line) {
  if (!line.starts_with('"')) return take_word(line);
  std::size_t close = 0;
  bool paired = true;
  for (std::size_t end = 1; (end = line.find('"', end)) != std::string_view::npos; ++end) {
    const bool ends_word = end + 1 == line.size() || is_blank(line[end + 1]);
    if (ends_word && (paired || close == 0)) close = end;
    if (ends_word && paired) break;
    paired = !paired;
  }
  if (close == 0) input.fail(line, "the label has no closing quote");
  // An empty label keeps its quotes. Otherwise one such label would make all nodes go by their ids.
  return close == 1 ? line.substr(0, 2) : line.substr(1, close - 1);
}

// After a link's ends may come a weight, then named drawing options, times or a comment.
bool states_weight(std::string_view word, std::string_view rest) {
  if (word.empty() || word[0] == '[' || word[0] == '%') return false;
  if (word[0] < 'A' || trimmed(rest).empty()) return true;
  constexpr std::array no_numbers{"nan", "na", "inf", "infinity", "none", "null"};
  return std::ranges::any_of(no_numbers, [&](const char* name) { return is_word(word, name); });
}

class PajekReader {
 public:
  explicit PajekReader(const Input& input) : input_(&input) {}

  Parsed read(std::span<const Section> sections) && {
    read_vertices(sections.front());
    std::vector<Direction> directions;
    std::set<std::string_view> relations;
    for (const Section& section : sections.subspan(1)) {
      read_links(section);
      if (directions.size() == parsed_.records.sources.size()) continue;
      const bool incidence = section.keyword.kind == SectionKind::matrix && left_ != 0;
      directions.resize(parsed_.records.sources.size(),
                        incidence ? Direction::undirected : section.keyword.direction);
      if (section.arguments.starts_with(':')) {
        std::string_view numbered = section.arguments.substr(1);
        relations.insert(take_word(numbered));
      }
    }
    if (relations.size() > 1) {
      parsed_.remarks.push_back(counted(relations.size(), "relation") + " pooled");
    }
    state_direction(*input_, parsed_, directions);
    return std::move(parsed_);
  }

 private:
  void read_vertices(const Section& section) {
    std::string_view arguments = section.arguments.substr(0, section.arguments.find('%'));
    nodes_ = take_count(*input_, arguments, "the number of vertices");
    input_->require_size(arguments, nodes_, 0);
    if (!trimmed(arguments).empty()) {
      left_ = take_count(*input_, arguments, "the number of vertices in the first mode");
      if (left_ > nodes_) input_->fail(arguments, "the first mode is larger than the network");
      if (left_ == nodes_) left_ = 0;
    }
    read_labels(section.body);
    parsed_.ids = numbered_names(nodes_, input_->context);
    if (left_ != 0) parsed_.set_sides(left_);
  }

  // Vertices may be listed in any order, or only some of them.
  void read_labels(std::string_view body) {
    std::vector<std::pair<Node, std::string_view>> listed;
    std::vector<bool> seen(nodes_);
    bool labelled = false;
    for (Lines lines(body, input_->context); auto line = lines.next_content(comment_marks);) {
      const Node node = take_node(*input_, *line, nodes_);
      if (seen[node]) input_->fail(*line, fmt::format("vertex {} is listed twice", node + 1));
      seen[node] = true;
      labelled |= !listed.emplace_back(node, label_of(*input_, trimmed(*line))).second.empty();
    }
    if (!labelled) return;
    if (!std::ranges::is_sorted(listed)) std::ranges::sort(listed);
    auto next = listed.begin();
    parallel_each(serial(input_->context), nodes_, 65536, [&](std::uint64_t node) {
      const bool has_line = next != listed.end() && next->first == node;
      parsed_.labels.push_back(has_line ? decode_entities(next++->second) : "");
    });
  }

  void read_links(const Section& section) {
    if (section.keyword.kind == SectionKind::unknown) {
      input_->fail(section.arguments,
                   fmt::format("{} is not supported; links go under *Arcs, *Edges, *Arcslist, "
                               "*Edgeslist or *Matrix",
                               in_quotes(section.keyword.word)));
    }
    if (section.keyword.kind == SectionKind::matrix) {
      read_matrix(section);
      return;
    }
    read_in_pieces(*input_, section.body, parsed_, [&](std::string_view piece, Parsed& found) {
      for (Lines lines(piece, input_->context); auto line = lines.next_content(comment_marks);) {
        read_line(*line, section.keyword.kind, found);
      }
    });
  }

  void read_line(std::string_view line, SectionKind kind, Parsed& found) const {
    // A line may name its own relation, as in "2: 5 7".
    const auto digits = std::ranges::find_if_not(line, is_digit) - line.begin();
    if (line.substr(digits).starts_with(':')) line.remove_prefix(digits + 1);
    const Node source = take_node(*input_, line, nodes_);
    if (kind == SectionKind::pairs) {
      const Node target = take_target(source, line);
      if (const std::string_view word = take_word(line); states_weight(word, line)) {
        found.add(source, target, input_->weight(word));
      } else {
        found.add(source, target);
      }
      return;
    }
    while (!(line = trimmed(line)).empty() && line[0] != '%') {
      // In a list, a minus sign only asks for a dotted line.
      if (line[0] == '-') line.remove_prefix(1);
      found.add(source, take_target(source, line));
    }
  }

  Node take_target(Node source, std::string_view& line) const {
    const Node target = take_node(*input_, line, nodes_);
    if (left_ != 0 && (source < left_) == (target < left_) && input_->options.two_mode != false) {
      input_->fail(line, fmt::format("vertices {} and {} are in the same mode of a two-mode "
                                     "network; {} allows that",
                                     source + 1, target + 1, option("one-mode")));
    }
    return target;
  }

  // A two-mode matrix has the first mode as rows and the second as columns. Rows may wrap.
  void read_matrix(const Section& section) {
    const std::uint64_t rows = left_ == 0 ? nodes_ : left_;
    const std::uint64_t columns = nodes_ - left_;
    const auto fail_shape = [&](std::string_view place, std::string_view fault) {
      input_->fail(place, fmt::format("the matrix has {} than its {} rows of {} values", fault,
                                      rows, columns));
    };
    Pair cell{0, static_cast<Node>(left_)};
    Lines lines(section.body, input_->context);
    while (auto line = lines.next_content(comment_marks)) {
      while (!line->empty()) {
        if (cell.source == rows) fail_shape(*line, "more");
        add_cell(*input_, parsed_, cell, take_word(*line));
        if (++cell.target == nodes_) cell = {cell.source + 1, static_cast<Node>(left_)};
      }
    }
    if (cell.source < rows) fail_shape(section.arguments, "less");
  }

  const Input* input_;
  Parsed parsed_;
  std::uint64_t nodes_ = 0;
  std::uint64_t left_ = 0;  // The size of the first mode, or 0 if there is one mode.
};

}  // namespace

// Titles may come first, and in a project a cluster's members.
bool sniff_pajek(const Input& input) {
  Lines lines(input.text, input.context);
  for (int row = 0; row < 100; ++row) {
    auto line = lines.next_content(comment_marks);
    if (!line) break;
    if (find_keyword(take_word(*line)).kind <= SectionKind::vertices) return true;
  }
  return false;
}

Parsed parse_pajek(const Input& input) {
  const std::vector<Section> sections = find_sections(input);
  return PajekReader(input).read(choose_network(input, sections));
}

}  // namespace nodekin::io
