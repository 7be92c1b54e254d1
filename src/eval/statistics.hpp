// Picking values out of results, and the mean and spread of at least one, summed in their order.
#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <span>
#include <string_view>
#include <vector>

#include "nodekin/evaluate.hpp"

namespace nodekin {

/// The cells of a column that the table has.
template <class Cells>
const Cells& cells_of(const Table& table, std::string_view name) {
  return std::get<Cells>(std::ranges::find(table.columns, name, &Column::name)->cells);
}

/// The metric's value in each run that has it.
inline std::vector<double> values_of(const EvaluationResult& result, std::string_view name) {
  std::vector<double> values;
  for (const RunResult& run_result : result.runs) {
    const auto found = std::ranges::find(run_result.metrics, name, &Metric::name);
    if (found != run_result.metrics.end()) values.push_back(found->value);
  }
  return values;
}

/// Taken about the first value, so that equal values have exactly that mean and no deviation.
inline double mean_of(std::span<const double> values) {
  double sum = 0;
  for (const double value : values) sum += value - values[0];
  return values[0] + (sum / static_cast<double>(values.size()));
}

/// The sample standard deviation; NaN for one value.
inline double deviation_of(std::span<const double> values) {
  if (values.size() < 2) return std::numeric_limits<double>::quiet_NaN();
  const double mean = mean_of(values);
  double sum = 0;
  for (const double value : values) sum += (value - mean) * (value - mean);
  return std::sqrt(sum / static_cast<double>(values.size() - 1));
}

}  // namespace nodekin
