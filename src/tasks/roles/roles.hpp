// Role discovery: k-means on the nodes' signatures, each side of a two-mode graph apart.
//
// Signatures that are not Euclidean points have no mean. Such a node's point is its distances, √J,
// to a few random nodes (a dissimilarity space: Pękalska and Duin, 2005).
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "nodekin/query.hpp"

namespace nodekin::roles {

struct Role {
  /// From 1, by side and then by size. 0 holds a side's nodes that have no signature.
  std::uint32_t number;
  std::uint8_t side;
  /// The *exemplar*, which is nearest to the centre, and then the rest by their divergence from it.
  std::vector<Node> members;
  std::string description;
};

struct Roles {
  std::vector<Role> roles;
  Buffer<std::uint32_t> number_of;  ///< For each node.
  Buffer<double> divergence_of;     ///< From its exemplar; NaN if they cannot be compared.
};

/// `prepared` is a role measure. `count` is the number of roles on each side, if it is given.
Roles find_roles(const Prepared& prepared, std::optional<std::size_t> count,
                 const Context& context);

}  // namespace nodekin::roles
