// The paired comparison, against tables of Student's t and a case worked by hand.
#include "eval/paired.hpp"

#include <gtest/gtest.h>

#include <cmath>

namespace nodekin::test {
namespace {

EvaluationResult result_of(const std::string& measure, const std::vector<double>& values) {
  EvaluationResult result{measure};
  for (const double value : values) result.runs.push_back({"", {{"auc", value}}});
  return result;
}

template <class T>
T cell(const Table& table, std::size_t column, std::size_t row) {
  return std::get<Buffer<T>>(table.columns[column].cells).at(row);
}

TEST(Paired, MatchesTheCriticalValuesOfT) {
  const std::vector<std::pair<std::size_t, double>> at_five_percent{
      {1, 12.7062}, {2, 4.3027}, {3, 3.1824}, {4, 2.7764}, {9, 2.2622}, {30, 2.0423}};
  for (const auto& [freedom, t] : at_five_percent) {
    EXPECT_NEAR(t_test_p_value(t, freedom), 0.05, 1e-5) << freedom;
    EXPECT_NEAR(t_test_p_value(-t, freedom), 0.05, 1e-5) << freedom;
    EXPECT_EQ(t_test_p_value(0, freedom), 1);
  }
}

TEST(Paired, ComparesRunByRun) {
  const std::vector results{result_of("a", {9, 4, 2}), result_of("b", {4, 2, 3})};
  const Table table = compare_pairs(results, "auc", 0.25);
  EXPECT_EQ(cell<double>(table, 2, 0), 2);
  EXPECT_EQ(cell<double>(table, 2, 1), -2);
  EXPECT_EQ(cell<std::uint32_t>(table, 3, 0), 2);
  EXPECT_EQ(cell<std::uint32_t>(table, 4, 0), 1);
  // The variance 9 times (1/3 + 1/3) gives t² = 2/3, and with two degrees p = 1 - t/√(2 + t²).
  EXPECT_NEAR(cell<double>(table, 5, 0), 0.5, 1e-12);
}

TEST(Paired, IsUnsureOfEqualsAndOfOneRun) {
  const std::vector equals{result_of("a", {1, 2}), result_of("b", {1, 2})};
  EXPECT_EQ(cell<double>(compare_pairs(equals, "auc", 0.1), 5, 0), 1);
  const std::vector once{result_of("a", {1}), result_of("b", {0})};
  EXPECT_EQ(cell<double>(compare_pairs(once, "auc", 0.1), 5, 0), 1);
  EXPECT_TRUE(std::get<Buffer<double>>(compare_pairs(once, "mrr", 0.1).columns[5].cells).empty());
}

}  // namespace
}  // namespace nodekin::test
