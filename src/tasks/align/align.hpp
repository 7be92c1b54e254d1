// Graph alignment: which node of one graph is which of another, by structure alone.
//
// Signatures give each node a first list of candidates, belief propagation refines the lists until
// neighbours agree, and a greedy rounding makes the result one to one. The problem is NP-hard, and
// this is a heuristic.
#pragma once

#include <span>

#include "nodekin/query.hpp"

namespace nodekin::align {

/// The columns `source`, `target` and `confidence`, in the order of the sources. `measure` is a
/// role measure. Throws Error unless the graphs are of one kind and the known pairs are one to one.
Table align_graphs(const Graph& graph, const Graph& other, const Measure& measure,
                   std::span<const Pair> known, const Context& context);

}  // namespace nodekin::align
