// The measure `auto`: a logistic model of a pair's features, learned from the graph itself.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <functional>
#include <limits>
#include <map>
#include <numeric>
#include <optional>
#include <utility>

#include "core/parallel.hpp"
#include "core/wording.hpp"
#include "kernels/dense/matrix_loops.hpp"
#include "learned/pool.hpp"
#include "learned/training.hpp"

namespace nodekin::measures {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();
// A pool is sized for at least this many results, so that shorter lists are the heads of this one.
constexpr std::size_t fewest_wanted = 10;
// With this many sources for each result, most have none, and a glance at each saves their pools.
constexpr std::size_t sources_per_result_to_glance = 10;
// In log-odds: how much better than the best of a glance a source's pairs are taken to be, at most.
constexpr double headroom = 2.5;
// A glance sees too little of the surroundings of a source with more edges.
constexpr Node most_edges_to_glance = 64;
// Glances are first tried on this many nodes, and may fall short on this many of them.
constexpr std::size_t trial_nodes = 256;
constexpr std::size_t most_misses = 10;
// Unless this share of links close triangles, the best pairs may lie beyond the two steps that a
// glance sees well. It then falls short if it is this far from the best, rather than the headroom.
constexpr double least_closing_share = 0.4;
constexpr double strict_tolerance = 0.5;
// Where the trial's best pair is not this far above a quarter of the glances, they rule nothing
// out.
constexpr double least_lead = 1;

class LearnedScorer final : public Scorer {
 public:
  LearnedScorer(const Graph& graph, const LearningPlan& plan, const Lesson& lesson,
                const Context& context)
      : features_(graph, plan, context),
        model_(lesson.model),
        intercept_(model_.baseline -
                   dot(model_.weights.data(), model_.means.data(), model_.weights.size())),
        edges_(graph.undirected(context)),
        symmetric_(!graph.directed()),
        closes_triangles_(static_cast<double>(lesson.closing) >
                          least_closing_share * static_cast<double>(lesson.positives)) {
    if (!plan.pooled) return;
    by_degree_.resize(graph.nodes());
    std::iota(by_degree_.begin(), by_degree_.end(), 0);
    const Adjacency& in = graph.in(context);
    std::ranges::sort(by_degree_, std::greater(),
                      [&](Node node) { return std::pair(in.degree(node), ~node); });
    for (Node node = 0; node < graph.nodes(); ++node) {
      // All that a lone hub leads to are equally likely, and the larger score better.
      const double size = 1 - (0.01 / std::sqrt(edges_.degree(node) + 1));
      const double inward = (in.degree(node) + 0.1) / (edges_.degree(node) + 1);
      appeal_.push_back(static_cast<float>(graph.directed() ? size * inward : size));
    }
  }

  [[nodiscard]] std::unique_ptr<Worker> worker(const Context& context) const override;
  [[nodiscard]] bool symmetric() const override { return symmetric_; }

  // Without triangles, the best pairs are mostly those of large nodes. EvaluationResult them first
  // lets glances rule out more.
  void plan_search(std::span<Node> sources, const Context& /*context*/) const override {
    if (by_degree_.empty() || closes_triangles_) return;
    std::ranges::sort(sources, std::greater(), [&](Node node) {
      return std::pair(std::bit_width(edges_.degree(node)), ~node);
    });
  }

  void explain(Pair pair, Explanation& explanation) const {
    WalkCounter counter(features_.steps());
    const std::vector<Feature> features = features_.list();
    std::vector<double> values(features.size());
    counter.start_from(pair.source);
    features_.describe(pair, counter.walks_to(pair.target), values);
    explanation.part("baseline", model_.baseline);
    std::map<Theme, double> totals;
    for (std::size_t place = 0; place < model_.weights.size(); ++place) {
      const std::string name(features[place].name);
      explanation.step({.step = "feature", .item = name, .value = values[place]});
      explanation.step({.step = "mean", .item = name, .value = model_.means[place]});
      explanation.step({.step = "weight", .item = name, .value = model_.weights[place]});
      const double part = model_.weights[place] * (values[place] - model_.means[place]);
      explanation.part(name, part);
      totals[features[place].theme] += part;
    }
    for (const auto& [theme, total] : totals) {
      const char* name = theme_names.at(static_cast<std::size_t>(theme));
      explanation.step({.step = "group", .item = name, .value = total});
    }
  }

 private:
  friend class LearnedWorker;

  Features features_;
  LogisticModel model_;
  double intercept_;
  const Adjacency& edges_;
  bool symmetric_;
  bool closes_triangles_;
  std::vector<Node> by_degree_;  // Empty unless searches use a pool.
  std::vector<float> appeal_;
};

class LearnedWorker final : public Worker {
 public:
  LearnedWorker(const LearnedScorer& scorer, const Context& context)
      : scorer_(scorer),
        context_(context),
        counter_(scorer.features_.steps()),
        pool_(*scorer.features_.steps().rows, scorer.by_degree_, scorer.appeal_),
        values_(scorer.features_.list().size()) {}

  void rows(std::span<const Node> sources, const RowSink& sink) override {
    row_.resize(scorer_.edges_.nodes());
    for (const Node source : sources) {
      counter_.start_from(source);
      for (Node target = 0; target < row_.size(); ++target) {
        row_[target] = score({source, target}, counter_.walks_to(target));
      }
      sink(source, {true, row_, {}});
    }
  }

  void pairs(std::span<const Pair> pairs, std::span<double> values) override {
    counter_.count(pairs, [&](std::size_t index, const PairWalks& walks) {
      values[index] = score(pairs[index], walks);
    });
  }

  void search(std::span<const Node> sources, Collector& collector) override {
    if (scorer_.by_degree_.empty()) {
      for (const Node source : sources) search_all(source, collector);
      return;
    }
    // A hub is in its partner's pool more often than the partner is in the hub's.
    collector.take_from_lower_degree(scorer_.edges_);
    const std::size_t sharing = collector.overall() ? collector.filter().source_count : 1;
    const std::size_t wanted = std::max(fewest_wanted, ((collector.capacity() - 1) / sharing) + 1);
    if (!glances_) {
      glances_ = sharing / sources_per_result_to_glance >= collector.capacity() &&
                 sharing > 4 * trial_nodes && glances_serve(collector, wanted);
    }
    for (const Node source : sources) {
      collector.begin(source);
      const double most = *glances_ ? glance(source, collector) + headroom : infinity;
      if (most >= collector.threshold()) {
        score_each(source, pool_.gather(source, collector, wanted), [&](Node target, double value) {
          // A pair above the ceiling is found only while the threshold is low. Keeping it would
          // make the result depend on the order of the sources, and so on the threads.
          if (value <= most) collector.offer(target, value);
        });
      }
      collector.end();
    }
  }

 private:
  // Unlike `scan`, this does not score the half of the pairs that is listed from the other end.
  void search_all(Node source, Collector& collector) {
    const std::span<const std::uint8_t> candidates = collector.filter().candidates;
    collector.begin(source);
    counter_.start_from(source);
    for (Node target = collector.first_target(); target < scorer_.edges_.nodes(); ++target) {
      if (!candidates.empty() && candidates[target] == 0) continue;
      collector.offer(target, score({source, target}, counter_.walks_to(target)));
    }
    collector.end();
  }

  double best_of(Node source, std::span<const Node> targets) {
    double best = -infinity;
    score_each(source, targets, [&](Node, double value) { best = std::max(best, value); });
    return best;
  }

  // The best score of a few targets. Counting the walks to the largest costs its degree, so where
  // triangles matter more it is scored as if none reached it.
  double glance(Node source, const Collector& collector) {
    if (scorer_.edges_.degree(source) > most_edges_to_glance) return infinity;
    if (!scorer_.closes_triangles_) return best_of(source, pool_.glance(source, collector, 1));
    double best = best_of(source, pool_.glance(source, collector, 0));
    for (const Node target : pool_.largest(collector, 1)) {
      best = std::max(best, score({source, target}, {}));
    }
    return best;
  }

  // Whether glances come close to the pools' best pairs, and rule out enough sources to pay. Every
  // worker tries the same nodes, of all degrees, and so decides alike.
  bool glances_serve(Collector& collector, std::size_t wanted) {
    const double tolerance = scorer_.closes_triangles_ ? headroom : strict_tolerance;
    const std::vector<Node>& nodes = scorer_.by_degree_;
    std::vector<double> glanced;
    std::size_t misses = 0;
    double best = -infinity;
    for (std::size_t place = 1; place <= trial_nodes && misses <= most_misses; ++place) {
      const Node node = nodes[nodes.size() * place / (trial_nodes + 1)];
      collector.begin(node);
      glanced.push_back(glance(node, collector));
      const double pooled = best_of(node, pool_.gather(node, collector, wanted));
      collector.end();
      if (pooled > glanced.back() + tolerance) ++misses;
      best = std::max(best, pooled);
    }
    const auto behind =
        std::ranges::count_if(glanced, [&](double value) { return value + least_lead < best; });
    return misses <= most_misses && std::cmp_greater(behind, trial_nodes / 4);
  }

  template <class Visit>
  void score_each(Node source, std::span<const Node> targets, const Visit& visit) {
    if (targets.empty()) return;
    for (const Node target : targets) scorer_.features_.prefetch(target);
    counter_.start_from(source, targets);
    for (const Node target : targets) {
      visit(target, score({source, target}, counter_.walks_to(target)));
    }
  }

  double score(Pair pair, const PairWalks& walks) {
    check_stop(context_);
    scorer_.features_.describe(pair, walks, values_);
    const std::vector<double>& weights = scorer_.model_.weights;
    return scorer_.intercept_ + dot(weights.data(), values_.data(), weights.size());
  }

  const LearnedScorer& scorer_;
  const Context& context_;
  WalkCounter counter_;
  CandidatePool pool_;
  std::vector<double> values_;
  std::optional<bool> glances_;  // Decided by the first search, as a worker serves one query.
  Buffer<double> row_;
};

std::unique_ptr<Worker> LearnedScorer::worker(const Context& context) const {
  return std::make_unique<LearnedWorker>(*this, context);
}

void note_lesson(const Lesson& lesson, const Context& context) {
  const double total = std::accumulate(lesson.reliance.begin(), lesson.reliance.end(), 0.0);
  std::vector<std::size_t> themes(theme_names.size());
  std::iota(themes.begin(), themes.end(), 0);
  std::ranges::sort(themes, std::greater(),
                    [&](std::size_t theme) { return std::pair(lesson.reliance.at(theme), theme); });
  std::vector<std::string> shares;
  for (const std::size_t theme : themes) {
    const double percent = std::round(100 * lesson.reliance.at(theme) / total);
    if (percent >= 1) shares.push_back(fmt::format("{} ({}%)", theme_names.at(theme), percent));
  }
  note(context,
       fmt::format("auto learned from {} and {}{}{}", counted(lesson.positives, "hidden edge"),
                   counted(lesson.negatives, "sampled non-edge"),
                   shares.empty() ? "" : ", and relies on ", fmt::join(shares, ", ")));
}

void note_plan(const LearningPlan& plan, const Context& context) {
  if (plan.folds == 0) {
    note(context, fmt::format("auto needs {0} edges and {0} non-edges to learn from, so it falls "
                              "back to srw, on a logarithmic scale",
                              LearningPlan::fewest_examples));
  } else if (!plan.lookalikes) {
    note(context, "auto dropped the links of similar nodes, a feature too costly on this graph");
  }
  if (!plan.hubs.empty()) {
    note(context, fmt::format("auto dropped the walks that touch {}, as too many to follow",
                              counted(plan.hubs.size(), "hub")));
  }
  if (plan.pooled && !context.exhaustive) {
    note(context,
         "auto lists results from a pool of likely candidates for each node; --exhaustive scores "
         "every pair");
  }
}

std::unique_ptr<Scorer> prepare(const Graph& graph, const Settings& /*settings*/,
                                const Context& context) {
  const LearningPlan plan(graph, context);
  const Lesson lesson = learn(graph, plan, context);
  if (plan.folds != 0) note_lesson(lesson, context);
  note_plan(plan, context);
  return std::make_unique<LearnedScorer>(graph, plan, lesson, context);
}

}  // namespace

Definition automatic() {
  return {{.name = "auto",
           .title = "A blend learned from the graph",
           .formula = "log-odds of a missing link, by logistic regression on hidden edges",
           .source = "nodekin",
           .weights = Reads::always,
           .direction = Reads::always,
           .lists_every_pair = true},
          [](const Graph& graph, const Settings&, const Context& context) {
            return LearningPlan(graph, context).estimate;
          },
          prepare,
          [](const Graph&, const Settings&, const Scorer& scorer, Pair pair,
             Explanation& explanation, const Context&) {
            dynamic_cast<const LearnedScorer&>(scorer).explain(pair, explanation);
          }};
}

}  // namespace nodekin::measures
