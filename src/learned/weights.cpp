#include "learned/weights.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/parallel.hpp"

namespace nodekin::learned {

Buffer<double> tempered_weights(const Adjacency& rows, const Context& context) {
  using Limits = std::numeric_limits<double>;
  Buffer<double> values(rows.targets.size());
  const auto each = [&](const auto& body) {
    parallel_each(context, values.size(), 1U << 18U, body);
  };
  each([&](std::size_t entry) {
    values[entry] =
        std::log(std::clamp(std::abs(rows.weight(entry)), Limits::min(), Limits::max()));
  });
  const auto count = static_cast<double>(values.size());
  double mean = 0;
  for (const double value : values) mean += value / count;
  double variance = 0;
  for (const double value : values) variance += (value - mean) * (value - mean) / count;
  // Weights that differ only by rounding stay equal.
  const double scale = variance > 1e-12 ? 1 / std::sqrt(variance) : 0;
  each([&](std::size_t entry) {
    values[entry] = std::exp(std::clamp((values[entry] - mean) * scale, -4.0, 4.0));
  });
  return values;
}

}  // namespace nodekin::learned
