#include "learned/training.hpp"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <numeric>
#include <optional>
#include <utility>

#include "core/parallel.hpp"
#include "graph/non_edges.hpp"
#include "graph/split.hpp"

namespace nodekin::learned {
namespace {

constexpr double ridge_penalty = 80;
constexpr Offset min_draws = 300;
constexpr int longest_walk = 3;

// These random streams differ from an evaluation's, so that the folds are independent of its
// splits.
enum class Draw : std::uint16_t { folds = 0xa000, uniform, walks };

Random random_for(Draw purpose, unsigned fold, const Context& context) {
  return Random(context.seed, static_cast<std::uint64_t>(purpose), fold);
}

struct Example {
  Pair pair;
  bool hidden;
  auto operator<=>(const Example&) const = default;
};

struct Examples {
  std::vector<FeatureGroup> groups;
  std::vector<Buffer<double>> columns;
  std::vector<std::uint8_t> labels;
  Offset closing = 0;  // Hidden edges whose ends have a common neighbour.

  void append(const Examples& more) {
    groups = more.groups;
    columns.resize(groups.size());
    for (std::size_t position = 0; position < columns.size(); ++position) {
      columns[position].insert(columns[position].end(), more.columns[position].begin(),
                               more.columns[position].end());
    }
    labels.insert(labels.end(), more.labels.begin(), more.labels.end());
    closing += more.closing;
  }
};

// The two ends of a random walk from a node drawn in proportion to its degree.
Pair sample_walk(const Adjacency& rows, int steps, Random& random) {
  const Node source = rows.targets[random.below(rows.targets.size())];
  Node target = source;
  for (int step = 0; step < steps; ++step) {
    target = rows.neighbours(target)[random.below(rows.degree(target))];
  }
  return {source, target};
}

// Makes `draws` uniform draws and as many walks of each length, and keeps the non-edges.
std::vector<Example> draw_examples(const Graph& graph, std::span<const Pair> hidden,
                                   const Adjacency& walked, Offset draws, unsigned fold,
                                   const Context& context) {
  std::vector<Example> examples;
  const auto add = [&](Pair pair, bool label) {
    // Counting walks from the end with fewer edges is quicker.
    if (!graph.directed() && walked.degree(pair.source) > walked.degree(pair.target)) {
      std::swap(pair.source, pair.target);
    }
    examples.push_back({pair, label});
  };
  for (const Pair pair : hidden) add(pair, true);
  for (const Pair pair :
       NonEdges(graph).sample(draws, random_for(Draw::uniform, fold, context), context)) {
    add(pair, false);
  }
  const auto& sides = graph.node_set().sides;
  Random random = random_for(Draw::walks, fold, context);
  for (int steps = 1; steps <= longest_walk && !walked.targets.empty(); ++steps) {
    for (Offset draw = 0; draw < draws; ++draw) {
      const auto [source, target] = sample_walk(walked, steps, random);
      const bool apart = sides.empty() ? source != target : sides[source] != sides[target];
      if (apart && !graph.out().contains(source, target)) add({source, target}, false);
    }
  }
  std::ranges::sort(examples);
  return examples;
}

Examples describe_all(std::span<const Example> drawn, const Features& features,
                      const Context& context) {
  Examples examples;
  for (const Feature& feature : features.list()) {
    examples.groups.push_back(feature.group);
    examples.columns.emplace_back(drawn.size());
  }
  std::vector<Pair> pairs;
  for (const Example& example : drawn) {
    pairs.push_back(example.pair);
    examples.labels.push_back(example.hidden ? 1 : 0);
  }
  std::vector<std::optional<WalkCounter>> counters(thread_count(context));
  std::atomic<Offset> closing = 0;
  const auto describe = [&](Chunk chunk) {
    std::optional<WalkCounter>& counter = counters[chunk.worker];
    if (!counter) counter.emplace(features.steps());
    std::vector<double> values(examples.columns.size());
    const auto some = std::span(pairs).subspan(chunk.begin, chunk.end - chunk.begin);
    counter->count(some, [&](std::size_t index, const PairWalks& walks) {
      check_stop(context);
      features.describe(some[index], walks, values);
      if (drawn[chunk.begin + index].hidden && walks.two.count > 0) ++closing;
      for (std::size_t position = 0; position < values.size(); ++position) {
        examples.columns[position][chunk.begin + index] = values[position];
      }
    });
  };
  parallel_for(context, drawn.size(), 256, describe, "learning");
  examples.closing = closing;
  return examples;
}

std::vector<Pair> shuffled_edges(const Graph& graph, const Context& context) {
  std::vector<Pair> edges = edge_list(graph.out(), graph.directed(), context);
  Random random = random_for(Draw::folds, 0, context);
  parallel_each(serial(context), edges.size(), 1U << 18U, [&](std::size_t position) {
    std::swap(edges[position], edges[random.below(position + 1)]);
  });
  return edges;
}

double importance_of(FeatureGroup group, const Examples& examples, const LogisticModel& model) {
  std::vector<double> parts(examples.labels.size());
  for (std::size_t position = 0; position < examples.columns.size(); ++position) {
    if (examples.groups[position] != group) continue;
    for (std::size_t index = 0; index < parts.size(); ++index) {
      parts[index] +=
          model.weights[position] * (examples.columns[position][index] - model.means[position]);
    }
  }
  return std::sqrt(std::inner_product(parts.begin(), parts.end(), parts.begin(), 0.0) /
                   static_cast<double>(parts.size()));
}

}  // namespace

Fit learn(const Graph& graph, const LearningPlan& plan, const Context& context) {
  if (plan.folds == 0) return {.model = {.baseline = 0, .weights = {1}, .means = {0}}};
  const std::vector<Pair> edges = shuffled_edges(graph, context);
  const auto fold_start = [&](unsigned fold) {
    return edges.size() * fold / LearningPlan::all_folds;
  };
  const Offset draws = std::clamp<Offset>(fold_start(1), min_draws, LearningPlan::enough_positives);
  std::vector<Examples> folds(plan.folds);
  Context outer = silent(context);
  if (!plan.parallel_folds) outer.threads = 1;
  parallel_each(outer, plan.folds, 1, [&](unsigned fold) {
    const Context inner =
        plan.parallel_folds ? serial(context) : part_of(context, fold, plan.folds);
    const auto hidden =
        std::span(edges).subspan(fold_start(fold), fold_start(fold + 1) - fold_start(fold));
    const Features features(without_edges(graph, hidden, silent(inner)), plan, silent(inner));
    const auto positives =
        hidden.first(std::min<Offset>(hidden.size(), LearningPlan::enough_positives));
    folds[fold] =
        describe_all(draw_examples(graph, positives, *features.steps().rows, draws, fold, inner),
                     features, inner);
  });
  Examples examples;
  for (Examples& fold : folds) examples.append(std::exchange(fold, {}));
  Fit fit;
  fit.positives = std::ranges::count(examples.labels, 1);
  fit.negatives = examples.labels.size() - fit.positives;
  fit.closing = examples.closing;

  LogisticModel& model = fit.model;
  model = fit_logistic(examples.columns, examples.labels, ridge_penalty, context);
  // Undo the sampling bias. In one fold, a non-edge is drawn draws / non_edges · exp(first feature)
  // times on average.
  const double kept =
      static_cast<double>(fit.positives) / static_cast<double>(fold_start(plan.folds));
  model.weights[0] += 1;
  model.baseline += model.means[0] + std::log(static_cast<double>(draws) / plan.non_edges / kept);
  for (std::size_t group = 0; group < fit.importance.size(); ++group) {
    fit.importance.at(group) = importance_of(static_cast<FeatureGroup>(group), examples, model);
  }
  return fit;
}

}  // namespace nodekin::learned
