// Groups nodes whose signatures are equal, with a hash table, or have the same shape. An index
// holds each distinct signature once, so ties cannot make a search quadratic.
#pragma once

#include <cstdint>
#include <limits>
#include <span>
#include <vector>

#include "kernels/role/signatures.hpp"

namespace nodekin::role {

inline constexpr Node no_node = std::numeric_limits<Node>::max();

struct Groups {
  Buffer<Node> representatives;  ///< The first node of each group, in node order.
  Buffer<Node> next;             ///< For each node, the next of its group, or `no_node`.
};

/// Groups the nodes that have a signature. `candidates` flags those to take; empty for all.
Groups group_equal(const Signatures& signatures, std::span<const std::uint8_t> candidates,
                   const Context& context);

bool same_signature(const Signatures& signatures, Node first, Node second);

/// Partitions the nodes by the length of their signatures, then by support if `by_support`, then by
/// whether there is a filler. The parts are in that order, and keep the order of their nodes.
std::vector<Buffer<Node>> sort_by_shape(const Signatures& signatures, std::span<const Node> nodes,
                                        bool by_support);

}  // namespace nodekin::role
