// A scorer whose values are given in advance: another program's, or a baseline's.
#pragma once

#include <memory>
#include <span>

#include "kernels/scorer.hpp"

namespace nodekin {

/// The weights of `rows`, which must outlive the scorer, are the values. Other pairs asked for
/// alone have `unlisted`.
std::unique_ptr<Scorer> listed_scorer(const Adjacency& rows, double unlisted);

/// Rows for `listed_scorer`, with an undirected pair in both. A pair given in both orders takes the
/// better value. Throws Error, naming `label`, if one order is given with two values.
Adjacency listed_rows(const Graph& graph, std::span<const Pair> pairs,
                      std::span<const double> values, std::string_view label,
                      const Context& context);

}  // namespace nodekin
