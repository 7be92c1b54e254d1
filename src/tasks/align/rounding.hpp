// From beliefs to a one-to-one matching.
//
// The sure pairs are taken as they are. The other nodes then choose in turn, those next to matched
// nodes first, by their beliefs and by the edges that a choice would preserve. So where symmetry
// leaves several matchings equally likely, the result is one of them and not a mixture.
#pragma once

#include <span>
#include <vector>

#include "tasks/align/beliefs.hpp"

namespace nodekin::align {

/// For each of our nodes, its partner on the same side, or `nobody` once that side has run out.
/// The sides are empty unless the graphs are two-mode.
std::vector<Node> round_to_matching(const Problem& problem, const EdgeModel& model,
                                    std::span<const Candidates> beliefs,
                                    std::span<const std::uint8_t> our_sides,
                                    std::span<const std::uint8_t> their_sides,
                                    const Context& context);

}  // namespace nodekin::align
