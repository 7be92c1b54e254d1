// The scorer that every role measure returns: its signatures, and the k-nearest-neighbour search
// over them.
#pragma once

#include <memory>

#include "kernels/role/signatures.hpp"
#include "kernels/scorer.hpp"

namespace nodekin::role {

std::unique_ptr<Scorer> role_scorer(Signatures signatures);

/// The signatures of a scorer that `role_scorer` made.
const Signatures& signatures_of(const Scorer& scorer);

}  // namespace nodekin::role
