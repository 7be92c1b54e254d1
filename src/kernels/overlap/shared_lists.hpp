// The posting lists that a group of sources have in common, scanned once for the whole group.
#pragma once

#include <span>

#include "kernels/collector.hpp"
#include "kernels/overlap/epoch_marks.hpp"
#include "kernels/overlap/formula.hpp"

namespace nodekin::overlap {

class SharedLists {
 public:
  SharedLists(const Formula& formula, std::span<Mark> marks) : formula_(formula), marks_(marks) {}

  /// Makes the posting lists of these neighbours, which come by rising degree, the shared ones, and
  /// marks their targets. Returns the number of entries read, which is 0 if nothing changed.
  Offset use(std::span<const Node> neighbours, SparseAccumulator& accumulator);

  [[nodiscard]] EpochMarks::SharedSums sums() const {
    if (neighbours_.size() > 1) return {.sums = sums_.data()};
    return {.same = neighbours_.empty() ? 0 : formula_.term(neighbours_[0])};
  }

  /// With several shared lists, offers the best of the targets that the source's own lists did not
  /// reach.
  void offer(Node source, Collector& collector);

 private:
  struct Candidate {
    double value;
    Node target;
  };

  void rank_more();

  const Formula& formula_;
  std::span<Mark> marks_;
  std::span<const Node> neighbours_;
  Buffer<double> sums_;
  Buffer<Candidate> candidates_;
  std::size_t ranked_ = 0;  // This many candidates are the best, in order.
  Node ranked_degree_ = 0;  // The source degree that a ratio's ranking is valid for.
};

}  // namespace nodekin::overlap
