#include "eval/significance.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

namespace nodekin {
namespace {

// The finite series of Abramowitz and Stegun, 26.4.4 and 26.4.5.
double chi_squared_p_value(double statistic, std::size_t freedom) {
  const bool odd = freedom % 2 == 1;
  double sum = odd ? std::erfc(std::sqrt(statistic / 2)) : 0;
  double term = std::exp(-statistic / 2) * (odd ? std::sqrt(2 * statistic / std::numbers::pi) : 1);
  for (std::size_t power = freedom % 2; power + 2 <= freedom; power += 2) {
    sum += term;
    term *= statistic / static_cast<double>(power + 2);
  }
  return std::min(sum, 1.0);
}

// The probability that the ranks given a random sign + sum to at most `limit`.
double signed_rank_tail(std::span<const double> ranks, double limit) {
  // A rank is a multiple of ½, so the distribution is over twice the sum.
  std::vector<double> probabilities(static_cast<std::size_t>(2 * limit) + 1);
  probabilities[0] = 1;
  for (const double rank : ranks) {
    const auto step = static_cast<std::size_t>(2 * rank);
    for (std::size_t sum = probabilities.size(); sum-- > 0;) {
      probabilities[sum] = (probabilities[sum] + (sum >= step ? probabilities[sum - step] : 0)) / 2;
    }
  }
  return std::accumulate(probabilities.begin(), probabilities.end(), 0.0);
}

}  // namespace

std::vector<double> mean_ranks(std::span<const double> values) {
  std::vector<double> sorted(values.begin(), values.end());
  std::ranges::sort(sorted);
  std::vector<double> ranks;
  for (const double value : values) {
    const auto [first, last] = std::ranges::equal_range(sorted, value);
    ranks.push_back(static_cast<double>((first - sorted.begin()) + (last - sorted.begin()) + 1) /
                    2);
  }
  return ranks;
}

TestResult friedman_test(std::span<const std::vector<double>> blocks) {
  const std::size_t measures = blocks[0].size();
  const double middle = static_cast<double>(measures + 1) / 2;
  std::vector<double> sums(measures);
  double within = 0;
  for (const std::vector<double>& block : blocks) {
    const std::vector<double> ranks = mean_ranks(block);
    for (std::size_t measure = 0; measure < measures; ++measure) {
      sums[measure] += ranks[measure] - middle;
      within += std::pow(ranks[measure] - middle, 2);
    }
  }
  if (within == 0) return {0, 1};
  const double between = std::inner_product(sums.begin(), sums.end(), sums.begin(), 0.0);
  const double statistic = static_cast<double>(measures - 1) * between / within;
  return {statistic, chi_squared_p_value(statistic, measures - 1)};
}

TestResult wilcoxon_test(std::span<const double> differences) {
  std::vector<double> signs(differences.begin(), differences.end());
  std::erase(signs, 0.0);
  std::vector<double> sizes = signs;
  for (double& size : sizes) size = std::abs(size);
  const std::vector<double> ranks = mean_ranks(sizes);
  double positive = 0;
  double total = 0;
  double squares = 0;
  for (std::size_t index = 0; index < ranks.size(); ++index) {
    if (signs[index] > 0) positive += ranks[index];
    total += ranks[index];
    squares += ranks[index] * ranks[index];
  }
  const double statistic = std::min(positive, total - positive);
  std::ranges::sort(sizes);
  const bool distinct =
      sizes.size() == differences.size() && std::ranges::adjacent_find(sizes) == sizes.end();
  if (ranks.empty() || differences.size() <= (distinct ? 50 : 13)) {
    return {statistic, std::min(1.0, 2 * signed_rank_tail(ranks, statistic))};
  }
  return {statistic, std::erfc(((total / 2) - statistic) / std::sqrt(squares / 2))};
}

std::vector<double> holm_adjusted(std::span<const double> p_values) {
  std::vector<std::size_t> order(p_values.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](std::size_t index) { return p_values[index]; });
  std::vector<double> adjusted(p_values.size());
  double highest = 0;
  for (std::size_t step = 0; step < order.size(); ++step) {
    highest = std::max(highest, static_cast<double>(order.size() - step) * p_values[order[step]]);
    adjusted[order[step]] = std::min(highest, 1.0);
  }
  return adjusted;
}

}  // namespace nodekin
