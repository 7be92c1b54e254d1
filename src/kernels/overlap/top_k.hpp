// The exact top k of each row of the sparse product A·D·Aᵀ, by Gustavson's row-wise method (1978).
//
// D holds each common neighbour's term, such as 1/log k for Adamic–Adar. A source costs at most the
// sum of its neighbours' degrees, and three shortcuts lower that.
//
// 1. A target that is in only one of the source's posting lists, a *single*, needs no sum. The
// order of the singles within a list is known beforehand, so only the first few are offered. The
// other targets are found by epoch marks or, if nearly all are reached twice, by `DenseRowSearch`.
//
// 2. The posting lists that a source shares with its group are scanned once for the group.
//
// 3. A threshold that is known beforehand, as in a ranking over all sources, gives the sum that a
// result needs. As in MaxScore (Turtle and Flood, 1995), the
// longest lists are not scanned if their terms together cannot supply that sum; the few targets
// that come close without them are scored pair by pair. If each pair is taken from its end of lower
// degree, a list is read only from its highest degree down to the source.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "kernels/overlap/dense_rows.hpp"
#include "kernels/overlap/epoch_marks.hpp"
#include "kernels/overlap/formula.hpp"
#include "kernels/overlap/plan.hpp"
#include "kernels/overlap/shared_lists.hpp"

namespace nodekin::overlap {

class TopKSearch {
 public:
  /// `worker` scores pairs.
  TopKSearch(const Formula& formula, const SearchPlan& plan, Worker& worker,
             const Context& context);

  void run(std::span<const Node> sources, Collector& collector);

 private:
  /// What a result of the current source must have.
  struct Cutoff {
    double sum;  ///< The least.
    /// Set to the source if each pair is taken from its end of lower degree. In a posting list
    /// sorted by degree, all possible targets then come after it.
    std::optional<Node> after;
  };

  void prefetch(std::span<const Node> upcoming, bool upwards) const;
  void search(Node source, bool upwards, Collector& collector);
  double collect_lists(std::span<const Node> neighbours, const Node* entries);
  [[nodiscard]] std::size_t non_essential_lists(double needed) const;
  bool search_max_score(Node source, std::size_t skipped, Cutoff cutoff, Collector& collector);
  void search_sharing(Node source, std::size_t shared, const Cutoff& cutoff, Collector& collector);
  [[nodiscard]] Strategy bit_strategy() const {
    return formula_.is_count() ? Strategy::bit_counts : Strategy::bit_bounds;
  }
  [[nodiscard]] bool suits_bits(std::span<const PostingList> lists) const;
  [[nodiscard]] bool suits_epoch_marks(std::span<const PostingList> lists) const;
  [[nodiscard]] std::span<const Node> trimmed(const PostingList& list, const Cutoff& cutoff) const;
  SparseRow accumulate_repeats(std::span<const PostingList> lists, const Cutoff& cutoff);
  SparseRow accumulate(std::span<const PostingList> lists, const Cutoff& cutoff);
  void offer_singles(Node source, const PostingList& list, Mark mark, const Cutoff& cutoff,
                     Collector& collector);

  const Formula& formula_;
  const Wedges& wedges_;
  const SearchPlan& plan_;
  Worker& worker_;
  const Context& context_;
  const Node* entries_;             // The posting lists in use: sorted by degree, or in node order.
  std::vector<PostingList> lists_;  // The current source's, longest first.
  Node min_common_ = 1;             // The previous source's fewest common neighbours for a result.
  unsigned cooldown_ = 0;           // How many more sources must not use epoch marks.
  Offset work_ = 0;                 // Posting list entries read for the current source.
  SparseAccumulator accumulator_;
  EpochMarks epoch_marks_;
  SharedLists shared_;
  DenseRowSearch dense_rows_;
  std::vector<Pair> contenders_;
  std::vector<double> contender_values_;
};

}  // namespace nodekin::overlap
