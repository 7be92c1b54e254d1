// Gaussian elimination of the nodes of low degree from the system z = D (b + Mᵀ z), in rounds of
// nodes that are not adjacent, as in Lean Algebraic Multigrid (Livne and Brandt, 2012).
//
// A node is replaced by an arc from each of its predecessors to each of its successors. Most nodes
// of a real network go this way without adding arcs, and with them the trees and chains that make
// iteration slow. What is left is the *core*. A round costs a few passes over the arcs.
#pragma once

#include <span>

#include "kernels/walk/arcs.hpp"

namespace nodekin::walk {

/// The nodes have new positions: the core by falling degree, so that rows of one length follow each
/// other and hubs share the cache, and then the rest, the last to be eliminated first.
struct ReducedSystem {
  Buffer<Node> order;      ///< The node at each position.
  Buffer<Node> positions;  ///< The position of each node.
  Buffer<double> damping;  ///< By position, with the walks that return through eliminated nodes.
  Adjacency core;          ///< The arcs into each node of the core.
  /// Row i has the arcs of position `core.nodes() + i` as it was eliminated. All of them join it to
  /// lower positions. `out` is empty if the system is symmetric.
  Adjacency in;
  Adjacency out;
};

ReducedSystem eliminate(const TwoWayArcs& arcs, Buffer<double> damping, const Context& context);

}  // namespace nodekin::walk
