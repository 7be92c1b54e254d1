// Which features and how many folds `auto` can afford. That depends on the graph alone, never on
// the machine.
#pragma once

#include <vector>

#include "measures/definition.hpp"

namespace nodekin::learned {

struct LearningPlan {
  /// The edges are split into this many folds, and some of the folds are hidden in turn.
  static constexpr unsigned all_folds = 10;
  /// More hidden edges than this hardly improve the fit.
  static constexpr Offset enough_positives = 20'000;
  /// With fewer edges than this, or fewer non-edges, there is nothing to learn from.
  static constexpr Offset min_examples = 30;

  LearningPlan(const Graph& graph, const Context& context);

  unsigned folds = 0;           ///< How many are hidden; 0 if the graph is too small.
  bool collaborative = false;   ///< Whether the collaborative-filtering features are used.
  bool pooled = false;          ///< Whether a search scores only a pool of candidates.
  bool parallel_folds = false;  ///< Whether each thread takes whole folds, on a small graph.
  std::vector<Node> hubs;       ///< Nodes that the walks leave out, as they have too many edges.
  double non_edges = 1;         ///< At least 1.
  Estimate estimate;
};

}  // namespace nodekin::learned
