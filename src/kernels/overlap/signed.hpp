// A weighted overlap measure on a graph with negative weights. The sums of weighted.hpp must be
// positive, and its search relies on terms that only add; here a search scans whole rows.
#pragma once

#include <memory>
#include <utility>

#include "core/parallel.hpp"
#include "kernels/overlap/intersector.hpp"
#include "kernels/sparse_vector.hpp"

namespace nodekin::overlap {

/// The policy is as in weighted.hpp, and has totals.
template <class Policy>
class SignedScorer final : public Scorer {
 public:
  SignedScorer(const Wedges& wedges, Policy policy) : wedges_(wedges), policy_(std::move(policy)) {}

  [[nodiscard]] std::unique_ptr<Worker> worker(const Context& context) const override {
    return std::make_unique<SignedWorker>(*this, context);
  }
  [[nodiscard]] bool symmetric() const override { return wedges_.symmetric(); }

 private:
  class SignedWorker final : public Worker {
   public:
    SignedWorker(const SignedScorer& scorer, const Context& context)
        : scorer_(scorer),
          context_(context),
          sums_(scorer.wedges_.nodes()),
          intersector_(scorer.wedges_) {}

    void rows(std::span<const Node> sources, const RowSink& sink) override {
      const Adjacency& steps = scorer_.wedges_.source_rows;
      const Adjacency& lists = scorer_.wedges_.posting_lists;
      for (const Node source : sources) {
        check_stop(context_);
        sums_.clear();
        for (Offset step = steps.offsets[source]; step < steps.offsets[source + 1]; ++step) {
          const Node middle = steps.targets[step];
          for (Offset entry = lists.offsets[middle]; entry < lists.offsets[middle + 1]; ++entry) {
            const Node target = lists.targets[entry];
            sums_.at(target) +=
                scorer_.term({source, target}, middle, steps.weights[step], lists.weights[entry]);
          }
        }
        for (const Node target : sums_.nodes()) {
          sums_.at(target) = scorer_.score({source, target}, sums_.values()[target]);
        }
        sink(source, sums_.row());
      }
    }

    void pairs(std::span<const Pair> pairs, std::span<double> values) override {
      const Adjacency& first = scorer_.wedges_.source_rows;
      const Adjacency& second = scorer_.wedges_.target_rows;
      intersector_.score_each(pairs, values, [&](Pair pair, auto common) {
        double sum = 0;
        for (const auto found : common) {
          const Offset here = first.offsets[pair.source] + found.in_source;
          sum += scorer_.term(pair, first.targets[here], first.weights[here],
                              second.weights[second.offsets[pair.target] + found.in_target]);
        }
        return scorer_.score(pair, sum);
      });
    }

   private:
    const SignedScorer& scorer_;
    const Context& context_;
    SparseVector sums_;
    Intersector intersector_;
  };

  [[nodiscard]] double term(Pair pair, Node middle, double weight, double other) const {
    return policy_.term(Policy::side(weight, policy_.source_totals[pair.source]),
                        Policy::side(other, policy_.target_totals[pair.target]), middle);
  }
  [[nodiscard]] double score(Pair pair, double sum) const {
    return Policy::score(sum, policy_.source_totals[pair.source],
                         policy_.target_totals[pair.target]);
  }

  Wedges wedges_;
  Policy policy_;
};

}  // namespace nodekin::overlap
