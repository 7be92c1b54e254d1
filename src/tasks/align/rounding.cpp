#include "tasks/align/rounding.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <queue>
#include <set>
#include <tuple>

#include "core/parallel.hpp"

namespace nodekin::align {
namespace {

constexpr double sure = 0.7;
// Beliefs decide a choice. Preserved edges, each worth a few units, settle what they leave open.
constexpr double belief_weight = 100;
// A matched neighbour offers at most this many of its partner's free neighbours.
constexpr std::size_t most_offered = 64;

class Rounding {
 public:
  Rounding(const Problem& problem, const EdgeModel& model, std::span<const Candidates> beliefs)
      : problem_(problem),
        model_(model),
        beliefs_(beliefs),
        partners_(problem.ours.nodes(), nobody),
        matched_neighbours_(problem.ours.nodes()),
        taken_(problem.theirs.nodes()) {}

  void take_sure_pairs() {
    for (Node node = 0; node < partners_.size(); ++node) {
      if (problem_.known[node] != nobody) match(node, problem_.known[node]);
    }
    std::vector<std::tuple<double, std::uint64_t, Node, Node>> pairs;
    for (Node node = 0; node < partners_.size(); ++node) {
      const Candidate best = best_of(beliefs_[node]);
      if (best.probability < sure) continue;
      pairs.emplace_back(-best.probability, problem_.lot(node, best.node), node, best.node);
    }
    std::ranges::sort(pairs);
    for (const auto& [probability, lot, our, their] : pairs) {
      if (partners_[our] == nobody && !taken_[their]) match(our, their);
    }
    for (Node node = 0; node < partners_.size(); ++node) enqueue(node);
  }

  // Lets every waiting node choose, and those whose neighbours are matched by that.
  void spread(const Context& context) {
    while (!waiting_.empty()) {
      check_stop(context);
      const auto [priority, lot, node] = waiting_.top();
      waiting_.pop();
      if (partners_[node] != nobody || priority != priority_of(node)) continue;
      if (const Node their = choose(node); their != nobody) match_and_wake(node, their);
    }
  }

  // With no evidence left, matches a node to a free one of about its degree, and spreads from
  // there.
  void guess_the_rest(std::span<const std::uint8_t> our_sides,
                      std::span<const std::uint8_t> their_sides, std::uint8_t side,
                      const Context& context) {
    using Key = std::tuple<std::size_t, std::uint64_t, Node>;
    std::set<Key, std::greater<>> ours;
    std::set<Key, std::greater<>> theirs;
    for (Node node = 0; node < partners_.size(); ++node) {
      if (partners_[node] != nobody || (!our_sides.empty() && our_sides[node] != side)) continue;
      ours.emplace(problem_.ours.of(node).size(), problem_.lot(node, nobody), node);
    }
    for (Node node = 0; node < taken_.size(); ++node) {
      if (taken_[node] || (!their_sides.empty() && their_sides[node] != side)) continue;
      theirs.emplace(problem_.theirs.of(node).size(), problem_.lot(nobody, node), node);
    }
    for (const auto& [degree, lot, node] : ours) {
      while (partners_[node] == nobody && !theirs.empty()) {
        auto nearest = theirs.lower_bound({degree, ~std::uint64_t{0}, nobody});
        if (nearest == theirs.end()) --nearest;
        const Node their = std::get<2>(theirs.extract(nearest).value());
        if (!taken_[their]) match_and_wake(node, their);
      }
      spread(context);
    }
  }

  [[nodiscard]] const std::vector<Node>& partners() const { return partners_; }

 private:
  // A node with a matched neighbour goes before any without.
  [[nodiscard]] double priority_of(Node node) const {
    return best_of(beliefs_[node]).probability - (2 / (1 + matched_neighbours_[node]));
  }

  void enqueue(Node node) {
    if (partners_[node] != nobody) return;
    waiting_.emplace(priority_of(node), problem_.lot(node, nobody), node);
  }

  void match(Node our, Node their) {
    partners_[our] = their;
    taken_[their] = true;
    for (const Link& link : problem_.ours.of(our)) ++matched_neighbours_[link.node];
  }

  void match_and_wake(Node our, Node their) {
    match(our, their);
    for (const Link& link : problem_.ours.of(our)) enqueue(link.node);
  }

  // Some free neighbours of a node of the second graph. The list is shuffled once and then shrinks.
  std::span<const Node> free_neighbours(Node their, unsigned lane) {
    const auto [place, is_new] = free_.try_emplace({their, lane});
    std::vector<Node>& nodes = place->second;
    if (is_new) {
      for (const Link& link : problem_.theirs.row(their, lane)) {
        if (!taken_[link.node]) nodes.push_back(link.node);
      }
      Random(problem_.lot(nobody, their)).shuffle(nodes);
    }
    std::size_t count = 0;
    while (count < std::min(most_offered, nodes.size())) {
      if (taken_[nodes[count]]) {
        nodes[count] = nodes.back();
        nodes.pop_back();
      } else {
        ++count;
      }
    }
    return std::span(nodes).first(count);
  }

  // Calls `visit(lane, link, partner)` for each link of the node to a matched neighbour.
  template <class Visit>
  void each_matched_link(Node node, const Visit& visit) const {
    for (unsigned lane = 0; lane < problem_.ours.lanes(); ++lane) {
      for (const Link& link : problem_.ours.row(node, lane)) {
        if (partners_[link.node] != nobody) visit(lane, link, partners_[link.node]);
      }
    }
  }

  // The best free partner, or `nobody` if neither beliefs nor neighbours offer one.
  Node choose(Node node) {
    const Links& ours = problem_.ours;
    std::map<Node, double> scores;
    for (const Candidate& candidate : beliefs_[node]) {
      if (!taken_[candidate.node]) scores[candidate.node] = belief_weight * candidate.probability;
    }
    each_matched_link(node, [&](unsigned lane, const Link& /*link*/, Node partner) {
      if (scores.size() >= 4 * most_offered) return;
      for (const Node their : free_neighbours(partner, ours.opposite(lane)))
        scores.emplace(their, 0);
    });
    each_matched_link(node, [&](unsigned lane, const Link& link, Node partner) {
      for (auto& [their, score] : scores) {
        const Link* same = problem_.theirs.find(their, lane, partner);
        if (same != nullptr) score += std::log1p(model_.likelihood_ratio(link, *same));
      }
    });
    std::tuple best(-HUGE_VAL, std::uint64_t{0}, nobody);
    for (const auto& [their, score] : scores) {
      const double degrees = (1.0 + static_cast<double>(ours.of(node).size())) /
                             (1.0 + static_cast<double>(problem_.theirs.of(their).size()));
      best =
          std::max(best, {score - std::abs(std::log(degrees)), problem_.lot(node, their), their});
    }
    return std::get<2>(best);
  }

  const Problem& problem_;
  const EdgeModel& model_;
  std::span<const Candidates> beliefs_;
  std::vector<Node> partners_;
  std::vector<double> matched_neighbours_;
  std::vector<bool> taken_;
  std::priority_queue<std::tuple<double, std::uint64_t, Node>> waiting_;
  std::map<std::pair<Node, unsigned>, std::vector<Node>> free_;
};

}  // namespace

std::vector<Node> round_to_matching(const Problem& problem, const EdgeModel& model,
                                    std::span<const Candidates> beliefs,
                                    std::span<const std::uint8_t> our_sides,
                                    std::span<const std::uint8_t> their_sides,
                                    const Context& context) {
  Rounding rounding(problem, model, beliefs);
  rounding.take_sure_pairs();
  rounding.spread(context);
  for (const std::uint8_t side : {0, 1}) {
    rounding.guess_the_rest(our_sides, their_sides, side, context);
  }
  return rounding.partners();
}

}  // namespace nodekin::align
