#include "tasks/align/beliefs.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <utility>

#include "core/parallel.hpp"
#include "tasks/align/evidence.hpp"

namespace nodekin::align {
namespace {

// The power of the edges' factors rises in equal steps over the first rounds.
constexpr float first_power = 0.18F;
constexpr float last_power = 0.6F;
constexpr unsigned annealing_rounds = 7;
// Beliefs rarely settle on noisy graphs. They get the usual rounds, and more while matches spread.
constexpr unsigned usual_rounds = 12;
constexpr unsigned most_rounds = 100;
// In those further rounds, a node rests unless its own belief or a neighbour's is still moving by
// this much. Otherwise a match that spreads a step a round would cost a pass over the graph a step.
constexpr double least_move = 0.1;
// Nodes take turns in random batches. If all moved at once, neighbours would oscillate.
constexpr unsigned batches_a_round = 4;
constexpr unsigned bidding_steps = 2;
constexpr double least_claim = 1e-4;
constexpr double known_odds = 1e30;

// The odds that a node has one of its partners other than `claim`, or none.
double odds_without(const Belief& belief, const Claim* claim) {
  double total = 1;
  for (const Claim& other : belief.claims)
    total += &other == claim ? 0 : other.odds * other.available;
  return total;
}

// How much a node prefers this partner to all its others.
double bid_of(const Belief& belief, const Claim& claim) {
  return claim.odds / odds_without(belief, &claim);
}

// The mean of the belief's probabilities and the earlier ones, which evens out oscillations.
Candidates averaged(const Belief& belief, const Candidates& earlier, double earlier_share) {
  const double total = odds_without(belief, nullptr);
  Candidates mean;
  for (const Claim& claim : belief.claims) {
    mean.push_back({claim.node, (1 - earlier_share) * claim.odds * claim.available / total});
  }
  for (const auto& [node, probability] : earlier) {
    const auto same = std::ranges::find(mean, node, &Candidate::node);
    if (same != mean.end()) {
      same->probability += earlier_share * probability;
    } else if (probability > 0.002) {
      mean.push_back({node, earlier_share * probability});
    }
  }
  return mean;
}

// The most by which a candidate's probability has risen.
double largest_rise(const Candidates& earlier, const Candidates& later) {
  double rise = 0;
  for (const auto& [node, probability] : later) {
    const auto same = std::ranges::find(earlier, node, &Candidate::node);
    rise = std::max(rise, probability - (same == earlier.end() ? 0 : same->probability));
  }
  return rise;
}

class Propagation {
 public:
  Propagation(const Problem& problem, EdgeModel& model, std::span<const Node> barred,
              const Context& context)
      : problem_(problem),
        model_(model),
        barred_(barred),
        context_(context),
        beliefs_(problem.ours.nodes()),
        bids_(problem.theirs.nodes()),
        partners_(problem.known),
        scratch_(thread_count(context)) {
    for (Node node = 0; node < beliefs_.size(); ++node) {
      std::vector<Claim>& claims = beliefs_[node].claims;
      if (is_known(node)) {
        claims = {{problem.known[node], known_odds, 1}};
        continue;
      }
      // At first a listed partner is twice as likely as none.
      for (const auto& [their, prior] : problem.alike[node]) {
        if (their != barred_to(node)) claims.push_back({their, 2 * prior, 1});
      }
    }
    wake_all();
    compete();
  }

  Beliefs run() {
    Beliefs result{std::vector<Candidates>(beliefs_.size())};
    double most_matched = 0;
    for (unsigned round = 0; round < most_rounds; ++round) {
      if (context_.on_progress) {
        context_.on_progress("aligning", std::min(round, usual_rounds) / (usual_rounds + 1.0));
      }
      const float warmth = std::min(1.0F, static_cast<float>(round) / annealing_rounds);
      power_ = std::lerp(first_power, last_power, warmth);
      for (const std::vector<Node>& batch : batches_) update(batch);
      const bool may_rest = round + 1 >= usual_rounds;
      double expected_right = 0;
      std::vector<Node> moving;
      for (const Node node : awake_) {
        Candidates& likeliest = result.likeliest[node];
        const Candidates earlier =
            std::exchange(likeliest, averaged(beliefs_[node], likeliest, round == 0 ? 0 : 0.5));
        expected_right += best_of(likeliest).probability;
        if (may_rest && largest_rise(earlier, likeliest) > least_move) moving.push_back(node);
      }
      const double changes = update_partners();
      model_.fit(partners_);
      const auto nodes = static_cast<double>(partners_.size());
      const double matched = nodes - static_cast<double>(std::ranges::count(partners_, nobody));
      const bool settled =
          changes <= matched / 1000 && (round > annealing_rounds || expected_right >= 0.99 * nodes);
      const bool spreading = matched > 1.01 * most_matched;
      if (settled || (may_rest && !spreading)) break;
      if (may_rest) wake_around(moving, result.likeliest);
      most_matched = std::max(most_matched, matched);
    }
    result.merits = merits();
    if (context_.on_progress) context_.on_progress("aligning", 1);
    return result;
  }

 private:
  [[nodiscard]] bool is_known(Node node) const { return problem_.known[node] != nobody; }
  [[nodiscard]] Node barred_to(Node node) const { return barred_.empty() ? nobody : barred_[node]; }

  std::vector<Belief> weigh(std::span<const Node> nodes, double least) {
    std::vector<Belief> weighed(nodes.size());
    const auto body = [&](Chunk chunk) {
      std::optional<Evidence>& evidence = scratch_[chunk.worker];
      if (!evidence) evidence.emplace(problem_, model_, beliefs_, bids_);
      for (std::size_t index = chunk.begin; index < chunk.end; ++index) {
        weighed[index] = evidence->weigh(nodes[index], power_, least, barred_to(nodes[index]));
      }
    };
    parallel_for(context_, nodes.size(), 16, body);
    return weighed;
  }

  void update(std::span<const Node> batch) {
    std::vector<Belief> weighed = weigh(batch, least_claim);
    for (std::size_t index = 0; index < batch.size(); ++index) {
      beliefs_[batch[index]] = std::move(weighed[index]);
    }
    for (unsigned step = 0; step < bidding_steps; ++step) compete();
  }

  void wake(const std::vector<bool>& is_awake) {
    awake_.clear();
    batches_ = {};
    resting_bids_.assign(bids_.size(), {});
    for (Node node = 0; node < beliefs_.size(); ++node) {
      if (is_awake[node]) awake_.push_back(node);
      if (is_known(node)) {
        // Nothing can beat this bid.
        resting_bids_[problem_.known[node]].add(node, HUGE_VAL);
      } else if (is_awake[node]) {
        batches_.at(problem_.lot(node, nobody) % batches_a_round).push_back(node);
      } else {
        for (const Claim& claim : beliefs_[node].claims) {
          resting_bids_[claim.node].add(node, bid_of(beliefs_[node], claim));
        }
      }
    }
  }

  void wake_all() { wake(std::vector(beliefs_.size(), true)); }

  // Wakes these nodes, their neighbours, and any resting node whose partner they now want.
  void wake_around(std::span<const Node> moving, std::span<const Candidates> likeliest) {
    std::vector<bool> is_awake(beliefs_.size());
    for (const Node node : moving) {
      is_awake[node] = true;
      for (const Link& link : problem_.ours.of(node)) is_awake[link.node] = true;
      const Node owner = resting_bids_[best_of(likeliest[node]).node].leader;
      if (owner != nobody) is_awake[owner] = true;
    }
    wake(is_awake);
  }

  // Each node bids for its candidates. High bids make a candidate less available to the rest.
  void compete() {
    check_stop(context_);
    std::ranges::copy(resting_bids_, bids_.begin());
    placed_.clear();
    for (const Node node : awake_) {
      if (is_known(node)) continue;
      for (const Claim& claim : beliefs_[node].claims) {
        placed_.push_back(bid_of(beliefs_[node], claim));
        bids_[claim.node].add(node, placed_.back());
      }
    }
    auto own = placed_.begin();
    for (const Node node : awake_) {
      if (is_known(node)) continue;
      for (Claim& claim : beliefs_[node].claims) {
        // The geometric mean damps the change.
        claim.available = std::sqrt(claim.available * bids_[claim.node].available_to(node, *own++));
      }
    }
  }

  // Sets each node's partner where one is likelier than not, and returns how many changed.
  double update_partners() {
    double changes = 0;
    for (const Node node : awake_) {
      const double total = odds_without(beliefs_[node], nullptr);
      Node partner = nobody;
      for (const Claim& claim : beliefs_[node].claims) {
        if (claim.odds * claim.available > total / 2) partner = claim.node;
      }
      changes += std::exchange(partners_[node], partner) != partner ? 1 : 0;
    }
    return changes;
  }

  std::vector<Candidates> merits() {
    wake_all();
    std::ranges::copy(resting_bids_, bids_.begin());
    std::vector<Candidates> merits(beliefs_.size());
    for (const std::vector<Node>& batch : batches_) {
      const std::vector<Belief> weighed = weigh(batch, least_merit);
      for (std::size_t index = 0; index < batch.size(); ++index) {
        for (const Claim& claim : weighed[index].claims) {
          merits[batch[index]].push_back({claim.node, claim.odds});
        }
      }
    }
    return merits;
  }

  const Problem& problem_;
  EdgeModel& model_;
  std::span<const Node> barred_;
  const Context& context_;
  std::vector<Belief> beliefs_;
  std::vector<Bids> bids_;
  std::vector<double> placed_;  // Each claim's own bid, in the order of the nodes.
  std::vector<Node> partners_;
  std::vector<Node> awake_;                                 // In node order.
  std::array<std::vector<Node>, batches_a_round> batches_;  // Those of them that are not known.
  std::vector<Bids> resting_bids_;  // Of the known pairs, and of the nodes that are not awake.
  std::vector<std::optional<Evidence>> scratch_;
  float power_ = first_power;
};

}  // namespace

Candidate best_of(const Candidates& candidates) {
  return candidates.empty() ? Candidate{nobody, 0}
                            : std::ranges::max(candidates, {}, &Candidate::probability);
}

Beliefs propagate_beliefs(const Problem& problem, EdgeModel& model, const Context& context,
                          std::span<const Node> barred) {
  return Propagation(problem, model, barred, context).run();
}

}  // namespace nodekin::align
