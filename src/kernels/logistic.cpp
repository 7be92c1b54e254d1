#include "kernels/logistic.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "core/parallel.hpp"
#include "kernels/dense/backend.hpp"
#include "kernels/dense/matrix.hpp"
#include "kernels/dense/vectors.hpp"

namespace nodekin {
namespace {

// The features of this many examples fit in cache.
constexpr std::size_t examples_per_block = 200;
constexpr int max_steps = 100;
// A floor on a feature's standard deviation. Without it, a feature that hardly varies in the
// examples could get a huge weight, and dominate the pairs where it does vary.
constexpr double min_deviation = 0.05;

using Vector = std::vector<double>;

// Some weights, and the log-odds of the examples and the loss that they give.
struct Trial {
  Vector weights;
  Vector odds;
  double loss;
};

// The last column is all ones, and its weight has no penalty.
struct Problem {
  const std::vector<Buffer<double>>& columns;
  std::span<const std::uint8_t> labels;
  double ridge;

  [[nodiscard]] Trial trial(Vector weights) const {
    Vector odds(labels.size());
    for (std::size_t index = 0; index < columns.size(); ++index) {
      dense::add_multiple(weights[index], columns[index].data(), odds.data(), odds.size());
    }
    double loss = ridge / 2 * dense::dot(weights.data(), weights.data(), weights.size() - 1);
    for (std::size_t example = 0; example < odds.size(); ++example) {
      const double wrong = labels[example] != 0 ? -odds[example] : odds[example];
      loss += std::max(wrong, 0.0) + std::log(1 + std::exp(-std::abs(wrong)));
    }
    return {std::move(weights), std::move(odds), loss};
  }

  // Adds the examples' share of the gradient and of the lower triangle of the Hessian.
  void add_derivatives(const Vector& odds, Chunk examples, Vector& gradient, dense::Matrix& hessian,
                       const Context& context) const {
    const std::size_t count = examples.end - examples.begin;
    Vector errors(count);
    Vector roots(count);
    for (std::size_t index = 0; index < count; ++index) {
      const double probability = 1 / (1 + std::exp(-odds[examples.begin + index]));
      errors[index] = probability - labels[examples.begin + index];
      roots[index] = std::sqrt(std::max(probability * (1 - probability), 1e-12));
    }
    const std::size_t size = columns.size();
    Buffer<double> scaled(size * count);
    for (std::size_t row = 0; row < size; ++row) {
      const double* values = columns[row].data() + examples.begin;
      gradient[row] += dense::dot(values, errors.data(), count);
      std::transform(values, values + count, roots.begin(), &scaled[row * count],
                     std::multiplies());
    }
    const dense::View factor{scaled.data(), count};
    dense::backend().add_product(
        {size, size, count, factor, factor.transposed(), 1, dense::Triangles::lower}, hessian[0],
        hessian.stride(), context);
  }

  // Sets Newton's step, which is to be subtracted, and returns the squared Newton decrement: twice
  // the predicted fall in the loss.
  double newton_step(const Trial& from, Vector& step, const Context& context) const {
    const std::size_t size = from.weights.size();
    Vector gradient(size);
    dense::Matrix hessian(size, context);
    parallel_for(context, labels.size(), examples_per_block, [&](Chunk examples) {
      add_derivatives(from.odds, examples, gradient, hessian, context);
    });
    for (std::size_t row = 0; row + 1 < size; ++row) {
      gradient[row] += ridge * from.weights[row];
      hessian[row][row] += ridge;
    }
    dense::backend().invert(hessian, context);
    for (std::size_t row = 0; row < size; ++row) {
      step[row] = dense::dot(hessian[row], gradient.data(), size);
    }
    return dense::dot(step.data(), gradient.data(), size);
  }
};

Vector minimise(const Problem& problem, const Context& context) {
  Vector weights(problem.columns.size());
  const auto ones = static_cast<double>(std::ranges::count(problem.labels, 1));
  weights.back() = std::log(ones / (static_cast<double>(problem.labels.size()) - ones));
  Vector step(weights.size());
  Trial best = problem.trial(std::move(weights));
  const auto moved = [&](double length) {
    Vector next = best.weights;
    dense::add_multiple(-length, step.data(), next.data(), next.size());
    return next;
  };
  for (int round = 0; round < max_steps; ++round) {
    const double decrement = problem.newton_step(best, step, context);
    if (decrement < 1e-10) return moved(1);
    Trial next = problem.trial(moved(1));
    // Only a long step can overshoot, and the gain of a short one is lost in rounding.
    for (int halvings = 1; decrement > 1e-3 && next.loss > best.loss; ++halvings) {
      next = problem.trial(moved(std::ldexp(1, -halvings)));
    }
    best = std::move(next);
  }
  return best.weights;
}

}  // namespace

LogisticModel fit_logistic(std::vector<Buffer<double>> columns,
                           std::span<const std::uint8_t> labels, double ridge,
                           const Context& context) {
  const auto count = static_cast<double>(labels.size());
  LogisticModel model;
  Vector deviations;
  for (Buffer<double>& column : columns) {
    const double mean = std::accumulate(column.begin(), column.end(), 0.0) / count;
    for (double& value : column) value -= mean;
    const double deviation = std::max(
        min_deviation, std::sqrt(dense::dot(column.data(), column.data(), column.size()) / count));
    for (double& value : column) value /= deviation;
    model.means.push_back(mean);
    deviations.push_back(deviation);
  }
  columns.emplace_back(labels.size(), 1.0);
  model.weights = minimise({columns, labels, ridge}, serial(context));
  model.baseline = model.weights.back();
  model.weights.pop_back();
  std::ranges::transform(model.weights, deviations, model.weights.begin(), std::divides());
  return model;
}

}  // namespace nodekin
