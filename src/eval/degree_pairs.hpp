// Ranks the held-out edges against every non-edge by a product of degrees, in near-linear time.
#pragma once

#include "eval/all_pairs.hpp"

namespace nodekin {

/// What `rank_all_pairs` gives for the scorer of a measure that is the `product_of_degrees`,
/// without any `tied_before`.
RankedPairs rank_by_degrees(const Scorer& scorer, const AllPairs& pairs, const Context& context);

}  // namespace nodekin
