// Sums over the nodes that a walk has reached, at the cost of those nodes and not of the graph.
#pragma once

#include <cstdint>
#include <vector>

#include "kernels/walk/arcs.hpp"

namespace nodekin {

struct Reached {
  Node node;
  DoubleDouble value;
};

/// A sparse vector, in no order.
using Front = Buffer<Reached>;

/// How many arcs a step from `front` follows.
inline Offset volume(const Front& front, const Arcs& arcs) {
  Offset sum = 0;
  for (const Reached& reached : front) sum += arcs.rows->degree(reached.node);
  return sum;
}

/// A front's rows are scattered over the graph: fetches those that follow `place` in good time.
inline void prefetch_rows(const Front& front, std::size_t place, const Arcs& arcs) {
  if (place + 8 < front.size()) __builtin_prefetch(&arcs.rows->offsets[front[place + 8].node]);
  if (place + 4 < front.size()) {
    __builtin_prefetch(arcs.rows->targets.data() + arcs.begin(front[place + 4].node));
  }
}

class WalkTally {
 public:
  explicit WalkTally(Node nodes) : sums_(nodes), present_(nodes), reached_(Offset{nodes} + 1) {}

  [[nodiscard]] std::size_t size() const { return count_; }
  [[nodiscard]] DoubleDouble operator[](Node node) const { return sums_[node]; }

  void add(Node node, DoubleDouble value) {
    reached_[count_] = node;
    count_ += 1 - static_cast<Node>(present_[node]);
    present_[node] = Flag{1};
    sums_[node] += value;
  }

  /// The tally must be empty.
  void set(const Front& front) {
    for (const auto& [node, value] : front) {
      reached_[count_++] = node;
      present_[node] = Flag{1};
      sums_[node] = value;
    }
  }

  /// Adds what one step from `front` brings to each node.
  void add_step(const Front& front, const Arcs& arcs) {
    for (std::size_t place = 0; place < front.size(); ++place) {
      prefetch_rows(front, place, arcs);
      const auto [node, value] = front[place];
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
    for (Node place = 0; place < row.size(); ++place) {
      hits_[count] = place;
      count += static_cast<Node>(present_[row[place]]);
    }
    DoubleDouble sum;
    for (const Node place : std::span(hits_).first(count)) {
      const DoubleDouble value = sums_[row[place]];
      sum += arcs.weights.empty() ? value
                                  : value * DoubleDouble{arcs.weights[arcs.begin(node) + place]};
    }
    return sum;
  }

  /// Calls `visit(node, sum)` for each node reached, and forgets them all.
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

}  // namespace nodekin
