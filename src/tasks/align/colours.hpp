// Colour refinement (Weisfeiler and Leman, 1968): each round tells apart the nodes whose neighbours
// have different colours. Every isomorphism keeps the colours, so they show which nodes symmetry
// could exchange, and which partners are certain if one graph is a copy of the other.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "nodekin/graph.hpp"

namespace nodekin::align {

struct Colouring {
  std::vector<std::uint64_t> colours;  ///< Hashes, which can be compared between graphs.
  std::vector<Node> class_sizes;       ///< For each node, how many have its colour.
  bool stable = false;                 ///< Whether more rounds would tell no more nodes apart.
};

/// Nodes start with the colour of their side, but each known pair has its own. `end` is the end of
/// a pair that lies in `graph`.
Colouring refine_colours(const Graph& graph, std::span<const Pair> known, Node Pair::* end,
                         const Context& context);

/// If the graphs have the same colours equally often, as copies do, the pairs that have a colour to
/// themselves. Where symmetry leaves most nodes open, it first picks one of the equally good
/// images at random, by individualisation and refinement (McKay, 1981). The colourings are those
/// of `known`.
std::vector<Pair> pairs_of_copies(const Graph& graph, const Graph& other, Colouring ours,
                                  Colouring theirs, std::vector<Pair> known,
                                  const Context& context);

}  // namespace nodekin::align
