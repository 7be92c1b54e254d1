#include "tasks/align/evidence.hpp"

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <utility>

namespace nodekin::align {
namespace {

// A neighbour's candidates are ignored below this probability.
constexpr double least_heard = 0.04;
// An edge one standard deviation heavier has e to this power times the say.
constexpr double say_of_weight = 0.3;
// A node with more links than this proposes no candidates, and only supports the best of those that
// others proposed. Otherwise a hub would cost the square of its degree. Its support comes last, as
// a factor of its own.
constexpr std::size_t hub_degree = 256;
constexpr std::size_t probed_at_hubs = 48;

// Keeps the order of log odds, and their exponentials within a double.
double compressed(double log_odds) {
  constexpr double linear = 100;
  return log_odds <= linear ? log_odds : linear + (10 * std::log1p((log_odds - linear) / 10));
}

}  // namespace

Evidence::Evidence(const Problem& problem, const EdgeModel& model, std::span<const Belief> beliefs,
                   std::span<const Bids> bids)
    : problem_(problem),
      model_(model),
      beliefs_(beliefs),
      bids_(bids),
      accumulators_(problem.theirs.nodes()) {}

Evidence::Accumulator& Evidence::meet(Node their) {
  Accumulator& sum = accumulators_[their];
  if (sum.place == 0) {
    met_.push_back(their);
    sum.place = static_cast<std::uint32_t>(met_.size());
  }
  return sum;
}

// Sets `message_` to what the link's other end believes without `node`.
void Evidence::listen(Node node, unsigned lane, const Link& link) {
  const Links& ours = problem_.ours;
  const Belief& belief = beliefs_[link.node];
  message_.clear();
  const float* factors = nullptr;
  if (!belief.factors.empty()) {
    const auto back = ours.find(link.node, ours.opposite(lane), node) - ours.of(link.node).data();
    factors = &belief.factors[back * (belief.claims.size() + 1)];
  }
  double total = 1;
  for (const Claim& claim : belief.claims) {
    // Only what is above the floor says anything. Without that, a candidate that only `node` had
    // proposed would come back as an echo.
    const double odds = factors == nullptr ? claim.odds
                                           : (claim.odds / factors[message_.size() + 1]) -
                                                 (belief.floor / factors[0]);
    message_.push_back({claim.node, std::max(odds, 0.0) * claim.available});
    total += message_.back().probability;
  }
  for (Candidate& heard : message_) heard.probability /= total;
  std::erase_if(message_, [](const Candidate& heard) { return heard.probability < least_heard; });
}

// Adds the support of the message's hubs, or else of its other candidates. True if it has a hub.
bool Evidence::add_link(std::uint32_t index, unsigned lane, const Link& link, float power,
                        bool of_hubs) {
  power *= static_cast<float>(
      std::exp(say_of_weight * (link.level - (levels / 2.0)) / levels_a_deviation));
  const float recurrence = model_.recurrence(link);
  float base = 1;
  for (const Candidate& heard : message_)
    base -= recurrence * static_cast<float>(heard.probability);
  log_bases_[index] = power * std::log(base);
  bool has_hub = false;
  const unsigned back = problem_.theirs.opposite(lane);
  for (const Candidate& heard : message_) {
    const float weight = recurrence * static_cast<float>(heard.probability) / base;
    const auto support = [&](const Link& their) {
      Accumulator& sum = meet(their.node);
      if (sum.gain == 0) gainers_.push_back(their.node);
      sum.gain += weight * model_.likelihood_ratio(link, their);
    };
    const std::span<const Link> row = problem_.theirs.row(heard.node, back);
    const bool is_hub = row.size() > hub_degree;
    has_hub = has_hub || is_hub;
    if (is_hub != of_hubs) continue;
    if (!is_hub) {
      std::ranges::for_each(row, support);
      continue;
    }
    for (const Ranked& probed : best_) {
      if (const Link* their = problem_.theirs.find(heard.node, back, probed.node)) support(*their);
    }
  }
  for (const Node their : gainers_) {
    Accumulator& sum = accumulators_[their];
    const float log_factor = power * std::log(1 + std::exchange(sum.gain, 0.0F));
    sum.log_odds += log_factor;
    supports_.push_back({index, their, log_factor});
  }
  gainers_.clear();
  return has_hub;
}

// Sets `best_` to the best of the nodes met so far, allowing for the bids of other nodes. It leaves
// out those that are less than `least` times as likely as the first.
void Evidence::keep_best(Node node, std::size_t count, double least) {
  const auto better = [&](const Ranked& first, const Ranked& second) {
    if (first.log_odds != second.log_odds) return first.log_odds > second.log_odds;
    return problem_.lot(node, first.node) < problem_.lot(node, second.node);
  };
  const double margin = std::log(least);
  double threshold = -FLT_MAX;
  best_.clear();
  for (const Node their : met_) {
    Ranked next{accumulators_[their].log_odds, their};
    if (next.log_odds < threshold) continue;
    next.log_odds += static_cast<float>(std::log(bids_[their].available_to(node)));
    if (next.log_odds < threshold) continue;
    best_.insert(std::ranges::upper_bound(best_, next, better), next);
    threshold = std::max(threshold, best_.front().log_odds + margin);
    while (best_.size() > count || best_.back().log_odds < threshold) best_.pop_back();
    if (best_.size() == count) threshold = best_.back().log_odds;
  }
}

Belief Evidence::conclude(Node node, double least) {
  keep_best(node, most_claims, least);
  if (best_.empty()) return {};
  // So far the odds are against a node that nothing supports. The shift makes them odds against
  // having no partner.
  double shift = std::log(prior_of_any / prior_of_none / problem_.theirs.nodes());
  for (const float log_base : log_bases_) shift += log_base;
  double highest = -HUGE_VAL;
  for (const Ranked& one : best_)
    highest = std::max(highest, accumulators_[one.node].log_odds + shift);
  shift += compressed(highest) - highest;

  Belief belief{.floor = std::exp(shift)};
  const std::size_t count = best_.size() + 1;
  belief.factors.reserve(log_bases_.size() * count);
  for (const float log_base : log_bases_) {
    belief.factors.insert(belief.factors.end(), count, std::exp(log_base));
  }
  for (const Node their : met_) accumulators_[their].place = 0;
  for (const Ranked& one : best_) {
    Accumulator& sum = accumulators_[one.node];
    belief.claims.push_back(
        {one.node, std::exp(sum.log_odds + shift), bids_[one.node].available_to(node)});
    sum.place = static_cast<std::uint32_t>(belief.claims.size());
  }
  for (const Support& support : supports_) {
    const std::uint32_t place = accumulators_[support.node].place;
    if (place != 0) belief.factors[(support.link * count) + place] *= std::exp(support.log_factor);
  }
  return belief;
}

Belief Evidence::weigh(Node node, float power, double least, Node barred) {
  for (const Node their : met_) accumulators_[their] = {};
  met_.clear();
  supports_.clear();
  const Links& ours = problem_.ours;
  log_bases_.assign(ours.of(node).size(), 0);
  for (const Candidate& alike : problem_.alike[node]) {
    meet(alike.node).log_odds = static_cast<float>(
        std::log1p(alike.probability * problem_.theirs.nodes() * prior_of_alike / prior_of_any));
  }
  if (barred != nobody) meet(barred).log_odds = -HUGE_VALF;
  std::vector<std::pair<std::uint32_t, unsigned>> with_hubs;
  std::uint32_t index = 0;
  for (unsigned lane = 0; lane < ours.lanes(); ++lane) {
    for (const Link& link : ours.row(node, lane)) {
      listen(node, lane, link);
      if (add_link(index, lane, link, power, false)) with_hubs.emplace_back(index, lane);
      ++index;
    }
  }
  if (!with_hubs.empty()) keep_best(node, probed_at_hubs, 0);
  for (const auto& [place, lane] : with_hubs) {
    listen(node, lane, ours.of(node)[place]);
    add_link(place, lane, ours.of(node)[place], power, true);
  }
  return conclude(node, least);
}

}  // namespace nodekin::align
