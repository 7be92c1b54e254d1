#include "kernels/overlap/accumulator.hpp"

#include <utility>

#include "kernels/overlap/select.hpp"

namespace nodekin::overlap {

SparseRow SparseAccumulator::take(double floor) {
  if (!dense_) return take({targets_.data(), std::exchange(reached_, 0)}, floor);
  const std::size_t kept = select_above(sums_, floor, targets_.data());
  if (values_.size() < kept) values_.resize(kept);
  for (std::size_t index = 0; index < kept; ++index) values_[index] = sums_[targets_[index]];
  drop_all();
  return {{targets_.data(), kept}, {values_.data(), kept}};
}

SparseRow SparseAccumulator::take(std::span<const Node> some, double floor) {
  if (values_.size() < some.size()) values_.resize(some.size());
  double* const sums = sums_.data();
  Node* const targets = targets_.data();
  double* const values = values_.data();
  std::size_t kept = 0;
  for (const Node target : some) {
    const double sum = std::exchange(sums[target], 0);
    targets[kept] = target;
    values[kept] = sum;
    kept += static_cast<std::size_t>(sum > floor);
  }
  return {{targets, kept}, {values, kept}};
}

}  // namespace nodekin::overlap
