// The weighted overlap measures, by Gustavson's row-wise sparse product with a custom term:
//
//     score(x, y) = score(Σ_z term(side(w_xz), side(w_yz), z), total_x, total_y)
//
// The terms are added in node order of the common neighbours z. A row costs the sum of the degrees
// of the source's neighbours. A measure supplies the three functions as a policy, which derives
// from WeightPolicy and hides the members that it changes, so that all calls are inlined.
#pragma once

#include <algorithm>
#include <limits>
#include <memory>
#include <utility>

#include "core/parallel.hpp"
#include "kernels/overlap/dominant_hub.hpp"

namespace nodekin::overlap {

/// A policy must also define `term(side, side, neighbour)`, which is symmetric in the two sides and
/// does not fall as either rises.
struct WeightPolicy {
  /// A number for each node as a source and as a target, such as its strength, if `has_totals`.
  Buffer<double> source_totals;
  Buffer<double> target_totals;
  static constexpr bool has_totals = false;
  /// Whether the measure takes negative weights, for which see signed.hpp.
  static constexpr bool reads_signs = false;

  /// Whether `score` divides by the totals. The search then relies on three things: a term is the
  /// smaller side, a side is at most its total, and a target scores best if its total equals the
  /// sum.
  static constexpr bool divides = false;
  /// The value of an edge, given its weight and the total of its source or target.
  static double side(double weight, double /*total*/) { return weight; }
  /// Symmetric in the totals, and not falling as the sum rises.
  static double score(double sum, double /*total*/, double /*other_total*/) { return sum; }
};

template <class Policy>
class WeightedWorker final : public DominantHubWorker {
 public:
  WeightedWorker(const Wedges& wedges, const Policy& policy, const Context& context)
      : DominantHubWorker(wedges, context), policy_(policy) {}

  void rows(std::span<const Node> sources, const RowSink& sink) override {
    const Adjacency& steps = wedges().source_rows;
    const Adjacency& lists = wedges().posting_lists;
    SparseAccumulator& sums = accumulator();
    for (const Node source : sources) {
      check_stop(context());
      const double total = source_total(source);
      sums.begin(wedges().count(source));
      for (Offset step = steps.offsets[source]; step < steps.offsets[source + 1]; ++step) {
        const Node neighbour = steps.targets[step];
        const double side = Policy::side(steps.weights[step], total);
        const std::span<const Node> targets = lists.neighbours(neighbour);
        const double* const weights = lists.weights.data() + lists.offsets[neighbour];
        sums.add(targets, [&](std::size_t index) {
          return term(side, Policy::side(weights[index], target_total(targets[index])), neighbour);
        });
      }
      const auto [targets, values] = sums.take();
      for (std::size_t index = 0; index < targets.size(); ++index) {
        values[index] = Policy::score(values[index], total, target_total(targets[index]));
      }
      sink(source, {false, values, targets});
    }
  }

  void pairs(std::span<const Pair> pairs, std::span<double> values) override {
    const Adjacency& first = wedges().source_rows;
    const Adjacency& second = wedges().target_rows;
    intersector().score_each(pairs, values, [&](Pair pair, auto common) {
      const double first_total = source_total(pair.source);
      const double second_total = target_total(pair.target);
      double sum = 0;
      for (const auto found : common) {
        const Offset here = first.offsets[pair.source] + found.in_source;
        const Offset there = second.offsets[pair.target] + found.in_target;
        sum += term(Policy::side(first.weights[here], first_total),
                    Policy::side(second.weights[there], second_total), first.targets[here]);
      }
      return Policy::score(sum, first_total, second_total);
    });
  }

 private:
  [[nodiscard]] double source_total(Node node) const {
    return Policy::has_totals ? policy_.source_totals[node] : 0;
  }
  [[nodiscard]] double target_total(Node node) const {
    return Policy::has_totals ? policy_.target_totals[node] : 0;
  }
  // The accumulator needs positive terms, even where one underflows.
  [[nodiscard]] double term(double side, double other, Node neighbour) const {
    return std::max(std::numeric_limits<double>::denorm_min(),
                    policy_.term(side, other, neighbour));
  }

  [[nodiscard]] Key key(Node target, double weight) const override {
    const double side = Policy::side(weight, target_total(target));
    return {Policy::divides ? target_total(target) : side, side};
  }
  [[nodiscard]] double hub_only_score(const HubEdge& hub_edge, Key key) const override {
    const double total = source_total(hub_edge.source);
    return Policy::score(term(Policy::side(hub_edge.weight, total), key.second, hub_edge.hub),
                         total, key.first);
  }
  [[nodiscard]] double score_bound(const HubEdge& hub_edge, Key key) const override {
    // The margin covers rounding, which could break the order of two close totals.
    return hub_only_score(hub_edge, {key.first, key.first}) * (Policy::divides ? 1 + 1e-14 : 1);
  }
  [[nodiscard]] double peak(const HubEdge& hub_edge) const override {
    return Policy::divides ? hub_edge.weight : DominantHubWorker::peak(hub_edge);
  }

  const Policy& policy_;
};

/// For a graph that has weights.
template <class Policy>
std::unique_ptr<Scorer> weighted_scorer(const Wedges& wedges, Policy policy) {
  return std::make_unique<DominantHubScorer>(
      wedges, [kept = std::move(policy)](const Wedges& views, const Context& context) {
        return std::make_unique<WeightedWorker<Policy>>(views, kept, context);
      });
}

}  // namespace nodekin::overlap
