// Scores a directed graph by an undirected measure on its bipartite double cover.
//
// The cover has each node twice, as a target and as a source, and an edge from source x to target y
// for each arc x→y. Its walks thus go along an arc, against one, along one, and so on.
#pragma once

#include <functional>
#include <memory>

#include "kernels/scorer.hpp"

namespace nodekin::measures {

class DoubleCoverScorer final : public Scorer {
 public:
  /// `prepare` makes the measure's scorer for the cover.
  DoubleCoverScorer(const Graph& graph,
                    const std::function<std::unique_ptr<Scorer>(const Graph&)>& prepare,
                    const Context& context);

  [[nodiscard]] std::unique_ptr<Worker> worker(const Context& context) const override;
  [[nodiscard]] bool symmetric() const override { return false; }
  [[nodiscard]] std::size_t batch_size() const override { return inner_->batch_size(); }

  [[nodiscard]] const Graph& cover() const { return cover_; }
  [[nodiscard]] const Scorer& inner() const { return *inner_; }
  /// In the cover, a target keeps its number, and the sources come after all the targets.
  [[nodiscard]] Node first_source() const { return cover_.nodes() / 2; }
  [[nodiscard]] Pair lifted(Pair pair) const { return {first_source() + pair.source, pair.target}; }

 private:
  Graph cover_;
  std::unique_ptr<Scorer> inner_;
};

}  // namespace nodekin::measures
