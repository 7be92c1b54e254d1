// How a link evaluation goes: each run's split, and how many pairs each predictor is asked about.
//
// A plan follows from the graph, the protocol and the measure's estimate. It never depends on the
// threads, the machine or the other predictors, so a run gives the same result anywhere.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "graph/split.hpp"
#include "nodekin/evaluate.hpp"

namespace nodekin {

/// Precision depends on the few negatives that outrank the best positives. A small sample misses
/// those and overrates every measure, so precision is reported only if there are at least this many
/// samples for every P non-edges, where P is the number of positives.
inline constexpr unsigned fewest_samples_per_top = 20;

struct LinkPlan {
  std::uint64_t negatives = 0;  ///< How many to draw; 0 for all.
  std::uint64_t positives = 0;  ///< At most how many to draw; 0 for all.
  bool by_degrees = false;      ///< Whether all pairs can be counted by their degrees.
  double seconds = 0;           ///< For one run on one core.
  double bytes = 0;
  std::string protocol;  ///< As the table gives it.
};

/// Throws UsageError if the protocol makes no sense, and Error if it does not fit the graph.
void check_protocol(const Graph& graph, const LinkProtocol& protocol);

/// Throws Error if the predictor cannot be used on this graph.
LinkPlan plan_links(const Graph& graph, const Predictor& predictor, const LinkProtocol& protocol,
                    const Context& context);

/// Throws Error unless there is a positive and a negative.
Split split_of_run(const Graph& graph, const LinkProtocol& protocol, unsigned run,
                   const Context& context);

/// Sorted: `count` drawn at random, or all of them for 0. Each depends on no predictor.
std::vector<Pair> draw_positives(const Split& split, std::uint64_t count, unsigned run,
                                 const Context& context);
std::vector<Pair> draw_negatives(const Split& split, std::uint64_t count, unsigned run,
                                 const Context& context);

/// Tells the user what is held out, and what is unusual about this split.
void note_split(const Graph& graph, const LinkProtocol& protocol, const Split& split,
                const Context& context);

}  // namespace nodekin
