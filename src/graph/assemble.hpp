// From an edge list (COO) to CSR, merging repeated edges.
#pragma once

#include <cstdint>
#include <optional>

#include "nodekin/builder.hpp"

namespace nodekin {

/// The counts are of CSR entries, so an undirected edge counts twice.
struct Assembly {
  Adjacency rows;
  std::uint64_t mirrored = 0;   ///< Given in both directions. Counted only if `symmetrise`.
  std::uint64_t cancelled = 0;  ///< Left out because their weights sum to 0.
};

/// Puts each record in its source's row and, if `symmetrise`, also in its target's. Loops are left
/// out. The rule `automatic` gives an unweighted graph; all others but `count` need weights.
Assembly assemble(Node nodes, Records records, bool symmetrise, Duplicates rule,
                  const Context& context);

/// As `assemble` with `symmetrise`, but gives up at the first pair that comes both ways.
std::optional<Assembly> assemble_unless_reciprocal(Node nodes, const Records& records,
                                                   Duplicates rule, const Context& context);

}  // namespace nodekin
