#include "kernels/dense/truncated_svd.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/parallel.hpp"
#include "core/random.hpp"
#include "kernels/dense/backend.hpp"
#include "kernels/dense/vectors.hpp"

namespace nodekin::dense {
namespace {

// A direction whose squared length is below this share of the largest is rounding error.
constexpr double negligible_square = 1e-12;
constexpr std::size_t rows_per_product = 2048;
constexpr std::size_t most_partial_grams = 32;

// A tall matrix, stored by rows.
struct Basis {
  Basis(std::size_t row_count, std::size_t column_count)
      : rows(row_count), width(column_count), values(rows * width) {}

  double* operator[](std::size_t row) { return values.data() + (row * width); }
  const double* operator[](std::size_t row) const { return values.data() + (row * width); }

  std::size_t rows;
  std::size_t width;
  Buffer<double> values;
};

void scale_row(double* row, std::size_t width, double factor) {
  for (double& value : std::span(row, width)) value *= factor;
}

// to = diag(outer) · pattern · diag(inner) · from, which spoils `from`. The factors are applied
// apart from the sums, which then round alike at every SIMD level.
void multiply_sparse(const Adjacency& pattern, std::span<const double> outer,
                     std::span<const double> inner, Basis& from, Basis& to,
                     const Context& context) {
  constexpr Offset ahead = 8;
  parallel_each(context, from.rows, 4096,
                [&](std::size_t row) { scale_row(from[row], from.width, inner[row]); });
  parallel_each(context, pattern.nodes(), 512, [&](Node row) {
    std::fill_n(to[row], to.width, 0);
    const Offset end = pattern.offsets[row + 1];
    for (Offset entry = pattern.offsets[row]; entry < end; entry += 4) {
      std::array<double, 4> factors{};
      std::array<const double*, 4> terms{};
      for (std::size_t term = 0; term < 4; ++term) {
        factors.at(term) = entry + term < end ? 1 : 0;
        terms.at(term) = from[pattern.targets[std::min(entry + term, end - 1)]];
        const double* const later =
            from[pattern.targets[std::min(entry + term + ahead, pattern.offsets.back() - 1)]];
        for (std::size_t line = 0; line < std::min<std::size_t>(to.width, 64); line += 8)
          __builtin_prefetch(later + line);
      }
      add_multiples(factors, terms, to[row], to.width);
    }
    scale_row(to[row], to.width, outer[row]);
  });
}

// The lower triangle of basisᵀ · basis. Parts are added in order, for the same bits on any threads.
Matrix gram_of(const Basis& basis, const Context& context) {
  const std::size_t grain = std::max(rows_per_product, (basis.rows / most_partial_grams) + 1);
  std::vector<Matrix> parts((basis.rows / grain) + 1, Matrix(basis.width, context));
  parallel_for(context, basis.rows, grain, [&](Chunk chunk) {
    const View rows{basis[chunk.begin], basis.width};
    Matrix& part = parts[chunk.begin / grain];
    backend().add_product({basis.width, basis.width, chunk.end - chunk.begin, rows.transposed(),
                           rows, 1, Triangles::lower},
                          part[0], part.stride(), serial(context));
  });
  for (const Matrix& part : std::span(parts).subspan(1)) {
    add_multiple(1, part[0], parts[0][0], basis.width * part.stride());
  }
  return std::move(parts[0]);
}

// Replaces a basis by its left singular vectors, and returns its squared singular values.
std::vector<double> orthonormalise(Basis& basis, const Context& context) {
  const std::size_t width = basis.width;
  const Eigenpairs pairs = backend().eigenpairs(gram_of(basis, context), context);
  std::vector<double> squares(pairs.values.rbegin(), pairs.values.rend());
  Basis rotation(width, width);
  for (std::size_t index = 0; index < width; ++index) {
    if (squares[index] <= negligible_square * squares[0]) squares[index] = 0;
    const double scale = squares[index] == 0 ? 0 : 1 / std::sqrt(squares[index]);
    for (std::size_t term = 0; term < width; ++term) {
      rotation[term][index] = scale * pairs.vectors[width - 1 - index][term];
    }
  }
  parallel_for(context, basis.rows, rows_per_product, [&](Chunk chunk) {
    const std::vector<double> before(basis[chunk.begin], basis[chunk.end]);
    std::fill(basis[chunk.begin], basis[chunk.end], 0);
    backend().add_product(
        {chunk.end - chunk.begin, width, width, {before.data(), width}, {rotation[0], width}},
        basis[chunk.begin], width, serial(context));
  });
  return squares;
}

Buffer<float> as_floats(const Basis& basis, std::size_t rank, const Context& context) {
  Buffer<float> values(basis.rows * rank);
  parallel_each(context, basis.rows, 4096, [&](std::size_t row) {
    float* const first = &values[row * rank];
    std::fill(std::copy_n(basis[row], basis.width, first), first + rank, 0);
  });
  return values;
}

}  // namespace

TruncatedSvd truncated_svd(const ScaledPattern& matrix, std::size_t rank, int iterations,
                           std::span<const std::uint64_t> seeds, const Context& context) {
  if (matrix.rows.targets.empty()) {
    return {std::vector<double>(rank), Buffer<float>(matrix.columns.nodes() * rank, 0),
            Buffer<float>(matrix.rows.nodes() * rank, 0)};
  }
  const bool whole = matrix.rows.nodes() <= rank;
  Basis left(matrix.rows.nodes(), whole ? matrix.rows.nodes() : rank);
  Basis right(matrix.columns.nodes(), left.width);
  parallel_each(context, left.rows, 4096, [&](std::size_t row) {
    Random random(seeds[row]);
    for (std::size_t index = 0; index < left.width; ++index) {
      left[row][index] = whole ? static_cast<double>(index == row) : random.real() - 0.5;
    }
  });
  const auto to_right = [&] {
    multiply_sparse(matrix.columns, matrix.column_factors, matrix.row_factors, left, right,
                    context);
  };
  const auto to_left = [&] {
    multiply_sparse(matrix.rows, matrix.row_factors, matrix.column_factors, right, left, context);
  };
  for (int iteration = 0; iteration < iterations && !whole; ++iteration) {
    to_right();
    to_left();
    orthonormalise(left, context);
  }
  to_right();
  TruncatedSvd svd{orthonormalise(right, context)};
  svd.squares.resize(rank);
  svd.right = as_floats(right, rank, context);
  to_left();
  right.values = Buffer<double>();
  svd.left = as_floats(left, rank, context);
  return svd;
}

}  // namespace nodekin::dense
