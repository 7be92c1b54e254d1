// A measure's explanation as one table: its steps, its parts from the largest down, and the totals.
//
// The totals come from the scorer, not from adding the parts, so they are what `score` gives.
#include "query/explain.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "core/wording.hpp"
#include "kernels/role/role_scorer.hpp"
#include "kernels/walk/components.hpp"
#include "measures/definition.hpp"
#include "query/checks.hpp"
#include "query/pairs.hpp"
#include "query/score.hpp"

namespace nodekin {
namespace {

using Line = Explanation::Line;
using Lines = std::vector<const Line*>;

// Further rows of a step are summarised in one, since a hub can have a million parts.
constexpr std::size_t max_rows_per_step = 50;

// The steps in the order of their first lines, and the parts last.
std::vector<Lines> by_step(const Explanation& explanation) {
  std::vector<Lines> steps;
  std::map<std::string_view, std::size_t> positions;
  for (const Line& line : explanation.lines()) {
    const auto [position, added] = positions.try_emplace(line.step, steps.size());
    if (added) steps.emplace_back();
    steps[position->second].push_back(&line);
  }
  if (const auto parts = positions.find("part"); parts != positions.end()) {
    const auto first = steps.begin() + static_cast<std::ptrdiff_t>(parts->second);
    std::ranges::stable_sort(*first, std::greater(),
                             [](const Line* line) { return std::abs(line->value); });
    std::rotate(first, first + 1, steps.end());
  }
  return steps;
}

// One row for all of these lines. Only parts have a sum that means something.
Line summary_row(std::span<const Line* const> rest) {
  Line row{rest[0]->step, counted(rest.size(), "more row")};
  if (row.step != "part") return row;
  long double sum = 0;
  for (const Line* line : rest) sum += line->value;
  row.value = static_cast<double>(sum);
  return row;
}

std::vector<Line> rows_of(const Explanation& explanation) {
  std::vector<Line> rows;
  for (const Lines& lines : by_step(explanation)) {
    const std::size_t shown =
        lines.size() > max_rows_per_step ? max_rows_per_step - 1 : lines.size();
    for (const Line* line : std::span(lines).first(shown)) rows.push_back(*line);
    if (shown < lines.size()) rows.push_back(summary_row(std::span(lines).subspan(shown)));
  }
  return rows;
}

std::string why_no_score(const Prepared& prepared, Pair pair, const Context& context) {
  if (pair.source == pair.target) return "a node is not compared with itself";
  const Graph& graph = prepared.graph();
  if (!prepared.measure().definition->scores_edges) {
    return graph.out().contains(pair.source, pair.target) ? "the two nodes are already linked"
                                                          : "the two nodes are on the same side";
  }
  for (const Node node : {pair.source, pair.target}) {
    if (graph.undirected(context).degree(node) == 0) {
      return fmt::format("{} has no edges", graph.names()[node]);
    }
  }
  if (prepared.measure().info().family == Family::role) {
    for (const Node node : {pair.source, pair.target}) {
      if (role::signatures_of(prepared.scorer()).has(node)) continue;
      return fmt::format("{} has no signature: all its entries are 0", graph.names()[node]);
    }
    return "the two signatures have no positive position in common";
  }
  const std::vector<Node> labels = strong_components(graph.undirected(context), context).labels;
  return labels[pair.source] != labels[pair.target] ? "no path joins the two nodes"
                                                    : "the measure is not defined for this pair";
}

// An iterated or dense measure is accurate relative to its largest scores, so the parts of a tiny
// one can miss it visibly.
void add_numerical_error(double total, Explanation& explanation) {
  long double error = total;
  for (const Line& line : explanation.lines()) error -= line.step == "part" ? line.value : 0;
  if (std::abs(error) <= 1e-9 * std::abs(total)) return;
  explanation.part("numerical error", static_cast<double>(error));
}

ExplainedPair table_of(const std::vector<Line>& rows) {
  std::vector<std::string> steps;
  std::vector<std::string> items;
  std::vector<std::optional<Node>> nodes;
  for (const Line& row : rows) {
    steps.push_back(row.step);
    items.push_back(row.item.text);
    nodes.push_back(row.item.node);
  }
  Table table{{{"step", std::move(steps)}, {"item", std::move(items)}}};
  for (const auto& [name, field] :
       {std::pair{"source", &Line::source}, {"target", &Line::target}, {"value", &Line::value}}) {
    Buffer<double> cells(rows.size());
    std::ranges::transform(rows, cells.begin(), field);
    table.columns.push_back({name, std::move(cells)});
  }
  return {std::move(table), std::move(nodes)};
}

}  // namespace

ExplainedPair explain_pair(const Prepared& prepared, Pair pair, const Context& context) {
  const Graph& graph = prepared.graph();
  const Measure& measure = prepared.measure();
  const Scorer& scorer = prepared.scorer();
  check_node(graph, std::max(pair.source, pair.target));
  double score = pair_values(scorer, std::span(&pair, 1), context)[0];
  const std::optional<double> largest = scorer.largest_divergence(context);
  Explanation explanation;
  if (std::isnan(score)) {
    explanation.step({"no score", why_no_score(prepared, pair, context)});
  } else {
    measure.definition->explain(graph, measure.settings, scorer, pair, explanation, context);
    add_numerical_error(largest ? divergence_of(score) : score, explanation);
  }
  std::vector<Line> rows = rows_of(explanation);
  const auto total = [&](const char* item, double value) {
    rows.push_back({.step = "total", .item = item, .value = value});
  };
  if (largest) {
    total("divergence", divergence_of(score));
    total("largest divergence", *largest);
    score = score_of(divergence_of(score), *largest);
  }
  total("score", score);
  return table_of(rows);
}

Table Prepared::explain(Pair pair, const Context& context) const {
  return explain_pair(*this, pair, context).table;
}

}  // namespace nodekin
