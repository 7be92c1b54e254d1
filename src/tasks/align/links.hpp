// A graph's edges in the form that aligning compares them, and a model of how they recur in the
// other graph.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstdlib>
#include <span>

#include "nodekin/graph.hpp"

namespace nodekin::align {

inline constexpr Node nobody = ~Node{0};
/// A weight's *level* is its standardised logarithm, so that no unit enters. The levels cover three
/// standard deviations each way.
inline constexpr int levels = 1024;
inline constexpr double levels_a_deviation = levels / 6.0;

/// An edge as one of its ends sees it.
struct Link {
  Node node;     ///< The other end.
  float rarity;  ///< One over the chance of such an edge, given its ends' degrees.
  int level;     ///< Of its weight, from 0.
};

/// A node has a row of links for each *lane*: its edges, or its arcs out and then its arcs in.
class Links {
 public:
  Links(const Graph& graph, const Context& context);

  [[nodiscard]] Node nodes() const { return static_cast<Node>((offsets_.size() - 1) / lanes_); }
  [[nodiscard]] unsigned lanes() const { return lanes_; }
  /// The lane in which the other end holds the same edge.
  [[nodiscard]] unsigned opposite(unsigned lane) const { return lanes_ - 1 - lane; }
  /// Sorted by the other end.
  [[nodiscard]] std::span<const Link> row(Node node, unsigned lane) const {
    return rows((std::size_t{node} * lanes_) + lane, 1);
  }
  /// A node's rows, one after the other.
  [[nodiscard]] std::span<const Link> of(Node node) const {
    return rows(std::size_t{node} * lanes_, lanes_);
  }
  [[nodiscard]] std::span<const Link> all() const { return links_; }
  /// Null if there is no such link.
  [[nodiscard]] const Link* find(Node node, unsigned lane, Node other) const;

 private:
  [[nodiscard]] std::span<const Link> rows(std::size_t first, std::size_t count) const {
    return {links_.data() + offsets_[first], links_.data() + offsets_[first + count]};
  }

  unsigned lanes_;
  Buffer<Offset> offsets_ = {0};
  Buffer<Link> links_;
};

/// An edge of the first graph either recurs between its ends' partners, or is there by chance.
class EdgeModel {
 public:
  EdgeModel(const Links& ours, const Links& theirs);

  /// Estimates how often edges recur, and how well their weights then agree, from the edges whose
  /// ends have partners. A partner may be `nobody`.
  void fit(std::span<const Node> partners);

  /// The chance that the edge recurs. Heavy edges usually do so more often.
  [[nodiscard]] float recurrence(const Link& our) const { return recurrence_[band(our.level)]; }
  /// How many times likelier these two edges are if they are the same edge than if they are not.
  [[nodiscard]] float likelihood_ratio(const Link& our, const Link& their) const {
    return agreement_[band(our.level)][gap(our.level, their.level)] *
           std::min(our.rarity, their.rarity);
  }

 private:
  static constexpr std::size_t bands = 8;
  static constexpr std::size_t gaps = std::bit_width(unsigned{levels});
  template <class Number>
  using ByBandAndGap = std::array<std::array<Number, gaps>, bands>;

  static std::size_t band(int level) { return level * bands / levels; }
  // The difference of two levels, on a logarithmic scale.
  static std::size_t gap(int first, int second) {
    return std::bit_width(static_cast<unsigned>(std::abs(first - second)));
  }

  const Links& ours_;
  const Links& theirs_;
  ByBandAndGap<double> chance_pairs_{};  // Of any edge of ours with any of theirs.
  std::array<float, bands> recurrence_{};
  ByBandAndGap<float> agreement_{};
};

}  // namespace nodekin::align
