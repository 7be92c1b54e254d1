// The three O(n³) operations of dense linear algebra, behind one interface.
//
// Each call takes whole matrices, so an implementation may copy them to another device and back.
// It must give the same bits at any thread count.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "kernels/dense/matrix.hpp"

namespace nodekin::dense {

/// With `lower`, half of the work is saved, and the entries above the diagonal mean nothing.
enum class Triangles : std::uint8_t { both, lower };

/// scale · left · right, where `left` is rows × depth and `right` is depth × columns.
struct Product {
  std::size_t rows;
  std::size_t columns;
  std::size_t depth;
  View left;
  View right;
  double scale = 1;
  Triangles wanted = Triangles::both;
};

struct Eigenpairs {
  std::vector<double> values;  ///< In rising order.
  Matrix vectors;              ///< Orthonormal rows.
};

class Backend {
 public:
  virtual ~Backend() = default;

  /// sum += product. The rows of `sum` are `stride` apart, and it shares no entry with a factor.
  virtual void add_product(const Product& product, double* sum, std::size_t stride,
                           const Context& context) const = 0;

  /// Replaces a symmetric positive definite matrix, given by its lower triangle, by its whole
  /// inverse. Throws Error if it is not positive definite.
  virtual void invert(Matrix& matrix, const Context& context) const = 0;

  /// Of a symmetric matrix, given by its lower triangle. Each value is right to a few roundings of
  /// the largest. It holds three matrices at once, this one included.
  [[nodiscard]] virtual Eigenpairs eigenpairs(Matrix matrix, const Context& context) const = 0;
};

/// BLAS and LAPACK on the processor.
const Backend& backend();

}  // namespace nodekin::dense
