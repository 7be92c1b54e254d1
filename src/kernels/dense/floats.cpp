#include "kernels/dense/floats.hpp"

#include <algorithm>
#include <array>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/dense/floats.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace nodekin::dense::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::CappedTag<float, float_block> floats;
using Floats = hn::Vec<hn::CappedTag<float, float_block>>;

HWY_INLINE void accumulate(float factor, Floats first, Floats second, Floats& first_sum,
                           Floats& second_sum) {
  const Floats factors = hn::Set(floats, factor);
  first_sum = hn::Add(first_sum, hn::Mul(factors, first));
  second_sum = hn::Add(second_sum, hn::Mul(factors, second));
}

// Four rows by two vectors stay in registers. Past the last row, that row is made again.
inline void multiply(FloatView left, std::size_t rows, std::size_t depth, const float* right,
                     std::size_t width, float* to) {
  const std::size_t lanes = hn::Lanes(floats);
  for (std::size_t top = 0; top < rows; top += 4) {
    const auto row = [&](std::size_t below) { return std::min(top + below, rows - 1); };
    const std::array starts{row(0) * left.row_stride, row(1) * left.row_stride,
                            row(2) * left.row_stride, row(3) * left.row_stride};
    for (std::size_t column = 0; column < width; column += 2 * lanes) {
      // NOLINTNEXTLINE(readability-isolate-declaration): some targets cannot put vectors in arrays
      Floats a0 = hn::Zero(floats), a1 = a0, b0 = a0, b1 = a0, c0 = a0, c1 = a0, d0 = a0, d1 = a0;
      for (std::size_t term = 0; term < depth; ++term) {
        const float* const factors = left.values + (term * left.column_stride);
        const Floats first = hn::LoadU(floats, right + (term * width) + column);
        const Floats second = hn::LoadU(floats, right + (term * width) + column + lanes);
        accumulate(factors[starts[0]], first, second, a0, a1);
        accumulate(factors[starts[1]], first, second, b0, b1);
        accumulate(factors[starts[2]], first, second, c0, c1);
        accumulate(factors[starts[3]], first, second, d0, d1);
      }
      const std::array ends{to + (row(0) * width) + column, to + (row(1) * width) + column,
                            to + (row(2) * width) + column, to + (row(3) * width) + column};
      hn::StoreU(a0, floats, ends[0]);
      hn::StoreU(a1, floats, ends[0] + lanes);
      hn::StoreU(b0, floats, ends[1]);
      hn::StoreU(b1, floats, ends[1] + lanes);
      hn::StoreU(c0, floats, ends[2]);
      hn::StoreU(c1, floats, ends[2] + lanes);
      hn::StoreU(d0, floats, ends[3]);
      hn::StoreU(d1, floats, ends[3] + lanes);
    }
  }
}

// Sixteen partial sums, whatever the width of a vector, are added up pairwise.
inline void weighted_dots(const float* first, const float* second, const float* weights,
                          std::size_t width, std::span<float> sums) {
  for (float& total : sums) {
    std::array<float, float_block> partial;  // NOLINT(*-member-init): all is written below.
    for (std::size_t lane = 0; lane < float_block; lane += hn::Lanes(floats)) {
      Floats sum = hn::Zero(floats);
      for (std::size_t index = lane; index < width; index += float_block) {
        const Floats product =
            hn::Mul(hn::LoadU(floats, first + index), hn::LoadU(floats, second + index));
        sum = hn::Add(sum, hn::Mul(product, hn::LoadU(floats, weights + index)));
      }
      hn::StoreU(sum, floats, partial.data() + lane);
    }
    std::array<float, 4> four{};
    for (std::size_t lane = 0; lane < 4; ++lane) {
      four[lane] = (partial[lane] + partial[lane + 8]) + (partial[lane + 4] + partial[lane + 12]);
    }
    total = (four[0] + four[2]) + (four[1] + four[3]);
    weights += width;
  }
}

inline void smooth_ramp(std::span<const float> inputs, float* values, float* slopes) {
  const Floats zero = hn::Zero(floats);
  const Floats one = hn::Set(floats, 1);
  for (std::size_t index = 0; index < inputs.size(); index += hn::Lanes(floats)) {
    const Floats input = hn::LoadU(floats, &inputs[index]);
    const Floats slope =
        hn::Min(hn::Max(hn::Mul(hn::Add(input, one), hn::Set(floats, 0.5F)), zero), one);
    hn::StoreU(hn::Add(hn::Mul(slope, slope), hn::Max(hn::Sub(input, one), zero)), floats,
               values + index);
    if (slopes != nullptr) hn::StoreU(slope, floats, slopes + index);
  }
}

}  // namespace
}  // namespace nodekin::dense::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace nodekin::dense {

HWY_EXPORT(multiply);
HWY_EXPORT(weighted_dots);
HWY_EXPORT(smooth_ramp);

void multiply(FloatView left, std::size_t rows, std::size_t depth, const float* right,
              std::size_t width, float* to) {
  HWY_DYNAMIC_DISPATCH(multiply)(left, rows, depth, right, width, to);
}

void weighted_dots(const float* first, const float* second, const float* weights, std::size_t width,
                   std::span<float> sums) {
  HWY_DYNAMIC_DISPATCH(weighted_dots)(first, second, weights, width, sums);
}

void smooth_ramp(std::span<const float> inputs, float* values, float* slopes) {
  HWY_DYNAMIC_DISPATCH(smooth_ramp)(inputs, values, slopes);
}

}  // namespace nodekin::dense
#endif
