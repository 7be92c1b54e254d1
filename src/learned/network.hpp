// The model's arithmetic: features are scaled to about 1, and a neural network with one hidden
// layer turns them into log-odds.
#pragma once

#include <span>
#include <vector>

#include "kernels/dense/floats.hpp"
#include "learned/features.hpp"

namespace nodekin::learned {

/// A value x becomes (x − mean) · factor. If there is a `unit`, ±log₂(1 + |x|/unit) replaces x
/// first.
struct Scaling {
  float unit = 0;
  float mean = 0;
  float factor = 1;

  void apply(std::span<float> values) const;
};

/// Σ_h output_h · ramp(Σ_f input_f · hidden_fh), where the last input is 1 and the ramp is
/// `dense::smooth_ramp`. As ramp(z) − ramp(−z) = z, a logistic regression is a network of two
/// units.
struct Network {
  /// The number of hidden units is a multiple of this.
  static constexpr std::size_t block = 2 * dense::float_block;

  std::vector<float> hidden;  ///< A row for each input.
  std::vector<float> output;

  [[nodiscard]] std::size_t units() const { return output.size(); }
  [[nodiscard]] std::size_t inputs() const { return hidden.size() / units(); }
};

/// The network whose result is the mean of these.
Network mean_of(std::span<const Network> members);

/// Runs a network on one thread. It keeps what training needs of the last run.
class Evaluator {
 public:
  /// `inputs` has a row for each of `count` pairs.
  std::span<const float> run(const Network& network, dense::FloatView inputs, std::size_t count);

  std::vector<float> activations;  ///< A row for each pair, as are the slopes.
  std::vector<float> slopes;

 private:
  std::vector<float> ones_;
  std::vector<float> results_;
};

/// Divides the difference between the result for these inputs and that for zeros among the inputs,
/// exactly: each unit's change is shared in proportion to what the inputs add to it (the rescale
/// rule of DeepLIFT; Shrikumar, Greenside and Kundaje, 2017). `inputs` lacks the final 1.
std::vector<double> contributions(const Network& network, std::span<const float> inputs);

}  // namespace nodekin::learned
