// Dense algebra on the processor: LAPACK's blocked algorithms, with each block cut into tiles.
//
// A threaded BLAS cuts its sums by the number of threads, which changes their last bits. Here each
// tile is one single-threaded call, and the tiles depend only on the sizes. So any thread count
// gives the same bits, and the stop flag is read between tiles.
//
// Product: dgemm, 2·rows·columns·depth operations.
// Inverse: A = L·Lᵀ by Cholesky, then L⁻¹, then A⁻¹ = L⁻ᵀ·L⁻¹, as in dpotrf and dpotri; n³ in all.
// Eigenpairs: A = Q·T·Qᵀ by Householder reflections, the tridiagonal T's eigenvectors Z by divide
// and conquer, and then Q·Z, as in dsyevd; at most 14n³/3. The first two steps are one call each,
// so they use one thread and cannot be interrupted.
// Source: Anderson and others, LAPACK Users' Guide (1999).
//
// Our matrices are stored by rows and Fortran's by columns, so the routines see each one
// transposed: a lower triangle is their upper ('U'), and left and right change places.
#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>
#include <vector>

#include "core/parallel.hpp"
#include "kernels/dense/backend.hpp"
#include "kernels/dense/openblas.hpp"

namespace nodekin::dense {
namespace {

// Large enough to repay BLAS's copying of both factors, and a multiple of its kernels' widths.
constexpr std::size_t tile_side = 240;
// A tile on the diagonal of a lower product is cut into strips of this many rows.
constexpr std::size_t strip_rows = 48;
// A factorisation advances by this many rows, so that most of its work is products of this depth.
constexpr std::size_t block_side = 192;
// A product of fewer multiplications is not worth waking threads for.
constexpr std::size_t least_work_for_threads = std::size_t{1} << 24U;

// Adds the part of a product that starts at `row` and `column`.
void add_tile(const Product& product, std::size_t row, std::size_t column, std::size_t rows,
              std::size_t columns, double* sum, std::size_t stride) {
  const View left = product.left.from(row, 0);
  const View right = product.right.from(0, column);
  OpenBlas()->dgemm(right.by_columns ? 'T' : 'N', left.by_columns ? 'T' : 'N', columns, rows,
                    product.depth, product.scale, right.values, right.stride, left.values,
                    left.stride, 1, sum + (row * stride) + column, stride);
}

void add_tiles(const Product& product, double* sum, std::size_t stride, const Context& context) {
  const std::size_t work = product.rows * product.columns * product.depth;
  if (work == 0) return;
  const std::size_t down = (product.rows + tile_side - 1) / tile_side;
  const std::size_t across = (product.columns + tile_side - 1) / tile_side;
  const Context inner = work < least_work_for_threads ? serial(context) : context;
  parallel_each(inner, down * across, 1, [&](std::size_t tile) {
    const std::size_t row = tile / across * tile_side;
    const std::size_t column = tile % across * tile_side;
    const std::size_t rows = std::min(tile_side, product.rows - row);
    const std::size_t columns = std::min(tile_side, product.columns - column);
    if (product.wanted == Triangles::both || column < row) {
      add_tile(product, row, column, rows, columns, sum, stride);
    } else if (column == row) {
      for (std::size_t done = 0; done < rows; done += strip_rows) {
        add_tile(product, row + done, column, std::min(strip_rows, rows - done),
                 std::min(columns, done + strip_rows), sum, stride);
      }
    }
  });
}

// A block on the diagonal of a lower triangle, with the panels to its left and below it.
class Block {
 public:
  Block(Matrix& matrix, std::size_t first, const Context& context)
      : matrix_(matrix),
        context_(context),
        first_(first),
        side_(std::min(block_side, matrix.size() - first)),
        end_(first + side_),
        rows_below_(matrix.size() - end_),
        stride_(matrix.stride()),
        corner_(matrix[first] + first) {}

  /// One step of A → L.
  void factorise() const {
    int failed = 0;
    OpenBlas()->dpotrf('U', side_, corner_, stride_, &failed);
    if (failed != 0) throw Error("a matrix that must be inverted is not positive definite");
    if (rows_below_ == 0) return;
    each_tile_below([&](double* tile, std::size_t rows) {
      OpenBlas()->dtrsm('L', 'U', 'T', 'N', side_, rows, 1, corner_, stride_, tile, stride_);
    });
    add_tiles(
        {rows_below_, rows_below_, side_, below(), below().transposed(), -1, Triangles::lower},
        matrix_[end_] + end_, stride_, context_);
  }

  /// One step of L → L⁻¹. It cannot fail, since L's diagonal is positive.
  void invert_factor() const {
    int failed = 0;
    OpenBlas()->dtrtri('U', 'N', side_, corner_, stride_, &failed);
    if (rows_below_ != 0) {
      each_tile_below([&](double* tile, std::size_t rows) {
        OpenBlas()->dtrmm('L', 'U', 'N', 'N', side_, rows, -1, corner_, stride_, tile, stride_);
      });
      add_tiles({rows_below_, first_, side_, below(), left()}, matrix_[end_], stride_, context_);
    }
    multiply_left_panel('N');
  }

  /// One step of L⁻¹ → L⁻ᵀ·L⁻¹.
  void square_factor() const {
    add_tiles({first_, first_, side_, left().transposed(), left(), 1, Triangles::lower}, matrix_[0],
              stride_, context_);
    multiply_left_panel('T');
    int failed = 0;
    OpenBlas()->dlauum('U', side_, corner_, stride_, &failed);
  }

 private:
  [[nodiscard]] View left() const { return matrix_.view().from(first_, 0); }
  [[nodiscard]] View below() const { return matrix_.view().from(end_, first_); }

  template <class Visit>
  void each_tile_below(const Visit& visit) const {
    parallel_for(context_, rows_below_, tile_side, [&](Chunk rows) {
      visit(matrix_[end_ + rows.begin] + first_, rows.end - rows.begin);
    });
  }

  // By the block's triangle ('N') or by its transpose ('T').
  void multiply_left_panel(char transpose) const {
    parallel_for(context_, first_, tile_side, [&](Chunk columns) {
      OpenBlas()->dtrmm('R', 'U', transpose, 'N', columns.end - columns.begin, side_, 1, corner_,
                        stride_, matrix_[first_] + columns.begin, stride_);
    });
  }

  Matrix& matrix_;
  const Context& context_;
  std::size_t first_;
  std::size_t side_;
  std::size_t end_;
  std::size_t rows_below_;
  std::size_t stride_;
  double* corner_;
};

// The eigenvalues replace `diagonal`, and the eigenvectors are returned.
Matrix solve_tridiagonal(Buffer<double>& diagonal, Buffer<double>& off_diagonal,
                         const Context& context) {
  const std::size_t size = diagonal.size();
  Matrix vectors(size, context);
  Buffer<double> work((size * size) + (4 * size) + 1);
  std::vector<int> indices((5 * size) + 3);
  int failed = 0;
  OpenBlas()->dstedc('I', size, diagonal.data(), off_diagonal.data(), vectors[0], vectors.stride(),
                     work.data(), work.size(), indices.data(), indices.size(), &failed);
  if (failed != 0) throw Error("the eigenvalues of a matrix did not converge");
  return vectors;
}

// Multiplies each row of `vectors` by the Q that dsytrd left in `reflectors` and `tau`. This is
// dormtr's loop, with each block of reflections formed once and applied by all threads.
void apply_reflections(const Matrix& reflectors, const Buffer<double>& tau, Matrix& vectors,
                       const Context& context) {
  constexpr std::size_t most = 64;
  const std::size_t size = vectors.size();
  Buffer<double> triangle(most * most, 0);
  for (std::size_t first = 0; first + 1 < size; first += most) {
    const std::size_t count = std::min(most, size - 1 - first);
    const double* const block = reflectors[first + 1];
    OpenBlas()->dlarft('B', 'C', first + count, count, block, reflectors.stride(), &tau[first],
                       triangle.data(), most);
    parallel_for(vectors.context_for(context), size, tile_side, [&](Chunk chunk) {
      const std::size_t rows = chunk.end - chunk.begin;
      Buffer<double> work(rows * count);
      OpenBlas()->dlarfb('L', 'N', 'B', 'C', first + count, rows, count, block, reflectors.stride(),
                         triangle.data(), most, vectors[chunk.begin], vectors.stride(), work.data(),
                         rows);
    });
  }
}

class CpuBackend final : public Backend {
 public:
  void add_product(const Product& product, double* sum, std::size_t stride,
                   const Context& context) const override {
    add_tiles(product, sum, stride, context);
  }

  void invert(Matrix& matrix, const Context& context) const override {
    const Context inner = matrix.context_for(context);
    for (const auto step : {&Block::factorise, &Block::invert_factor, &Block::square_factor}) {
      for (std::size_t first = 0; first < matrix.size(); first += block_side) {
        (Block(matrix, first, inner).*step)();
      }
    }
    mirror_lower(matrix, context);
  }

  [[nodiscard]] Eigenpairs eigenpairs(Matrix matrix, const Context& context) const override {
    const std::size_t size = matrix.size();
    if (size == 0) return {{}, std::move(matrix)};
    // dstedc counts its n² + 4n + 1 entries of workspace in 32 bits.
    if (size > 46'338) throw Error("LAPACK finds the eigenpairs of at most 46,338 rows");
    // Scaling by a power of two is exact, and keeps squares from overflow and underflow.
    const double unit =
        std::ldexp(1, std::ilogb(std::max(matrix.largest(), std::numeric_limits<double>::min())));
    matrix.scale(1 / unit);

    Buffer<double> diagonal(size);
    Buffer<double> off_diagonal(size);
    Buffer<double> tau(size);
    Buffer<double> work(size * 32);
    int failed = 0;
    check_stop(context);
    OpenBlas()->dsytrd('U', size, matrix[0], matrix.stride(), diagonal.data(), off_diagonal.data(),
                       tau.data(), work.data(), work.size(), &failed);
    Matrix vectors = solve_tridiagonal(diagonal, off_diagonal, context);
    apply_reflections(matrix, tau, vectors, context);
    for (double& value : diagonal) value *= unit;
    return {{diagonal.begin(), diagonal.end()}, std::move(vectors)};
  }
};

}  // namespace

const Backend& backend() {
  static const CpuBackend cpu;
  return cpu;
}

}  // namespace nodekin::dense
