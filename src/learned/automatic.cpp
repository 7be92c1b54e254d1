// The measure `auto`: a logistic regression on a pair's features, fitted to the graph itself.
//
// On a large graph a search is approximate: it scores only a pool of candidates for each source. An
// overall ranking may first *probe* each source, by scoring a handful of its targets, and skip the
// sources whose probe is far below the threshold.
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
#include "kernels/dense/vectors.hpp"
#include "learned/pool.hpp"
#include "learned/training.hpp"

namespace nodekin::learned {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();
// A pool is sized for at least this many results, so that a shorter list is a prefix of that one.
constexpr std::size_t min_wanted = 10;
// With this many sources for each result, most sources have none, and probing them is worthwhile.
constexpr std::size_t sources_per_result_to_probe = 10;
// A source's best pair is assumed to be at most this much above its probe, in log-odds.
constexpr double headroom = 2.5;
// A probe misses too many of the good targets of a source with a higher degree.
constexpr Node max_degree_to_probe = 64;
// Probes are first tried on `trial_nodes` nodes, and used only if at most `max_misses` of them miss
// the node's best pair by more than the tolerance.
constexpr std::size_t trial_nodes = 256;
constexpr std::size_t max_misses = 10;
// Unless this share of the links close triangles, the best pairs may lie beyond the two steps that
// a probe covers well. The trial's tolerance is then `strict_tolerance` instead of `headroom`.
constexpr double min_closing_share = 0.4;
constexpr double strict_tolerance = 0.5;
// Probes rule out enough sources only if the trial's best pair is this far above a quarter of them.
constexpr double min_lead = 1;

class LearnedScorer final : public Scorer {
 public:
  LearnedScorer(const Graph& graph, const LearningPlan& plan, const Fit& fit,
                const Context& context)
      : features_(graph, plan, context),
        model_(fit.model),
        intercept_(model_.baseline -
                   dense::dot(model_.weights.data(), model_.means.data(), model_.weights.size())),
        edges_(graph.undirected(context)),
        symmetric_(!graph.directed()),
        closes_triangles_(static_cast<double>(fit.closing) >
                          min_closing_share * static_cast<double>(fit.positives)) {
    if (!plan.pooled) return;
    by_degree_.resize(graph.nodes());
    std::iota(by_degree_.begin(), by_degree_.end(), 0);
    const Adjacency& in = graph.in(context);
    std::ranges::sort(by_degree_, std::greater(),
                      [&](Node node) { return std::pair(in.degree(node), ~node); });
    for (Node node = 0; node < graph.nodes(); ++node) {
      // A walk reaches all the neighbours of a hub with equal probability. Those of higher degree
      // score better, so this factor breaks the tie in their favour.
      const double size = 1 - (0.01 / std::sqrt(edges_.degree(node) + 1));
      const double inward = (in.degree(node) + 0.1) / (edges_.degree(node) + 1);
      prior_.push_back(static_cast<float>(graph.directed() ? size * inward : size));
    }
  }

  [[nodiscard]] std::unique_ptr<Worker> worker(const Context& context) const override;
  [[nodiscard]] bool symmetric() const override { return symmetric_; }

  // Without triangles, the best pairs are mostly those of high-degree nodes. Searching these first
  // raises the threshold, and lets probes rule out more sources.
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
    std::map<FeatureGroup, double> totals;
    for (std::size_t position = 0; position < model_.weights.size(); ++position) {
      const std::string name(features[position].name);
      explanation.step({.step = "feature", .item = name, .value = values[position]});
      explanation.step({.step = "mean", .item = name, .value = model_.means[position]});
      explanation.step({.step = "weight", .item = name, .value = model_.weights[position]});
      const double part = model_.weights[position] * (values[position] - model_.means[position]);
      explanation.part(name, part);
      totals[features[position].group] += part;
    }
    for (const auto& [group, total] : totals) {
      const char* name = feature_group_names.at(static_cast<std::size_t>(group));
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
  std::vector<float> prior_;
};

class LearnedWorker final : public Worker {
 public:
  LearnedWorker(const LearnedScorer& scorer, const Context& context)
      : scorer_(scorer),
        context_(context),
        counter_(scorer.features_.steps()),
        pool_(*scorer.features_.steps().rows, scorer.by_degree_, scorer.prior_),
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
    const std::size_t wanted = std::max(min_wanted, ((collector.capacity() - 1) / sharing) + 1);
    if (!probes_) {
      probes_ = sharing / sources_per_result_to_probe >= collector.capacity() &&
                sharing > 4 * trial_nodes && probes_pay_off(collector, wanted);
    }
    for (const Node source : sources) {
      collector.begin(source);
      const double most = *probes_ ? probe(source, collector) + headroom : infinity;
      if (most >= collector.threshold()) {
        const std::span<const Node> pool = pool_.gather(source, collector, wanted);
        collector.count_work(pool.size());
        score_each(source, pool, [&](Node target, double value) {
          // A pair above the assumed maximum is found only while the threshold is low. Keeping it
          // would make the result depend on the order of the sources, and so on the threads.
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

  // The best score among a few likely targets. Counting the walks to the target of highest degree
  // is expensive, so on a graph whose links close triangles it is scored as if no walk reached it.
  double probe(Node source, const Collector& collector) {
    if (scorer_.edges_.degree(source) > max_degree_to_probe) return infinity;
    if (!scorer_.closes_triangles_) return best_of(source, pool_.probe(source, collector, 1));
    double best = best_of(source, pool_.probe(source, collector, 0));
    for (const Node target : pool_.largest(collector, 1)) {
      best = std::max(best, score({source, target}, {}));
    }
    return best;
  }

  // Whether probes come close to the pools' best pairs, and rule out enough sources to pay. Every
  // worker tries the same nodes, of all degrees, and so reaches the same decision.
  bool probes_pay_off(Collector& collector, std::size_t wanted) {
    const double tolerance = scorer_.closes_triangles_ ? headroom : strict_tolerance;
    const std::vector<Node>& nodes = scorer_.by_degree_;
    std::vector<double> probed;
    std::size_t misses = 0;
    double best = -infinity;
    for (std::size_t position = 1; position <= trial_nodes && misses <= max_misses; ++position) {
      const Node node = nodes[nodes.size() * position / (trial_nodes + 1)];
      collector.begin(node);
      probed.push_back(probe(node, collector));
      const double pooled = best_of(node, pool_.gather(node, collector, wanted));
      collector.end();
      if (pooled > probed.back() + tolerance) ++misses;
      best = std::max(best, pooled);
    }
    const auto behind =
        std::ranges::count_if(probed, [&](double value) { return value + min_lead < best; });
    return misses <= max_misses && std::cmp_greater(behind, trial_nodes / 4);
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
    return scorer_.intercept_ + dense::dot(weights.data(), values_.data(), weights.size());
  }

  const LearnedScorer& scorer_;
  const Context& context_;
  WalkCounter counter_;
  CandidatePool pool_;
  std::vector<double> values_;
  std::optional<bool> probes_;  // Decided by the first search, as a worker serves one query.
  Buffer<double> row_;
};

std::unique_ptr<Worker> LearnedScorer::worker(const Context& context) const {
  return std::make_unique<LearnedWorker>(*this, context);
}

void note_fit(const Fit& fit, const Context& context) {
  const double total = std::accumulate(fit.importance.begin(), fit.importance.end(), 0.0);
  std::vector<std::size_t> groups(feature_group_names.size());
  std::iota(groups.begin(), groups.end(), 0);
  std::ranges::sort(groups, std::greater(),
                    [&](std::size_t group) { return std::pair(fit.importance.at(group), group); });
  std::vector<std::string> shares;
  for (const std::size_t group : groups) {
    const double percent = std::round(100 * fit.importance.at(group) / total);
    if (percent >= 1)
      shares.push_back(fmt::format("{} ({}%)", feature_group_names.at(group), percent));
  }
  note(context,
       fmt::format("auto learned from {} and {}{}{}", counted(fit.positives, "hidden edge"),
                   counted(fit.negatives, "sampled non-edge"),
                   shares.empty() ? "" : ", and relies on ", fmt::join(shares, ", ")));
}

void note_plan(const LearningPlan& plan, const Context& context) {
  if (plan.folds == 0) {
    note(context, fmt::format("auto needs {0} edges and {0} non-edges to learn from, so it falls "
                              "back to srw, on a logarithmic scale",
                              LearningPlan::min_examples));
  } else if (!plan.collaborative) {
    note(context,
         "auto left out the features based on the links of similar nodes, which cost too "
         "much on this graph");
  }
  if (!plan.hubs.empty()) {
    note(context,
         fmt::format("auto left out the walks that touch {}, since there are too many to follow",
                     counted(plan.hubs.size(), "hub")));
  }
  if (plan.pooled && !context.exhaustive) {
    note(context,
         {Code::approximate, "auto lists results from a pool of likely candidates for each node; " +
                                 option("exhaustive") + " scores every pair"});
  }
}

std::unique_ptr<Scorer> prepare(const Graph& graph, const Settings& /*settings*/,
                                const Context& context) {
  const LearningPlan plan(graph, context);
  const Fit fit = learn(graph, plan, context);
  if (plan.folds != 0) note_fit(fit, context);
  note_plan(plan, context);
  return std::make_unique<LearnedScorer>(graph, plan, fit, context);
}

}  // namespace
}  // namespace nodekin::learned

namespace nodekin::measures {

Definition automatic() {
  return {{.name = "auto",
           .title = "A blend learned from the graph",
           .formula = "log-odds of a missing link, by logistic regression on hidden edges",
           .source = "nodekin",
           .weights = Reads::always,
           .direction = Reads::always,
           .lists_every_pair = true},
          [](const Graph& graph, const Settings&, const Context& context) {
            return learned::LearningPlan(graph, context).estimate;
          },
          learned::prepare,
          [](const Graph&, const Settings&, const Scorer& scorer, Pair pair,
             Explanation& explanation, const Context&) {
            dynamic_cast<const learned::LearnedScorer&>(scorer).explain(pair, explanation);
          }};
}

}  // namespace nodekin::measures
