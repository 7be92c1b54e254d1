#include "eval/baselines.hpp"

#include <utility>

#include "eval/listed.hpp"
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

}  // namespace nodekin
