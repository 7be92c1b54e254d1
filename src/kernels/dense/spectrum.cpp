#include "kernels/dense/spectrum.hpp"

#include <algorithm>
#include <cmath>

#include "kernels/dense/vectors.hpp"

namespace nodekin::dense {

void add_outer_products(const Eigenpairs& pairs, Matrix& sum, const Context& context) {
  constexpr std::size_t block = 256;
  const std::size_t size = sum.size();
  Buffer<double> scaled;
  for (std::size_t first = 0; first < size; first += block) {
    const std::size_t count = std::min(block, size - first);
    scaled.assign(count * size, 0);
    for (std::size_t row = 0; row < count; ++row) {
      add_multiple(pairs.values[first + row], pairs.vectors[first + row], &scaled[row * size],
                   size);
    }
    backend().add_product({size,
                           size,
                           count,
                           pairs.vectors.view().from(first, 0).transposed(),
                           {scaled.data(), size},
                           1,
                           Triangles::lower},
                          sum[0], sum.stride(), context);
  }
}

void drop_noise(Matrix& matrix) {
  const double noise = 1e-13 * matrix.largest();
  for (std::size_t row = 0; row < matrix.size(); ++row) {
    std::replace_if(
        matrix[row], matrix[row] + matrix.size(),
        [&](double value) { return std::abs(value) <= noise; }, 0.0);
  }
}

}  // namespace nodekin::dense
