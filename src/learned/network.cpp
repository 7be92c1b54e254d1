#include "learned/network.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>

namespace nodekin::learned {
namespace {

// log₂ to within 0.01 for a number from 1 up: its exponent, and a parabola through its mantissa. It
// rises smoothly, which is all that a feature needs, and the compiler can vectorise it.
float rough_log2(float value) {
  const auto bits = std::bit_cast<std::int32_t>(value);
  const float mantissa = std::bit_cast<float>((bits & 0x7fffff) | 0x3f800000) - 1;
  return static_cast<float>((bits >> 23) - 127) + (mantissa * (4 - mantissa) * (1.0F / 3));
}

double exact_ramp(double input) {
  const double slope = std::clamp((input + 1) / 2, 0.0, 1.0);
  return (slope * slope) + std::max(input - 1, 0.0);
}

}  // namespace

void Scaling::apply(std::span<float> values) const {
  const float centre = mean;
  const float times = factor;
  if (unit == 0) {
    for (float& value : values) value = (value - centre) * times;
    return;
  }
  const float per_unit = 1 / unit;
  for (float& value : values) {
    value = (std::copysign(rough_log2(1 + (std::abs(value) * per_unit)), value) - centre) * times;
  }
}

Network mean_of(std::span<const Network> members) {
  Network mean;
  for (const Network& member : members) {
    for (const float weight : member.output) {
      mean.output.push_back(weight / static_cast<float>(members.size()));
    }
  }
  for (std::size_t input = 0; input < members[0].inputs(); ++input) {
    for (const Network& member : members) {
      const auto row = std::span(member.hidden).subspan(input * member.units(), member.units());
      mean.hidden.insert(mean.hidden.end(), row.begin(), row.end());
    }
  }
  return mean;
}

std::span<const float> Evaluator::run(const Network& network, dense::FloatView inputs,
                                      std::size_t count) {
  const std::size_t units = network.units();
  if (results_.size() < count || activations.size() < count * units) {
    results_.resize(count);
    activations.resize(count * units);
    slopes.resize(count * units);
  }
  ones_.resize(units, 1);
  dense::multiply(inputs, count, network.inputs(), network.hidden.data(), units,
                  activations.data());
  dense::smooth_ramp({activations.data(), count * units}, activations.data(), slopes.data());
  for (std::size_t pair = 0; pair < count; ++pair) {
    dense::weighted_dots(&activations[pair * units], network.output.data(), ones_.data(), units,
                         {&results_[pair], 1});
  }
  return {results_.data(), count};
}

std::vector<double> contributions(const Network& network, std::span<const float> inputs) {
  std::vector<double> parts(inputs.size());
  for (std::size_t unit = 0; unit < network.units(); ++unit) {
    const auto term = [&](std::size_t input) {
      return static_cast<double>(inputs[input]) * network.hidden[(input * network.units()) + unit];
    };
    double change = 0;
    for (std::size_t input = 0; input < inputs.size(); ++input) change += term(input);
    if (change == 0) continue;
    const double bias = network.hidden[(inputs.size() * network.units()) + unit];
    const double rate =
        network.output[unit] * (exact_ramp(bias + change) - exact_ramp(bias)) / change;
    for (std::size_t input = 0; input < inputs.size(); ++input) parts[input] += rate * term(input);
  }
  return parts;
}

}  // namespace nodekin::learned
