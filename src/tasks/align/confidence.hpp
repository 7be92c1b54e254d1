// The chance that a matched pair is right. It is the least of three estimates:
//
// - The pair's belief.
// - Its chance against swapping partners with a rival, and against having no partner. Belief
//   propagation alone settles on one of two nearly equal matchings, and is then sure of it.
// - One over the number of nodes that symmetry could put in the place of either end, as colour
//   refinement finds them.
#pragma once

#include <span>

#include "tasks/align/beliefs.hpp"
#include "tasks/align/colours.hpp"

namespace nodekin::align {

/// For each of our nodes that has a partner, in node order. The colourings are of the two graphs.
Buffer<double> confidences(const Colouring& ours, const Colouring& theirs, const Problem& problem,
                           const Beliefs& beliefs, std::span<const Node> partners,
                           const Context& context);

}  // namespace nodekin::align
