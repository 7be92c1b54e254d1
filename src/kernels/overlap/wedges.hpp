// The wedges of a graph: the paths source → common neighbour → target that every overlap measure
// sums over. In the terms of text retrieval a source is a query, its neighbours are the query's
// terms, and the targets adjacent to a neighbour are that neighbour's *posting list*.
#pragma once

#include <cstdint>
#include <span>

#include "nodekin/graph.hpp"

namespace nodekin::overlap {

/// CSR matrices of one graph. On an undirected graph they are all the same matrix.
struct Wedges {
  const Adjacency& source_rows;     ///< From a source to its neighbours.
  const Adjacency& source_columns;  ///< Its transpose.
  const Adjacency& target_rows;     ///< From a target to its neighbours.
  const Adjacency& posting_lists;   ///< Its transpose: from a neighbour to its targets.
  /// The rows that give a common neighbour's degree and strength.
  const Adjacency& neighbour_rows;
  /// If not empty, a flag for each node; the posting lists hold only the flagged targets.
  std::span<const std::uint8_t> candidates;

  static Wedges undirected(const Adjacency& rows) { return {rows, rows, rows, rows, rows}; }

  [[nodiscard]] Node nodes() const { return posting_lists.nodes(); }
  [[nodiscard]] bool symmetric() const { return &source_rows == &target_rows; }
  /// How many wedges start at `source`.
  [[nodiscard]] Offset count(Node source) const;
};

/// The nodes by rising degree, and then in node order, by a counting sort.
Buffer<Node> by_rising_degree(const Adjacency& rows);

/// Sorts distinct nodes as they come in `order`, which holds every node.
void sort_as_in(std::span<const Node> order, std::span<Node> nodes);

/// The degree of the longest row.
Node largest_degree(const Adjacency& rows);

}  // namespace nodekin::overlap
