// The edges that `auto` hides from itself, in order to learn what a missing link looks like.
#pragma once

#include <vector>

#include "learned/plan.hpp"

namespace nodekin::learned {

/// One edge in this many is hidden at a time.
inline constexpr unsigned fold_count = 10;

/// With fewer edges than this, or fewer non-edges, there is nothing to learn from.
inline constexpr Offset fewest_examples = 30;
bool is_too_small(const Graph& graph);

/// A stretch of a graph's history in which its edges grew by about a tenth.
struct Period {
  double from;
  double until;
  bool operator==(const Period&) const = default;
};

/// Overlapping periods in the last third of the history, the latest first. There are none if the
/// graph has no times, or if too few edges are older than the newest.
std::vector<Period> periods_of(const Graph& graph, const Context& context);

struct Fold {
  Graph visible;
  Adjacency hidden;  ///< Symmetric unless the graph is directed.
  /// How many edges are hidden for each link that the model is to predict.
  double exposure;
};

/// Hides the edges whose ends' names hash to this fold.
Fold random_fold(const Graph& graph, const Plan& plan, unsigned fold, const Context& context);
/// The graph at the start of a period, and the edges that it then gained.
Fold temporal_fold(const Graph& graph, Period period, const Context& context);

}  // namespace nodekin::learned
