// The two ends of a filter-and-refine search: an index finds candidates, and a visitor computes
// their true divergence, and shrinks its radius as it finds better ones.
#pragma once

#include <array>
#include <cmath>
#include <cstddef>
#include <span>

#include "nodekin/graph.hpp"

namespace nodekin::role {

/// Nodes are visited this many at a time, so that a shrinking radius can rule out the rest.
inline constexpr std::size_t visit_size = 12;

class Visitor {
 public:
  virtual ~Visitor() = default;
  /// Takes up to `visit_size` nodes that are within the radius, and may shrink the radius.
  virtual void visit(std::span<const Node> nodes) = 0;
  /// Starts to load what any visitor of this search needs for these nodes.
  virtual void prefetch(std::span<const Node> nodes) const = 0;

  /// The squared distance beyond which no node is wanted.
  [[nodiscard]] double squared_radius() const { return squared_radius_; }
  /// Its square root, enlarged slightly so that rounding hides no node.
  [[nodiscard]] double radius() const { return radius_; }

  /// Whether it has all its results, so that the radius will shrink only gradually.
  [[nodiscard]] bool settled() const { return settled_; }

 protected:
  void set_squared_radius(double squared_radius, bool settled) {
    settled_ = settled;
    squared_radius_ = squared_radius;
    radius_ = std::sqrt(squared_radius) * (1 + 1e-5);
  }

 private:
  double squared_radius_ = 0;
  double radius_ = 0;
  bool settled_ = false;
};

/// Candidates mostly turn up one at a time, and each signature is a cache miss. This holds them
/// back until there are enough for the misses to overlap.
class VisitQueue {
 public:
  void add(Visitor& visitor, Node node) {
    visitors_[size_] = &visitor;
    nodes_[size_++] = node;
    if (size_ == capacity) flush();
  }

  /// Makes every visit that is due.
  void flush() {
    if (size_ == 0) return;
    visitors_[0]->prefetch({nodes_.data(), size_});
    for (std::size_t first = 0, end = 0; first < size_; first = end) {
      while (end < size_ && end - first < visit_size && visitors_[end] == visitors_[first]) ++end;
      visitors_[first]->visit({&nodes_[first], end - first});
    }
    size_ = 0;
    ++flushes_;
  }

  /// While this is unchanged, the queue has shrunk no radius.
  [[nodiscard]] std::size_t flushes() const { return flushes_; }

 private:
  static constexpr std::size_t capacity = 64;

  std::array<Visitor*, capacity> visitors_{};
  std::array<Node, capacity> nodes_{};
  std::size_t size_ = 0;
  std::size_t flushes_ = 0;
};

}  // namespace nodekin::role
