// The weighted overlap measures, by Gustavson's row-wise sparse product with a custom term:
//
//     score(x, y) = score(Σ_z term(side(w_xz), side(w_yz), z), total_x, total_y)
//
// The terms are added in node order of the common neighbours z. A row costs the sum of the degrees
// of the source's neighbours. A measure supplies the three functions as a policy, which derives
// from WeightPolicy and hides the members that it changes, so that all calls are inlined.
#pragma once

#include <algorithm>
#include <functional>
#include <limits>
#include <memory>
#include <utility>

#include "core/parallel.hpp"
#include "kernels/overlap/hub_search.hpp"
#include "kernels/sparse_vector.hpp"

namespace nodekin::overlap {

/// A policy must also define `term(side, side, neighbour)`, and name the `combination` that its
/// `term` and `score` amount to.
struct WeightPolicy {
  /// A number for each node as a source and as a target, such as its strength, if `has_totals`.
  Buffer<double> source_totals;
  Buffer<double> target_totals;
  /// For `Combination::sum`, a number for each common neighbour.
  Buffer<double> divisors;
  static constexpr bool has_totals = false;
  /// Whether the measure takes weights that are not positive.
  static constexpr bool reads_signs = false;

  /// The value of an edge, given its weight and the total of its source or target.
  static double side(double weight, double /*total*/) { return weight; }
  static double score(double sum, double /*total*/, double /*other_total*/) { return sum; }
};

template <class Policy, bool has_signs>
class WeightedWorker final : public HubWorker {
 public:
  WeightedWorker(const Wedges& wedges, const Policy& policy, const Context& context)
      : HubWorker(wedges, context), policy_(policy), signed_sums_(has_signs ? wedges.nodes() : 0) {}

  void rows(std::span<const Node> sources, const RowSink& sink) override {
    for (const Node source : sources) {
      check_stop(context());
      if constexpr (has_signs) {
        signed_sums_.clear();
        each_list(source, [&](std::span<const Node> targets, const auto& term) {
          for (std::size_t index = 0; index < targets.size(); ++index) {
            signed_sums_.at(targets[index]) += term(index);
          }
        });
        for (const Node target : signed_sums_.nodes()) {
          signed_sums_.at(target) = score({source, target}, signed_sums_.values()[target]);
        }
        sink(source, signed_sums_.row());
      } else {
        SparseAccumulator& sums = accumulator();
        sums.begin(wedges().count(source));
        each_list(source, [&](auto targets, const auto& term) { sums.add(targets, term); });
        const auto [targets, values] = sums.take();
        for (std::size_t index = 0; index < targets.size(); ++index) {
          values[index] = score({source, targets[index]}, values[index]);
        }
        sink(source, {false, values, targets});
      }
    }
  }

  void pairs(std::span<const Pair> pairs, std::span<double> values) override {
    const Adjacency& first = wedges().source_rows;
    const Adjacency& second = wedges().target_rows;
    intersector().score_each(pairs, values, [&](Pair pair, auto common) {
      double sum = 0;
      for (const auto found : common) {
        const Offset here = first.offsets[pair.source] + found.in_source;
        const Offset there = second.offsets[pair.target] + found.in_target;
        sum += term(source_side(pair.source, first.weights[here]),
                    target_side(pair.target, second.weights[there]), first.targets[here]);
      }
      return score(pair, sum);
    });
  }

 private:
  // Calls `add(targets, term)` for each posting list, where `term(i)` is that of `targets[i]`.
  template <class Add>
  void each_list(Node source, const Add& add) const {
    const Adjacency& steps = wedges().source_rows;
    const Adjacency& lists = wedges().posting_lists;
    for (Offset step = steps.offsets[source]; step < steps.offsets[source + 1]; ++step) {
      const Node neighbour = steps.targets[step];
      const double side = source_side(source, steps.weights[step]);
      const std::span<const Node> targets = lists.neighbours(neighbour);
      const double* const weights = lists.weights.data() + lists.offsets[neighbour];
      add(targets, [&](std::size_t index) {
        return term(side, target_side(targets[index], weights[index]), neighbour);
      });
    }
  }

  [[nodiscard]] double source_total(Node node) const {
    return Policy::has_totals ? policy_.source_totals[node] : 0;
  }
  [[nodiscard]] double target_total(Node node) const {
    return Policy::has_totals ? policy_.target_totals[node] : 0;
  }
  // The accumulator needs positive terms, even where one underflows.
  [[nodiscard]] double term(double side, double other, Node neighbour) const {
    const double value = policy_.term(side, other, neighbour);
    return has_signs ? value : std::max(std::numeric_limits<double>::denorm_min(), value);
  }
  [[nodiscard]] double score(Pair pair, double sum) const {
    return Policy::score(sum, source_total(pair.source), target_total(pair.target));
  }

  unsigned bound(Node source, const Children& children, double threshold, Bounds& bounds) override {
    const Combination combination = has_signs ? Combination::signed_cosine : Policy::combination;
    return bound_children(children, combination, policy_.divisors, source_total(source), threshold,
                          bounds);
  }
  [[nodiscard]] double source_side(Node source, double weight) const override {
    return Policy::side(weight, source_total(source));
  }
  [[nodiscard]] double target_side(Node target, double weight) const {
    return Policy::side(weight, target_total(target));
  }
  [[nodiscard]] HubTree::Values target_values() const override {
    return {std::bind_front(&WeightedWorker::target_side, this), policy_.target_totals, has_signs};
  }

  const Policy& policy_;
  SparseVector signed_sums_;
};

/// For a graph that has weights.
template <class Policy, bool has_signs = false>
std::unique_ptr<Scorer> weighted_scorer(const Wedges& wedges, Policy policy) {
  if constexpr (Policy::reads_signs && !has_signs) {
    // The undirected view of a signed graph may also hold zeros.
    if (std::ranges::min(wedges.posting_lists.weights) <= 0) {
      return weighted_scorer<Policy, true>(wedges, std::move(policy));
    }
  }
  return std::make_unique<HubScorer>(
      wedges, [kept = std::move(policy)](const Wedges& views, const Context& context) {
        return std::make_unique<WeightedWorker<Policy, has_signs>>(views, kept, context);
      });
}

}  // namespace nodekin::overlap
