// Ranks the held-out edges against every non-edge, exactly.
#pragma once

#include <span>
#include <vector>

#include "eval/metrics.hpp"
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

struct AllPairs {
  RankHistogram histogram;
  /// For each entry of `held_out`, its standing among the non-edges from its source.
  std::vector<RankCounts> standings;
};

/// Where each of `values` stands among `rivals`.
void find_standings(std::span<const double> rivals, std::span<const double> values,
                    std::span<RankCounts> standings);

/// `unlisted` is the value of the targets that a sparse row leaves out.
AllPairs rank_all_pairs(const Scorer& scorer, double unlisted, const Split& split,
                        const Context& context);

}  // namespace nodekin
