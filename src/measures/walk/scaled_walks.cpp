#include "measures/walk/scaled_walks.hpp"

#include <cmath>
#include <utility>

#include "core/parallel.hpp"
#include "kernels/walk/set_walk.hpp"
#include "measures/walk/explain_walks.hpp"

namespace nodekin::measures {
namespace {

// No walk meets a node without arcs, so any scale will do for it.
Buffer<double> discounts(const Arcs& arcs, double power, const Context& context) {
  Buffer<double> scales(arcs.nodes());
  parallel_each(context, arcs.nodes(), 1U << 14U, [&](Node node) {
    scales[node] = arcs.rows->degree(node) == 0 ? 1 : std::pow(arcs.strength(node).high, -power);
    if (std::isnormal(scales[node])) return;
    throw Error("the weights are too large or too small to divide by; rescale them");
  });
  return scales;
}

struct ScaledScorer final : Scorer {
  ScaledScorer(walk::WalkSum sum, double source_power, double target_power, const Context& context)
      : source_scales(discounts(sum.arcs.out, source_power, context)),
        target_scales(discounts(sum.arcs.in, target_power, context)),
        walks(walk::make_walk_scorer(std::move(sum), context)) {}

  [[nodiscard]] std::unique_ptr<Worker> worker(const Context& context) const override;
  [[nodiscard]] bool symmetric() const override { return false; }
  [[nodiscard]] std::size_t batch_size() const override { return walks->batch_size(); }

  [[nodiscard]] double scaled(Pair pair, double value) const {
    return value * source_scales[pair.source] * target_scales[pair.target];
  }

  Buffer<double> source_scales;
  Buffer<double> target_scales;
  std::unique_ptr<Scorer> walks;
};

class ScaledWorker final : public Worker {
 public:
  ScaledWorker(const ScaledScorer& scorer, const Context& context)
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
  const ScaledScorer& scorer_;
  std::unique_ptr<Worker> walks_;
  Buffer<double> values_;
};

std::unique_ptr<Worker> ScaledScorer::worker(const Context& context) const {
  return std::make_unique<ScaledWorker>(*this, context);
}

void explain_scaled(const Graph& graph, const Settings& settings, const Scorer& scorer, Pair pair,
                    Explanation& explanation, const Context& context) {
  const auto& ends = dynamic_cast<const ScaledScorer&>(scorer);
  Explanation unscaled;
  explain_walks(graph, settings, *ends.walks, pair, unscaled, context);
  for (Explanation::Line line : unscaled.lines()) {
    line.value = ends.scaled(pair, line.value);
    explanation.step(std::move(line));
  }
}

}  // namespace

std::unique_ptr<Scorer> scaled_walks(walk::WalkSum sum, double source_power, double target_power,
                                     const Context& context) {
  return std::make_unique<ScaledScorer>(std::move(sum), source_power, target_power, context);
}

Definition with_scaled_walks(Definition definition) {
  definition.explain = explain_scaled;
  definition.set_worker = [](const Scorer& scorer, const Context& context) {
    const auto& ends = dynamic_cast<const ScaledScorer&>(scorer);
    return walk::scaled_set_worker(walk::walk_sum_of(*ends.walks), ends.source_scales,
                                   ends.target_scales, context);
  };
  return definition;
}

}  // namespace nodekin::measures
