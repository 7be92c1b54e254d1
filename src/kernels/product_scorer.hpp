// Rank-one scores: a whole number of the source's times one of the target's, such as their degrees.
//
// Every source ranks the targets alike, so a search reads one sorted list, only as far as it must.
#pragma once

#include <memory>

#include "kernels/scorer.hpp"

namespace nodekin {

struct NodeFactors {
  Buffer<Node> from;
  Buffer<Node> to;
  bool symmetric;  ///< Whether the two are equal by definition.
};

std::unique_ptr<Scorer> make_product_scorer(NodeFactors factors);
/// The factors of a scorer that `make_product_scorer` made.
const NodeFactors& factors_of(const Scorer& scorer);

}  // namespace nodekin
