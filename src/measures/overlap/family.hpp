// What the overlap measures have in common: the parameter `direction`, their cost and their
// explanation.
#pragma once

#include <functional>
#include <memory>
#include <span>

#include "kernels/overlap/overlap.hpp"
#include "measures/definition.hpp"

namespace nodekin::measures {

using overlap::Ratio;
using overlap::Term;
using overlap::Wedges;

using MakeOverlap = std::function<std::unique_ptr<Scorer>(const Wedges&, const Context&)>;

/// A common neighbour of a pair, and what it adds to the score.
struct CommonNeighbour {
  Node node;
  double source_weight;
  double target_weight;
  double part = 0;
};

/// Divides a score among the common neighbours, of which there is at least one, by setting each
/// one's part. It may also add steps to the explanation.
using Attribution = std::function<void(const Wedges&, Pair, std::span<CommonNeighbour>,
                                       Explanation&, const Context&)>;

Attribution attribution(Term term);
/// Each common neighbour gets an equal share of a ratio.
Attribution attribution(Ratio ratio);

/// Adds the degrees, the number of common neighbours, and a part for each of them, with its two
/// weights if the measure reads weights.
void explain_common_neighbours(const Graph& graph, const Wedges& wedges, Pair pair, Reads weights,
                               const Attribution& share, Explanation& explanation,
                               const Context& context);

/// Defines an overlap measure. `info` needs only its name, title, formula, source and use of
/// weights.
Definition overlap_measure(MeasureInfo info, MakeOverlap make, Attribution share);

/// The cost of following every wedge of a typical source, at `seconds` each.
Estimate estimate_wedges(const Graph& graph, double seconds, const Context& context);

/// What the weighted measures become on a graph without weights.
Ratio jaccard_ratio();
Ratio cosine_ratio();

}  // namespace nodekin::measures
