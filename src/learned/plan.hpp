// What `auto` uses of a graph, and how much work it can afford. Both depend on the graph alone,
// never on the machine.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "learned/attribute_vectors.hpp"
#include "measures/definition.hpp"

namespace nodekin::learned {

/// Which features there are. A model keeps this, and computes the same ones on any graph.
struct Design {
  /// Of a vector that each node has.
  static constexpr std::uint32_t most_entries = 256;

  bool directed = false;
  bool two_mode = false;
  bool weights = false;
  bool signs = false;
  bool times = false;
  std::vector<std::string> attributes;
  std::uint32_t rank = 0;              ///< Of the low-rank reconstructions.
  std::uint32_t pagerank_entries = 0;  ///< How many each node keeps.
  /// For each side, whether the most similar nodes are found.
  std::array<bool, 2> similar_nodes{};
  bool many_voters = false;  ///< Whether many of those vote, besides the few most similar.
  bool local_communities = false;
  bool kernel_regressions = false;
};

/// The largest design that is quick on this graph. It has no attributes yet.
Design design_for(const Graph& graph, const Context& context);

/// What a random number is for.
enum class Draw : std::uint8_t { fold, reverse_fold, member, source, ring, example, batch };

/// What stays the same while edges are hidden.
struct Plan {
  Plan(const Graph& graph, Design chosen, const Context& context);

  /// A random number in [0, 1) for a pair, the same in either order.
  [[nodiscard]] double draw(Pair pair, Draw purpose, unsigned fold = 0) const;

  Design design;
  /// A hash of each node's name and the seed. All that is random follows from these, so that the
  /// order of the rows changes nothing, and one more row changes little.
  std::vector<std::uint64_t> keys;
  Node hub_cap;  ///< Walks through a node with more edges are sampled.
  std::vector<AttributeVectors> attributes;
};

/// The seconds that the features take to prepare, once.
double feature_seconds(const Graph& graph, const Design& design, const Context& context);
/// The seconds that one source's walks and candidates take.
double source_seconds(const Graph& graph, const Context& context);
/// The memory of the features.
double feature_bytes(const Graph& graph, const Design& design, const Context& context);

}  // namespace nodekin::learned
