#include "learned/fitting.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <numeric>
#include <utility>

#include "core/parallel.hpp"
#include "core/random.hpp"

namespace nodekin::learned {
namespace {

constexpr unsigned member_count = 4;
constexpr std::size_t member_units = Network::block;
constexpr std::size_t examples_per_step = 128;
constexpr std::size_t most_steps = 4096;
constexpr std::size_t most_epochs = 32;
// It falls evenly from this to 0.
constexpr float learning_rate = 0.02F;

// The penalty is this times half the sum of the squared weights. A node's burst of activity gives
// many examples that tell no more than one, so a model of the future needs far more of it. A
// two-mode graph has fewer features, and needs less.
float ridge_penalty(const Design& design) {
  if (design.times) return 100;
  return design.two_mode ? 3 : 10;
}

// A floor on a feature's standard deviation. Without it, a feature that hardly varies in the
// examples could get a huge weight. That matters most for an end's own features: where every user
// has fifty items, "forty-nine" gives a hidden edge away, and says nothing of a missing one.
double least_deviation(Scale scale) { return scale == Scale::linear ? 2 : 0.1; }

Scaling scale_column(std::span<float> values, Scale scale) {
  Scaling scaling;
  if (scale == Scale::logarithmic) {
    // The unit is a little below the typical value that is not 0. Rounding noise counts as 0.
    double sizes = 0;
    for (const float value : values) sizes += std::abs(value);
    const double noise = 1e-6 * sizes / static_cast<double>(values.size());
    double logarithms = 0;
    double count = 0;
    for (const float value : values) {
      if (std::abs(value) <= noise) continue;
      logarithms += std::log(std::abs(value));
      ++count;
    }
    scaling.unit = sizes < 1e-20 ? 1 : static_cast<float>(std::exp(logarithms / count) * 0.5);
    scaling.apply(values);
  }
  const auto count = static_cast<double>(values.size());
  const double mean = std::accumulate(values.begin(), values.end(), 0.0) / count;
  double squares = 0;
  for (const float value : values) squares += (value - mean) * (value - mean);
  scaling.mean = static_cast<float>(mean);
  scaling.factor =
      static_cast<float>(1 / std::max(least_deviation(scale), std::sqrt(squares / count)));
  Scaling{0, scaling.mean, scaling.factor}.apply(values);
  return scaling;
}

// An example as the likelihood sees it.
struct Target {
  float odds;  // That the example is a hidden edge, over the odds that the network gives.
  bool hidden;
};

// The examples that one member learns from, batch by batch.
struct Batches {
  Buffer<float> values;
  std::vector<Target> targets;
  std::vector<std::size_t> starts;
};

unsigned member_of(const Example& example) {
  return std::min(member_count - 1, static_cast<unsigned>(example.member * member_count));
}

Batches batches_without(const Examples& examples, unsigned member) {
  const std::size_t count =
      std::bit_floor(std::clamp<std::size_t>(examples.rows.size() / examples_per_step, 8, 512));
  const auto batch_of = [&](const Example& example) {
    return std::min(count - 1, static_cast<std::size_t>(example.batch * static_cast<float>(count)));
  };
  Batches batches{.starts = std::vector<std::size_t>(count + 1)};
  for (const Example& example : examples.rows) {
    if (member_of(example) != member) ++batches.starts[batch_of(example)];
  }
  std::partial_sum(batches.starts.begin(), batches.starts.end(), batches.starts.begin());
  batches.targets.resize(batches.starts.back());
  const std::size_t width = examples.width();
  batches.values.resize(batches.targets.size() * width);
  for (std::size_t row = 0; row < examples.rows.size(); ++row) {
    const Example& example = examples.rows[row];
    if (member_of(example) == member) continue;
    const std::size_t place = --batches.starts[batch_of(example)];
    batches.targets[place] = {example.exposure / example.inclusion, example.hidden};
    std::copy_n(&examples.values[row * width], width, &batches.values[place * width]);
  }
  return batches;
}

// Adam's running means of a gradient and of its square.
class Adam {
 public:
  explicit Adam(std::size_t size) : first_(size), second_(size) {}

  void step(std::span<float> weights, std::span<const float> gradient,
            std::span<const float> penalties, float rate) {
    first_decay_ *= 0.9F;
    second_decay_ *= 0.99F;
    const float scale = rate * std::sqrt(1 - second_decay_) / (1 - first_decay_);
    for (std::size_t index = 0; index < weights.size(); ++index) {
      // The tiny terms keep an idle weight from sinking into denormal numbers, which are slow.
      const float slope = gradient[index] + (penalties[index] * weights[index]) + 1e-12F;
      first_[index] += 0.1F * (slope - first_[index]);
      second_[index] += 0.01F * ((slope * slope) + 1e-12F - second_[index]);
      weights[index] -= scale * first_[index] / (std::sqrt(second_[index]) + 0.1F);
    }
  }

 private:
  std::vector<float> first_;
  std::vector<float> second_;
  float first_decay_ = 1;
  float second_decay_ = 1;
};

// Fits one network. Its first two units mirror each other, and so are a logistic regression, which
// the others correct.
class Trainer {
 public:
  Trainer(Batches batches, std::size_t inputs, const Design& design,
          std::optional<std::size_t> only, Random random)
      : batches_(std::move(batches)),
        inputs_(inputs),
        saturation_(design.times ? 0 : 1),
        only_(only),
        random_(random),
        network_{std::vector<float>(inputs * member_units), std::vector<float>(member_units)},
        gradient_(network_),
        penalties_(network_),
        hidden_adam_(inputs * member_units),
        output_adam_(member_units) {
    const auto count = static_cast<float>(batches_.starts.size() - 1);
    // One feature can hardly be overfitted.
    const float penalty = (only ? 1 : ridge_penalty(design)) / count;
    std::ranges::fill(penalties_.output, penalty);
    for (std::size_t index = 0; index < inputs * member_units; ++index) {
      const bool linear = index % member_units < 2;
      const bool bias = index / member_units == inputs - 1;
      penalties_.hidden[index] = bias ? 0 : penalty;
      if (linear) continue;
      network_.hidden[index] =
          static_cast<float>(random_.normal() * 0.7 / std::sqrt(bias || only ? 1 : inputs));
    }
    network_.hidden[(inputs - 1) * member_units] = constant_log_odds();
    constrain();
  }

  Network fit(const Context& context) {
    std::vector<std::size_t> order(batches_.starts.size() - 1);
    std::iota(order.begin(), order.end(), 0);
    const std::size_t epochs = std::clamp<std::size_t>(most_steps / order.size(), 1, most_epochs);
    const auto steps = static_cast<float>(epochs * order.size());
    float taken = 0;
    for (std::size_t epoch = 0; epoch < epochs; ++epoch) {
      check_stop(context);
      random_.shuffle(order);
      for (const std::size_t batch : order) {
        const float rate = learning_rate * (1 - (taken++ / steps));
        find_gradient(batch);
        hidden_adam_.step(network_.hidden, gradient_.hidden, penalties_.hidden, rate);
        output_adam_.step(network_.output, gradient_.output, penalties_.output, rate);
        constrain();
      }
    }
    return std::move(network_);
  }

 private:
  // The derivative of an example's loss by the network's result.
  [[nodiscard]] float error_of(float log_odds, const Target& target) const {
    const float against = std::exp(-std::clamp(log_odds, -40.0F, 40.0F));
    const float hidden = target.odds / (target.odds + against + saturation_);
    return (hidden - static_cast<float>(target.hidden)) * against / (against + saturation_);
  }

  // The best result that ignores the features, by bisection.
  [[nodiscard]] float constant_log_odds() const {
    float middle = -12;
    for (float half = 8; half > 0.1F; half /= 2) {
      double errors = 0;
      for (const Target& target : batches_.targets) errors += error_of(middle, target);
      middle += errors > 0 ? -half : half;
    }
    return middle;
  }

  // A formula that stands in for the model must keep its own order. So every unit is made to rise
  // with it: the even ones ever faster, and the odd ones ever more slowly.
  void keep_to_formula(std::size_t formula) {
    for (std::size_t unit = 0; unit < member_units; ++unit) {
      const float sign = unit % 2 == 0 ? 1 : -1;
      const float least = unit == 0 ? 0.05F : 0;
      network_.output[unit] = sign * std::max(sign * network_.output[unit], 0.0F);
      for (std::size_t input = 0; input + 1 < inputs_; ++input) {
        float& weight = network_.hidden[(input * member_units) + unit];
        weight = input == formula ? sign * std::max(sign * weight, least) : 0;
      }
    }
  }

  void constrain() {
    if (only_) keep_to_formula(*only_);
    network_.output[0] = 1;
    network_.output[1] = -1;
    for (std::size_t input = 0; input < inputs_; ++input) {
      network_.hidden[(input * member_units) + 1] = -network_.hidden[input * member_units];
    }
  }

  void find_gradient(std::size_t batch) {
    const std::size_t first = batches_.starts[batch];
    const std::size_t count = batches_.starts[batch + 1] - first;
    const float* const values = batches_.values.data() + (first * inputs_);
    const std::span<const float> results = evaluator_.run(network_, {values, inputs_, 1}, count);
    std::array<float, member_units> output_gradient{};
    std::array<float, member_units> output{};
    std::ranges::copy(network_.output, output.begin());
    for (std::size_t row = 0; row < count; ++row) {
      const float error = error_of(results[row], batches_.targets[first + row]);
      const float* const activations = &evaluator_.activations[row * member_units];
      float* const slopes = &evaluator_.slopes[row * member_units];
      for (std::size_t unit = 0; unit < member_units; ++unit)
        output_gradient[unit] += error * activations[unit];
      for (std::size_t unit = 0; unit < member_units; ++unit) slopes[unit] *= error * output[unit];
      slopes[0] = error;
    }
    std::ranges::copy(output_gradient, gradient_.output.begin());
    dense::multiply({values, 1, inputs_}, inputs_, count, evaluator_.slopes.data(), member_units,
                    gradient_.hidden.data());
  }

  Batches batches_;
  std::size_t inputs_;
  float saturation_;  // 1 if some non-edges are missing links, and else 0.
  std::optional<std::size_t> only_;
  Random random_;
  Network network_;
  Network gradient_;
  Network penalties_;
  Adam hidden_adam_;
  Adam output_adam_;
  Evaluator evaluator_;
};

}  // namespace

std::vector<Scaling> scale_examples(Examples& examples, const Context& context) {
  // A thread takes a cache line's worth of columns at a time.
  constexpr std::size_t together = 16;
  const std::size_t width = examples.width();
  const std::size_t rows = examples.rows.size();
  std::vector<Scaling> scalings(examples.features.size());
  parallel_for(context, scalings.size(), together, [&](Chunk chunk) {
    Buffer<float> columns(together * rows);
    const auto each_cell = [&](const auto& visit) {
      for (std::size_t row = 0; row < rows; ++row) {
        for (std::size_t column = chunk.begin; column < chunk.end; ++column) {
          visit(examples.values[(row * width) + column],
                columns[((column - chunk.begin) * rows) + row]);
        }
      }
    };
    each_cell([](float cell, float& copy) { copy = cell; });
    for (std::size_t column = chunk.begin; column < chunk.end; ++column) {
      scalings[column] = scale_column({&columns[(column - chunk.begin) * rows], rows},
                                      examples.features[column].scale);
    }
    each_cell([](float& cell, float copy) { cell = copy; });
  });
  return scalings;
}

CrossFit cross_fit(const Examples& examples, const Design& design, std::optional<std::size_t> only,
                   const Context& context) {
  const std::size_t width = examples.width();
  std::vector<Network> networks(member_count);
  CrossFit fit{.held_out = std::vector<float>(examples.rows.size())};
  const auto fit_member = [&](unsigned member) {
    networks[member] = Trainer(batches_without(examples, member), width, design, only,
                               Random(context.seed, 0xa000, member))
                           .fit(context);
    Evaluator evaluator;
    for (std::size_t first = 0; first < examples.rows.size(); first += 256) {
      const auto results =
          evaluator.run(networks[member], {&examples.values[first * width], width, 1},
                        std::min<std::size_t>(256, examples.rows.size() - first));
      for (std::size_t row = first; const float result : results) {
        if (member_of(examples.rows[row]) == member) fit.held_out[row] = result;
        ++row;
      }
    }
  };
  parallel_each(context, member_count, 1, fit_member, "fitting");
  fit.network = mean_of(networks);
  return fit;
}

}  // namespace nodekin::learned
