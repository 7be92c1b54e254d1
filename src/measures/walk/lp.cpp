// Local path: common neighbours, with walks of three steps to break their many ties.
#include "kernels/walk/set_walk.hpp"
#include "measures/walk/explain_walks.hpp"
#include "measures/walk/walk.hpp"

namespace nodekin::measures {
namespace {

std::unique_ptr<Scorer> prepare_lp(const Graph& graph, const Settings& settings,
                                   const Context& context) {
  return walk::make_walk_scorer(
      {chosen_arcs(graph, settings, context),
       {DoubleDouble{0}, DoubleDouble{1}, DoubleDouble{settings.get<double>("epsilon")}}},
      context);
}

Reach reach_of_lp(const Settings& settings) {
  return {.across = settings.get<double>("epsilon") > 0};
}

}  // namespace

Definition lp() {
  return {
      .info = with_walk_options({.name = "lp",
                                 .title = "Local path",
                                 .formula = "A² + ε·A³",
                                 .source = "Zhou, Lü and Zhang (2009)",
                                 .parameters = {{.name = "epsilon",
                                                 .meaning = "what a walk of three steps counts for",
                                                 .default_value = 0.01,
                                                 .closed = true}}}),
      .estimate = estimate_three_steps,
      .prepare = prepare_lp,
      .explain = explain_walks,
      .reach = reach_of_lp,
      .set_worker = walk::sum_set_worker};
}

}  // namespace nodekin::measures
