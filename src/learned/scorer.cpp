#include "learned/scorer.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <utility>

#include "core/parallel.hpp"
#include "learned/shortlist.hpp"

namespace nodekin::learned {
namespace {

// A pool is sized for at least this many results, so that a shorter list is the start of that one.
constexpr std::size_t least_wanted = 10;
// Up to so many pairs in all, or candidates for a source, every one is scored.
constexpr std::uint64_t most_pairs_for_exact = 500'000;
constexpr std::size_t most_candidates_for_exact = 200;
constexpr std::size_t targets_per_batch = 128;

class LearnedWorker final : public Worker {
 public:
  LearnedWorker(const LearnedScorer& scorer, const Context& context)
      : scorer_(scorer),
        set_(scorer.features()),
        context_(context),
        exact_(scorer.is_exact()),
        describer_(set_, context),
        pool_(set_.graph.nodes()) {}

  void rows(std::span<const Node> sources, const RowSink& sink) override {
    for (const Node source : sources) {
      row_.assign(set_.graph.nodes(), std::numeric_limits<double>::quiet_NaN());
      targets_.clear();
      for (Node target = 0; target < row_.size(); ++target) {
        if (can_link({source, target})) targets_.push_back(target);
      }
      describer_.start_from(source);
      score_each(targets_, [&](Node target, double value) { row_[target] = value; });
      sink(source, {true, row_, {}});
    }
  }

  void pairs(std::span<const Pair> pairs, std::span<double> values) override {
    row_.resize(set_.graph.nodes());
    for (std::size_t first = 0, end = 0; first < pairs.size(); first = end) {
      const Node source = pairs[first].source;
      targets_.clear();
      for (; end < pairs.size() && pairs[end].source == source; ++end) {
        row_[pairs[end].target] = std::numeric_limits<double>::quiet_NaN();
        if (can_link(pairs[end])) targets_.push_back(pairs[end].target);
      }
      std::ranges::sort(targets_);
      targets_.erase(std::ranges::unique(targets_).begin(), targets_.end());
      describer_.start_from(source);
      score_each(targets_, [&](Node target, double value) { row_[target] = value; });
      for (std::size_t index = first; index < end; ++index)
        values[index] = row_[pairs[index].target];
    }
  }

  void search(std::span<const Node> sources, Collector& collector) override {
    // A hub is in its partner's pool more often than the partner is in the hub's.
    const bool from_lower_degree = collector.take_from_lower_degree(set_.rows);
    const std::span<const Node> candidates = candidates_by_degree(collector.filter().candidates);
    for (const Node source : sources) {
      collector.begin(source);
      // Only the nodes that come before the source are then its candidates.
      const auto end =
          !from_lower_degree
              ? candidates.end()
              : std::ranges::lower_bound(
                    candidates, std::pair(set_.rows.degree(source), source), std::greater(),
                    [&](Node node) { return std::pair(set_.rows.degree(node), node); });
      search_source(source, {candidates.begin(), end}, collector);
      collector.end();
    }
  }

 private:
  // The features of an edge contain the edge itself, so the model has nothing to say about one.
  [[nodiscard]] bool can_link(Pair pair) const {
    const std::vector<std::uint8_t>& sides = set_.graph.node_set().sides;
    return (sides.empty() ? pair.source != pair.target
                          : sides[pair.source] != sides[pair.target]) &&
           !set_.graph.out().contains(pair.source, pair.target);
  }

  // With few candidates, each source would otherwise pass over the whole graph to find them.
  std::span<const Node> candidates_by_degree(std::span<const std::uint8_t> flags) {
    if (flags.empty()) return set_.by_degree;
    if (flags.data() != std::exchange(flags_, flags.data())) {
      candidates_.clear();
      std::ranges::copy_if(set_.by_degree, std::back_inserter(candidates_),
                           [&](Node node) { return flags[node] != 0; });
    }
    return candidates_;
  }

  // In an overall ranking, a source's share of the results follows its share of the edges.
  [[nodiscard]] std::size_t wanted_of(Node source, const Collector& collector) const {
    const auto count = static_cast<double>(collector.capacity());
    if (!collector.overall()) return std::max(least_wanted, collector.capacity());
    const auto sources = static_cast<double>(collector.filter().source_count);
    const double by_edges = set_.rows.degree(source) * static_cast<double>(set_.rows.nodes()) /
                            std::max(1.0, static_cast<double>(set_.rows.targets.size()));
    const double by_length = 2 * (1 + by_edges) * count / sources;
    // However short the list, one source with many edges, or a busy one, may fill most of it.
    const double by_degree = set_.graph.out().degree(source) / (set_.plan.design.times ? 1.0 : 3.0);
    return least_wanted + static_cast<std::size_t>(std::min(count, std::max(by_length, by_degree)));
  }

  void search_source(Node source, std::span<const Node> candidates, Collector& collector) {
    const bool excludes_edges = collector.filter().excluded != nullptr;
    const std::size_t wanted = wanted_of(source, collector);
    pool_.begin(
        wanted,
        [&](Node target) {
          return collector.admits(target) && (excludes_edges || can_link({source, target}));
        },
        /*ranked=*/false);
    describer_.start_from(source);
    if (exact_ || candidates.size() <= std::max(most_candidates_for_exact, 8 * wanted)) {
      pool_.take_all(candidates);
    } else {
      describer_.retrieve(pool_, candidates);
    }
    collector.count_work(pool_.nodes().size() + describer_.walks.reached().size());
    score_each(pool_.nodes(), [&](Node target, double value) { collector.offer(target, value); });
  }

  template <class Visit>
  void score_each(std::span<const Node> targets, const Visit& visit) {
    const Model& model = scorer_.model();
    for (std::size_t first = 0; first < targets.size(); first += targets_per_batch) {
      check_stop(context_);
      const std::size_t count = std::min(targets_per_batch, targets.size() - first);
      const Batch batch = describer_.describe(targets.subspan(first, count));
      for (std::size_t feature = 0; feature < model.scalings.size(); ++feature) {
        model.scalings[feature].apply({batch[feature], count});
      }
      const auto results = evaluator_.run(model.network, {batch.values, 1, count}, count);
      for (std::size_t index = 0; index < count; ++index)
        visit(batch.targets[index], results[index]);
    }
  }

  const LearnedScorer& scorer_;
  const FeatureSet& set_;
  const Context& context_;
  bool exact_;
  Describer describer_;
  Pool pool_;
  Evaluator evaluator_;
  const std::uint8_t* flags_ = nullptr;  // Those that `candidates_` was made for.
  std::vector<Node> candidates_;
  std::vector<Node> targets_;
  Buffer<double> row_;
};

}  // namespace

LearnedScorer::LearnedScorer(const Graph& graph, std::unique_ptr<const Plan> plan, Model model,
                             const Context& context)
    : plan_(std::move(plan)), model_(std::move(model)), features_(graph, *plan_, silent(context)) {
  if (!std::ranges::equal(model_.features, features_.features(), {}, {}, &Feature::name)) {
    throw Error(
        "the model has other features than this graph gives, as when an attribute was a "
        "number and is now text; fit another with " +
        option("save-model"));
  }
}

bool LearnedScorer::shortlist(Buffer<Node>& sources, std::uint64_t count,
                              const Context& context) const {
  return keep_promising(features_, sources, count, context);
}

std::optional<double> LearnedScorer::probability(double value) const {
  return model_.is_fitted() ? 1 / (1 + std::exp(-value)) : std::numeric_limits<double>::quiet_NaN();
}

std::unique_ptr<Worker> LearnedScorer::worker(const Context& context) const {
  return std::make_unique<LearnedWorker>(*this, context);
}

bool LearnedScorer::is_exact() const {
  return std::uint64_t{features_.graph.nodes()} * features_.graph.nodes() <= most_pairs_for_exact;
}

}  // namespace nodekin::learned
