#include "eval/lists.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <limits>
#include <map>
#include <utility>

#include "core/memory.hpp"
#include "core/parallel.hpp"
#include "core/wording.hpp"
#include "eval/protocol.hpp"
#include "graph/ends.hpp"
#include "graph/non_edges.hpp"
#include "measures/definition.hpp"
#include "nodekin/builder.hpp"
#include "query/workers.hpp"

namespace nodekin {
namespace {

constexpr std::size_t sources_a_chunk = 1024;

// Of the rank counted from 0.
double rank_discount(std::uint64_t rank) {
  const auto discount = [](std::uint64_t place) {
    return 1 / std::log2(static_cast<double>(place + 2));
  };
  static const std::array<double, 128> first = [&] {
    std::array<double, 128> all{};
    for (std::size_t place = 0; place < all.size(); ++place) all.at(place) = discount(place);
    return all;
  }();
  return rank < first.size() ? first.at(rank) : discount(rank);
}

// The lowest value that `predict` lists.
double lowest_listed(const Measure& measure) {
  using Limits = std::numeric_limits<double>;
  const bool all = measure.info().lists_every_pair || measure.info().family == Family::role;
  return all ? -Limits::infinity() : Limits::denorm_min();
}

// Whether a pair is a candidate of both of its ends.
bool listed_from_both_ends(const Graph& graph) { return !graph.directed() && !graph.two_mode(); }

}  // namespace

// The highest distinct values seen so far, with how many pairs and positives have each.
class ListTask::BestTies {
 public:
  explicit BestTies(std::uint64_t length) : length_(length) {}

  /// A pair that is added from both of its ends counts a half each time.
  void add(double value, double pairs, double positives) { add(key_of(value), pairs, positives); }
  void add(const BestTies& other) {
    for (const auto& [key, tie] : other.ties_) add(key, tie.pairs, tie.positives);
  }

  [[nodiscard]] Hits expected_hits() const {
    Hits found;
    std::uint64_t rank = 0;
    double reached = 0;
    for (const auto& [key, tie] : ties_) {
      reached += tie.pairs;
      for (; rank < length_ && static_cast<double>(rank) < reached; ++rank) {
        found.count += tie.positives / tie.pairs;
        found.gain += tie.positives / tie.pairs * rank_discount(rank);
      }
    }
    return found;
  }

 private:
  struct Tie {
    double pairs = 0;
    double positives = 0;
  };

  void add(Key key, double pairs, double positives) {
    // With halves, up to twice as many values as places are needed.
    const bool full = ties_.size() == 2 * length_;
    if (pairs == 0 || (full && key < ties_.rbegin()->first)) return;
    Tie& tie = ties_[key];
    tie.pairs += pairs;
    tie.positives += positives;
    if (ties_.size() > 2 * length_) ties_.erase(std::prev(ties_.end()));
  }

  std::uint64_t length_;
  std::map<Key, Tie, std::greater<>> ties_;
};

std::vector<Node> list_sources(const Graph& graph, const Adjacency* held_out) {
  const bool both_sides =
      graph.directed() && (leaves_right_side(graph, graph.out()) ||
                           (held_out != nullptr && leaves_right_side(graph, *held_out)));
  std::vector<Node> sources;
  for (Node node = 0; node < graph.nodes(); ++node) {
    if (both_sides || side_of(graph, node) == 0) sources.push_back(node);
  }
  return sources;
}

ListTask::ListTask(const RunSplit& split, const LinkProtocol& protocol, std::uint64_t limit,
                   const Context& context)
    : split_(split.judged), protocol_(protocol) {
  Random random = stream(Stream::sources, split.run, context);
  std::vector<Node> sources = list_sources(split_.training, &split_.held_out);
  overall_ = sample_sources(sources, limit, random);
  std::erase_if(sources, [&](Node node) { return split_.held_out.degree(node) == 0; });
  each_ = sample_sources(std::move(sources), limit, random);

  double share =
      static_cast<double>(overall_.nodes.size()) / static_cast<double>(overall_.population);
  if (listed_from_both_ends(split_.training)) share *= 2 - share;
  const auto length = static_cast<double>(std::min<Offset>(protocol.top, split_.positive_count()));
  length_ = std::max<std::uint64_t>(1, std::llround(share * length));
}

ListTask::Hits ListTask::hits_in(const Ranking& ranking, std::size_t index) const {
  Hits found;
  for (Offset row = ranking.offsets[index]; row < ranking.offsets[index + 1]; ++row) {
    if (!split_.held_out.contains(ranking.sources[index], ranking.targets[row])) continue;
    ++found.count;
    found.gain += rank_discount(row - ranking.offsets[index]);
  }
  return found;
}

// A positive's place in the list is the number of negatives and of positives before it.
std::optional<ListTask::Hits> ListTask::hits_by_ranks(const RankedPairs& ranked, Node source,
                                                      double lowest) const {
  std::vector<std::pair<double, Offset>> listed;
  const Adjacency& held_out = split_.held_out;
  for (Offset entry = held_out.offsets[source]; entry < held_out.offsets[source + 1]; ++entry) {
    if (ranked.values[entry] >= lowest && ranked.ranks[entry].counts.above < protocol_.k) {
      listed.emplace_back(-ranked.values[entry], entry);
    }
  }
  std::ranges::sort(listed);
  Hits found;
  for (std::size_t index = 0; index < listed.size(); ++index) {
    const auto [counts, tied_before] = ranked.ranks[listed[index].second];
    if (counts.tied != 0 && tied_before == PositiveRank::uncounted) return std::nullopt;
    const std::uint64_t place = index + counts.above + (counts.tied == 0 ? 0 : tied_before);
    if (place >= protocol_.k) break;
    ++found.count;
    found.gain += rank_discount(place);
  }
  return found;
}

double ListTask::overall_hits(const Prepared& prepared, const RankedPairs* ranked,
                              const Context& context) const {
  Selection best{.count = length_, .overall = true};
  if (overall_.nodes.size() != split_.training.nodes()) best.sources = overall_.nodes;
  if (ranked != nullptr && !best.sources) {
    const double lowest = lowest_listed(prepared.measure());
    const auto [count, open_tie] = positives_in_top(ranked->histogram, length_, lowest);
    if (!open_tie) return static_cast<double>(count);
    // A search that knows its threshold from the start prunes far more.
    if (prepared.measure().info().family != Family::role) best.min_score = open_tie;
  }
  const Ranking top = prepared.predict(best, context);
  double found = 0;
  for (std::size_t index = 0; index < top.sources.size(); ++index) {
    found += hits_in(top, index).count;
  }
  return found;
}

std::vector<ListTask::Hits> ListTask::hits_of_each(const Prepared& prepared,
                                                   const RankedPairs* ranked,
                                                   const Context& context) const {
  std::vector<Hits> each(each_.nodes.size());
  std::vector<std::uint8_t> settled(each.size());
  const double lowest = lowest_listed(prepared.measure());
  parallel_each(context, ranked == nullptr ? 0 : each.size(), sources_a_chunk,
                [&](std::size_t index) {
                  const auto found = hits_by_ranks(*ranked, each_.nodes[index], lowest);
                  settled[index] = found ? 1 : 0;
                  each[index] = found.value_or(Hits{});
                });
  std::vector<std::size_t> open;
  Selection selection{.count = protocol_.k, .sources = std::vector<Node>()};
  for (std::size_t index = 0; index < each.size(); ++index) {
    if (settled[index] != 0) continue;
    open.push_back(index);
    selection.sources->push_back(each_.nodes[index]);
  }
  if (open.empty()) return each;
  const Ranking lists = prepared.predict(selection, context);
  parallel_each(context, open.size(), sources_a_chunk,
                [&](std::size_t index) { each[open[index]] = hits_in(lists, index); });
  return each;
}

void ListTask::judge_predictions(const Prepared& prepared, const RankedPairs* ranked,
                                 RunResult& result, const Context& context) const {
  // `predict` leaves out the pairs below the minimum weight, which the ranks count as negatives.
  if (context.exhaustive || !prepared.measure().definition->exact_search ||
      split_.training.build_report().too_light.nodes() != 0) {
    ranked = nullptr;
  }
  const double overall = overall_hits(prepared, ranked, context);
  add_metrics(overall, hits_of_each(prepared, ranked, context), result);
}

void ListTask::judge_scores(const Scorer& scorer, double unlisted, RunResult& result,
                            const Context& context) const {
  const Graph& training = split_.training;
  const auto& sides = training.node_set().sides;
  const NonEdges unknown(training);
  // `shared` flags the nodes whose rows are added too, if a pair is in both of its ends' rows.
  const auto add_row = [&](Node source, const Row& row, const std::vector<bool>& shared,
                           BestTies& best) {
    check_stop(context);
    const auto weight = [&](Node target) { return !shared.empty() && shared[target] ? 0.5 : 1; };
    double other_pairs = unknown.count_from(source);
    if (!shared.empty()) {
      other_pairs -= 0.5 * static_cast<double>(overall_.nodes.size() - 1);
      for (const Node target : training.out().neighbours(source)) other_pairs += 1 - weight(target);
    }
    double other_positives = 0;
    for (const Node target : split_.held_out.neighbours(source)) other_positives += weight(target);
    for (std::size_t index = 0; index < row.values.size(); ++index) {
      const Node target = row.target(index);
      if (target == source || training.out().contains(source, target)) continue;
      if (!sides.empty() && sides[source] == sides[target]) continue;
      const double positive = split_.held_out.contains(source, target) ? weight(target) : 0;
      best.add(row.values[index], weight(target), positive);
      other_pairs -= weight(target);
      other_positives -= positive;
    }
    best.add(unlisted, other_pairs, other_positives);
  };

  std::vector<bool> shared;
  if (listed_from_both_ends(training)) {
    shared.resize(training.nodes());
    for (const Node node : overall_.nodes) shared[node] = true;
  }
  Workers workers(scorer, context);
  const auto each_row = [&](std::span<const Node> sources, const auto& visit) {
    parallel_for(context, sources.size(), sources_a_chunk, [&](Chunk chunk) {
      std::size_t index = chunk.begin;
      workers[chunk].rows(sources.subspan(chunk.begin, chunk.end - chunk.begin),
                          [&](Node, const Row& row) { visit(index++, row); });
    });
  };
  std::vector parts((overall_.nodes.size() / sources_a_chunk) + 1, BestTies(length_));
  each_row(overall_.nodes, [&](std::size_t index, const Row& row) {
    add_row(overall_.nodes[index], row, shared, parts[index / sources_a_chunk]);
  });
  BestTies overall(length_);
  for (const BestTies& part : parts) overall.add(part);
  std::vector<Hits> each(each_.nodes.size());
  each_row(each_.nodes, [&](std::size_t index, const Row& row) {
    BestTies best(protocol_.k);
    add_row(each_.nodes[index], row, {}, best);
    each[index] = best.expected_hits();
  });
  add_metrics(overall.expected_hits().count, each, result);
}

std::vector<Pair> ListTask::candidates(const Context& context) const {
  const Graph& training = split_.training;
  const NonEdges unknown(training);
  std::vector<Node> sources;
  std::ranges::set_union(overall_.nodes, each_.nodes, std::back_inserter(sources));
  std::uint64_t count = 0;
  for (const Node source : sources) count += unknown.count_from(source);
  require_memory(context, bytes_per_listed_pair * static_cast<double>(count),
                 "listing " + counted(count, "pair"), "lower " + option("sources"));
  std::vector<Pair> pairs;
  pairs.reserve(count);
  for (const Node source : sources) {
    check_stop(context);
    for (const Node target : unknown.partners(source)) {
      if (target == source || training.out().contains(source, target)) continue;
      pairs.push_back(canonical(training, {source, target}));
    }
  }
  std::ranges::sort(pairs);
  return pairs;
}

void ListTask::add_metrics(double overall, std::span<const Hits> each, RunResult& result) const {
  std::vector<double> gains;
  std::vector<double> recalls;
  std::vector<double> ideal{0};  // The gain of so many hits in the first places.
  for (std::size_t index = 0; index < each.size(); ++index) {
    const Node positives = split_.held_out.degree(each_.nodes[index]);
    const Node places = std::min(positives, protocol_.k);
    while (ideal.size() <= places) ideal.push_back(ideal.back() + rank_discount(ideal.size() - 1));
    gains.push_back(each[index].gain / ideal[places]);
    recalls.push_back(each[index].count / positives);
  }
  const Metric precision{fmt::format("precision@{}", protocol_.top),
                         overall / static_cast<double>(length_)};
  // The first metric ranks the measures, and a precision from a few sampled pairs is mostly luck.
  constexpr std::uint64_t fewest_pairs = 50;
  const bool ranks =
      overall_.nodes.size() == overall_.population || length_ * protocol_.splits() >= fewest_pairs;
  if (ranks) result.metrics.push_back(precision);
  each_.add_mean(result, fmt::format("ndcg@{}", protocol_.k), gains);
  each_.add_mean(result, fmt::format("recall@{}", protocol_.k), recalls);
  if (!ranks) result.metrics.push_back(precision);
}

}  // namespace nodekin
