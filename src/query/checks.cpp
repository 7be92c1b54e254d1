#include "query/checks.hpp"

#include <fmt/format.h>

#include "core/parallel.hpp"
#include "core/wording.hpp"
#include "measures/definition.hpp"
#include "nodekin/builder.hpp"

namespace nodekin {

std::string measures_that_scale() {
  return fmt::format("the measures whose cost {} gives as local scale, such as ra, l3 and lrw",
                     command("measures"));
}

void warn_of_time(const Measure& measure, double seconds, const Context& context) {
  constexpr double long_seconds = 30;
  if (seconds < long_seconds) return;
  const std::string advice = measure.info().cost == Cost::local ? "" : "; " + measures_that_scale();
  note(context, {Code::long_wait,
                 fmt::format("{} will take about {} on this graph{}", measure.label,
                             time_in_words(seconds), advice),
                 {{"seconds", seconds}}});
}

void check_signs(const Graph& graph, const Measure& measure) {
  const BuildReport& report = graph.build_report();
  if (report.negative_weights == 0 || !measure.reads_weights()) return;
  if (measure.definition->reads_signs) return;
  throw Error(fmt::format("{} reads weights, but the graph has {}, such as {}; use {}, {} or {}",
                          measure.label, counted(report.negative_weights, "negative weight"),
                          report.negative_example, option("negative", "skip"),
                          option("negative", "abs"), option("unweighted")));
}

void check_node(const Graph& graph, Node node) {
  if (node < graph.nodes()) return;
  throw Error(fmt::format("there is no node number {} in a graph of {}", node,
                          counted(graph.nodes(), "node")));
}

void warn_if_long(const Prepared& prepared, std::size_t sources, const Context& context) {
  // An estimate may cost a pass over the graph, which is too much for a query about one node.
  if (!context.on_note || sources < 16) return;
  const Measure& measure = prepared.measure();
  const Estimate estimate =
      measure.definition->estimate(prepared.graph(), measure.settings, context);
  warn_of_time(measure,
               estimate.source_seconds * static_cast<double>(sources) / thread_count(context),
               context);
}

void check_comparable(const Measure& measure) {
  if (measure.info().comparable) return;
  throw UsageError(fmt::format(
      "{} cannot compare nodes of two graphs, because {}; use profile, resg or lre", measure.label,
      measure.info().family == Family::role ? "its signatures depend on one graph's landmarks"
                                            : "it follows the paths within one graph"));
}

void check_role_measure(const Measure& measure) {
  if (measure.info().family == Family::role) return;
  throw UsageError(
      fmt::format("{} says how closely two nodes are linked, not how alike they look; use profile, "
                  "redd, resg or lre",
                  measure.label));
}

void check_reach(const Measure& measure, bool same_side, const std::string& remedy) {
  const auto reach = measure.definition->reach(measure.settings);
  if (same_side ? reach.same_side : reach.across) return;
  throw Error(fmt::format(
      "{} is 0 or undefined for every pair {} of a two-mode graph; use {}, or {}", measure.label,
      same_side ? "on one side" : "across the sides", same_side ? "cosine" : "l3",
      remedy.empty() ? option("one-mode") + " if the two sides are the same nodes" : remedy));
}

void check_crosses_sides(const Graph& graph, const Measure& measure) {
  if (graph.two_mode()) check_reach(measure, false);
}

void check_joins_a_side(const Graph& graph, const Measure& measure) {
  if (graph.two_mode()) check_reach(measure, true);
}

}  // namespace nodekin
