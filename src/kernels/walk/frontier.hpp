// The frontier of a walk as a sparse vector, and the sparse accumulator that multiplies it by a CSR
// matrix (SpMSpV). A step costs the frontier's arcs, whatever the size of the graph.
#pragma once

#include <cstdint>
#include <vector>

#include "kernels/walk/arcs.hpp"

namespace nodekin::walk {

struct FrontierEntry {
  Node node;
  DoubleDouble value;
};

/// A sparse vector, in no order.
using Frontier = Buffer<FrontierEntry>;

/// How many arcs a step from `frontier` follows.
inline Offset volume(const Frontier& frontier, const Arcs& arcs) {
  Offset sum = 0;
  for (const FrontierEntry& reached : frontier) sum += arcs.rows->degree(reached.node);
  return sum;
}

/// A frontier's rows are scattered in memory, so this prefetches those shortly after `position`.
inline void prefetch_rows(const Frontier& frontier, std::size_t position, const Arcs& arcs) {
  if (position + 8 < frontier.size())
    __builtin_prefetch(&arcs.rows->offsets[frontier[position + 8].node]);
  if (position + 4 < frontier.size()) {
    __builtin_prefetch(arcs.rows->targets.data() + arcs.begin(frontier[position + 4].node));
  }
}

class SparseAccumulator {
 public:
  explicit SparseAccumulator(Node nodes)
      : sums_(nodes), present_(nodes), reached_(Offset{nodes} + 1) {}

  [[nodiscard]] std::size_t size() const { return count_; }
  [[nodiscard]] DoubleDouble operator[](Node node) const { return sums_[node]; }

  void add(Node node, DoubleDouble value) {
    reached_[count_] = node;
    count_ += 1 - static_cast<Node>(present_[node]);
    present_[node] = Flag{1};
    sums_[node] += value;
  }

  /// Loads a frontier into the accumulator, which must be empty.
  void set(const Frontier& frontier) {
    for (const auto& [node, value] : frontier) {
      reached_[count_++] = node;
      present_[node] = Flag{1};
      sums_[node] = value;
    }
  }

  /// Adds what one step from `frontier` brings to each node.
  void add_step(const Frontier& frontier, const Arcs& arcs) {
    for (std::size_t position = 0; position < frontier.size(); ++position) {
      prefetch_rows(frontier, position, arcs);
      const auto [node, value] = frontier[position];
      if (arcs.weights.empty()) {
        for (const Node target : arcs.rows->neighbours(node)) add(target, value);
      } else {
        for (Offset entry = arcs.begin(node); entry < arcs.end(node); ++entry) {
          add(arcs.target(entry), value * DoubleDouble{arcs.weights[entry]});
        }
      }
    }
  }

  /// The product of a row of `arcs` with these sums.
  DoubleDouble dot(const Arcs& arcs, Node node) {
    // Whether a neighbour was reached is unpredictable, so those that were are listed first.
    const std::span<const Node> row = arcs.rows->neighbours(node);
    if (hits_.size() < row.size()) hits_.resize(2 * row.size());
    Node count = 0;
    for (Node position = 0; position < row.size(); ++position) {
      hits_[count] = position;
      count += static_cast<Node>(present_[row[position]]);
    }
    DoubleDouble sum;
    for (const Node position : std::span(hits_).first(count)) {
      const DoubleDouble value = sums_[row[position]];
      sum += arcs.weights.empty() ? value
                                  : value * DoubleDouble{arcs.weights[arcs.begin(node) + position]};
    }
    return sum;
  }

  /// Calls `visit(node, sum)` for each node reached, and empties the accumulator.
  template <class Visit>
  void drain(const Visit& visit) {
    for (const Node node : std::span(reached_).first(count_)) {
      visit(node, sums_[node]);
      sums_[node] = {};
      present_[node] = Flag{0};
    }
    count_ = 0;
  }

  void clear() {
    drain([](Node, DoubleDouble) {});
  }

 private:
  // A plain byte may alias anything, and storing one would make the loops reload every pointer.
  enum class Flag : std::uint8_t {};

  Buffer<DoubleDouble> sums_;
  std::vector<Flag> present_;
  Buffer<Node> reached_;
  Buffer<Node> hits_;
  std::size_t count_ = 0;
};

}  // namespace nodekin::walk
