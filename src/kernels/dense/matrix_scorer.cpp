#include "kernels/dense/matrix_scorer.hpp"

#include <algorithm>
#include <utility>

#include "core/parallel.hpp"
#include "kernels/walk/twins.hpp"

namespace nodekin::dense {
namespace {

class MatrixWorker final : public Worker {
 public:
  explicit MatrixWorker(const Matrix& scores) : scores_(scores) {}

  void rows(std::span<const Node> sources, const RowSink& sink) override {
    for (const Node source : sources) sink(source, {true, {scores_[source], scores_.size()}, {}});
  }

 private:
  const Matrix& scores_;
};

class MatrixScorer final : public Scorer {
 public:
  MatrixScorer(Matrix scores, bool symmetric) : scores_(std::move(scores)), symmetric_(symmetric) {}

  [[nodiscard]] std::unique_ptr<Worker> worker(const Context& /*context*/) const override {
    return std::make_unique<MatrixWorker>(scores_);
  }
  [[nodiscard]] bool symmetric() const override { return symmetric_; }

 private:
  Matrix scores_;
  bool symmetric_;
};

// Copies each pair's score from the first pair of the same twins. That one is never written, so
// the rows can be done in parallel.
void tie_twins(Matrix& scores, const TwoWayArcs& arcs, const Context& context) {
  const Twins twins(arcs, context);
  parallel_each(scores.context_for(context), arcs.nodes(), 64, [&](Node source) {
    const Node first = twins.first(source);
    for (Node target = 0; target < arcs.nodes(); ++target) {
      const Node representative = twins.representative(first, target);
      if (target != source && (first != source || representative != target)) {
        scores[source][target] = scores[first][representative];
      }
    }
  });
}

}  // namespace

std::unique_ptr<Scorer> make_matrix_scorer(Matrix scores, bool symmetric, const TwoWayArcs* arcs,
                                           const Context& context) {
  if (symmetric) mirror_lower(scores, context);
  if (arcs != nullptr) tie_twins(scores, *arcs, context);
  return std::make_unique<MatrixScorer>(std::move(scores), symmetric);
}

}  // namespace nodekin::dense
