#include "eval/baselines.hpp"

#include <algorithm>
#include <utility>

#include "eval/listed.hpp"
#include "graph/subgraph.hpp"
#include "kernels/product_scorer.hpp"
#include "measures/definition.hpp"
#include "nodekin/evaluate.hpp"

namespace nodekin {
namespace {

// Lists 1 for each entry of the rows that it owns.
class IndicatorScorer final : public Scorer {
 public:
  explicit IndicatorScorer(Adjacency rows)
      : rows_(std::move(rows)), listed_(listed_scorer(rows_, 0)) {
    rows_.weights.clear();
  }

  [[nodiscard]] std::unique_ptr<Worker> worker(const Context& context) const override {
    return listed_->worker(context);
  }
  [[nodiscard]] bool symmetric() const override { return false; }

 private:
  Adjacency rows_;
  std::unique_ptr<Scorer> listed_;
};

Estimate negligible(const Graph& /*graph*/, const Settings& /*settings*/,
                    const Context& /*context*/) {
  return {};
}

Buffer<Node> recent_activity(const Graph& graph) {
  const Records events = events_on_edges(graph, graph);
  Buffer<Node> activity(graph.nodes(), 1);
  if (events.times.empty()) return activity;
  Buffer<double> times = events.times;
  const auto earliest = times.end() - 1 - static_cast<std::ptrdiff_t>((times.size() - 1) / 20);
  std::ranges::nth_element(times, earliest);
  for (std::size_t event = 0; event < times.size(); ++event) {
    if (events.times[event] < *earliest) continue;
    ++activity[events.sources[event]];
    ++activity[events.targets[event]];
  }
  return activity;
}

Measure as_measure(const Definition& definition) { return {&definition, {}, definition.info.name}; }

}  // namespace

Measure chance_baseline() {
  static const Definition definition{
      {.name = "chance"}, negligible, [](const Graph& graph, const Settings&, const Context&) {
        return std::make_unique<IndicatorScorer>(
            Adjacency{.offsets = Buffer<Offset>(Offset{graph.nodes()} + 1, 0)});
      }};
  return as_measure(definition);
}

Measure reverse_arc_baseline() {
  static const Definition definition{
      {.name = "reverse_arc", .direction = Reads::always},
      negligible,
      [](const Graph& graph, const Settings&, const Context& context) {
        return std::make_unique<IndicatorScorer>(graph.in(context));
      }};
  return as_measure(definition);
}

bool is_indicator(const Measure& measure) {
  return measure.definition == chance_baseline().definition ||
         measure.definition == reverse_arc_baseline().definition;
}

Measure recent_activity_baseline() {
  static const Definition definition{.info = {.name = "recent_activity"},
                                     .estimate = negligible,
                                     .prepare =
                                         [](const Graph& graph, const Settings&, const Context&) {
                                           const Buffer<Node> activity = recent_activity(graph);
                                           return make_product_scorer({activity, activity, true});
                                         },
                                     .product_of_degrees = true};
  return as_measure(definition);
}

}  // namespace nodekin
