// One run's split, reduced to the pairs that could have been predicted.
//
// A node with no training edge is in the graph only because of a held-out edge, so its mere
// presence gives that edge away. Such nodes are dropped before any measure is prepared, unless they
// have attributes to predict from. A measure thus sees what `predict` would see in the training
// file.
#pragma once

#include <cstdint>
#include <vector>

#include "graph/split.hpp"
#include "graph/subgraph.hpp"
#include "nodekin/evaluate.hpp"

namespace nodekin {

/// Pairs and graphs are in the judged nodes' own numbering, unless a comment says otherwise.
struct RunSplit {
  unsigned run;
  Graph training;  ///< With every node of the graph, in its numbering.
  Renumbering nodes;
  Split judged;
  Offset held_out;                   ///< Including the edges that are not judged.
  std::vector<Pair> test_negatives;  ///< Those of the protocol that are judged non-edges, sorted.

  /// The share of the held-out edges that is not judged.
  [[nodiscard]] double left_out() const {
    return static_cast<double>(held_out - judged.positive_count()) / static_cast<double>(held_out);
  }
};

/// Throws UsageError if the protocol makes no sense, and Error if it does not fit the graph.
void check_protocol(const Graph& graph, const LinkProtocol& protocol);

/// How many edges the protocol asks to hold out.
Offset wanted_positives(const Graph& graph, const LinkProtocol& protocol);

/// Throws Error unless there is a positive and a negative to judge.
RunSplit split_of_run(const Graph& graph, const LinkProtocol& protocol, unsigned run,
                      const Context& context);

/// Sorted: `count` drawn at random, or all of them for 0.
std::vector<Pair> draw_positives(const RunSplit& split, std::uint64_t count,
                                 const Context& context);
std::vector<Pair> draw_negatives(const RunSplit& split, std::uint64_t count,
                                 const Context& context);

/// What one listed pair takes in memory, with its score and its place in a batch.
inline constexpr double bytes_per_listed_pair = 64;

/// Tells the user what is held out, what is not judged, and what is unusual about this split.
void note_split(const Graph& graph, const LinkProtocol& protocol, const RunSplit& split,
                const Context& context);

}  // namespace nodekin
