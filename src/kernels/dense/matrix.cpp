#include "kernels/dense/matrix.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/parallel.hpp"
#include "kernels/dense/vectors.hpp"

namespace nodekin::dense {

Matrix::Matrix(std::size_t size, const Context& context) : size_(size), values_(size * stride()) {
  parallel_for(context, values_.size(), std::size_t{1} << 20U, [&](Chunk chunk) {
    std::fill(values_.data() + chunk.begin, values_.data() + chunk.end, 0);
  });
}

Matrix::Matrix(const Arcs& arcs, const Context& context) : Matrix(arcs.nodes(), context) {
  for (Node node = 0; node < arcs.nodes(); ++node) {
    for (Offset entry = arcs.begin(node); entry < arcs.end(node); ++entry) {
      (*this)[node][arcs.target(entry)] = arcs.weight(entry);
    }
  }
}

double Matrix::largest() const {
  // Unlike a loop, transform_reduce may reorder the comparisons, and so overlap them.
  return std::transform_reduce(
      values_.begin(), values_.end(), 0.0,
      [](double one, double other) { return std::max(one, other); },
      [](double value) { return std::abs(value); });
}

void Matrix::scale(double factor) {
  for (double& value : values_) value *= factor;
}

Context Matrix::context_for(const Context& context) const {
  return size_ < least_for_threads ? serial(context) : context;
}

Matrix sparse_product(const Arcs& left, const Matrix& right, const Context& context) {
  Matrix product(right.size(), context);
  parallel_each(right.context_for(context), left.nodes(), 4, [&](Node node) {
    const auto row = [&](Offset entry) { return right[left.target(entry)]; };
    Offset entry = left.begin(node);
    for (; entry + 4 <= left.end(node); entry += 4) {
      add_multiples({left.weight(entry), left.weight(entry + 1), left.weight(entry + 2),
                     left.weight(entry + 3)},
                    {row(entry), row(entry + 1), row(entry + 2), row(entry + 3)}, product[node],
                    right.size());
    }
    for (; entry < left.end(node); ++entry) {
      add_multiple(left.weight(entry), row(entry), product[node], right.size());
    }
  });
  return product;
}

void mirror_lower(Matrix& matrix, const Context& context) {
  parallel_for(matrix.context_for(context), matrix.size(), 16, [&](Chunk rows) {
    for (std::size_t column = rows.begin + 1; column < matrix.size(); ++column) {
      for (std::size_t row = rows.begin; row < std::min(rows.end, column); ++row) {
        matrix[row][column] = matrix[column][row];
      }
    }
  });
}

}  // namespace nodekin::dense
