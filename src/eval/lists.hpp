// Top-k metrics: precision@N of the best pairs overall, and NDCG@k and recall@k of each source's
// list.
//
//     precision@N = hits among the best N pairs / N, where N is at most the number of positives
//     NDCG@k      = Σ over the hits at ranks r ≤ k of 1/log₂(r + 1), over the most that it could be
//     recall@k    = hits among a source's best k / the source's positives
//
// The last two are means over the sources that have a positive (Järvelin and Kekäläinen, 2002). If
// a sample of the sources reaches a share f of the pairs, its best f·N stand for the best N of all.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "eval/all_pairs.hpp"
#include "eval/run_split.hpp"
#include "eval/sources.hpp"
#include "nodekin/query.hpp"

namespace nodekin {

/// The nodes that have lists: all, but for the right side of a two-mode graph, unless an arc of the
/// graph or of `held_out` leaves it.
std::vector<Node> list_sources(const Graph& graph, const Adjacency* held_out = nullptr);

/// The lists that one run asks every predictor for, and their metrics.
class ListTask {
 public:
  /// Draws at most `limit` sources for each kind of list, or takes all for 0. `split` must outlive
  /// it.
  ListTask(const RunSplit& split, const LinkProtocol& protocol, std::uint64_t limit,
           const Context& context);

  /// Adds the metrics of the lists that `predict` gives, whose ties go by node order. If every pair
  /// has been `ranked`, the hits follow from the ranks, and only the lists with an uncounted tie
  /// are searched for. Otherwise it is null.
  void judge_predictions(const Prepared& prepared, const RankedPairs* ranked, RunResult& result,
                         const Context& context) const;
  /// The same for a scorer with sparse rows, whose other pairs have the value `unlisted`. No query
  /// serves its lists, so a tie counts by its expectation over all orders.
  void judge_scores(const Scorer& scorer, double unlisted, RunResult& result,
                    const Context& context) const;

  /// The pairs that could be in a list, sorted, and each undirected pair from its lower end.
  [[nodiscard]] std::vector<Pair> candidates(const Context& context) const;

 private:
  struct Hits {
    double count = 0;
    double gain = 0;  ///< With each hit discounted by its rank.
  };
  class BestTies;

  [[nodiscard]] Hits hits_in(const Ranking& ranking, std::size_t index) const;
  [[nodiscard]] std::optional<Hits> hits_by_ranks(const RankedPairs& ranked, Node source,
                                                  double lowest) const;
  [[nodiscard]] double overall_hits(const Prepared& prepared, const RankedPairs* ranked,
                                    const Context& context) const;
  [[nodiscard]] std::vector<Hits> hits_of_each(const Prepared& prepared, const RankedPairs* ranked,
                                               const Context& context) const;
  void add_metrics(double overall, std::span<const Hits> each, RunResult& result) const;

  const Split& split_;
  const LinkProtocol& protocol_;
  Sources overall_;       ///< The sources of the overall list.
  Sources each_;          ///< Those that have their own list.
  std::uint64_t length_;  ///< Of the overall list.
};

}  // namespace nodekin
