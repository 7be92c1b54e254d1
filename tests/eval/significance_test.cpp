// The rank tests, on cases worked by hand. The tests in `peers` compare them with SciPy's.
#include "eval/significance.hpp"

#include <gmock/gmock.h>

#include <cmath>

#include "nodekin/error.hpp"
#include "nodekin/evaluate.hpp"

namespace nodekin::test {
namespace {

using testing::DoubleEq;
using testing::ElementsAre;
using testing::IsNan;

TEST(Significance, FriedmanOfAgreeingGraphs) {
  // With N graphs that rank three measures alike χ² is 2N, and with two degrees p = exp(−χ²/2).
  const TestResult result = friedman_test(std::vector(4, std::vector{1.0, 5.0, 2.0}));
  EXPECT_EQ(result.statistic, 8);
  EXPECT_DOUBLE_EQ(result.p_value, std::exp(-4));
  EXPECT_EQ(friedman_test(std::vector(4, std::vector{1.0, 1.0})).p_value, 1);
}

TEST(Significance, WilcoxonCountsTheSignsThatAreAsExtreme) {
  EXPECT_EQ(wilcoxon_test(std::vector{1.0, 2.0, 3.0, 4.0, 5.0}).p_value, 2 / 32.0);
  // The ranks are 1.5, 1.5, 3 and 4, and three of their subsets sum to at most 1.5.
  const TestResult tied = wilcoxon_test(std::vector{0.0, -1.0, 1.0, 2.0, 7.0});
  EXPECT_EQ(tied.statistic, 1.5);
  EXPECT_EQ(tied.p_value, 6 / 16.0);
  EXPECT_EQ(wilcoxon_test(std::vector(20, 0.0)).p_value, 1);
}

TEST(Significance, HolmNeverReversesTheOrder) {
  EXPECT_THAT(holm_adjusted(std::vector{0.04, 0.01, 0.035, 0.9}),
              ElementsAre(DoubleEq(0.105), DoubleEq(0.04), DoubleEq(0.105), DoubleEq(0.9)));
}

TEST(Networks, RanksOnlyTheMeasuresThatEveryGraphHas) {
  std::vector<EvaluationResult> results;
  const auto add = [&](const char* graph, const char* measure, double value) {
    results.push_back({measure, {{"", {{"auc", value}}}}, graph});
  };
  add("g", "a", 0.75);
  add("g", "b", 0.5);
  add("g", "chance", 0.5);
  add("h", "rare", 1);
  add("h", "a", 0.25);
  add("h", "b", 0.25);
  const Table table = network_table(summarize(results), "auc");
  ASSERT_EQ(table.columns.size(), 4);
  const auto cells = [&](std::size_t column) {
    return std::get<Buffer<double>>(table.columns[column].cells);
  };
  EXPECT_THAT(cells(1), ElementsAre(0.75, 0.25, 0.5, 1.25));
  EXPECT_THAT(cells(2), ElementsAre(0.5, 0.25, 0.375, 1.75));
  EXPECT_THAT(cells(3), ElementsAre(IsNan(), 1, IsNan(), IsNan()));
  EXPECT_EQ(rank_tests(summarize(results), "auc").rows(), 2);
  EXPECT_THROW(network_table(summarize(results), "ms"), UsageError);
  add("h", "a", 1);
  EXPECT_THROW(network_table(summarize(results), "auc"), Error);
}

}  // namespace
}  // namespace nodekin::test
