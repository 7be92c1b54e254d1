// Each source's ten most similar nodes, together with all that tie with the tenth.
//
// A top-k search for a few more than ten usually shows where that tie ends. Only if it does not, as
// among the leaves of a tree, is the source's whole row computed.
#pragma once

#include <cstddef>
#include <functional>
#include <span>

#include "kernels/scorer.hpp"
#include "nodekin/query.hpp"

namespace nodekin {

inline constexpr std::size_t nearest_count = 10;

/// Receives a sparse row of at least those nodes, in any order. It has only candidates on the
/// source's side, and all of them if they are fewer than ten.
using NearestSink = std::function<void(std::size_t index, const Row& nearest)>;

/// Calls `visit`, on any thread, for each of `sources`, which ascend. A source is not its own
/// candidate.
void each_nearest(const Prepared& prepared, std::span<const Node> sources,
                  std::span<const Node> candidates, const NearestSink& visit,
                  const Context& context);

/// The same, where the candidates are all the nodes of a copy of the graph, the source included.
void each_nearest_in_copy(const Prepared& prepared, const Prepared& copy,
                          std::span<const Node> sources, const NearestSink& visit,
                          const Context& context);

}  // namespace nodekin
