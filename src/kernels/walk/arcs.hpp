// A view of a graph as a sparse matrix in compressed sparse row (CSR) form, with the graph's
// weights, other weights or none.
#pragma once

#include <span>

#include "core/double_double.hpp"
#include "nodekin/graph.hpp"

namespace nodekin {

struct Arcs {
  const Adjacency* rows;
  std::span<const double> weights;  ///< One for each entry, or empty if every weight is 1.

  [[nodiscard]] Node nodes() const { return rows->nodes(); }
  [[nodiscard]] Offset size() const { return rows->targets.size(); }
  /// What a pass over the whole matrix costs, in entries. A row costs as much as four.
  [[nodiscard]] Offset pass() const { return size() + (Offset{4} * nodes()); }
  [[nodiscard]] Offset begin(Node node) const { return rows->offsets[node]; }
  [[nodiscard]] Offset end(Node node) const { return rows->offsets[node + 1]; }
  [[nodiscard]] Node target(Offset entry) const { return rows->targets[entry]; }
  [[nodiscard]] double weight(Offset entry) const { return weights.empty() ? 1 : weights[entry]; }

  [[nodiscard]] DoubleDouble strength(Node node) const {
    if (weights.empty()) return {static_cast<double>(rows->degree(node))};
    DoubleDouble sum;
    for (Offset entry = begin(node); entry < end(node); ++entry)
      sum += DoubleDouble{weights[entry]};
    return sum;
  }
  /// One entry of the product of the matrix and a vector.
  [[nodiscard]] double dot(Node node, std::span<const double> vector) const {
    double sum = 0;
    for (Offset entry = begin(node); entry < end(node); ++entry) {
      sum += weight(entry) * vector[target(entry)];
    }
    return sum;
  }
};

/// A matrix and its transpose.
struct TwoWayArcs {
  Arcs out;
  Arcs in;

  [[nodiscard]] Node nodes() const { return out.nodes(); }
  [[nodiscard]] bool symmetric() const { return out.rows == in.rows; }
};

}  // namespace nodekin
