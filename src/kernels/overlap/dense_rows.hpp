// The top k of a source that reaches most of its targets several times, so that all need a sum.
//
// The row is summed in a dense accumulator and read back along the posting lists, shortest first.
// Those hold the best targets, so the threshold rises early, and the longest lists are only
// cleared.
//
// A dense graph adds rows of a bit matrix instead. With unequal terms that gives upper bounds, and
// the few targets whose bound reaches the threshold are then summed exactly. If there are many, as
// when thousands tie, the search falls back to the accumulator.
#pragma once

#include <span>
#include <vector>

#include "kernels/overlap/bit_matrix.hpp"
#include "kernels/overlap/epoch_marks.hpp"
#include "kernels/overlap/formula.hpp"
#include "kernels/overlap/plan.hpp"

namespace nodekin::overlap {

/// `lists` are always the source's posting lists, longest first.
class DenseRowSearch {
 public:
  DenseRowSearch(const Formula& formula, const SearchPlan& plan, SparseAccumulator& accumulator)
      : formula_(formula), plan_(plan), accumulator_(accumulator) {}

  void offer_by_accumulator(Node source, std::span<const PostingList> lists, Collector& collector);
  /// The plan must have a bit matrix.
  void offer_by_bits(Node source, std::span<const PostingList> lists, Collector& collector);

 private:
  [[nodiscard]] double floor(Node source, const Collector& collector) const;
  double bound(std::span<const Node> neighbours, std::span<const PostingList> lists);
  bool offer_exactly(Node source, std::span<const PostingList> lists, Collector& collector);
  void find_above(BitMatrix::Word bound);
  void find_highest(std::size_t count);

  const Formula& formula_;
  const SearchPlan& plan_;
  SparseAccumulator& accumulator_;
  BitCounter counter_;
  Buffer<BitMatrix::Word> bounds_;
  Buffer<Node> contenders_;    // The targets to sum exactly.
  std::vector<Node> offered_;  // The targets already offered for this source.
  Buffer<double> terms_;
};

}  // namespace nodekin::overlap
