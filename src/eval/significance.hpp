// Rank tests of several measures over several graphs, as Demšar recommends (Journal of Machine
// Learning Research 7, 2006): Friedman's test of all, and Wilcoxon's of each two, with Holm's
// correction.
#pragma once

#include <span>
#include <vector>

namespace nodekin {

struct TestResult {
  double statistic;
  double p_value;
};

/// From 1 for the smallest. Equal values share the mean of their ranks.
std::vector<double> mean_ranks(std::span<const double> values);

/// Each block has a value for each of at least two measures. The statistic is corrected for ties,
/// and p comes from the χ² distribution. It is 1 if every block is one tie.
TestResult friedman_test(std::span<const std::vector<double>> blocks);

/// The two-sided signed-rank test, without the zeros. The statistic is the smaller rank sum. As in
/// SciPy, p is exact for up to 50 differences, or 13 if any tie or are zero, and otherwise normal.
TestResult wilcoxon_test(std::span<const double> differences);

/// Holm's step-down adjustment of a family of p-values.
std::vector<double> holm_adjusted(std::span<const double> p_values);

}  // namespace nodekin
