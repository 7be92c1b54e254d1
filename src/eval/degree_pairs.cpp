// The score reads only two degrees, and m edges allow at most about 2√m distinct ones. So all pairs
// are counted a pair of degrees at a time, and the few that are not negatives are taken out again.
#include "eval/degree_pairs.hpp"

#include <algorithm>
#include <array>
#include <vector>

#include "core/parallel.hpp"
#include "graph/ends.hpp"
#include "kernels/product_scorer.hpp"

namespace nodekin {
namespace {

constexpr std::size_t rows_per_chunk = 1024;

// The nodes of one side that have one degree.
struct DegreeGroup {
  double degree;
  RankMass mass;
  std::uint64_t from_here = 0;  // How many nodes have this degree or a higher one.
};

class DegreeRanker {
 public:
  DegreeRanker(const NodeFactors& factors, const AllPairs& pairs, const Context& context)
      : split_(pairs.split),
        positives_(pairs.positives),
        weights_(pairs.weights),
        context_(context),
        out_(factors.from),
        in_(factors.to) {
    for (const int side : {0, 1}) {
      sources_[side] = groups_of(out_, side, &DegreeProduct::from);
      targets_[side] =
          groups_of(in_, split_.whole.two_mode() ? 1 - side : side, &DegreeProduct::to);
    }
  }

  RankedPairs rank() {
    Buffer<double> scores(positives_.size());
    std::ranges::transform(positives_, scores.begin(), [&](Pair pair) { return score(pair); });
    const std::size_t entries = split_.held_out.targets.size();
    RankedPairs result{RankHistogram(scores, context_), Buffer<double>(entries),
                       std::vector<PositiveRank>(entries)};
    for (const int side : {0, 1}) {
      for (const DegreeGroup& source : sources_[side]) {
        check_stop(context_);
        for (const DegreeGroup& target : targets_[side]) {
          result.histogram.add(
              source.degree * target.degree,
              {source.mass.count * target.mass.count, source.mass.weight * target.mass.weight});
        }
      }
    }
    std::vector<Scratch> scratch(thread_count(context_));
    parallel_for(context_, split_.whole.nodes(), rows_per_chunk, [&](Chunk chunk) {
      Scratch& own = scratch[chunk.worker];
      own.taken.resize(result.histogram.negatives.size());
      for (auto source = static_cast<Node>(chunk.begin); source < chunk.end; ++source) {
        take_out(source, result.histogram.buckets, own);
        rank_positives(source, result, own);
      }
    });
    for (const Scratch& own : scratch) {
      for (std::size_t bucket = 0; bucket < own.taken.size(); ++bucket) {
        result.histogram.negatives[bucket].count -= own.taken[bucket].count;
        result.histogram.negatives[bucket].weight -= own.taken[bucket].weight;
      }
    }
    if (split_.whole.directed()) return result;
    for (RankMass& mass : result.histogram.negatives) mass = {mass.count / 2, mass.weight / 2};
    return result;
  }

 private:
  // A thread's own.
  struct alignas(64) Scratch {
    std::vector<RankMass> taken;     // For each bucket, the pairs that are not negatives.
    std::vector<double> others;      // The scores of the current source's such pairs.
    std::vector<RankCounts> counts;  // Where its positives rank among those.
  };

  [[nodiscard]] double score(Pair pair) const {
    return static_cast<double>(out_[pair.source]) * in_[pair.target];
  }

  // By rising degree.
  [[nodiscard]] std::vector<DegreeGroup> groups_of(std::span<const Node> degrees, int side,
                                                   std::uint64_t (DegreeProduct::*weight)(Node)
                                                       const) const {
    std::vector<RankMass> by_degree;
    for (Node node = 0; node < degrees.size(); ++node) {
      if (side_of(split_.whole, node) != side) continue;
      if (degrees[node] >= by_degree.size()) by_degree.resize(degrees[node] + 1);
      by_degree[degrees[node]] += {1, (weights_.*weight)(node)};
    }
    std::vector<DegreeGroup> found;
    std::uint64_t nodes = 0;
    for (std::size_t degree = by_degree.size(); degree-- > 0;) {
      const RankMass mass = by_degree[degree];
      nodes += mass.count;
      if (mass.count != 0) found.push_back({static_cast<double>(degree), mass, nodes});
    }
    std::ranges::reverse(found);
    return found;
  }

  // Counts the source's edges and its pair with itself as taken.
  void take_out(Node source, const Buckets& buckets, Scratch& own) const {
    const std::uint64_t weight = weights_.from(source);
    const auto take = [&](Node target, std::uint64_t times) {
      own.taken[buckets.find(score({source, target}))] +=
          {times, times * weight * weights_.to(target)};
    };
    // An undirected edge is taken for both of its ends at once.
    const bool directed = split_.whole.directed();
    for (const Node target : split_.whole.out().neighbours(source)) {
      if (!directed && target > source) break;
      take(target, directed ? 1 : 2);
    }
    if (!split_.whole.two_mode()) take(source, 1);
  }

  void rank_positives(Node source, RankedPairs& result, Scratch& own) const {
    const std::span<const Node> held_out = split_.held_out.neighbours(source);
    if (held_out.empty()) return;
    const auto score_to = [&](Node target) { return score({source, target}); };
    const std::span<const Node> known = split_.whole.out().neighbours(source);
    own.others.resize(known.size());
    std::ranges::transform(known, own.others.begin(), score_to);
    if (!split_.whole.two_mode()) own.others.push_back(score_to(source));
    const Offset first_entry = split_.held_out.offsets[source];
    const auto values = std::span(result.values).subspan(first_entry, held_out.size());
    std::ranges::transform(held_out, values.begin(), score_to);
    own.counts.resize(values.size());
    count_ranks_of_each(own.others, values, own.counts);
    const std::vector<DegreeGroup>& targets = targets_[side_of(split_.whole, source)];
    const auto value_of = [&](const DegreeGroup& group) { return out_[source] * group.degree; };
    const auto nodes_from = [&](auto group) {
      return group == targets.end() ? 0 : group->from_here;
    };
    for (std::size_t index = 0; index < values.size(); ++index) {
      const auto [first, last] = std::ranges::equal_range(targets, values[index], {}, value_of);
      result.ranks[first_entry + index].counts = {
          nodes_from(last) - own.counts[index].above,
          nodes_from(first) - nodes_from(last) - own.counts[index].tied};
    }
  }

  const Split& split_;
  std::span<const Pair> positives_;
  const DegreeProduct& weights_;
  const Context& context_;
  std::span<const Node> out_;
  std::span<const Node> in_;
  std::array<std::vector<DegreeGroup>, 2> sources_;  // On each side.
  std::array<std::vector<DegreeGroup>, 2> targets_;  // Of a source on each side.
};

}  // namespace

RankedPairs rank_by_degrees(const Scorer& scorer, const AllPairs& pairs, const Context& context) {
  return DegreeRanker(factors_of(scorer), pairs, context).rank();
}

}  // namespace nodekin
