// The leading singular values and vectors of a sparse matrix M, by randomised subspace iteration
// (Halko, Martinsson and Tropp, 2011).
//
// A basis Q of the rows' space is refined by multiplying it by M·Mᵀ a fixed number of times, and
// the result is the exact decomposition of Q·Qᵀ·M. It costs O(rank · entries + rank² · nodes).
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "nodekin/graph.hpp"

namespace nodekin::dense {

/// A 0/1 matrix with a factor for each row and each column. It need not be square.
struct ScaledPattern {
  Adjacency rows;
  Adjacency columns;  ///< The transpose of `rows`.
  std::vector<double> row_factors;
  std::vector<double> column_factors;
};

/// The vectors are stored node by node, `rank` entries each. Unused entries are 0.
struct TruncatedSvd {
  std::vector<double> squares;  ///< Of the singular values, largest first.
  Buffer<float> right;          ///< V, with orthonormal columns.
  Buffer<float> left;           ///< M·V, so that M ≈ left · rightᵀ.
};

/// `seeds` has a number for each row, from which its part of the first basis is drawn. The result
/// is exact if `rank` is at least the number of rows.
TruncatedSvd truncated_svd(const ScaledPattern& matrix, std::size_t rank, int iterations,
                           std::span<const std::uint64_t> seeds, const Context& context);

}  // namespace nodekin::dense
