// Whole-matrix operations on adjacency matrices in CSR form. Each takes O(n + m) time.
#pragma once

#include "nodekin/graph.hpp"

namespace nodekin {

/// By counting sort (Gustavson, 1978). The rows of the result are sorted even if these are not.
Adjacency transpose(const Adjacency& rows, const Context& context);

/// The union of two graphs on the same nodes. Weights add where both have an entry, and the union
/// of two unweighted graphs is unweighted.
Adjacency unite(const Adjacency& first, const Adjacency& second, const Context& context);

/// Each node's strength: the sum of the weights in its row.
Buffer<double> strengths(const Adjacency& rows, const Context& context);

}  // namespace nodekin
