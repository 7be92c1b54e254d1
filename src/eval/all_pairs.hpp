// Ranks the held-out edges against every non-edge, exactly.
#pragma once

#include <cstdint>
#include <limits>
#include <span>
#include <vector>

#include "eval/metrics.hpp"
#include "graph/non_edges.hpp"
#include "graph/split.hpp"
#include "kernels/scorer.hpp"

namespace nodekin {

/// The weight of a negative in the degree-corrected AUC: the product of its ends' degrees in the
/// whole graph, out and in. Held-out edges have their ends drawn in that proportion.
class DegreeProduct {
 public:
  DegreeProduct(const Graph& whole, const Context& context)
      : out_(whole.out()), in_(whole.in(context)) {}

  [[nodiscard]] std::uint64_t from(Node source) const { return out_.degree(source); }
  [[nodiscard]] std::uint64_t to(Node target) const { return in_.degree(target); }

 private:
  const Adjacency& out_;
  const Adjacency& in_;
};

/// The pairs of one split, on which every predictor is judged.
struct AllPairs {
  /// `judged` and `edges`, the `edge_list` of its held-out edges, must outlive it.
  AllPairs(const Split& judged, std::span<const Pair> edges, const Context& context);

  const Split& split;
  std::span<const Pair> positives;
  NonEdges negatives;
  DegreeProduct weights;
  RankMass negative_mass;
};

/// Where a held-out edge ranks among the non-edges from its source.
struct PositiveRank {
  static constexpr Node uncounted = std::numeric_limits<Node>::max();

  RankCounts counts;
  /// How many of the tied non-edges have a lower target, and so come first in a list.
  Node tied_before = uncounted;
};

struct RankedPairs {
  RankHistogram histogram;
  /// These two have an element for each entry of `held_out`.
  Buffer<double> values;
  std::vector<PositiveRank> ranks;
};

/// `unlisted` is the value of the targets that a sparse row leaves out. `tied_before` is counted
/// where that is cheap, and only for the edges that could be in a list of `list_length`.
RankedPairs rank_all_pairs(const Scorer& scorer, double unlisted, const AllPairs& pairs,
                           std::uint64_t list_length, const Context& context);

}  // namespace nodekin
