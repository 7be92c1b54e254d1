// The sparse accumulator (SPA) of Gustavson's sparse matrix product (Gilbert, Moler and Schreiber,
// 1992): a dense array of sums, and a list of the targets whose sum is not 0.
//
// A row costs time linear in its number of terms, not in the number of nodes. Terms must be
// positive, since a sum of 0 marks a target as not yet reached. For a row with many terms, *dense
// mode* keeps no list and scans the whole array instead.
#pragma once

#include <algorithm>
#include <cstddef>
#include <span>

#include "kernels/strategies.hpp"
#include "nodekin/graph.hpp"

namespace nodekin::overlap {

/// Some entries of one source's row, in any order.
struct SparseRow {
  std::span<const Node> targets;
  std::span<double> values;
};

class SparseAccumulator {
 public:
  SparseAccumulator(Node nodes, const Context& context)
      : context_(context), sums_(nodes, 0), targets_(std::size_t{nodes} + 1) {}

  /// Starts a row of this many terms, in dense mode if that is cheaper.
  void begin(Offset terms) {
    dense_ = terms > sums_.size() / 2 && allows(context_, Strategy::dense_accumulator);
    if (dense_) count_work(context_, Strategy::dense_accumulator, 1);
  }
  /// Starts a row in dense mode. The caller must then take or drop every target that it reached.
  void begin_dense() { dense_ = true; }

  /// Adds `term(i)` to the sum of `targets[i]`.
  template <class Term>
  void add(std::span<const Node> targets, const Term& term) {
    double* const sums = sums_.data();
    if (dense_) {
      const std::size_t size = targets.size();
#pragma GCC unroll 4
      for (std::size_t index = 0; index < size; ++index) sums[targets[index]] += term(index);
      return;
    }
    Node* next = targets_.data() + reached_;
    for (std::size_t index = 0; index < targets.size(); ++index) {
      const Node target = targets[index];
      const double sum = sums[target];
      *next = target;
      next += static_cast<std::size_t>(sum <= 0);
      sums[target] = sum + term(index);
    }
    reached_ = next - targets_.data();
  }

  /// Ends the row, and returns each sum above `floor`. The result is valid until the next `add`.
  SparseRow take(double floor = 0);
  /// In dense mode: takes and clears the sums of these targets only.
  SparseRow take(std::span<const Node> some, double floor);
  /// In dense mode: clears the sums of some targets, or of all.
  void drop(std::span<const Node> some) {
    for (const Node target : some) sums_[target] = 0;
  }
  void drop_all() { std::fill(sums_.begin(), sums_.end(), 0.0); }

 private:
  const Context& context_;
  Buffer<double> sums_;
  Buffer<Node> targets_;
  Buffer<double> values_;
  std::size_t reached_ = 0;
  bool dense_ = false;
};

}  // namespace nodekin::overlap
