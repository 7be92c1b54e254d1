// A vector with a number for each node, and a list of the nodes that were added to. Filling and
// clearing it cost only the entries used. Unlike the kernels' own accumulators, it takes any sign.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "kernels/scorer.hpp"

namespace nodekin {

class SparseVector {
 public:
  explicit SparseVector(Node nodes) : values_(nodes, 0), used_(nodes, 0) {}

  /// The node's entry, which starts at 0.
  double& at(Node node) {
    if (used_[node] == 0) nodes_.push_back(node);
    used_[node] = 1;
    return values_[node];
  }
  void clear() {
    for (const Node node : nodes_) {
      values_[node] = 0;
      used_[node] = 0;
    }
    nodes_.clear();
  }

  [[nodiscard]] bool has(Node node) const { return used_[node] != 0; }
  /// In the order of their first use.
  [[nodiscard]] std::span<const Node> nodes() const { return nodes_; }
  /// Every node's entry.
  [[nodiscard]] std::span<const double> values() const { return values_; }
  /// The used entries, valid until the next change.
  Row row() {
    packed_.clear();
    for (const Node node : nodes_) packed_.push_back(values_[node]);
    return {false, packed_, nodes_};
  }

 private:
  Buffer<double> values_;
  Buffer<std::uint8_t> used_;
  std::vector<Node> nodes_;
  std::vector<double> packed_;
};

}  // namespace nodekin
