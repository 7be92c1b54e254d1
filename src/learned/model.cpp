#include "learned/model.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "core/parallel.hpp"
#include "graph/triangles.hpp"
#include "learned/fitting.hpp"
#include "learned/folds.hpp"
#include "learned/validation.hpp"

namespace nodekin::learned {
namespace {

Model blank_model(const Design& design, std::span<const Feature> features) {
  Model model{.design = design, .importance = std::vector<double>(group_names.size())};
  for (const Feature& feature : features) model.features.push_back(feature.name);
  return model;
}

// A random walk, without fitting. Walks of two steps count only if the graph has more triangles
// than chance would give it; in a food web they mislead.
Model unfitted_model(const Graph& graph, const Plan& plan, const Context& context) {
  const std::vector<Feature> features = FeatureSet(graph, plan, silent(context)).features();
  Model model = blank_model(plan.design, features);
  const Adjacency& rows = graph.undirected(context);
  const double nodes = graph.nodes();
  const bool clustered = mean_clustering(rows, context).plain * nodes * (nodes - 1) >
                         static_cast<double>(rows.targets.size()) / 2;
  model.check = {.formula = clustered ? "srw" : "lrw", .fell_back = true};
  model.scalings.resize(features.size());
  model.network = {std::vector<float>((features.size() + 1) * Network::block),
                   std::vector<float>(Network::block)};
  const std::size_t chosen =
      std::ranges::find(features, model.check.formula, &Feature::formula) - features.begin();
  for (const int unit : {0, 1}) {
    model.network.hidden[(chosen * Network::block) + unit] = model.network.output[unit] =
        unit == 0 ? 1 : -1;
  }
  return model;
}

struct Rival {
  std::size_t feature;
  Accuracy accuracy;
};

Rival best_formula(const Examples& examples, bool directed, const Context& context) {
  std::vector<Rival> rivals;
  for (std::size_t feature = 0; feature < examples.features.size(); ++feature) {
    if (!examples.features[feature].formula.empty()) rivals.push_back({feature});
  }
  parallel_each(context, rivals.size(), 1, [&](std::size_t index) {
    std::vector<float> scores(examples.rows.size());
    for (std::size_t row = 0; row < scores.size(); ++row) {
      scores[row] = examples.values[(row * examples.width()) + rivals[index].feature];
    }
    rivals[index].accuracy = accuracy_of(examples, scores, directed);
  });
  return std::ranges::max(
      rivals, {}, [](const Rival& rival) { return rival.accuracy.list * rival.accuracy.node; });
}

std::vector<double> importance_of(const Examples& examples, const Network& network, Offset hidden) {
  constexpr Offset enough = 300;
  std::vector<double> shares(group_names.size());
  for (std::size_t row = 0; row < examples.rows.size(); ++row) {
    const Example& example = examples.rows[row];
    if (!example.hidden || example.batch * static_cast<float>(hidden) > enough) continue;
    const std::vector<double> totals = group_totals(
        examples.features, contributions(network, {&examples.values[row * examples.width()],
                                                   examples.features.size()}));
    for (std::size_t group = 0; group < shares.size(); ++group)
      shares[group] += std::abs(totals[group]);
  }
  const double total = std::accumulate(shares.begin(), shares.end(), 1e-30);
  for (double& share : shares) share /= total;
  return shares;
}

}  // namespace

Model fit_model(const Graph& graph, const Plan& plan, const Context& context) {
  if (is_too_small(graph)) return unfitted_model(graph, plan, context);
  Examples examples = draw_examples(graph, plan, context);
  const Offset hidden = std::ranges::count(examples.rows, true, &Example::hidden);
  if (hidden < fewest_examples / 2) return unfitted_model(graph, plan, context);
  Model model = blank_model(plan.design, examples.features);
  const Rival rival = best_formula(examples, graph.directed(), context);
  model.scalings = scale_examples(examples, context);
  CrossFit fit = cross_fit(examples, plan.design, {}, context);
  Accuracy accuracy = accuracy_of(examples, fit.held_out, graph.directed());
  // The best of several formulas is flattered by luck, so it must win on both counts.
  const bool loses = accuracy.list < rival.accuracy.list && accuracy.node < rival.accuracy.node;
  if (loses) {
    fit = cross_fit(examples, plan.design, rival.feature, context);
    accuracy = rival.accuracy;
  }
  model.network = std::move(fit.network);
  model.check = {
      .hidden_edges = std::min(graph.edges(), graph.directed() ? hidden : (hidden + 1) / 2),
      .listed = static_cast<std::uint64_t>(accuracy.listed),
      .hit_rate = accuracy.top,
      .formula = examples.features[rival.feature].formula,
      .formula_hit_rate = rival.accuracy.top,
      .fell_back = loses};
  model.importance = importance_of(examples, model.network, hidden);
  return model;
}

}  // namespace nodekin::learned
