#include "tasks/align/confidence.hpp"

#include <algorithm>
#include <cfloat>
#include <cmath>

#include "core/parallel.hpp"

namespace nodekin::align {
namespace {

// A candidate that is not listed gets a bound from those that are.
double log_merit(const Candidates& merits, Node their) {
  if (merits.empty()) return 0;
  const auto found = std::ranges::find(merits, their, &Candidate::node);
  const double unlisted = merits.size() == most_claims ? merits.back().probability
                                                       : least_merit * merits.front().probability;
  return std::log(std::max(DBL_MIN, found == merits.end() ? unlisted : found->probability));
}

// The odds of the swaps with a node's rivals, against the matching as it is. Half of a swap's loss
// in log odds counts, since rivals' edges are far from independent.
double odds_of_swaps(std::span<const Candidates> merits, Node our, Node their,
                     std::span<const Node> owners) {
  const auto preference = [&](Node node, Node kept, Node rival) {
    return log_merit(merits[node], kept) - log_merit(merits[node], rival);
  };
  double odds = 0;
  for (const Candidate& rival : merits[our]) {
    if (rival.node == their) continue;
    const Node owner = owners[rival.node];
    const double loss = preference(our, their, rival.node) +
                        (owner == nobody ? 0 : preference(owner, rival.node, their));
    odds += std::exp(-loss / 2);
  }
  return odds;
}

// The odds that a node has no true partner, by expectation-maximisation from each pair's likelihood
// ratio. The search assumes that nearly all have one, which flatters unrelated graphs.
double odds_of_none(std::span<const double> ratios) {
  double odds = 1;
  for (unsigned step = 0; step < 30; ++step) {
    double without = 0.5;
    for (const double ratio : ratios) without += odds / (odds + ratio);
    odds = without / (static_cast<double>(ratios.size()) + 1 - without);
  }
  return odds;
}

}  // namespace

Buffer<double> confidences(const Colouring& ours, const Colouring& theirs, const Problem& problem,
                           const Beliefs& beliefs, std::span<const Node> partners,
                           const Context& context) {
  std::vector<Node> matched;
  std::vector<double> ratios;
  std::vector<Node> owners(problem.theirs.nodes(), nobody);
  for (Node node = 0; node < partners.size(); ++node) {
    const Node their = partners[node];
    if (their == nobody) continue;
    matched.push_back(node);
    owners[their] = node;
    const bool known = problem.known[node] != nobody;
    ratios.push_back(known ? HUGE_VAL
                           : prior_of_none * std::exp(log_merit(beliefs.merits[node], their)));
  }
  const double none = odds_of_none(ratios);

  Buffer<double> probabilities(matched.size());
  parallel_each(context, matched.size(), 4096, [&](std::size_t row) {
    const Node our = matched[row];
    const Node their = partners[our];
    const auto believed = std::ranges::find(beliefs.likeliest[our], their, &Candidate::node);
    const double against = odds_of_swaps(beliefs.merits, our, their, owners) + (none / ratios[row]);
    probabilities[row] = std::min(
        {believed == beliefs.likeliest[our].end() ? 0 : believed->probability, 1 / (1 + against),
         1.0 / std::max(ours.class_sizes[our], theirs.class_sizes[their])});
  });
  return probabilities;
}

}  // namespace nodekin::align
