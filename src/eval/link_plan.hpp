// How many pairs and sources a link evaluation asks about. One plan serves all its predictors, so
// that they are judged on the same pairs, and the costliest of them sets the size of any sample.
//
// A plan follows from the graph, the protocol and the measures' estimates. It never depends on the
// threads or the machine, so a run gives the same result anywhere.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "nodekin/evaluate.hpp"

namespace nodekin {

/// Precision depends on the few negatives that outrank the best positives. A small sample misses
/// those and overrates every measure, so precision is reported only if there are at least this many
/// samples for every P non-edges, where P is the number of positives.
inline constexpr unsigned fewest_samples_per_top = 20;

struct LinkPlan {
  std::uint64_t negatives = 0;  ///< How many to draw; 0 for all.
  std::uint64_t positives = 0;  ///< At most how many to draw; 0 for all.
  std::uint64_t sources = 0;    ///< At most how many nodes' lists to make; 0 for all.
  /// Whether a caller's function is also asked about every candidate of those nodes.
  bool function_lists = true;
  std::vector<double> seconds;  ///< For each predictor, one run on one core.
  double bytes = 0;
  std::string protocol;  ///< As the table gives it.
};

/// Throws Error if a predictor cannot be used on this graph.
LinkPlan plan_links(const Graph& graph, std::span<const Predictor> predictors,
                    const LinkProtocol& protocol, const Context& context);

/// Tells the user what is sampled, and which measures will take long over so many runs.
void note_plan(std::span<const Predictor> predictors, const LinkPlan& plan,
               const LinkProtocol& protocol, const Context& context);

}  // namespace nodekin
