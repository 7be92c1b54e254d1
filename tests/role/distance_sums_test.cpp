#include "kernels/distance/distance_sums.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>

#include "core/random.hpp"

namespace nodekin {
namespace {

using Position = std::array<double, 3>;

// `weigh` draws each point's weight.
void check_clouds_of_every_shape(Random& random, const std::function<double()>& weigh) {
  const auto spread = [&](double sigma) { return std::exp(sigma * random.normal()); };
  const std::map<std::string, std::function<Position()>> clouds{
      {"needle", [&] { return Position{spread(0.4), 1e-5 * spread(1), 1e-5 * spread(1)}; }},
      {"needle along another axis",
       [&] { return Position{1e-9 * spread(1), 1e4 * spread(1), 1e-14}; }},
      {"sheet", [&] { return Position{random.real(), random.real(), 1e-7 * random.real()}; }},
      {"ball", [&] { return Position{random.normal(), random.normal(), random.normal()}; }},
      {"slanted line",
       [&] {
         const double t = random.real();
         return Position{t, 2 * t, 0};
       }},
      {"many scales",
       [&] {
         const double t = spread(6);
         return Position{t, spread(1) / t, 1e-6 * t * t};
       }},
      {"far clumps",
       [&] {
         return Position{static_cast<double>(random.below(5)) + (1e-9 * random.real()), 7, 7};
       }},
      {"far from the origin",
       [&] { return Position{1 + (1e-5 * random.real()), 1e-6 * spread(1), 0}; }},
      {"one place", [] { return Position{1, 2, 3}; }}};
  for (const auto& [name, draw] : clouds) {
    Buffer<distance::WeightedPoint> points(name == "ball" ? 4000 : 20000);
    for (distance::WeightedPoint& point : points) point = {draw(), weigh()};
    const Buffer<double> sums = distance::distance_sums(points, {.threads = 2});
    long double worst = 0;
    for (std::size_t target = 0; target < points.size(); target += 97) {
      long double exact = 0;
      for (const auto& [position, weight] : points) {
        long double squares = 0;
        for (std::size_t axis = 0; axis < 3; ++axis) {
          const long double gap =
              static_cast<long double>(position[axis]) - points[target].position[axis];
          squares += gap * gap;
        }
        exact += weight * std::sqrt(squares);
      }
      worst = std::max(worst, sums[target] == exact ? 0 : std::abs(sums[target] / exact - 1));
      ASSERT_FALSE(std::isnan(sums[target])) << name;
    }
    EXPECT_LE(worst, 1e-11) << name;
    if (name == "needle") {
      EXPECT_EQ(distance::distance_sums(points, {.threads = 7}), sums);
    }
  }
}

TEST(DistanceSums, AreWithinTheirTolerance) {
  Random random(1);
  check_clouds_of_every_shape(random, [&] { return static_cast<double>(random.below(4)); });
}

// A grid is coarser where little weight is near, which must not hide a few heavy points.
TEST(DistanceSums, AreWithinTheirToleranceWhenAFewPointsHoldTheWeight) {
  Random random(2);
  check_clouds_of_every_shape(random, [&] { return std::exp(5 * random.normal()); });
}

}  // namespace
}  // namespace nodekin
