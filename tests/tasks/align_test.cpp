#include "tasks/align/align.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <set>

#include "nodekin/error.hpp"
#include "support/graphs.hpp"
#include "support/results.hpp"
#include "tasks/align/evidence.hpp"

namespace nodekin::test {
namespace {

using namespace align;

struct Renamed {
  Graph graph;
  std::vector<Node> name_of;
};

// The graph with its nodes shuffled, and each edge dropped with some probability.
Renamed renamed(const Graph& graph, std::uint64_t seed, double drop = 0) {
  Random random(seed, 77);
  std::vector<Node> name_of = all_nodes(graph.nodes());
  random.shuffle(name_of);
  const auto weights = dense_weights(graph);
  std::vector<Edge> edges;
  for (const auto [one, other] : all_pairs(graph.nodes())) {
    if (weights[one][other] == 0 || (!graph.directed() && one > other)) continue;
    if (random.real() >= drop) edges.push_back({name_of[one], name_of[other], weights[one][other]});
  }
  return {make_graph(graph.nodes(), edges, graph.directed()), name_of};
}

struct Aligned {
  Buffer<Node> sources;
  Buffer<Node> targets;
  Buffer<double> confidences;

  bool operator==(const Aligned&) const = default;
  [[nodiscard]] double share_right(const std::vector<Node>& truth) const {
    double right = 0;
    for (std::size_t row = 0; row < sources.size(); ++row)
      right += truth[sources[row]] == targets[row] ? 1 : 0;
    return right / static_cast<double>(sources.size());
  }
};

Aligned aligned(const Graph& graph, const Graph& other, const Context& context = one_thread,
                const std::vector<Pair>& known = {}, const char* measure = "profile") {
  const Table table = align_graphs(graph, other, parse_measure(measure), known, context);
  return {std::get<NodeColumn>(table.columns[0].cells).nodes,
          std::get<NodeColumn>(table.columns[1].cells).nodes,
          std::get<Buffer<double>>(table.columns[2].cells)};
}

// The formula of beliefs.hpp, with the edges looked up one by one.
double odds_by_definition(const Problem& problem, const EdgeModel& model,
                          const std::vector<Belief>& beliefs, Node our, Node their, double power) {
  double odds = prior_of_any / problem.theirs.nodes() / prior_of_none;
  for (const auto& [alike, prior] : problem.alike[our]) {
    if (alike == their) odds += prior_of_alike * prior / prior_of_none;
  }
  for (unsigned lane = 0; lane < problem.ours.lanes(); ++lane) {
    for (const Link& link : problem.ours.row(our, lane)) {
      const Belief& belief = beliefs[link.node];
      const std::size_t back = problem.ours.find(link.node, problem.ours.opposite(lane), our) -
                               problem.ours.of(link.node).data();
      std::vector<double> heard;
      for (const Claim& claim : belief.claims) {
        const float* factors = &belief.factors[back * 4];
        const double excess =
            (claim.odds / factors[heard.size() + 1]) - (belief.floor / factors[0]);
        heard.push_back(excess * claim.available);
      }
      const double total = std::accumulate(heard.begin(), heard.end(), 1.0);
      double base = 1;
      std::array<double, 2> gains{};  // From other nodes, and from hubs.
      for (std::size_t index = 0; index < heard.size(); ++index) {
        const Node partner = belief.claims[index].node;
        const double recurs = model.recurrence(link) * heard[index] / total;
        base -= recurs;
        const Link* same = problem.theirs.find(their, lane, partner);
        if (same == nullptr) continue;
        const bool is_hub = problem.theirs.row(partner, problem.theirs.opposite(lane)).size() > 256;
        gains.at(is_hub ? 1 : 0) += recurs * model.likelihood_ratio(link, *same);
      }
      const double factor = (base + gains[0]) * (1 + (gains[1] / base));
      odds *= std::pow(factor, power * std::exp(0.3 * (link.level - 512) / levels_a_deviation));
    }
  }
  return odds;
}

// Three random claims for each node, all of them strong enough to be heard.
std::vector<Belief> random_beliefs(const Problem& problem, Random& random) {
  std::vector<Belief> beliefs(problem.ours.nodes());
  for (Node node = 0; node < beliefs.size(); ++node) {
    for (const Node their : {Node{0}, 1 + (node % 7), 8 + node}) {
      beliefs[node].claims.push_back({their, 1 + random.real(), 0.5 + (random.real() / 2)});
    }
    beliefs[node].floor = 0.1;
    beliefs[node].factors.resize(4 * problem.ours.of(node).size());
    for (float& factor : beliefs[node].factors) factor = static_cast<float>(1 + random.real());
  }
  return beliefs;
}

TEST(Align, WeighsEvidenceByItsFormula) {
  for (const bool directed : {false, true}) {
    for (const Node their_nodes : {50, 400}) {
      // Among 400 nodes, node 0 is a hub, which is probed and not scanned.
      Random random(their_nodes);
      std::vector<Edge> edges;
      for (Node node = 1; node < their_nodes; ++node) {
        edges.push_back({0, node, 1 + random.real()});
        edges.push_back({node, 0, 1 + random.real()});
        for (int edge = 0; edge < 3; ++edge)
          edges.push_back(
              {node, static_cast<Node>(random.below(their_nodes)), 3 * (1 - random.real())});
      }
      Problem problem{Links(random_graph(1, 30, 70, directed, Weights::log_normal), one_thread),
                      Links(make_graph(their_nodes, edges, directed), one_thread)};
      for (Node node = 0; node < 30; ++node)
        problem.alike.push_back({{node, 0.6}, {node + 1, 0.4}});
      EdgeModel model(problem.ours, problem.theirs);
      model.fit(all_nodes(30));
      const std::vector<Belief> beliefs = random_beliefs(problem, random);
      const std::vector<Bids> bids(their_nodes);
      Evidence evidence(problem, model, beliefs, bids);
      for (Node our = 0; our < 30; ++our) {
        const Belief belief = evidence.weigh(our, 0.5, 0);
        std::vector<double> all;
        for (Node their = 0; their < their_nodes; ++their)
          all.push_back(odds_by_definition(problem, model, beliefs, our, their, 0.5));
        ASSERT_GE(belief.claims.size(), 2U);
        for (const Claim& claim : belief.claims) EXPECT_NEAR(claim.odds / all[claim.node], 1, 1e-4);
        if (their_nodes != 50) continue;
        EXPECT_NEAR(belief.claims[0].odds / std::ranges::max(all), 1, 1e-4);
      }
    }
  }
}

TEST(Align, LearnsHowOftenEdgesRecur) {
  const Graph graph = random_graph(1, 300, 3000, true, Weights::unit);
  const Renamed copy = renamed(graph, 1, 0.3);
  const Links ours(graph, one_thread);
  const Links theirs(copy.graph, one_thread);
  EdgeModel model(ours, theirs);
  model.fit(copy.name_of);
  EXPECT_NEAR(model.recurrence(ours.all()[0]), 1.0 * copy.graph.edges() / graph.edges(), 0.005);
}

TEST(Align, RecoversANoisyCopyFromAnyMeasure) {
  for (const char* measure : {"profile", "redd", "resg", "lre"}) {
    for (const bool directed : {false, true}) {
      const Graph graph = random_graph(2, 150, 900, directed, Weights::log_normal);
      const Renamed copy = renamed(graph, 3, 0.05);
      const Aligned found = aligned(graph, copy.graph, one_thread, {}, measure);
      EXPECT_GE(found.share_right(copy.name_of), 0.95) << measure << directed;
      EXPECT_EQ(aligned(graph, copy.graph, {.threads = 3}, {}, measure), found);
    }
  }
}

TEST(Align, IsOneToOneOnAwkwardGraphs) {
  const auto& graphs = awkward_graphs();
  for (const auto& [name, graph] : graphs) {
    for (const auto& [other_name, other] : graphs) {
      SCOPED_TRACE(testing::Message() << name << " with " << other_name);
      if (graph.directed() != other.directed() || graph.weighted() != other.weighted() ||
          graph.edges() == 0 || other.edges() == 0) {
        EXPECT_THROW(aligned(graph, other), Error);
        continue;
      }
      const Aligned found = aligned(graph, other);
      EXPECT_EQ(std::set(found.targets.begin(), found.targets.end()).size(),
                std::min(graph.nodes(), other.nodes()));
      EXPECT_EQ(found.sources.size(), std::min(graph.nodes(), other.nodes()));
      for (const double confidence : found.confidences)
        EXPECT_TRUE(confidence >= 0 && confidence <= 1) << confidence;
    }
  }
}

TEST(Align, IsNoSurerThanSymmetryAllows) {
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    const Graph graph = random_graph(seed, 7, 8, false, Weights::unit);
    const auto weights = dense_weights(graph);
    std::vector<std::set<Node>> orbits(7);
    const std::vector<Pair> pairs = all_pairs(7);
    std::vector<Node> image = all_nodes(7);
    for (bool more = true; more; more = std::ranges::next_permutation(image).found) {
      const auto is_kept = [&](Pair pair) {
        return weights[pair.source][pair.target] == weights[image[pair.source]][image[pair.target]];
      };
      if (!std::ranges::all_of(pairs, is_kept)) continue;
      for (Node node = 0; node < 7; ++node) orbits[node].insert(image[node]);
    }
    const Aligned found = aligned(graph, renamed(graph, seed).graph);
    for (Node node = 0; node < 7; ++node)
      EXPECT_LE(found.confidences[node], 1.0 / static_cast<double>(orbits[node].size()));
  }
}

// Nothing but node order could tell one leaf of a star from another.
TEST(Align, GainsNothingFromNodeOrder) {
  for (const Node leaves : {4, 20, 300}) {
    std::vector<Edge> edges;
    for (Node leaf = 1; leaf <= leaves; ++leaf) edges.push_back({0, leaf});
    const Graph star = make_graph(leaves + 1, edges);
    double fixed_leaves = 0;
    for (std::uint64_t seed = 0; seed < 50; ++seed) {
      const Aligned found = aligned(star, star, {.threads = 1, .seed = seed});
      ASSERT_EQ(found.targets[0], 0U);
      fixed_leaves += (found.share_right(all_nodes(leaves + 1)) * (leaves + 1)) - 1;
    }
    // A random permutation fixes one element on average, with a variance of one.
    EXPECT_NEAR(fixed_leaves / 50, 1, 0.5) << leaves;
  }
}

TEST(Align, SpreadsFromKnownPairsWhereSignaturesAllTie) {
  std::vector<Edge> edges;
  for (Node node = 0; node < 500; ++node) edges.push_back({node, (node + 1) % 500});
  const Graph ring = make_graph(500, edges);
  // An isolated node keeps it from being an exact copy, which colours alone would match.
  const Renamed copy = renamed(make_graph(501, edges), 1);
  const Aligned found =
      aligned(ring, copy.graph, one_thread, {{7, copy.name_of[7]}, {8, copy.name_of[8]}});
  EXPECT_EQ(found.share_right(copy.name_of), 1);
  EXPECT_EQ(found.confidences[7], 1);
}

Graph grid_graph(Node side) {
  std::vector<Edge> edges;
  for (Node node = 0; node < side * side; ++node) {
    if ((node + 1) % side != 0) edges.push_back({node, node + 1});
    if (node >= side) edges.push_back({node - side, node});
  }
  return make_graph(side * side, edges);
}

// Far from the known pair, the grid's mirror images look as good as the truth.
TEST(Align, MatchesAnExactCopyOfANearlySymmetricGraph) {
  const Graph grid = grid_graph(30);
  const Renamed copy = renamed(grid, 1);
  const Aligned found = aligned(grid, copy.graph, one_thread, {{1, copy.name_of[1]}});
  EXPECT_EQ(found.share_right(copy.name_of), 1);
  EXPECT_GT(std::ranges::min(found.confidences), 0.99);
}

TEST(Align, PicksOneImageOfASymmetricCopyAndSaysThatOthersAreAsGood) {
  const Graph grid = grid_graph(30);
  const Graph copy = renamed(grid, 1).graph;
  const Aligned found = aligned(grid, copy);
  for (Node node = 0; node < grid.nodes(); ++node) {
    for (const Node other : grid.out().neighbours(node)) {
      ASSERT_TRUE(copy.out().contains(found.targets[node], found.targets[other]));
    }
  }
  EXPECT_EQ(std::ranges::max(found.confidences), 0.25);
}

// A shifted patch keeps its own edges, so only a search for decoys can show it to be a guess.
TEST(Align, IsNoSurerThanItIsRightOnNoisyLattices) {
  std::vector<Edge> edges;
  for (Node node = 0; node < 900; ++node) {
    for (const Node step : {1, 30, 31}) edges.push_back({node, (node + step) % 900});
  }
  for (const Graph& lattice : {grid_graph(30), make_graph(900, edges)}) {
    const Renamed first = renamed(lattice, 1, 0.05);
    const Renamed second = renamed(lattice, 2, 0.05);
    std::vector<Node> truth(900);
    for (Node node = 0; node < 900; ++node) truth[first.name_of[node]] = second.name_of[node];
    const std::vector<Pair> known = {{first.name_of[0], second.name_of[0]}};
    const Aligned found = aligned(first.graph, second.graph, one_thread, known);
    double confidently_wrong = 0;
    for (Node node = 0; node < 900; ++node) {
      if (found.confidences[node] >= 0.9 && found.targets[node] != truth[node]) ++confidently_wrong;
    }
    EXPECT_LE(confidently_wrong, 9);
    EXPECT_EQ(found.confidences[known[0].source], 1);
    EXPECT_EQ(aligned(first.graph, second.graph, {.threads = 3}, known), found);
  }
}

TEST(Align, StaysSureOfAVeryNoisyCopyThatHasNoLookalikes) {
  const Graph graph = random_graph(5, 300, 3000, true, Weights::log_normal);
  const Aligned found = aligned(renamed(graph, 1, 0.2).graph, renamed(graph, 2, 0.2).graph);
  EXPECT_GE(std::ranges::count_if(found.confidences, [](double one) { return one >= 0.9; }), 270);
}

// Matches need more than the usual rounds to reach the middle, and most nodes then rest.
TEST(Align, BeliefsStillSpreadWhileOtherNodesRest) {
  std::vector<Edge> edges;
  Random random(1);
  for (Node node = 0; node < 400; ++node) {
    for (const Node step : {1, 2, 3}) {
      edges.push_back({node, (node + step) % 400, std::exp(random.normal())});
    }
  }
  const Graph ring = make_graph(400, edges, true);
  Problem problem{Links(ring, one_thread), Links(ring, one_thread), std::vector<Candidates>(400),
                  std::vector(400, nobody), 1};
  for (Node node = 0; node < 6; ++node) problem.known[node] = node;
  EdgeModel model(problem.ours, problem.theirs);
  std::size_t rounds = 0;
  const Context counting{.threads = 1, .on_progress = [&](std::string_view, double) { ++rounds; }};
  const Beliefs beliefs = propagate_beliefs(problem, model, counting);
  EXPECT_GT(rounds, 20U);
  for (Node node = 0; node < 400; ++node) EXPECT_EQ(best_of(beliefs.likeliest[node]).node, node);
}

TEST(Align, KeepsAKnownPairAgainstTheEvidence) {
  const Graph graph = random_graph(4, 100, 600, true, Weights::log_normal);
  const Aligned found = aligned(graph, graph, one_thread, {{0, 1}, {0, 1}});
  EXPECT_EQ(found.targets[0], 1U);
  EXPECT_GE(found.share_right(all_nodes(100)), 0.95);
  EXPECT_THROW(aligned(graph, graph, one_thread, {{0, 1}, {0, 2}}), Error);
  EXPECT_THROW(aligned(graph, graph, one_thread, {{0, 1}, {2, 1}}), Error);
  EXPECT_THROW(aligned(graph, graph, one_thread, {{0, 100}}), Error);
}

TEST(Align, DoubtsUnrelatedGraphs) {
  const Aligned found = aligned(random_graph(1, 300, 900, false, Weights::unit),
                                random_graph(2, 300, 900, false, Weights::unit));
  EXPECT_LT(std::ranges::count_if(found.confidences, [](double one) { return one >= 0.9; }), 15);
}

}  // namespace
}  // namespace nodekin::test
