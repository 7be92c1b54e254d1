// Whether a measure's nearest nodes share a known label.
//
// The tie at the tenth place can be most of the graph, as among the leaves of a tree. Node order
// must not decide it, since files often list nodes by label. So the places left go to the tied
// nodes in proportion.
#include <algorithm>
#include <functional>
#include <limits>
#include <map>
#include <utility>

#include "core/parallel.hpp"
#include "core/wording.hpp"
#include "eval/nearest.hpp"
#include "eval/protocol.hpp"
#include "eval/sources.hpp"
#include "kernels/buckets.hpp"
#include "query/checks.hpp"

namespace nodekin {
namespace {

constexpr std::size_t unlabelled = std::numeric_limits<std::size_t>::max();

struct Classes {
  std::vector<std::size_t> of;  // For each node, the first row that has its label.
  std::vector<Node> labelled;
  std::size_t count = 0;
};

Classes classify(const Graph& graph, std::span<const NodeLabel> labels) {
  Classes classes{std::vector(graph.nodes(), unlabelled)};
  std::map<std::string_view, std::size_t> first_rows;
  for (std::size_t row = 0; row < labels.size(); ++row) {
    const auto& [node, label] = labels[row];
    check_node(graph, node);
    const std::size_t first = first_rows.try_emplace(label, row).first->second;
    if (classes.of[node] == unlabelled) classes.labelled.push_back(node);
    if (const std::size_t before = std::exchange(classes.of[node], first);
        before != unlabelled && before != first) {
      throw Error(fmt::format("node {} is labelled both {} and {}; give each node one label",
                              in_quotes(graph.names()[node]), in_quotes(labels[before].label),
                              in_quotes(label)));
    }
  }
  if (classes.labelled.size() < 2) throw Error("at least two nodes of the graph need a label");
  if (first_rows.size() == classes.labelled.size()) {
    throw Error(
        "no two nodes share a label; check that the column of classes is the one headed label");
  }
  std::ranges::sort(classes.labelled);
  classes.count = first_rows.size();
  return classes;
}

// NaN if the source has no candidate.
double label_precision(const Classes& classes, Node source, const Row& nearest) {
  const auto each_candidate = [&](const auto& visit) {
    for (std::size_t index = 0; index < nearest.targets.size(); ++index) {
      visit(key_of(nearest.values[index]),
            classes.of[nearest.targets[index]] == classes.of[source]);
    }
  };
  std::vector<Key> best;
  each_candidate([&](Key key, bool) {
    if (best.size() == nearest_count && key <= best.back()) return;
    if (best.size() == nearest_count) best.pop_back();
    best.insert(std::ranges::upper_bound(best, key, std::greater()), key);
  });
  if (best.empty()) return std::numeric_limits<double>::quiet_NaN();
  double right = 0;
  double tied = 0;
  double tied_right = 0;
  each_candidate([&](Key key, bool same) {
    if (key == best.back()) ++tied;
    if (same && key >= best.back()) ++(key == best.back() ? tied_right : right);
  });
  const auto left = static_cast<double>(std::ranges::count(best, best.back()));
  return (right + (left * tied_right / tied)) / static_cast<double>(best.size());
}

}  // namespace

std::vector<EvaluationResult> evaluate_labels(const Graph& graph, std::span<const Measure> measures,
                                              std::span<const NodeLabel> labels,
                                              const Context& context) {
  const Classes classes = classify(graph, labels);
  note(context, fmt::format("{} of the {} carry one of {}", classes.labelled.size(),
                            counted(graph.nodes(), "node"), counted(classes.count, "label")));
  std::vector<EvaluationResult> results;
  for (const Measure& measure : measures) {
    const Sources sources = choose_sources(graph, measure, classes.labelled, context);
    const Prepared prepared(graph, measure, without_notes(context));
    std::vector<double> precisions(sources.nodes.size());
    const auto judge = [&](std::size_t index, const Row& nearest) {
      precisions[index] = label_precision(classes, sources.nodes[index], nearest);
    };
    each_nearest(prepared, sources.nodes, classes.labelled, judge, without_notes(context));
    RunResult run_result{protocol_text(sources.text(), context)};
    sources.add_mean(run_result, "precision@10", precisions);
    results.push_back({measure.label, {run_result}});
  }
  return results;
}

}  // namespace nodekin
