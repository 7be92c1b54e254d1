// Small single-precision products, in SIMD, for a model that scores pairs by the million.
//
// Every sum has a fixed order and no multiplication is fused, so a result has the same bits at
// every SIMD level and in any batch. BLAS promises neither.
#pragma once

#include <cstddef>
#include <span>

namespace nodekin::dense {

/// The width of a vector of floats is a multiple of this.
inline constexpr std::size_t float_block = 16;

/// Entry (i, j) is at `values[i · row_stride + j · column_stride]`.
struct FloatView {
  const float* values;
  std::size_t row_stride;
  std::size_t column_stride;
};

/// to = left · right, where `left` is rows × depth. `right` and `to` are stored by rows of `width`,
/// a multiple of 2 · `float_block`.
void multiply(FloatView left, std::size_t rows, std::size_t depth, const float* right,
              std::size_t width, float* to);

/// sums[k] = Σ_i first[i] · second[i] · weights[k · width + i], the same if the two are swapped.
void weighted_dots(const float* first, const float* second, const float* weights, std::size_t width,
                   std::span<float> sums);

/// max(z, 0) with its corner rounded off by a parabola between −1 and 1, and the slope of that.
/// `values` may be `inputs`. The count is a multiple of `float_block`.
void smooth_ramp(std::span<const float> inputs, float* values, float* slopes);

}  // namespace nodekin::dense
