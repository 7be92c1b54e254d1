// A dense square matrix of doubles, stored by rows, and what costs less than O(n³) to do with it.
#pragma once

#include <cstddef>

#include "kernels/walk/arcs.hpp"

namespace nodekin::dense {

/// A matrix to read, from its first entry. Its rows, or its columns, start `stride` apart.
struct View {
  const double* values;
  std::size_t stride;
  bool by_columns = false;

  [[nodiscard]] View transposed() const { return {values, stride, !by_columns}; }
  [[nodiscard]] View from(std::size_t row, std::size_t column) const {
    const std::size_t offset = by_columns ? (column * stride) + row : (row * stride) + column;
    return {values + offset, stride, by_columns};
  }
};

class Matrix {
 public:
  /// A smaller matrix is not worth waking threads for.
  static constexpr std::size_t least_for_threads = 512;

  /// All zeros.
  Matrix(std::size_t size, const Context& context);
  /// The weighted adjacency matrix.
  Matrix(const Arcs& arcs, const Context& context);

  [[nodiscard]] std::size_t size() const { return size_; }
  /// An odd number of cache lines, so that a column does not crowd into a few cache sets.
  [[nodiscard]] std::size_t stride() const { return (size_ / 16 * 16) + 24; }
  double* operator[](std::size_t row) { return values_.data() + (row * stride()); }
  const double* operator[](std::size_t row) const { return values_.data() + (row * stride()); }
  [[nodiscard]] View view() const { return {values_.data(), stride()}; }

  /// The largest magnitude of an entry.
  [[nodiscard]] double largest() const;
  void scale(double factor);
  /// The same context, on one thread if this matrix is small.
  [[nodiscard]] Context context_for(const Context& context) const;

 private:
  std::size_t size_;
  Buffer<double> values_;
};

/// left · right for a sparse `left`, in 2·n operations for each of its entries.
Matrix sparse_product(const Arcs& left, const Matrix& right, const Context& context);

/// Copies the lower triangle over the upper.
void mirror_lower(Matrix& matrix, const Context& context);

}  // namespace nodekin::dense
