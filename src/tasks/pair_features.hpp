// What surrounds the two ends of a pair: their degrees, clustering and neighbours, and the short
// walks between them. Weights are ignored.
//
// Every feature of an edge is what it would be in the graph without that edge. The edge's own share
// is left out or subtracted, so one pass serves all edges.
#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <span>

#include "nodekin/graph.hpp"

namespace nodekin::tasks {

class PairFeatures {
 public:
  using Values = std::array<double, 23>;

  /// `graph` and `pairs` outlive it.
  PairFeatures(const Graph& graph, std::span<const Pair> pairs, const Context& context);

  /// The features of `pairs[index]`.
  [[nodiscard]] Values of(std::size_t index) const;

 private:
  struct End {
    double degree;
    double clustering;
    double neighbour_log;  ///< The mean logarithm of the neighbours' degrees.
    auto operator<=>(const End&) const = default;
  };

  void count_walks(const Context& context);
  [[nodiscard]] End end(Node node, Node other, bool linked, double common) const;

  const Graph& graph_;
  std::span<const Pair> pairs_;
  const Adjacency& rows_;  ///< The undirected view.
  const Adjacency& in_;
  Buffer<std::uint64_t> triangles_;
  Buffer<double> log_sums_;
  // For each pair: whether the undirected view links it, and its `cn`, `ra` and `l3`.
  Buffer<std::uint8_t> linked_;
  Buffer<double> common_;
  Buffer<double> two_step_;
  Buffer<double> three_step_;
};

}  // namespace nodekin::tasks
