// The cycles of four nodes through each edge, in symmetric rows such as `Graph::undirected`.
//
// As Chiba and Nishizeki (1985) do, it finds each cycle from its node of highest degree, and so
// costs the sum over the edges of the smaller degree, however large the hubs are.
#pragma once

#include <cstdint>
#include <span>

#include "nodekin/graph.hpp"

namespace nodekin {

class FourCycles {
 public:
  /// `factors` has a number from 0 to 1 for each node. `rows` outlives this.
  FourCycles(const Adjacency& rows, std::span<const double> factors, const Context& context);

  /// For an edge x–y, the sum of factors[a] · factors[b] over the cycles x–a–b–y. Each term is
  /// rounded up to a multiple of 2⁻³², so that their order does not matter.
  [[nodiscard]] double through(Pair edge) const;

 private:
  const Adjacency& rows_;
  Buffer<std::uint64_t> sums_;  ///< For each entry. An edge's sum is split between its two.
};

}  // namespace nodekin
