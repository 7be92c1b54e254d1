// The farthest pair of signatures, whose divergence is Jmax, without comparing all pairs.
#pragma once

#include <span>

#include "kernels/role/signatures.hpp"

namespace nodekin::role {

/// The largest divergence between one of `first_nodes` and one of `second_nodes`, all of which have
/// a signature. 0 if no pair has a score. With `context.exhaustive`, every pair is compared.
double farthest_pair(const Signatures& first, std::span<const Node> first_nodes,
                     const Signatures& second, std::span<const Node> second_nodes,
                     const Context& context);

}  // namespace nodekin::role
