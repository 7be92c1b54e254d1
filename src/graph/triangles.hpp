// Triangles and clustering, in symmetric rows such as `Graph::undirected`.
#pragma once

#include <cstdint>

#include "nodekin/graph.hpp"

namespace nodekin {

/// How many triangles each node is in.
Buffer<std::uint64_t> count_triangles(const Adjacency& rows, const Context& context);

/// The mean local clustering coefficient of the nodes of degree 2 or more; 0 if there are none.
struct Clustering {
  double plain = 0;
  /// After Onnela and others (2005): a triangle counts as the geometric mean of its weights. The
  /// weights are not rescaled.
  double weighted = 0;
};

Clustering mean_clustering(const Adjacency& rows, const Context& context);

}  // namespace nodekin
