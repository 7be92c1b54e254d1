// Searches against whole rows, on graphs large enough to take each shortcut, and full of ties.
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/random.hpp"
#include "nodekin/generate.hpp"
#include "nodekin/query.hpp"
#include "overlap/reference.hpp"
#include "overlap/searches.hpp"
#include "support/counted.hpp"
#include "support/graphs.hpp"
#include "support/work.hpp"

namespace nodekin::test {
namespace {

// Joins each node to some of a few hubs, and to about `extra` others.
Graph hub_graph(Node nodes, Node hubs, double extra, bool directed, double (*weight)(Random&)) {
  Random random(nodes, hubs);
  std::vector<Edge> edges;
  for (Node node = 0; node < nodes; ++node) {
    for (Node hub = 0; hub < hubs; ++hub) {
      if (hubs > 1 && random.below(2) == 0) continue;
      edges.push_back({node, 7 + (31 * hub), weight(random)});
      if (directed && random.below(3) != 0) edges.push_back({7 + (31 * hub), node, weight(random)});
    }
    if (random.real() < extra) {
      edges.push_back({node, static_cast<Node>(random.below(nodes)), weight(random)});
    }
  }
  return make_graph(nodes, edges, directed);
}

double unit(Random& /*random*/) { return 1; }
double tenths(Random& random) { return 0.1 * static_cast<double>(1 + random.below(3)); }
double log_normal(Random& random) { return std::exp(random.normal()); }

void expect_exact_always(const Graph& graph) {
  std::vector<std::string> measures = {"pa", "ch2", "mi"};
  for (const std::string& name : overlap_names()) {
    if (graph.weighted() && name[0] != 'w' && !graph.directed()) continue;
    measures.push_back(graph.directed() ? name + ":direction=path" : name);
  }
  if (graph.directed()) {
    measures.insert(measures.end(),
                    {"aa:direction=out", "hpi:direction=in", "wjaccard:direction=in"});
  }
  for (const std::string& measure : measures) {
    expect_exact(graph, measure, varied_selections(graph, measure));
  }
}

TEST(OverlapSearch, IsExactOnAPowerLawGraph) {
  expect_exact_always(to_graph(generate(PowerLaw{.nodes = 700, .edges_per_node = 3, .spread = 0})));
}

TEST(OverlapSearch, IsExactOnADenseGraph) {
  std::vector<Edge> edges;
  for (Node node = 0; node < 150; ++node) {
    for (Node other = 0; other < node; ++other) {
      if (mix_bits((node * 150) + other) % 300 < node) edges.push_back({node, other});
    }
  }
  expect_exact_always(make_graph(150, edges));
}

// Its rows of bits span several blocks, and its sources have many groups of neighbours.
TEST(OverlapSearch, IsExactOnALargerDenseGraph) {
  const Graph graph = random_graph(2, 600, 30'000, false, Weights::unit);
  for (const char* measure : {"aa", "ra", "wcn", "jaccard"}) {
    expect_exact(graph, measure, {{.count = 10}, {.count = 3}, {.count = 200, .overall = true}});
  }
}

// On a chessboard every two squares that a rook cannot join have the same bound.
TEST(OverlapSearch, IsExactWhenAllBoundsTie) {
  constexpr Node side = 22;
  std::vector<Edge> edges;
  for (Node node = 0; node < side * side; ++node) {
    for (Node other = 0; other < node; ++other) {
      if (node / side == other / side || node % side == other % side)
        edges.push_back({node, other});
    }
  }
  expect_exact(make_graph(side * side, edges), "aa", {{.count = 5}, {.count = 5}});
}

TEST(OverlapSearch, IsExactBesideOneHub) {
  for (const auto weight : {unit, tenths, log_normal}) {
    expect_exact_always(hub_graph(260, 1, 0.4, false, weight));
  }
}

TEST(OverlapSearch, IsExactAmongTwinsOfAFewHubs) {
  expect_exact_always(hub_graph(300, 3, 0.3, false, unit));
}

TEST(OverlapSearch, IsExactWithDirection) {
  expect_exact_always(hub_graph(250, 3, 0.8, true, unit));
  expect_exact_always(hub_graph(250, 1, 0.5, true, tenths));
}

// Every node has one degree, so node order alone says which end takes a pair.
TEST(OverlapSearch, IsExactOnARegularGraph) {
  constexpr Node nodes = 307;
  std::vector<Edge> edges;
  for (Node node = 0; node < nodes; ++node) {
    for (const Node step : {1, 5, 40}) edges.push_back({node, (node + step) % nodes});
  }
  expect_exact_always(make_graph(nodes, edges));
}

// Enough lists for the epochs to wrap around several times.
TEST(OverlapSearch, IsExactOnALargerGraph) {
  const Graph graph = to_graph(generate(PowerLaw{.nodes = 9000, .edges_per_node = 6, .spread = 0}));
  for (const char* measure : {"aa", "jaccard"}) {
    expect_exact(graph, measure, {{.count = 10}, {.count = 500, .overall = true}});
  }
}

// At a floor that many pairs nearly reach, leaving out the longest lists is tried and given up.
TEST(OverlapSearch, IsExactWhenManyTargetsComeClose) {
  const Graph graph = random_graph(1, 200, 9000, false, Weights::unit);
  expect_exact(graph, "cn", {{.count = 5, .min_score = 12}, {.count = 5000, .overall = true}});
}

std::vector<Node> targets_of(const CountedRanking& ranking) {
  std::vector<Node> targets;
  for (const Result& result : ranking.results) targets.push_back(result.target);
  return targets;
}

// The hub's posting list is longer than epoch marks can take. Following every wedge of this many
// leaves would read 40,000 entries for each, and the tests below allow 20.
constexpr Node leaves = 40'000;
constexpr std::uint64_t linear_work = std::uint64_t{20} * leaves;

Graph large_star(double weight) {
  std::vector<Edge> edges;
  for (Node leaf = 1; leaf <= leaves; ++leaf) edges.push_back({0, leaf, weight});
  return make_graph(leaves + 1, edges);
}

TEST(OverlapSearch, SettlesTheTiesOfALargeStarInLinearWork) {
  for (const double weight : {1.0, 0.1}) {
    const Graph star = large_star(weight);
    for (const char* measure : {"waa", "wjaccard", "ch2", "mi", "pa"}) {
      SCOPED_TRACE(measure);
      const Prepared prepared(star, parse_measure(measure));
      const CountedRanking each = counted_predict(prepared, {.count = 2});
      ASSERT_LT(each.work, linear_work);
      ASSERT_EQ(each.results.size(), 2 * leaves);
      EXPECT_EQ(each.results.front().target, 2U);
      EXPECT_EQ(each.results.back().target, 2U);
      const CountedRanking best = counted_predict(prepared, {.count = 3, .overall = true});
      ASSERT_LT(best.work, linear_work);
      EXPECT_EQ(targets_of(best), (std::vector<Node>{2, 3, 4}));
    }
  }
}

// Each pair is taken from one end, and the other end must not read its way past it.
TEST(OverlapSearch, SettlesTheTiesOfManyTwinsInLinearWork) {
  for (const Node hubs : {1, 2}) {
    std::vector<Edge> edges;
    for (Node twin = 0; twin < leaves; ++twin) {
      for (Node hub = 0; hub < hubs; ++hub) edges.push_back({twin, leaves + hub});
    }
    const Prepared prepared(make_graph(leaves + hubs, edges), parse_measure("jaccard"));
    const CountedRanking best = counted_predict(prepared, {.count = 3, .overall = true});
    ASSERT_LT(best.work, linear_work) << hubs;
    EXPECT_EQ(targets_of(best), (std::vector<Node>{1, 2, 3}));
  }
}

// The candidates come last in the hub's posting list.
TEST(OverlapSearch, FollowsOnlyTheWedgesThatEndAtCandidates) {
  const Graph star = large_star(0.1);
  for (const char* measure : {"aa", "jaccard", "waa", "ch2", "mi", "pa"}) {
    const CountedRanking each = counted_predict(Prepared(star, parse_measure(measure)),
                                                {.count = 1, .candidates = {{leaves - 1, leaves}}});
    ASSERT_LT(each.work, linear_work) << measure;
    ASSERT_EQ(each.results.size(), leaves) << measure;
    EXPECT_EQ(std::ranges::count(targets_of(each), leaves - 1), leaves - 1) << measure;
  }
}

// The tests of exactness above would also pass if the search pruned nothing.
TEST(OverlapSearch, AThresholdOverAllSourcesSkipsMostWedges) {
  const Graph graph = to_graph(generate(PowerLaw{.nodes = 9000, .edges_per_node = 6, .spread = 0}));
  std::uint64_t wedges = 0;
  for (Node node = 0; node < graph.nodes(); ++node) {
    wedges += std::uint64_t{graph.out().degree(node)} * graph.out().degree(node);
  }
  for (const char* measure : {"cn", "aa"}) {
    const Prepared prepared(graph, parse_measure(measure));
    EXPECT_LT(counted_predict(prepared, {.count = 20, .overall = true}).work, wedges / 10)
        << measure;
  }
}

TEST(OverlapStrategies, HubsAreNotReadForEachSource) {
  const Graph hubs = hub_graph(3000, 3, 0.3, false, unit);
  EXPECT_LT(share_of_work(Strategy::planned_search, hubs, "aa", {}), 0.1);
  EXPECT_LT(share_of_work(Strategy::shared_lists, hubs, "aa", {}), 0.1);
  const Graph weighted = hub_graph(3000, 3, 0.3, false, log_normal);
  EXPECT_LT(
      share_of_work(Strategy::candidate_mask, weighted, "waa", {.candidates = every(100, 3000)}),
      0.1);
}

TEST(OverlapStrategies, TheBestPairsOverallSkipListsAndTheirStarts) {
  const Graph graph = to_graph(generate(PowerLaw{.nodes = 9000, .edges_per_node = 6, .spread = 0}));
  const Selection best{.count = 20, .overall = true};
  EXPECT_LT(share_of_work(Strategy::max_score, graph, "aa", best), 0.8);
  EXPECT_LT(share_of_work(Strategy::lower_degree_end, graph, "jaccard", best), 0.8);
}

TEST(OverlapStrategies, PairsWithManyCommonNeighboursRankTheRowOnce) {
  const Prepared prepared(random_graph(3, 120, 3000, false, Weights::unit), parse_measure("aa"));
  const std::vector<Pair> pairs = all_pairs(120);
  const Counted with;
  const Counted without(Strategy::ranked_row);
  const auto bits = [&](const Counted& run) {
    return bits_of(std::get<Buffer<double>>(prepared.score(pairs, run.context())[0].cells));
  };
  EXPECT_EQ(bits(with), bits(without));
  EXPECT_GT(with.work(Strategy::ranked_row), pairs.size() / 2);
  EXPECT_EQ(without.work(Strategy::ranked_row), 0);
}

// These read the same entries, only faster.
TEST(OverlapStrategies, EachAccumulatorRunsWhereItSuits) {
  const Graph sparse = random_graph(1, 3000, 12'000, false, Weights::unit);
  EXPECT_LT(share_of_work(Strategy::epoch_marks, sparse, "aa", {}), 1.5);
  EXPECT_EQ(share_of_work(Strategy::list_prefetch, sparse, "aa", {}), 1);
  const Graph middling = random_graph(2, 4000, 100'000, false, Weights::unit);
  EXPECT_LE(share_of_work(Strategy::dense_rows, middling, "aa", {}), 1.05);
  const Graph dense = random_graph(2, 600, 30'000, false, Weights::unit);
  EXPECT_LE(share_of_work(Strategy::bit_counts, dense, "cn", {}), 1.05);
  EXPECT_LE(share_of_work(Strategy::bit_bounds, dense, "aa", {}), 1.05);
  EXPECT_LE(share_of_work(Strategy::dense_accumulator, dense, "ch2", {}), 1.05);
}

}  // namespace
}  // namespace nodekin::test
