// RP3β (Paudel, Christoffel, Newell and Bernstein, 2016): P³(x, y) / k_y^β, the probability that a
// three-step random walk from x ends at y, discounted for y's popularity.
//
// The walk kernel gives k_x·P³(x, y), and each value is then scaled for its two ends. A source
// costs its whole row: the edges within three steps, and at most three passes over the graph.
#include <algorithm>
#include <cmath>
#include <utility>

#include "measures/reach.hpp"
#include "measures/walk/explain_walks.hpp"
#include "measures/walk/walk.hpp"

namespace nodekin::measures {
namespace {

struct PopularityScorer final : Scorer {
  PopularityScorer(const Graph& graph, double beta, const Context& context)
      : edges(graph.undirected(context)), discounts(graph.nodes()) {
    const TwoWayArcs arcs = plain_edges(graph, context);
    const auto inverse = [](DoubleDouble degree) { return reciprocal(degree); };
    walks = walk::make_walk_scorer({arcs,
                                    {DoubleDouble{0}, DoubleDouble{0}, DoubleDouble{1}},
                                    from_strengths(arcs.out, inverse, context)},
                                   context);
    for (Node node = 0; node < graph.nodes(); ++node)
      discounts[node] = std::pow(degree(node), -beta);
  }

  [[nodiscard]] std::unique_ptr<Worker> worker(const Context& context) const override;
  [[nodiscard]] bool symmetric() const override { return false; }
  [[nodiscard]] std::size_t batch_size() const override { return walks->batch_size(); }

  // No walk meets an isolated node, so its degree may be taken as 1.
  [[nodiscard]] double degree(Node node) const { return std::max<Node>(edges.degree(node), 1); }
  [[nodiscard]] double scaled(Pair pair, double value) const {
    return value * (1 / degree(pair.source)) * discounts[pair.target];
  }

  const Adjacency& edges;
  Buffer<double> discounts;
  std::unique_ptr<Scorer> walks;
};

class PopularityWorker final : public Worker {
 public:
  PopularityWorker(const PopularityScorer& scorer, const Context& context)
      : scorer_(scorer), walks_(scorer.walks->worker(context)) {}

  void rows(std::span<const Node> sources, const RowSink& sink) override {
    walks_->rows(sources, [&](Node source, const Row& row) {
      values_.resize(row.values.size());
      for (std::size_t index = 0; index < values_.size(); ++index) {
        values_[index] = scorer_.scaled({source, row.target(index)}, row.values[index]);
      }
      sink(source, {row.dense, values_, row.targets});
    });
  }

  void pairs(std::span<const Pair> pairs, std::span<double> values) override {
    walks_->pairs(pairs, values);
    for (std::size_t index = 0; index < pairs.size(); ++index) {
      values[index] = scorer_.scaled(pairs[index], values[index]);
    }
  }

 private:
  const PopularityScorer& scorer_;
  std::unique_ptr<Worker> walks_;
  Buffer<double> values_;
};

std::unique_ptr<Worker> PopularityScorer::worker(const Context& context) const {
  return std::make_unique<PopularityWorker>(*this, context);
}

void explain_rp3(const Graph& graph, const Settings& settings, const Scorer& scorer, Pair pair,
                 Explanation& explanation, const Context& context) {
  const auto& popularity = dynamic_cast<const PopularityScorer&>(scorer);
  Explanation unscaled;
  explain_walks(graph, settings, *popularity.walks, pair, unscaled, context);
  for (Explanation::Line line : unscaled.lines()) {
    line.value = popularity.scaled(pair, line.value);
    explanation.step(std::move(line));
  }
}

}  // namespace

Definition rp3() {
  return {.info = {.name = "rp3",
                   .title = "Three-step walk, discounted for popularity (RP3β)",
                   .formula = "P³(x,y)/k_y^β",
                   .source = "Paudel and others (2016)",
                   .parameters = {{.name = "beta",
                                   .meaning = "how much the target's degree counts against it",
                                   .default_value = 0.5,
                                   .highest = 10,
                                   .closed = true}}},
          .estimate =
              [](const Graph& graph, const Settings&, const Context& context) {
                return estimate_walks(plain_edges(graph, context), 3, context);
              },
          .prepare =
              [](const Graph& graph, const Settings& settings, const Context& context) {
                return std::make_unique<PopularityScorer>(graph, settings.get<double>("beta"),
                                                          context);
              },
          .explain = explain_rp3,
          .reach = odd_walks};
}

}  // namespace nodekin::measures
