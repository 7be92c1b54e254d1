// Preferential attachment. Every source ranks the targets alike, so a search reads one list, sorted
// by degree, only as far as it must.
#include <algorithm>
#include <functional>
#include <utility>
#include <vector>

#include "core/lazy.hpp"
#include "measures/definition.hpp"
#include "measures/explaining.hpp"

namespace nodekin::measures {
namespace {

class AttachmentScorer final : public Scorer {
 public:
  AttachmentScorer(const Adjacency& out, const Adjacency& in,
                   std::vector<std::uint8_t> candidates = {})
      : out_(out), in_(in), candidates_(std::move(candidates)) {}

  [[nodiscard]] std::unique_ptr<Worker> worker(const Context& /*context*/) const override {
    return std::make_unique<AttachmentWorker>(*this);
  }
  [[nodiscard]] bool symmetric() const override { return &out_ == &in_; }
  [[nodiscard]] std::unique_ptr<Scorer> among(std::span<const std::uint8_t> candidates,
                                              const Context& /*context*/) const override {
    return std::make_unique<AttachmentScorer>(out_, in_,
                                              std::vector(candidates.begin(), candidates.end()));
  }

 private:
  class AttachmentWorker final : public Worker {
   public:
    explicit AttachmentWorker(const AttachmentScorer& scorer) : scorer_(scorer) {}

    void rows(std::span<const Node> sources, const RowSink& sink) override {
      row_.resize(scorer_.in_.nodes());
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
    const AttachmentScorer& scorer_;
    Buffer<double> row_;
  };

  [[nodiscard]] double score(Pair pair) const {
    return static_cast<double>(out_.degree(pair.source)) * in_.degree(pair.target);
  }

  [[nodiscard]] const Buffer<Node>& best_first() const {
    return best_first_.get([&] {
      Buffer<Node> targets;
      for (Node node = 0; node < in_.nodes(); ++node) {
        if (candidates_.empty() || candidates_[node] != 0) targets.push_back(node);
      }
      std::ranges::sort(targets, std::greater(),
                        [&](Node node) { return std::pair(in_.degree(node), ~node); });
      return targets;
    });
  }

  const Adjacency& out_;
  const Adjacency& in_;
  std::vector<std::uint8_t> candidates_;
  Lazy<Buffer<Node>> best_first_;
};

void explain_pa(const Graph& graph, const Settings& /*settings*/, const Scorer& scorer, Pair pair,
                Explanation& explanation, const Context& context) {
  add_degrees(graph.out(), graph.in(context), pair, explanation);
  explanation.part("product of the degrees", value_of(scorer, pair, context));
}

}  // namespace

Definition pa() {
  return {{.name = "pa",
           .title = "Preferential attachment",
           .formula = "k_x·k_y; if directed, x's out-degree times y's in-degree",
           .source = "Barabási and Albert (1999)",
           .direction = Reads::always},
          [](const Graph& graph, const Settings&, const Context&) {
            return Estimate{.bytes = 16.0 * graph.nodes(),
                            .source_seconds = 1e-9 * graph.nodes(),
                            .pair_seconds = 1e-8};
          },
          [](const Graph& graph, const Settings&, const Context& context) {
            return std::make_unique<AttachmentScorer>(graph.out(), graph.in(context));
          },
          explain_pa,
          /*product_of_degrees=*/true};
}

}  // namespace nodekin::measures
