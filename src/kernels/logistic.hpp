// Logistic regression with a ridge (L2) penalty, by Newton's method with step halving. A step costs
// O(examples · features²). The loss is strictly convex, so the answer depends on neither the path
// to it nor, beyond rounding, the processor.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "nodekin/buffer.hpp"
#include "nodekin/context.hpp"

namespace nodekin {

/// The log-odds are `baseline` + Σ weight · (feature − mean).
struct LogisticModel {
  double baseline = 0;
  std::vector<double> weights;
  std::vector<double> means;
};

/// `columns` holds each feature's values, and `labels` must have both 0 and 1. The penalty is
/// `ridge` / 2 times the sum of the squared weights, each in standard deviations of its feature.
LogisticModel fit_logistic(std::vector<Buffer<double>> columns,
                           std::span<const std::uint8_t> labels, double ridge,
                           const Context& context);

}  // namespace nodekin
