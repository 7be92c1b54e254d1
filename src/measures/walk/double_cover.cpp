#include "measures/walk/double_cover.hpp"

#include <limits>
#include <utility>
#include <vector>

#include "nodekin/builder.hpp"
#include "nodekin/error.hpp"

namespace nodekin::measures {
namespace {

Graph double_cover(const Graph& graph, const Context& context) {
  const Node nodes = graph.nodes();
  if (nodes > std::numeric_limits<Node>::max() / 2) {
    throw Error("direction=shared takes at most 2,147,483,647 nodes");
  }
  Adjacency rows = graph.in(context);
  for (Node& source : rows.targets) source += nodes;
  const Adjacency& out = graph.out();
  for (Node node = 1; node <= nodes; ++node)
    rows.offsets.push_back(graph.edges() + out.offsets[node]);
  rows.targets.insert(rows.targets.end(), out.targets.begin(), out.targets.end());
  rows.weights.insert(rows.weights.end(), out.weights.begin(), out.weights.end());
  // Explanations show both copies of a node by its name.
  auto copies = std::make_shared<NodeSet>(NodeSet{.names = graph.names()});
  for (Node node = 0; node < nodes; ++node) copies->names.push_back(graph.names()[node]);
  return {std::move(rows), false, std::move(copies), std::make_shared<BuildReport>()};
}

class DoubleCoverWorker final : public Worker {
 public:
  DoubleCoverWorker(const DoubleCoverScorer& scorer, const Context& context)
      : scorer_(scorer), inner_(scorer.inner().worker(context)) {}

  void rows(std::span<const Node> sources, const RowSink& sink) override {
    const Node first = scorer_.first_source();
    std::vector<Node> lifted(sources.begin(), sources.end());
    for (Node& source : lifted) source += first;
    inner_->rows(lifted, [&](Node source, const Row& row) {
      sink(source - first, row.dense ? Row{true, row.values.first(first), {}} : targets_of(row));
    });
  }

  void pairs(std::span<const Pair> pairs, std::span<double> values) override {
    std::vector<Pair> lifted(pairs.begin(), pairs.end());
    for (Pair& pair : lifted) pair = scorer_.lifted(pair);
    inner_->pairs(lifted, values);
  }

 private:
  // A sparse row may also list the cover's sources.
  Row targets_of(const Row& row) {
    values_.clear();
    targets_.clear();
    for (std::size_t index = 0; index < row.values.size(); ++index) {
      if (row.targets[index] >= scorer_.first_source()) continue;
      values_.push_back(row.values[index]);
      targets_.push_back(row.targets[index]);
    }
    return {false, values_, targets_};
  }

  const DoubleCoverScorer& scorer_;
  std::unique_ptr<Worker> inner_;
  Buffer<double> values_;
  Buffer<Node> targets_;
};

}  // namespace

DoubleCoverScorer::DoubleCoverScorer(
    const Graph& graph, const std::function<std::unique_ptr<Scorer>(const Graph&)>& prepare,
    const Context& context)
    : cover_(double_cover(graph, context)), inner_(prepare(cover_)) {}

std::unique_ptr<Worker> DoubleCoverScorer::worker(const Context& context) const {
  return std::make_unique<DoubleCoverWorker>(*this, context);
}

}  // namespace nodekin::measures
