// A model applied to a graph. Any pair can be scored; a search scores a pool of candidates.
#pragma once

#include <memory>
#include <vector>

#include "kernels/scorer.hpp"
#include "learned/model.hpp"

namespace nodekin::learned {

class LearnedScorer final : public Scorer {
 public:
  /// `plan` must have the model's design. Throws Error if that gives other features than it has.
  LearnedScorer(const Graph& graph, std::unique_ptr<const Plan> plan, Model model,
                const Context& context);

  [[nodiscard]] std::unique_ptr<Worker> worker(const Context& context) const override;
  [[nodiscard]] bool symmetric() const override { return !features_.graph.directed(); }
  [[nodiscard]] std::size_t batch_size() const override { return 32; }
  bool shortlist(Buffer<Node>& sources, std::uint64_t count, const Context& context) const override;
  [[nodiscard]] std::optional<double> probability(double value) const override;

  [[nodiscard]] const Model& model() const { return model_; }
  [[nodiscard]] const FeatureSet& features() const { return features_; }
  /// Whether a search scores every pair.
  [[nodiscard]] bool is_exact() const;

 private:
  std::unique_ptr<const Plan> plan_;
  Model model_;
  FeatureSet features_;
};

}  // namespace nodekin::learned
