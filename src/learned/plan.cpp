#include "learned/plan.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

#include "core/parallel.hpp"
#include "graph/non_edges.hpp"
#include "learned/collaborative.hpp"
#include "measures/spectral/dense.hpp"

namespace nodekin::learned {
namespace {

// The time allowed for the collaborative-filtering features, and also for scoring every pair.
constexpr double affordable_seconds = 5;
constexpr double step_seconds = 5e-9;
constexpr double gather_seconds = 2e-9;
constexpr double feature_seconds = 3e-7;
constexpr double entry_seconds = 1e-7;
constexpr double example_seconds = 5e-6;
constexpr double examples_per_positive = 5;
// Each fold recomputes the collaborative-filtering features, so with them fewer edges are hidden.
constexpr Offset enough_dense_positives = 3000;
// To keep those features, learn from as few hidden edges as this.
constexpr Offset tolerable_positives = 2000;
// Walks through nodes of at most this degree take time linear in the graph.
constexpr Node min_hub_degree = 10'000;

double squared(double value) { return value * value; }

// Adds the nodes of highest degree to `hubs` until the two-step walks through the others are
// affordable, and returns the number of those walks.
double set_hubs_aside(const Adjacency& rows, std::vector<Node>& hubs) {
  const double affordable = 5e9 + (1000 * static_cast<double>(rows.targets.size()));
  double walks = 0;
  for (Node node = 0; node < rows.nodes(); ++node) {
    walks += squared(rows.degree(node));
    if (rows.degree(node) > min_hub_degree) hubs.push_back(node);
  }
  std::ranges::sort(hubs, std::greater(),
                    [&](Node node) { return std::pair(rows.degree(node), node); });
  std::size_t count = 0;
  while (count < hubs.size() && walks > affordable) walks -= squared(rows.degree(hubs[count++]));
  hubs.resize(count);
  return walks;
}

unsigned folds_for(Offset positives, const Graph& graph) {
  return std::min<Offset>(LearningPlan::all_folds,
                          (positives * LearningPlan::all_folds / graph.edges()) + 1);
}

}  // namespace

LearningPlan::LearningPlan(const Graph& graph, const Context& context)
    : non_edges(std::max(1.0, static_cast<double>(NonEdges(graph).size()))) {
  const Adjacency& rows = graph.undirected(context);
  const double nodes = std::max<Node>(graph.nodes(), 1);
  const auto entries = static_cast<double>(rows.targets.size());
  const double expand_seconds = set_hubs_aside(rows, hubs) / nodes * step_seconds;
  const double views = graph.directed() ? 2 : 1;
  const double dense_seconds =
      views *
      ((CollaborativeFeatures::inverses * measures::product_seconds * nodes * nodes * nodes) +
       (6e-8 * nodes * nodes) + (2e-9 * entries * nodes));

  if (graph.edges() >= min_examples && non_edges >= min_examples) {
    folds = folds_for(enough_positives, graph);
    const double dense_folds = std::floor(affordable_seconds / dense_seconds) - 1;
    collaborative = dense_folds >= folds_for(tolerable_positives, graph);
    if (collaborative) {
      folds = static_cast<unsigned>(
          std::min<double>(folds_for(enough_dense_positives, graph), dense_folds));
    }
  }

  parallel_folds = graph.nodes() < dense::Matrix::least_for_threads;

  const double gather = feature_seconds + (entries / nodes * gather_seconds);
  estimate.source_seconds = expand_seconds + (nodes * gather);
  pooled = nodes * nodes * gather > affordable_seconds;
  // Only the pool's candidates are scored: about ten for each of the twenty results of a list.
  if (pooled) estimate.search_seconds = expand_seconds + (200 * gather);
  // In a long list of pairs, about ten share each source and the cost of its two-step walks.
  estimate.pair_seconds = gather + (expand_seconds / 10);
  const double examples =
      examples_per_positive * std::min<double>(enough_positives, entries / 2) * folds / all_folds;
  estimate.prepare_seconds =
      ((folds + 1) * ((entries * entry_seconds) + (collaborative ? dense_seconds : 0))) +
      (examples * example_seconds) + (std::min(examples, folds * nodes) * expand_seconds);
  const double at_once = parallel_folds ? std::clamp(folds, 1U, thread_count(context)) : 1;
  const double matrices =
      collaborative ? at_once * ((views * (CollaborativeFeatures::kinds + 1)) + 3) : 0;
  estimate.bytes = (entries * 48 * views) + (nodes * (128 + (32 * thread_count(context)))) +
                   (examples * 400) + (matrices * nodes * nodes * sizeof(double));
}

}  // namespace nodekin::learned
