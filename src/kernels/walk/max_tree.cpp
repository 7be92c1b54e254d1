#include "kernels/walk/max_tree.hpp"

#include <algorithm>
#include <limits>
#include <utility>

namespace nodekin::walk {

TargetTree::TargetTree(std::span<const Node> targets, Node nodes) : leaves_(nodes, 0) {
  for (Offset leaves = fan_out; leaves < targets.size(); leaves *= fan_out) first_leaf_ += leaves;
  lowest_.assign(first_leaf_, std::numeric_limits<Node>::max());
  for (const Node target : targets) {
    leaves_[target] = lowest_.size();
    lowest_.push_back(target);
  }
  for (Offset vertex = size() - 1; vertex > 0; --vertex) {
    lowest_[parent(vertex)] = std::min(lowest_[parent(vertex)], lowest_[vertex]);
  }
}

void MaxTreeBuilder::add(Node node, DoubleDouble value) {
  Offset vertex = tree_.leaf(node);
  if (vertex == 0) return;
  values_[vertex - tree_.first_leaf()] = value;
  // Marks the way up, until it meets that of an earlier entry.
  for (++cells_; vertex != 0; vertex = TargetTree::parent(vertex), ++cells_) {
    std::uint16_t& places = places_[TargetTree::parent(vertex)];
    if (std::exchange(places, places | (1U << TargetTree::place(vertex))) != 0) break;
  }
}

MaxTree MaxTreeBuilder::take() {
  MaxTree row(std::exchange(cells_, 0));
  std::size_t used = 1;
  if (!row.empty()) fill(0, 0, row, used);
  return row;
}

// Writes the cell of a vertex, and appends those below it after the first `used`.
void MaxTreeBuilder::fill(Offset vertex, std::size_t cell, MaxTree& row, std::size_t& used) {
  const unsigned places = std::exchange(places_[vertex], 0);
  std::size_t next = used;
  row[cell] = {{}, places, next - cell};
  used += std::popcount(places);
  for (unsigned left = places; left != 0; left &= left - 1, ++next) {
    const Offset child = TargetTree::child(vertex, std::countr_zero(left));
    if (child < tree_.first_leaf()) {
      fill(child, next, row, used);
    } else {
      row[next] = {values_[child - tree_.first_leaf()], 0, 0};
    }
    const DoubleDouble gain = row[next].largest - row[cell].largest;
    if (gain.high + gain.low > 0) row[cell].largest = row[next].largest;
  }
}

}  // namespace nodekin::walk
