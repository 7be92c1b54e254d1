// Mutual similarity, the REDD paper's MS: one search for each node's most similar node.
#include <vector>

#include "core/parallel.hpp"
#include "eval/protocol.hpp"
#include "measures/definition.hpp"
#include "nodekin/evaluate.hpp"
#include "query/checks.hpp"

namespace nodekin {
namespace {

Node mutual_nodes(const Ranking& ranking) {
  const Node none = ranking.graph.nodes();
  std::vector<Node> nearest(none, none);
  for (std::size_t index = 0; index < ranking.sources.size(); ++index) {
    if (ranking.offsets[index] == ranking.offsets[index + 1]) continue;
    nearest[ranking.sources[index]] = ranking.targets[ranking.offsets[index]];
  }
  Node count = 0;
  for (Node node = 0; node < none; ++node) {
    if (nearest[node] != none && nearest[nearest[node]] == node) ++count;
  }
  return count;
}

}  // namespace

std::vector<EvaluationResult> evaluate_mutual(const Graph& graph, std::span<const Measure> measures,
                                              const Context& context) {
  if (graph.nodes() == 0) throw Error("the graph has no nodes to evaluate");
  std::vector<EvaluationResult> results;
  for (const Measure& measure : measures) {
    const Context inner = without_notes(context);
    // A role measure's search does not visit whole rows.
    const Estimate estimate = measure.definition->estimate(graph, measure.settings, context);
    const double rows = measure.info().family == Family::role ? 0 : graph.nodes();
    warn_of_time(
        measure,
        estimate.prepare_seconds + (rows * estimate.source_seconds / thread_count(context)),
        context);
    const Node count = mutual_nodes(Prepared(graph, measure, inner).similar({.count = 1}, inner));
    const RunResult run_result{protocol_text("yardstick=2/3", context),
                               {{"ms", static_cast<double>(count) / graph.nodes()}}};
    results.push_back({measure.label, {run_result}});
  }
  return results;
}

}  // namespace nodekin
