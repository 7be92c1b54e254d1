#include "kernels/product_scorer.hpp"

#include <algorithm>
#include <functional>
#include <utility>
#include <vector>

#include "core/lazy.hpp"

namespace nodekin {
namespace {

class ProductScorer final : public Scorer {
 public:
  explicit ProductScorer(std::shared_ptr<const NodeFactors> factors,
                         std::vector<std::uint8_t> candidates = {})
      : factors_(std::move(factors)), candidates_(std::move(candidates)) {}

  [[nodiscard]] std::unique_ptr<Worker> worker(const Context& /*context*/) const override {
    return std::make_unique<Reader>(*this);
  }
  [[nodiscard]] bool symmetric() const override { return factors_->symmetric; }
  [[nodiscard]] std::unique_ptr<Scorer> among(std::span<const std::uint8_t> candidates,
                                              const Context& /*context*/) const override {
    return std::make_unique<ProductScorer>(factors_,
                                           std::vector(candidates.begin(), candidates.end()));
  }
  [[nodiscard]] const NodeFactors& factors() const { return *factors_; }

 private:
  class Reader final : public Worker {
   public:
    explicit Reader(const ProductScorer& scorer) : scorer_(scorer) {}

    void rows(std::span<const Node> sources, const RowSink& sink) override {
      row_.resize(scorer_.factors_->to.size());
      for (const Node source : sources) {
        for (Node target = 0; target < row_.size(); ++target) {
          row_[target] = scorer_.score({source, target});
        }
        sink(source, {true, row_});
      }
    }

    void pairs(std::span<const Pair> pairs, std::span<double> values) override {
      std::ranges::transform(pairs, values.begin(), [&](Pair pair) { return scorer_.score(pair); });
    }

    void search(std::span<const Node> sources, Collector& collector) override {
      const Buffer<Node>& targets = scorer_.best_first();
      for (const Node source : sources) {
        collector.begin(source);
        for (const Node target : targets) {
          if (!collector.offer(target, scorer_.score({source, target}))) break;
        }
        collector.end();
      }
    }

   private:
    const ProductScorer& scorer_;
    Buffer<double> row_;
  };

  [[nodiscard]] double score(Pair pair) const {
    return static_cast<double>(factors_->from[pair.source]) * factors_->to[pair.target];
  }

  [[nodiscard]] const Buffer<Node>& best_first() const {
    return best_first_.get([&] {
      Buffer<Node> targets;
      for (Node node = 0; node < factors_->to.size(); ++node) {
        if (candidates_.empty() || candidates_[node] != 0) targets.push_back(node);
      }
      std::ranges::sort(targets, std::greater(),
                        [&](Node node) { return std::pair(factors_->to[node], ~node); });
      return targets;
    });
  }

  std::shared_ptr<const NodeFactors> factors_;
  std::vector<std::uint8_t> candidates_;
  Lazy<Buffer<Node>> best_first_;
};

}  // namespace

std::unique_ptr<Scorer> make_product_scorer(NodeFactors factors) {
  return std::make_unique<ProductScorer>(std::make_shared<NodeFactors>(std::move(factors)));
}

const NodeFactors& factors_of(const Scorer& scorer) {
  return dynamic_cast<const ProductScorer&>(scorer).factors();
}

}  // namespace nodekin
