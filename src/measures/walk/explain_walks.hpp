// The explanation of every measure that sums over walks. Its steps give the sum for each length of
// walk, and its parts the sum that arrives through each of the target's neighbours.
#pragma once

#include "measures/definition.hpp"

namespace nodekin::measures {

/// For a scorer that `make_walk_scorer` made.
void explain_walks(const Graph& graph, const Settings& settings, const Scorer& scorer, Pair pair,
                   Explanation& explanation, const Context& context);
/// For a scorer that `make_series_scorer` made.
void explain_series(const Graph& graph, const Settings& settings, const Scorer& scorer, Pair pair,
                    Explanation& explanation, const Context& context);

}  // namespace nodekin::measures
