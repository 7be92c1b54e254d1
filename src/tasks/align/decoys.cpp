#include "tasks/align/decoys.hpp"

#include <algorithm>
#include <string_view>

#include "tasks/align/confidence.hpp"

namespace nodekin::align {
namespace {

// A matching that is all false patches loses about this share of the edges, at the patches' seams.
constexpr double lost_by_patches = 1.0 / 3;
// One that loses less than this has little room for them, and is spared the second search.
constexpr double least_lost = 0.1;

// Calls `visit` with the confidence of each pair that was not known.
void for_each_found(const Problem& problem, std::span<const Node> partners,
                    std::span<double> probabilities, const auto& visit) {
  std::size_t row = 0;
  for (Node node = 0; node < partners.size(); ++node) {
    if (partners[node] == nobody) continue;
    if (problem.known[node] == nobody) visit(probabilities[row]);
    ++row;
  }
}

double count_decoys(const Colouring& ours, const Colouring& theirs, const Problem& problem,
                    std::span<const Node> barred, const Context& context) {
  Context checking = context;
  if (context.on_progress) {
    checking.on_progress = [&](std::string_view, double share) {
      context.on_progress("checking the matches", share);
    };
  }
  EdgeModel model(problem.ours, problem.theirs);
  const Beliefs beliefs = propagate_beliefs(problem, model, checking, barred);
  std::vector<Node> partners;
  for (const Candidates& likeliest : beliefs.likeliest) {
    const Candidate best = best_of(likeliest);
    partners.push_back(best.probability > 0.5 ? best.node : nobody);
  }
  Buffer<double> probabilities = confidences(ours, theirs, problem, beliefs, partners, context);
  double decoys = 0;
  for_each_found(problem, partners, probabilities,
                 [&](double probability) { decoys += probability >= least_confident ? 1 : 0; });
  return decoys;
}

}  // namespace

Recurrence count_recurrence(const Problem& problem, std::span<const Node> partners) {
  std::vector<bool> is_taken(problem.theirs.nodes());
  for (const Node their : partners) {
    if (their != nobody) is_taken[their] = true;
  }
  Recurrence count;
  for (Node node = 0; node < partners.size(); ++node) {
    if (partners[node] == nobody) continue;
    for (const Link& link : problem.ours.row(node, 0)) {
      if (partners[link.node] == nobody) continue;
      ++count.ours;
      if (problem.theirs.find(partners[node], 0, partners[link.node]) != nullptr) ++count.shared;
    }
    for (const Link& link : problem.theirs.row(partners[node], 0)) {
      if (is_taken[link.node]) ++count.theirs;
    }
  }
  return count;
}

void discount_by_decoys(const Colouring& ours, const Colouring& theirs, const Problem& problem,
                        std::span<const Node> partners, const Recurrence& recurrence,
                        std::span<double> probabilities, const Context& context) {
  const auto fewer = static_cast<double>(std::min(recurrence.ours, recurrence.theirs));
  const double lost = 1 - (static_cast<double>(recurrence.shared) / std::max(fewer, 1.0));
  double found = 0;
  double confident = 0;
  for_each_found(problem, partners, probabilities, [&](double probability) {
    ++found;
    confident += probability >= least_confident ? 1 : 0;
  });
  if (lost < least_lost || confident == 0) return;

  const double decoys = count_decoys(ours, theirs, problem, partners, context);
  // The decoys had the whole graph, but false patches lie only where the true matching has not
  // spread. The lost edges and the unconfident pairs each bound that share of the graph.
  const double room =
      std::min({1.0, lost / lost_by_patches, (found - confident) / std::max(found - decoys, 1.0)});
  const double true_share = std::max(0.0, 1 - (room * decoys / confident));
  for_each_found(problem, partners, probabilities,
                 [&](double& probability) { probability *= true_share; });
}

}  // namespace nodekin::align
