// Exact rank statistics in one pass over the scorer's rows, in time linear in their entries.
//
// The positives are scored first, to set the histogram's buckets. The pairs that sparse rows leave
// out all have one value, so they are never visited: their number and weight are the totals less
// those of the visited pairs. A dense row's entries that have that value are skipped likewise.
#include "eval/all_pairs.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <limits>
#include <numeric>
#include <optional>
#include <utility>

#include "eval/negative_counter.hpp"
#include "graph/ends.hpp"
#include "query/pairs.hpp"
#include "query/workers.hpp"

namespace nodekin {
namespace {

// Marks a target that is not a negative of the current source, in place of its weight.
constexpr Node excluded_weight = std::numeric_limits<Node>::max();

// Counting the ties before a positive scans its row, so only so many are counted for one source.
constexpr std::size_t most_tie_scans = 32;
constexpr std::size_t buckets_a_chunk = 4096;

// What the threads of one pass share. Each writes only the entries of its own sources.
struct PassState {
  const Split& split;
  const NonEdges& non_edges;
  const DegreeProduct& weights;
  double unlisted;
  std::uint64_t list_length;
  RankedPairs result;
};

// One thread's scratch and counts.
class RowCounter {
 public:
  explicit RowCounter(PassState& shared)
      : shared_(shared),
        negatives_(shared.result.histogram.buckets, shared.split.whole.nodes()),
        others_(shared.split.whole.nodes()),
        found_(others_.size()),
        places_(others_.size()),
        saved_(others_.size()),
        counted_(others_.size()),
        flags_((others_.size() / 64) + 1) {
    const Graph& whole = shared.split.whole;
    weights_[0].resize(whole.nodes());
    for (Node node = 0; node < whole.nodes(); ++node) weights_[0][node] = shared.weights.to(node);
    if (!whole.two_mode()) return;
    weights_[1] = weights_[0];
    for (Node node = 0; node < whole.nodes(); ++node) weights_[side(node)][node] = excluded_weight;
  }

  void count(Node source, const Row& row) {
    // An undirected pair is counted from its lower end.
    const Node lowest = shared_.split.whole.directed() ? 0 : source;
    if (row.dense) {
      count_dense(source, lowest, row.values);
    } else {
      count_sparse(source, lowest, row);
    }
    if (shared_.split.held_out.degree(source) != 0) rank_positives(source, row);
  }

  [[nodiscard]] std::span<const RankMass> negatives() const { return negatives_.masses(); }

 private:
  struct Entry {
    Node place;
    Node weight;
  };

  [[nodiscard]] std::size_t side(Node node) const { return side_of(shared_.split.whole, node); }
  [[nodiscard]] std::span<double> positive_values(Node source) const {
    const Adjacency& held_out = shared_.split.held_out;
    return std::span(shared_.result.values)
        .subspan(held_out.offsets[source], held_out.degree(source));
  }

  // `count_dense` and `count_sparse` count the negatives among the targets from `lowest` on. For a
  // source with positives, they also store the positives' values and fill `others_`.
  void count_dense(Node source, Node lowest, std::span<const double> values) {
    const Graph& whole = shared_.split.whole;
    const double unlisted = shared_.unlisted;
    const Node* const weights = weights_[side(source)].data();
    std::ranges::transform(shared_.split.held_out.neighbours(source),
                           positive_values(source).begin(),
                           [&](Node target) { return values[target]; });
    double* const others = others_.data();
    std::memcpy(others, values.data(), values.size_bytes());
    others[source] = unlisted;
    for (const Node target : whole.out().neighbours(source)) others[target] = unlisted;
    if (whole.two_mode()) {
      for (Node node = 0; node < values.size(); ++node) {
        if (weights[node] == excluded_weight) others[node] = unlisted;
      }
    }
    flag_unequal(std::span(others_).subspan(lowest), unlisted, flags_.data());
    negatives_.count(shared_.weights.from(source), [&](const auto& add) {
      const std::uint64_t* word = flags_.data();
      for (std::size_t first = lowest; first < values.size(); first += 64) {
        for (std::uint64_t flags = *word++; flags != 0; flags &= flags - 1) {
          const std::size_t target = first + std::countr_zero(flags);
          add(others[target], weights[target]);
        }
      }
    });
  }

  void count_sparse(Node source, Node lowest, const Row row) {
    const auto known = shared_.split.whole.out().neighbours(source);
    Node* const weights = weights_[side(source)].data();
    const Node own_weight = std::exchange(weights[source], excluded_weight);
    Node* const saved = saved_.data();
    for (std::size_t index = 0; index < known.size(); ++index) {
      saved[index] = std::exchange(weights[known[index]], excluded_weight);
    }

    Node* const places = places_.data();
    std::size_t excluded = 0;
    Entry* const counted = counted_.data();
    std::size_t own = 0;
    for (std::size_t index = 0; index < row.values.size(); ++index) {
      const Node target = row.targets[index];
      const Node weight = weights[target];
      const auto is_excluded = static_cast<std::size_t>(weight == excluded_weight);
      places[excluded] = index;
      counted[own] = {static_cast<Node>(index), weight};
      excluded += is_excluded;
      own += (1 - is_excluded) & static_cast<std::size_t>(target >= lowest);
    }
    negatives_.count(shared_.weights.from(source), [&](const auto& add) {
      for (const auto [place, weight] : std::span(counted, own)) add(row.values[place], weight);
    });
    for (std::size_t index = 0; index < known.size(); ++index) weights[known[index]] = saved[index];
    weights[source] = own_weight;

    const auto positives = shared_.split.held_out.neighbours(source);
    if (positives.empty()) return;
    std::ranges::copy(row.values, others_.begin());
    for (const Node target : positives) found_[target] = shared_.unlisted;
    for (const Node place : std::span(places, excluded)) {
      found_[row.targets[place]] = std::exchange(others_[place], shared_.unlisted);
    }
    std::ranges::transform(positives, positive_values(source).begin(),
                           [&](Node target) { return found_[target]; });
  }

  void rank_positives(Node source, const Row& row) {
    const std::span<const double> values = positive_values(source);
    const std::span<const double> others(others_.data(), row.values.size());
    counts_.resize(values.size());
    count_ranks_of_each(others, values, counts_);
    // The row may have more entries than the source has non-edges. The difference then wraps round,
    // and adding it subtracts the entries that were only padding.
    const std::uint64_t left_out = shared_.non_edges.count_from(source) - others.size();
    const Key unlisted = key_of(shared_.unlisted);
    const Adjacency& held_out = shared_.split.held_out;
    std::size_t scans = 0;
    for (std::size_t index = 0; index < values.size(); ++index) {
      const Offset entry = held_out.offsets[source] + index;
      PositiveRank& rank = shared_.result.ranks[entry] = {counts_[index]};
      if (unlisted > key_of(values[index])) rank.counts.above += left_out;
      if (unlisted == key_of(values[index])) {
        rank.counts.tied += left_out;
      } else if (rank.counts.above < shared_.list_length && rank.counts.tied != 0 &&
                 ++scans <= most_tie_scans) {
        rank.tied_before = count_tied_before(row, held_out.targets[entry], values[index]);
      }
    }
  }

  [[nodiscard]] Node count_tied_before(const Row& row, Node target, double value) const {
    if (row.dense) return count_ranks(std::span(others_).first(target), value).tied;
    Node tied = 0;
    for (std::size_t index = 0; index < row.targets.size(); ++index) {
      tied += static_cast<Node>(others_[index] == value) &
              static_cast<Node>(row.targets[index] < target);
    }
    return tied;
  }

  PassState& shared_;
  NegativeCounter negatives_;
  std::array<Buffer<Node>, 2> weights_;  // Of each target, for a source on each side.
  Buffer<double> others_;                // The row, with `unlisted` for all but its negatives.
  Buffer<double> found_;  // By target, a sparse row's values for pairs that are not negatives.
  Buffer<Node> places_;   // The positions of those pairs in the row.
  Buffer<Node> saved_;    // The weights that the current source's marks replaced.
  Buffer<Entry> counted_;
  Buffer<std::uint64_t> flags_;  // Which entries of a dense row are to be counted.
  std::vector<RankCounts> counts_;
};

void count_rows(const Scorer& scorer, PassState& shared, const Context& context) {
  Buffer<Node> sources(shared.split.whole.nodes());
  std::iota(sources.begin(), sources.end(), 0);
  Workers workers(scorer, context);
  std::vector<std::optional<RowCounter>> counters(thread_count(context));
  parallel_for(
      context, sources.size(), workers.grain(sources.size()),
      [&](Chunk chunk) {
        std::optional<RowCounter>& counter = counters[chunk.worker];
        if (!counter) counter.emplace(shared);
        workers[chunk].rows(std::span(sources).subspan(chunk.begin, chunk.end - chunk.begin),
                            [&](Node source, const Row& row) { counter->count(source, row); });
      },
      "ranking");
  std::vector<RankMass>& negatives = shared.result.histogram.negatives;
  parallel_for(context, negatives.size(), buckets_a_chunk, [&](Chunk chunk) {
    for (const std::optional<RowCounter>& counter : counters) {
      for (std::size_t bucket = chunk.begin; counter && bucket < chunk.end; ++bucket) {
        negatives[bucket] += counter->negatives()[bucket];
      }
    }
  });
}

// The weight of all the non-edges.
std::uint64_t total_weight(const Graph& whole, const DegreeProduct& weights) {
  const auto& sides = whole.node_set().sides;
  std::array<std::uint64_t, 2> reach{};
  for (Node node = 0; node < whole.nodes(); ++node) {
    reach[sides.empty() ? 0 : 1 - sides[node]] += weights.to(node);
  }
  std::uint64_t total = 0;
  for (Node node = 0; node < whole.nodes(); ++node) {
    std::uint64_t open = sides.empty() ? reach[0] - weights.to(node) : reach[sides[node]];
    for (const Node target : whole.out().neighbours(node)) open -= weights.to(target);
    total += weights.from(node) * open;
  }
  return total / (whole.directed() ? 1 : 2);
}

}  // namespace

AllPairs::AllPairs(const Split& judged, std::span<const Pair> edges, const Context& context)
    : split(judged),
      positives(edges),
      negatives(split.whole),
      weights(split.whole, context),
      negative_mass{negatives.size(), total_weight(split.whole, weights)} {}

RankedPairs rank_all_pairs(const Scorer& scorer, double unlisted, const AllPairs& pairs,
                           std::uint64_t list_length, const Context& context) {
  const Split& split = pairs.split;
  const std::size_t entries = split.held_out.targets.size();
  const Buffer<double> asked = pair_values(scorer, pairs.positives, context);
  PassState shared{
      split,
      pairs.negatives,
      pairs.weights,
      unlisted,
      list_length,
      {RankHistogram(asked, context), Buffer<double>(entries), std::vector<PositiveRank>(entries)}};
  count_rows(scorer, shared, context);

  // A pair scored alone may round otherwise than in its row. That would break its ties with the
  // negatives, so count again with the rows' own values.
  const Buffer<double> found =
      edge_values(split.held_out, split.whole.directed(), shared.result.values);
  if (!std::ranges::equal(asked, found, {}, key_of, key_of)) {
    shared.result.histogram = RankHistogram(found, context);
    count_rows(scorer, shared, context);
  }

  RankHistogram& histogram = shared.result.histogram;
  const RankMass listed = histogram.negative_mass();
  histogram.add(unlisted, {pairs.negative_mass.count - listed.count,
                           pairs.negative_mass.weight - listed.weight});
  return std::move(shared.result);
}

}  // namespace nodekin
