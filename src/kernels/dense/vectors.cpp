#include "kernels/dense/vectors.hpp"

#include <array>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/dense/vectors.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace nodekin::dense::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::CappedTag<double, 8> doubles;
using Doubles = hn::Vec<hn::CappedTag<double, 8>>;

HWY_INLINE Doubles load(const double* values) { return hn::LoadU(doubles, values); }

inline void add_multiple(double factor, const double* from, double* to, std::size_t count) {
  const Doubles factors = hn::Set(doubles, factor);
  std::size_t index = 0;
  for (; index + hn::Lanes(doubles) <= count; index += hn::Lanes(doubles)) {
    hn::StoreU(hn::MulAdd(factors, load(from + index), load(to + index)), doubles, to + index);
  }
  for (; index < count; ++index) to[index] += factor * from[index];
}

void add_multiples(std::array<double, 4> factors, std::array<const double*, 4> from, double* to,
                   std::size_t count) {
  std::size_t index = 0;
  for (; index + hn::Lanes(doubles) <= count; index += hn::Lanes(doubles)) {
    Doubles sum = load(to + index);
    sum = hn::MulAdd(hn::Set(doubles, factors[0]), load(from[0] + index), sum);
    sum = hn::MulAdd(hn::Set(doubles, factors[1]), load(from[1] + index), sum);
    sum = hn::MulAdd(hn::Set(doubles, factors[2]), load(from[2] + index), sum);
    sum = hn::MulAdd(hn::Set(doubles, factors[3]), load(from[3] + index), sum);
    hn::StoreU(sum, doubles, to + index);
  }
  for (std::size_t term = 0; term < from.size(); ++term) {
    add_multiple(factors.at(term), from.at(term) + index, to + index, count - index);
  }
}

inline double dot(const double* first, const double* second, std::size_t count) {
  const std::size_t width = hn::Lanes(doubles);
  Doubles even = hn::Zero(doubles);
  Doubles odd = even;
  std::size_t index = 0;
  for (; index + (2 * width) <= count; index += 2 * width) {
    even = hn::MulAdd(load(first + index), load(second + index), even);
    odd = hn::MulAdd(load(first + index + width), load(second + index + width), odd);
  }
  double sum = hn::GetLane(hn::SumOfLanes(doubles, hn::Add(even, odd)));
  for (; index < count; ++index) sum += first[index] * second[index];
  return sum;
}

}  // namespace
}  // namespace nodekin::dense::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace nodekin::dense {

HWY_EXPORT(dot);
HWY_EXPORT(add_multiple);
HWY_EXPORT(add_multiples);

double dot(const double* first, const double* second, std::size_t count) {
  return HWY_DYNAMIC_DISPATCH(dot)(first, second, count);
}

void add_multiple(double factor, const double* from, double* to, std::size_t count) {
  HWY_DYNAMIC_DISPATCH(add_multiple)(factor, from, to, count);
}

void add_multiples(const std::array<double, 4>& factors, const std::array<const double*, 4>& from,
                   double* to, std::size_t count) {
  HWY_DYNAMIC_DISPATCH(add_multiples)(factors, from, to, count);
}

}  // namespace nodekin::dense
#endif
