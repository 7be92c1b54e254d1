// The histogram and the metrics, against counting every pair and trying every order of a tie.
#include "eval/metrics.hpp"

#include <gtest/gtest.h>

#include <limits>
#include <map>

#include "core/random.hpp"
#include "eval/reference.hpp"
#include "nodekin/simd.hpp"

namespace nodekin::test {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();
constexpr double none = std::numeric_limits<double>::quiet_NaN();

RankHistogram histogram_of(const std::vector<double>& positives,
                           const std::vector<Rival>& negatives) {
  RankHistogram histogram(positives, {});
  for (const auto [value, weight] : negatives) histogram.add(value, {1, weight});
  return histogram;
}

// Each kind crowds the table of buckets in its own way.
double draw_value(Random& random, std::uint64_t kind) {
  const std::vector<double> odd{none, -infinity, -1e308, -1, -0.0, 0, 5e-324, 1, 1e308, infinity};
  if (kind == 0 || random.below(8) == 0) return odd[random.below(odd.size())];
  if (kind == 1) return static_cast<double>(random.below(6));
  if (kind == 2) return 1 + (0x1p-52 * static_cast<double>(random.below(40)));
  return kind == 3 ? -std::exp(20 * random.normal()) : random.normal();
}

TEST(Metrics, AgreeWithCountingEveryPair) {
  for (std::uint64_t seed = 0; seed < 400; ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    std::vector<double> positives(1 + random.below(seed % 2 == 0 ? 3 : 40));
    std::vector<Rival> negatives(1 + random.below(100));
    for (double& value : positives) value = draw_value(random, seed % 5);
    for (Rival& negative : negatives)
      negative = {draw_value(random, seed % 5), 1 + random.below(9)};
    const RankHistogram histogram = histogram_of(positives, negatives);
    const Metrics expected = naive_metrics(positives, negatives);
    EXPECT_NEAR(auc(histogram), expected.at("auc"), 1e-13);
    EXPECT_NEAR(auc(histogram, &RankMass::weight), expected.at("degree_corrected_auc"), 1e-13);
    EXPECT_NEAR(average_precision(histogram, 1), expected.at("average_precision"), 1e-13);
    EXPECT_NEAR(top_precision(histogram, 1), expected.at("precision"), 1e-13);
  }
}

TEST(Metrics, UnequalValuesAreFlaggedAtEveryLengthAndLevel) {
  Random random(1);
  for (const std::string& level : simd_levels()) {
    use_simd_level(level);
    for (std::vector<double> values{0}; values.size() < 200;
         values.push_back(draw_value(random, 0))) {
      std::vector<std::uint64_t> expected((values.size() + 63) / 64);
      std::vector found(expected.size(), ~std::uint64_t{0});
      for (std::size_t index = 0; index < values.size(); ++index) {
        if (values[index] != 0) expected[index / 64] |= std::uint64_t{1} << (index % 64);
      }
      flag_unequal(values, 0, found.data());
      EXPECT_EQ(found, expected) << level << ", " << values.size();
    }
  }
  use_simd_level(simd_levels().front());
}

TEST(Metrics, AllScoresTiedIsChance) {
  const RankHistogram histogram = histogram_of({0}, {{0, 1}, {0, 1}, {-0.0, 1}});
  EXPECT_EQ(auc(histogram), 0.5);
  EXPECT_EQ(average_precision(histogram, 1), 0.25);
  EXPECT_EQ(top_precision(histogram, 1), 0.25);
}

TEST(Metrics, NoScoreRanksBelowEveryScore) {
  EXPECT_EQ(auc(histogram_of({none}, {{-infinity, 1}})), 0);
  EXPECT_EQ(auc(histogram_of({-infinity}, {{none, 1}})), 1);
  EXPECT_EQ(auc(histogram_of({none}, {{none, 1}})), 0.5);
}

TEST(Metrics, ASampledNegativeStandsForSeveral) {
  const RankHistogram once = histogram_of({5, 3, 3, 1}, {{4, 1}, {3, 1}});
  const RankHistogram twice = histogram_of({5, 3, 3, 1}, {{4, 1}, {4, 1}, {3, 1}, {3, 1}});
  EXPECT_EQ(average_precision(once, 2), average_precision(twice, 1));
  EXPECT_EQ(top_precision(once, 2), top_precision(twice, 1));
}

TEST(Metrics, TheCurveHasThePrecisionAtEachRecall) {
  const std::vector<double> curve =
      precision_curve(histogram_of({5, 3}, {{4, 1}, {3, 1}, {0, 1}}), 1);
  std::vector<double> expected(50, 1);
  expected.resize(100, 0.5);
  EXPECT_EQ(curve, expected);
}

TEST(Metrics, AStandingIsTheMeanOverTheOrdersOfItsTie) {
  for (const std::uint64_t above : {0, 1, 9, 10, 63, 64, 1000, 50'000'000}) {
    for (const std::uint64_t tied : {0, 1, 7, 8, 100, 20'000}) {
      const Metrics expected = naive_standing(above, tied);
      EXPECT_NEAR(reciprocal_rank({above, tied}) / expected.at("mrr"), 1, 1e-12);
      EXPECT_NEAR(hits({above, tied}, 10), expected.at("hits@10"), 1e-13);
    }
  }
}

TEST(Buckets, HoldTheSortedPositivesAtAnyThreadCount) {
  Random random(1);
  std::vector<double> positives(30'000);
  for (double& value : positives) value = (static_cast<double>(random.below(9000)) - 4000) / 7;
  std::map<double, std::uint64_t> expected;
  for (const double value : positives) ++expected[value];
  for (const unsigned threads : {1U, 3U, 7U}) {
    const Buckets buckets(positives, {.threads = threads});
    ASSERT_EQ(buckets.size(), 2 * (expected.size() + 1));
    for (std::size_t bucket = 0; const auto& [value, count] : expected) {
      bucket += 2;
      ASSERT_EQ(buckets.value_of(bucket), value);
      ASSERT_EQ(buckets.positives()[bucket], count);
    }
  }
}

}  // namespace
}  // namespace nodekin::test
