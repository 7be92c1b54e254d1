// The examples that `auto` learns from: every hidden edge of a source, and a sample of its
// non-edges.
//
// Most of the sample comes from the candidates that a search would retrieve, the first ones most
// often, since a list is decided among those. The rest is uniform, so that any pair scores rightly.
#pragma once

#include <vector>

#include "learned/features.hpp"

namespace nodekin::learned {

struct Example {
  float inclusion;  ///< The chance that a non-edge in this pair's place was drawn.
  float exposure;   ///< Of its fold.
  float sources;    ///< How many sources this pair's source stands for.
  float batch;      ///< A random number in [0, 1).
  float member;     ///< Another, the same for a pair in every fold.
  Node source;
  std::uint8_t fold;
  bool hidden;
};

/// Those of one source in one fold are adjacent.
struct Examples {
  std::vector<Feature> features;
  std::vector<Example> rows;
  /// For each row, its features and then a 1.
  Buffer<float> values;
  unsigned folds = 0;

  [[nodiscard]] std::size_t width() const { return features.size() + 1; }
};

/// How much there is to learn from, which is limited by the time that it takes.
struct Effort {
  Effort(const Graph& graph, const Design& design, const Context& context);

  unsigned folds;
  double hidden_edges;  ///< In all folds, of the sources that are sampled.
};

Examples draw_examples(const Graph& graph, const Plan& plan, const Context& context);

}  // namespace nodekin::learned
