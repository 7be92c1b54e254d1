// Cytoscape's simple interaction format (SIF), after its manual. A line is a source, a relation and
// any number of targets, or a node alone. Tabs separate the cells if there are any, and else
// spaces.
//
// SIF has no marker and no weights, so the parser also checks that a file that is merely called
// .sif is not an edge list, whose weights it would take for nodes.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <vector>

#include "core/wording.hpp"
#include "io/delimited/headings.hpp"
#include "io/graph_formats/parsers.hpp"
#include "io/interner.hpp"
#include "io/scanner.hpp"

namespace nodekin::io {
namespace {

// Removes and returns the next cell that is not empty, without the quotes that R puts around it.
std::string_view take_sif_cell(std::string_view& line, bool tabs) {
  line = trimmed(line);
  const std::size_t close = line.starts_with('"') ? line.find('"', 1) : std::string_view::npos;
  const bool quoted = close != std::string_view::npos && close > 1 &&
                      (close + 1 == line.size() || line[close + 1] == (tabs ? '\t' : ' '));
  const std::size_t end = quoted ? close + 1 : std::min(line.find(tabs ? '\t' : ' '), line.size());
  const std::string_view cell = line.substr(0, end);
  line.remove_prefix(end);
  return quoted ? cell.substr(1, close - 1) : trimmed(cell);
}

// A name may start with #, so a comment needs a space after it.
std::optional<std::string_view> next_sif_line(Lines& lines) {
  auto line = lines.next_content();
  while (line && (line->starts_with("# ") || *line == "#")) line = lines.next_content();
  return line;
}

// Tabs at the end of a line are padding, and separate nothing.
bool uses_tabs(const Input& input) {
  if (input.text.find('\t') == std::string_view::npos) return false;
  for (Lines lines(input.text, input.context); const auto line = next_sif_line(lines);) {
    if (line->find('\t') != std::string_view::npos) return true;
  }
  return false;
}

class SifReader {
 public:
  explicit SifReader(const Input& input) : input_(&input), tabs_(uses_tabs(input)) {}

  Parsed read() && {
    std::size_t count = 0;
    for (Lines lines(input_->text, input_->context); const auto line = next_sif_line(lines);) {
      if (count++ % 4096 == 0) {
        input_->require_size(*line, nodes_.size(), parsed_.records.sources.size());
      }
      read_line(*line);
    }
    check_separators();
    if (guessed()) check_relations();
    if (relations_.size() > 1) {
      parsed_.remarks.push_back(counted(relations_.size(), "relation") + " pooled");
    }
    parsed_.ids = std::move(nodes_).take_names();
    return std::move(parsed_);
  }

 private:
  [[nodiscard]] bool guessed() const { return input_->options.format.empty(); }

  [[noreturn]] void fail_as_edge_list(std::string_view place, const std::string& doubt) const {
    input_->fail(place, fmt::format("{}; give {} if the rows are source, target and weight, or {}",
                                    doubt, option("from", "edgelist"), option("from", "sif")));
  }

  void read_line(std::string_view line) {
    const std::string_view name = take_sif_cell(line, tabs_);
    const Node source = nodes_.intern(name);
    if (line.empty()) {
      singles_.push_back(name);
      return;
    }
    relations_.intern(take_sif_cell(line, tabs_));
    if (line.empty()) {
      input_->fail(name, fmt::format("a SIF line needs a source, a relation and a target; if the "
                                     "rows are pairs of nodes, give {}",
                                     option("from", "edgelist")));
    }
    while (!line.empty()) {
      const std::string_view target = take_sif_cell(line, tabs_);
      if (guessed() && target.find('.') != std::string_view::npos && to_number(target) &&
          !to_number(name)) {
        fail_as_edge_list(
            target, fmt::format("SIF has no weights, so {} would be a node", in_quotes(target)));
      }
      parsed_.add(source, nodes_.intern(target));
    }
  }

  // A line with other separators, such as spaces in a file with tabs, would become one node.
  void check_separators() const {
    if (parsed_.records.sources.empty()) {
      input_->fail("no line has a source, a relation and a target, separated by tabs or spaces");
    }
    for (const std::string_view name : singles_) {
      std::string spaced(name);
      for (std::size_t at = 0; (at = spaced.find("\u00a0", at)) != std::string::npos;) {
        spaced.replace(at, 2, 2, ' ');
      }
      std::string_view rest = spaced;
      take_word(rest);
      if (relations_.find(take_word(rest)) && !rest.empty()) {
        input_->fail(name, fmt::format("this line is not separated by {}, as others are",
                                       tabs_ ? "tabs" : "plain spaces"));
      }
    }
  }

  void check_relations() const {
    Node also_nodes = 0;
    for (Node relation = 0; relation < relations_.size(); ++relation) {
      also_nodes += nodes_.find(relations_.names()[relation]) ? 1 : 0;
    }
    if (also_nodes > 1 && 4 * std::uint64_t{also_nodes} > relations_.size()) {
      fail_as_edge_list({}, "SIF has a relation in its second column, but this one holds nodes");
    }
  }

  const Input* input_;
  bool tabs_;
  Interner nodes_;
  Interner relations_;
  std::vector<std::string_view> singles_;  // The lines of one cell.
  Parsed parsed_;
};

}  // namespace

// SIF has no header. A .sif file that has one, as those of Pathway Commons may, is a table, and so
// is one whose columns the options choose.
bool sniff_sif(const Input& input) {
  if (input.extension() != "sif" || !input.options.columns.empty()) return false;
  Lines lines(input.text, input.context);
  std::string_view line = next_sif_line(lines).value_or("");
  const bool tabs = line.find('\t') != std::string_view::npos;
  const std::string first = lower_case(take_sif_cell(line, tabs));
  const std::string second = lower_case(take_sif_cell(line, tabs));
  constexpr std::array sources{"source", "#source", "from", "participant_a"};
  const std::string third = lower_case(take_sif_cell(line, tabs));
  const std::array<std::string_view, 2> ends{first, third};
  const bool heads_ends = (first.ends_with('1') && third.ends_with('2')) ||
                          Headings(ends).meaning({Meaning::node}).size() == 2;
  const bool heads_relations = second.starts_with("interaction") ||
                               second.starts_with("relation") || second == "effect" ||
                               second == "type";
  return std::ranges::count(sources, first) == 0 && !(heads_ends && heads_relations);
}

Parsed parse_sif(const Input& input) { return SifReader(input).read(); }

}  // namespace nodekin::io
