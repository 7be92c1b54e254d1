// How many confident pairs are false, by a search that can find only false ones.
//
// A pair's confidence weighs its edges against a random graph. But in a lattice or a ring of
// cliques, a patch that is shifted or mirrored keeps its edges too. So the search runs again with
// every pair of the matching barred, and the confident pairs that it still finds, the *decoys*,
// estimate how many false ones the first search found. This is the target-decoy method of
// proteomics (Elias and Gygi, 2007).
#pragma once

#include <span>

#include "tasks/align/beliefs.hpp"
#include "tasks/align/colours.hpp"

namespace nodekin::align {

/// A pair is *confident* from this confidence on.
inline constexpr double least_confident = 0.9;

/// Each graph's arcs between matched nodes, and those that both have. An edge is two arcs.
struct Recurrence {
  std::uint64_t ours = 0;
  std::uint64_t theirs = 0;
  std::uint64_t shared = 0;
};
Recurrence count_recurrence(const Problem& problem, std::span<const Node> partners);

/// Scales the confidences of the pairs that were not known by the share of the confident ones that
/// is estimated to be true. `probabilities` has an entry for each node that has a partner.
void discount_by_decoys(const Colouring& ours, const Colouring& theirs, const Problem& problem,
                        std::span<const Node> partners, const Recurrence& recurrence,
                        std::span<double> probabilities, const Context& context);

}  // namespace nodekin::align
