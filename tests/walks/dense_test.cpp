// The dense algebra against what defines each result, on sizes that leave every kind of remainder.
#include <dlfcn.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <numeric>
#include <string>
#include <vector>

#include "core/random.hpp"
#include "kernels/dense/backend.hpp"
#include "kernels/dense/vectors.hpp"
#include "nodekin/error.hpp"
#include "nodekin/simd.hpp"
#include "support/results.hpp"

namespace nodekin::test {
namespace {

using dense::backend;
using dense::Eigenpairs;
using dense::Matrix;
using dense::Product;
using dense::Triangles;

// For a row and a column that is not after it.
using Entry = std::function<double(std::size_t, std::size_t)>;

double noise(std::size_t row, std::size_t column) { return Random(row, column).normal(); }
double flag(bool value) { return value ? 1 : 0; }

Matrix symmetric(std::size_t size, const Entry& entry) {
  Matrix matrix(size, one_thread);
  for (std::size_t row = 0; row < size; ++row) {
    for (std::size_t column = 0; column <= row; ++column) {
      matrix[row][column] = matrix[column][row] = entry(row, column);
    }
  }
  return matrix;
}

// The largest entry of left · rightᵀ − expected, or NaN.
double product_error(const Matrix& left, const Matrix& right, const Entry& expected) {
  double error = 0;
  for (std::size_t row = 0; row < left.size(); ++row) {
    for (std::size_t column = 0; column < left.size(); ++column) {
      const double off =
          std::abs(dense::dot(left[row], right[column], left.size()) - expected(row, column));
      if (std::isnan(off)) return off;
      error = std::max(error, off);
    }
  }
  return error;
}

double identity(std::size_t row, std::size_t column) { return flag(row == column); }

// Wilkinson's matrix has pairs of eigenvalues that agree to 14 digits. Copies joined by weak links
// have clusters of every width.
Entry glued_wilkinson(double glue) {
  return [glue](std::size_t row, std::size_t column) {
    if (row == column) return std::abs(static_cast<double>(row % 21) - 10);
    return flag(row == column + 1) * (row % 21 == 0 ? glue : 1);
  };
}

std::map<std::string, Entry> hard_spectra() {
  return {{"zero", [](auto, auto) { return 0.0; }},
          {"identity", identity},
          {"random", noise},
          {"clique", [](auto row, auto column) { return flag(row != column); }},
          {"star", [](auto row, auto column) { return flag(row != 0 && column == 0); }},
          {"path", [](auto row, auto column) { return flag(row == column + 1); }},
          {"tree", [](auto row, auto column) { return flag(row != 0 && column == (row - 1) / 3); }},
          {"sparse", [](auto row, auto column) { return flag(noise(row, column) > 2.4); }},
          {"graded",
           [](auto row, auto column) { return noise(row, column) * std::pow(0.7, row + column); }},
          {"tiny", [](auto row, auto column) { return 1e-200 * noise(row, column); }},
          {"glued", glued_wilkinson(1e-7)},
          {"barely glued", glued_wilkinson(1e-13)}};
}

void expect_eigenpairs(std::size_t size, const Entry& entry) {
  const Matrix matrix = symmetric(size, entry);
  const Eigenpairs pairs = backend().eigenpairs(matrix, one_thread);
  EXPECT_TRUE(std::ranges::is_sorted(pairs.values));
  double norm = 0;
  for (const double value : pairs.values) norm = std::max(norm, std::abs(value));
  const auto scaled = [&](std::size_t row, std::size_t column) {
    return pairs.values[row] * pairs.vectors[row][column];
  };
  EXPECT_LE(product_error(pairs.vectors, pairs.vectors, identity), 5e-14);
  EXPECT_LE(product_error(pairs.vectors, matrix, scaled), 5e-14 * norm);
}

TEST(Dense, EigenpairsHoldOnHardSpectra) {
  for (const auto& [name, entry] : hard_spectra()) {
    for (const std::size_t size : {0, 1, 2, 3, 17, 65, 97, 290}) {
      SCOPED_TRACE(name + " " + std::to_string(size));
      expect_eigenpairs(size, entry);
    }
  }
}

TEST(Dense, AnInverseUndoesItsMatrix) {
  for (const std::size_t size : {0, 1, 5, 192, 193, 395, 530}) {
    const Matrix matrix = symmetric(size, [&](auto row, auto column) {
      return noise(row, column) + (identity(row, column) * 4 * std::sqrt(size));
    });
    Matrix inverse = matrix;
    backend().invert(inverse, one_thread);
    EXPECT_LE(product_error(inverse, matrix, identity), 1e-13) << size;
  }
}

// Small integers make every sum exact.
void expect_product(Product product) {
  const auto filled = [](std::size_t count) {
    Buffer<double> values(count);
    Random random(count);
    for (double& value : values) value = static_cast<double>(random.below(9));
    return values;
  };
  const Buffer<double> left = filled(product.rows * product.depth);
  const Buffer<double> right = filled(product.depth * product.columns);
  const Buffer<double> before = filled(product.rows * product.columns);
  product.left = dense::View{left.data(), product.rows}.transposed();
  product.right = {right.data(), product.columns};
  Buffer<double> sum = before;
  backend().add_product(product, sum.data(), product.columns, {.threads = 3});
  for (std::size_t index = 0; index < sum.size(); ++index) {
    const std::size_t row = index / product.columns;
    const std::size_t column = index % product.columns;
    if (product.wanted == Triangles::lower && column > row) continue;
    double expected = before[index];
    for (std::size_t inside = 0; inside < product.depth; ++inside) {
      expected += product.scale * left[(inside * product.rows) + row] *
                  right[(inside * product.columns) + column];
    }
    ASSERT_EQ(sum[index], expected) << row << ", " << column;
  }
}

TEST(Dense, AProductSpansTiles) {
  expect_product({.rows = 101, .columns = 19, .depth = 259, .scale = -2});
  expect_product({.rows = 7, .columns = 1541, .depth = 3});
  expect_product({.rows = 5, .columns = 5, .depth = 0});
  expect_product({.rows = 1700, .columns = 1700, .depth = 6, .wanted = Triangles::lower});
}

TEST(Dense, EverySimdLevelSumsVectors) {
  constexpr std::size_t size = 37;
  std::vector<double> counting(size);
  std::iota(counting.begin(), counting.end(), 1);
  const double* const from = counting.data();
  for (const std::string& level : simd_levels()) {
    SCOPED_TRACE(level);
    use_simd_level(level);
    EXPECT_EQ(dense::dot(from, from, size), size * (size + 1) * ((2 * size) + 1) / 6);
    std::vector<double> sum = counting;
    dense::add_multiple(2, from, sum.data(), size);
    dense::add_multiples({4, 8, 16, 32}, {from, from, from, from}, sum.data(), size);
    for (std::size_t index = 0; index < size; ++index) EXPECT_EQ(sum[index], 63 * counting[index]);
  }
  use_simd_level(simd_levels().front());
}

TEST(Dense, AnIndefiniteMatrixIsNotInverted) {
  Matrix matrix = symmetric(
      220, [](auto row, auto column) { return identity(row, column) * (row == 210 ? -1 : 1); });
  EXPECT_THROW(backend().invert(matrix, one_thread), Error);
}

bool same_bits(const Matrix& one, const Matrix& other) {
  return std::equal(one[0], one[one.size()], other[0]);
}

TEST(Dense, ThreadsChangeNoBit) {
  const Matrix matrix = symmetric(730, [](auto row, auto column) {
    return noise(row, column) + (100 * identity(row, column));
  });
  const Eigenpairs alone = backend().eigenpairs(matrix, one_thread);
  const Eigenpairs shared = backend().eigenpairs(matrix, {.threads = 3});
  EXPECT_EQ(alone.values, shared.values);
  EXPECT_TRUE(same_bits(alone.vectors, shared.vectors));
  Matrix inverse_alone = matrix;
  Matrix inverse_shared = matrix;
  backend().invert(inverse_alone, one_thread);
  backend().invert(inverse_shared, {.threads = 3});
  EXPECT_TRUE(same_bits(inverse_alone, inverse_shared));
}

// As conda's NumPy does, the test uses the same OpenBLAS, with several threads.
TEST(Dense, AnotherUserOfOpenBlasKeepsItsThreadsAndChangesNoBit) {
  const Matrix matrix = symmetric(300, noise);
  const Eigenpairs before = backend().eigenpairs(matrix, one_thread);
  void* const library = dlopen("libopenblas.so.0", RTLD_LAZY | RTLD_NOLOAD);
  ASSERT_NE(library, nullptr);
  const auto get = reinterpret_cast<int (*)()>(dlsym(library, "openblas_get_num_threads"));
  const auto set = reinterpret_cast<void (*)(int)>(dlsym(library, "openblas_set_num_threads"));
  EXPECT_EQ(get(), 1);
  set(3);
  EXPECT_TRUE(same_bits(backend().eigenpairs(matrix, one_thread).vectors, before.vectors));
  EXPECT_EQ(get(), 3);
  set(1);
}

}  // namespace
}  // namespace nodekin::test
