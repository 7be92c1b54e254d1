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
};

/// Nodes start with the colour of their side, but each known pair has its own. `end` is the end of
/// a pair that lies in `graph`.
Colouring refine_colours(const Graph& graph, std::span<const Pair> known, Node Pair::* end,
                         const Context& context);

/// If both graphs have the same colours equally often, the pairs that have a colour to themselves.
/// Otherwise none.
std::vector<Pair> certain_pairs(const Colouring& ours, const Colouring& theirs);

}  // namespace nodekin::align
