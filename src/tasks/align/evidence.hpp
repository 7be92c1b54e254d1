// One step of belief propagation: a node's odds for its partner, from its neighbours' beliefs.
// beliefs.hpp gives the formula.
#pragma once

#include <vector>

#include "tasks/align/beliefs.hpp"

namespace nodekin::align {

/// A possible partner. Odds are against the node's having none of its listed partners.
struct Claim {
  Node node;
  double odds;       ///< By signature and neighbours.
  double available;  ///< The chance that no other node takes it.
};

struct Belief {
  std::vector<Claim> claims;
  /// The odds of a node that nothing supports.
  double floor = 0;
  /// For each link, the factor that it contributed to the floor, and then to each claim's odds.
  std::vector<float> factors;
};

/// The bids for one node of the second graph. The highest is kept apart, because subtracting it
/// from a sum would lose the rest.
struct Bids {
  Node leader = nobody;
  double highest = 0;
  double rest = 0;

  void add(Node bidder, double bid) {
    rest += std::min(bid, highest);
    if (bid > highest) *this = {bidder, bid, rest};
  }
  /// The chance that nobody else takes the node. `own` is what `bidder` added.
  [[nodiscard]] double available_to(Node bidder, double own = 0) const {
    return 1 / (1 + (bidder == leader ? rest : highest + std::max(0.0, rest - own)));
  }
};

/// Holds one thread's scratch space.
class Evidence {
 public:
  Evidence(const Problem& problem, const EdgeModel& model, std::span<const Belief> beliefs,
           std::span<const Bids> bids);

  /// `power` tempers the edges' factors. Candidates are dropped if they are less than `least` times
  /// as likely as the best, and so is `barred`.
  Belief weigh(Node node, float power, double least, Node barred = nobody);

 private:
  // What is known of one node of the second graph while a node of the first is weighed.
  struct Accumulator {
    float log_odds = 0;
    float gain = 0;           // From the current link.
    std::uint32_t place = 0;  // 0 if it is not in `met_`, and otherwise its place from 1.
  };
  // A link's factor for one candidate, if that is above the link's factor for all the others.
  struct Support {
    std::uint32_t link;
    Node node;
    float log_factor;
  };
  struct Ranked {
    float log_odds;
    Node node;
  };

  Accumulator& meet(Node their);
  void listen(Node node, unsigned lane, const Link& link);
  bool add_link(std::uint32_t index, unsigned lane, const Link& link, float power, bool of_hubs);
  void keep_best(Node node, std::size_t count, double least);
  Belief conclude(Node node, double least);

  const Problem& problem_;
  const EdgeModel& model_;
  std::span<const Belief> beliefs_;
  std::span<const Bids> bids_;
  std::vector<Accumulator> accumulators_;
  std::vector<Node> met_;
  std::vector<Node> gainers_;
  std::vector<Support> supports_;
  std::vector<float> log_bases_;  // For each link, its factor for a node that it does not support.
  std::vector<Ranked> best_;
  Candidates message_;
};

}  // namespace nodekin::align
