// The score reads only two degrees, and m edges allow at most about 2√m distinct ones. So all pairs
// are counted a pair of degrees at a time, and the few that are not negatives are taken out again.
#include "eval/degree_pairs.hpp"

#include <algorithm>
#include <array>
#include <vector>

#include "core/parallel.hpp"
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
  DegreeRanker(const NodeFactors& factors, const Split& split, const Context& context)
      : split_(split),
        context_(context),
        out_(factors.from),
        in_(factors.to),
        weights_(split.whole, context) {
    for (const int side : {0, 1}) {
      sources_[side] = groups_of(out_, side, &DegreeProduct::from);
      targets_[side] = groups_of(in_, split.whole.two_mode() ? 1 - side : side, &DegreeProduct::to);
    }
  }

  AllPairs rank() {
    std::vector<double> positives;
    for (const Pair pair : edge_list(split_.held_out, split_.whole.directed(), context_)) {
      positives.push_back(score(pair));
    }
    AllPairs result{RankHistogram(positives),
                    std::vector<RankCounts>(split_.held_out.targets.size())};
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
        rank_positives(source, result.standings, own);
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
    std::vector<RankMass> taken;  // For each bucket, the pairs that are not negatives.
    std::vector<double> others;   // The scores of the current source's such pairs.
    std::vector<double> values;   // The scores of its positives.
  };

  [[nodiscard]] double score(Pair pair) const {
    return static_cast<double>(out_[pair.source]) * in_[pair.target];
  }
  [[nodiscard]] int side_of(Node node) const {
    return split_.whole.two_mode() ? split_.whole.node_set().sides[node] : 0;
  }

  // By rising degree.
  [[nodiscard]] std::vector<DegreeGroup> groups_of(std::span<const Node> degrees, int side,
                                                   std::uint64_t (DegreeProduct::*weight)(Node)
                                                       const) const {
    std::vector<RankMass> by_degree;
    for (Node node = 0; node < degrees.size(); ++node) {
      if (side_of(node) != side) continue;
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
    own.others.clear();
    const auto take = [&](Node target) {
      own.others.push_back(score({source, target}));
      own.taken[buckets.find(own.others.back())] +=
          {1, weights_.from(source) * weights_.to(target)};
    };
    std::ranges::for_each(split_.whole.out().neighbours(source), take);
    if (!split_.whole.two_mode()) take(source);
  }

  void rank_positives(Node source, std::span<RankCounts> all, Scratch& own) const {
    std::vector<double>& values = own.values;
    values.clear();
    for (const Node target : split_.held_out.neighbours(source)) {
      values.push_back(score({source, target}));
    }
    const auto standings = all.subspan(split_.held_out.offsets[source], values.size());
    find_standings(own.others, values, standings);
    const std::vector<DegreeGroup>& targets = targets_[side_of(source)];
    const auto value_of = [&](const DegreeGroup& group) { return out_[source] * group.degree; };
    const auto nodes_from = [&](auto group) {
      return group == targets.end() ? 0 : group->from_here;
    };
    for (std::size_t index = 0; index < values.size(); ++index) {
      const auto [first, last] = std::ranges::equal_range(targets, values[index], {}, value_of);
      standings[index] = {nodes_from(last) - standings[index].above,
                          nodes_from(first) - nodes_from(last) - standings[index].tied};
    }
  }

  const Split& split_;
  const Context& context_;
  std::span<const Node> out_;
  std::span<const Node> in_;
  DegreeProduct weights_;
  std::array<std::vector<DegreeGroup>, 2> sources_;  // On each side.
  std::array<std::vector<DegreeGroup>, 2> targets_;  // Of a source on each side.
};

}  // namespace

AllPairs rank_by_degrees(const Scorer& scorer, const Split& split, const Context& context) {
  return DegreeRanker(factors_of(scorer), split, context).rank();
}

}  // namespace nodekin
