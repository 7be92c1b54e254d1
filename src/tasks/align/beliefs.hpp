// Each node's likeliest partners, by belief propagation on short lists.
//
// The odds that node i is node j start from how near j is in signature. Each edge (i, a) then
// multiplies them by
//
//     1 − s·Σ_b p(b) + s·Σ_{b next to j} p(b)·R((i, a), (j, b))
//
// where p(b) is the belief that a is b, without what a learned from i, s is the chance that the
// edge recurs, and R is the edges' likelihood ratio. Edges are not independent, so each factor is
// raised to a power, which grows from round to round (annealing) and with the edge's weight.
//
// Nodes that want the same partner compete for it, as in belief propagation for matchings (Bayati,
// Shah and Sharma, 2008; for alignment, Bayati, Gleich, Saberi and Wang, 2013). A node keeps only
// its few best candidates, and finds new ones next to its neighbours' candidates, so memory is
// linear in the edges.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/random.hpp"
#include "tasks/align/links.hpp"

namespace nodekin::align {

/// A node of the second graph that a node of the first may be.
struct Candidate {
  Node node;
  double probability;
};
using Candidates = std::vector<Candidate>;
/// The likeliest, or `nobody` with probability 0.
Candidate best_of(const Candidates& candidates);

/// What is given: two graphs of one kind, and a first idea of each node's partner.
struct Problem {
  Links ours;
  Links theirs;
  /// For each of our nodes, those that are nearest in signature.
  std::vector<Candidates> alike;
  /// For each of our nodes, its partner if that is given or follows from colours, or else `nobody`.
  std::vector<Node> known;
  std::uint64_t seed;

  /// A random key that settles ties between pairs, so that node order never does.
  [[nodiscard]] std::uint64_t lot(Node our, Node their) const {
    return Random(seed, our, their).bits();
  }
};

/// The prior: the partner is any node at all, or one of the nearest in signature, or there is none,
/// in these proportions. Signatures get little, because the edges repeat what they say.
inline constexpr double prior_of_any = 0.9;
inline constexpr double prior_of_alike = 0.1;
inline constexpr double prior_of_none = 0.001;

/// The most candidates that a node keeps.
inline constexpr std::size_t most_claims = 8;
/// Merits are listed down to this share of the best.
inline constexpr double least_merit = 1e-12;

/// For each of our nodes, a few candidates.
struct Beliefs {
  /// With the chance that each is the partner.
  std::vector<Candidates> likeliest;
  /// The best if no other node competed, best first, with their odds in place of probabilities.
  std::vector<Candidates> merits;
};

/// Fits `model` on the way. `barred` is empty, or has for each of our nodes one that may not be its
/// partner.
Beliefs propagate_beliefs(const Problem& problem, EdgeModel& model, const Context& context,
                          std::span<const Node> barred = {});

}  // namespace nodekin::align
