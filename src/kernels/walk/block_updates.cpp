#include "kernels/walk/block_updates.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/walk/block_updates.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace nodekin::walk::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::CappedTag<double, double_lanes> doubles;
using Doubles = hn::Vec<hn::CappedTag<double, double_lanes>>;

HWY_INLINE Doubles at(const PerLane& values, std::size_t lane) {
  return hn::LoadU(doubles, &values[lane]);
}

HWY_INLINE void add_at(PerLane& sums, std::size_t lane, Doubles first, Doubles second) {
  hn::StoreU(hn::MulAdd(first, second, at(sums, lane)), doubles, &sums[lane]);
}

// Calls `visit(node, lane, position)` for each vector of a block of doubles.
template <class Visit>
HWY_INLINE void for_each_vector(Node nodes, const Visit& visit) {
  for (Node node = 0; node < nodes; ++node) {
    for (std::size_t lane = 0; lane < double_lanes; lane += hn::Lanes(doubles)) {
      visit(node, lane, (node * double_lanes) + lane);
    }
  }
}

HWY_INLINE void raise_at(PerLane& maxima, std::size_t lane, Doubles values) {
  hn::StoreU(hn::Max(values, at(maxima, lane)), doubles, &maxima[lane]);
}

PerLane shrink_residual(Node nodes, const PerLane& step, const double* image, double* residual) {
  PerLane squares{};
  for_each_vector(nodes, [&](Node, std::size_t lane, std::size_t position) HWY_ATTR {
    const Doubles left = hn::NegMulAdd(at(step, lane), hn::Load(doubles, image + position),
                                       hn::Load(doubles, residual + position));
    hn::Store(left, doubles, residual + position);
    add_at(squares, lane, left, left);
  });
  return squares;
}

PerLane advance_direction(Node nodes, const PerLane& step, const PerLane& beta,
                          const double* residual, double* direction, double* sum) {
  PerLane fresh{};
  for_each_vector(nodes, [&](Node, std::size_t lane, std::size_t position) HWY_ATTR {
    const Doubles old = hn::Load(doubles, direction + position);
    const Doubles left = hn::Load(doubles, residual + position);
    const Doubles total = hn::MulAdd(at(step, lane), old, hn::Load(doubles, sum + position));
    hn::Store(total, doubles, sum + position);
    hn::Store(hn::MulAdd(at(beta, lane), old, left), doubles, direction + position);
    add_at(fresh, lane, left, hn::IfThenElseZero(hn::Eq(total, hn::Zero(doubles)), left));
  });
  return fresh;
}

TermSizes add_term(std::span<const double> weights, const PerLane& step, const double* term,
                   double* sum) {
  TermSizes sizes{};
  for_each_vector(weights.size(), [&](Node node, std::size_t lane, std::size_t position) HWY_ATTR {
    const Doubles added = hn::Load(doubles, term + position);
    const Doubles old = hn::Load(doubles, sum + position);
    hn::Store(hn::MulAdd(at(step, lane), added, old), doubles, sum + position);
    add_at(sizes.weighted, lane, added, hn::Set(doubles, weights[node]));
    add_at(sizes.fresh, lane, added,
           hn::IfThenElseZero(hn::Eq(old, hn::Zero(doubles)), hn::Set(doubles, 1)));
  });
  return sizes;
}

Relaxed relax(Node nodes, double scale, double omega, const double* product, const double* current,
              double* next) {
  Relaxed result{};
  for_each_vector(nodes, [&](Node, std::size_t lane, std::size_t position) HWY_ATTR {
    const Doubles goal = hn::Mul(hn::Set(doubles, scale), hn::Load(doubles, product + position));
    const Doubles kept = hn::Mul(hn::Set(doubles, 1 - omega), hn::Load(doubles, next + position));
    hn::Store(hn::MulAdd(hn::Set(doubles, omega), goal, kept), doubles, next + position);
    raise_at(result.change, lane, hn::Abs(hn::Sub(goal, hn::Load(doubles, current + position))));
    raise_at(result.largest, lane, goal);
  });
  return result;
}

}  // namespace
}  // namespace nodekin::walk::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace nodekin::walk {

HWY_EXPORT(shrink_residual);
HWY_EXPORT(advance_direction);
HWY_EXPORT(add_term);
HWY_EXPORT(relax);

PerLane shrink_residual(Node nodes, const PerLane& step, const double* image, double* residual) {
  return HWY_DYNAMIC_DISPATCH(shrink_residual)(nodes, step, image, residual);
}

PerLane advance_direction(Node nodes, const PerLane& step, const PerLane& beta,
                          const double* residual, double* direction, double* sum) {
  return HWY_DYNAMIC_DISPATCH(advance_direction)(nodes, step, beta, residual, direction, sum);
}

TermSizes add_term(std::span<const double> weights, const PerLane& step, const double* term,
                   double* sum) {
  return HWY_DYNAMIC_DISPATCH(add_term)(weights, step, term, sum);
}

Relaxed relax(Node nodes, double scale, double omega, const double* product, const double* current,
              double* next) {
  return HWY_DYNAMIC_DISPATCH(relax)(nodes, scale, omega, product, current, next);
}

}  // namespace nodekin::walk
#endif
