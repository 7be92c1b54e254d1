// Splits and non-edges: what is hidden, how it is drawn, and that nothing of it stays behind.
#include "graph/split.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <set>

#include "eval/reference.hpp"
#include "graph/non_edges.hpp"
#include "nodekin/error.hpp"
#include "support/graphs.hpp"

namespace nodekin::test {
namespace {

using Pairs = std::vector<Pair>;

Pairs hidden(const Split& split) { return edge_list(split.held_out, split.whole.directed(), {}); }

bool connects(const Graph& graph, Pair pair) {
  std::set<Node> seen{pair.source};
  for (std::vector<Node> open{pair.source}; !open.empty();) {
    const auto row = graph.undirected({}).neighbours(open.back());
    open.pop_back();
    std::ranges::copy_if(row, std::back_inserter(open),
                         [&](Node node) { return seen.insert(node).second; });
  }
  return seen.contains(pair.target);
}

Graph timed_graph(const std::vector<Edge>& edges, const Buffer<double>& times,
                  const BuildOptions& options = {}) {
  Records records{.times = times};
  for (const auto [source, target, weight] : edges) {
    records.sources.push_back(source);
    records.targets.push_back(target);
    records.weights.push_back(weight);
  }
  return build_graph(make_graph(5, {}).node_set(), records, options);
}

TEST(Split, PartsTheEdgesAndKeepsTheirWeights) {
  for (const auto& [name, graph] : awkward_graphs()) {
    SCOPED_TRACE(name);
    const Offset count = share_of_edges(graph, 0.3);
    const Split split = random_split(graph, count, false, Random(1), {});
    EXPECT_EQ(hidden(split).size(), count);
    auto expected = dense_weights(graph);
    for (const auto [source, target] : hidden(split)) {
      EXPECT_NE(std::exchange(expected[source][target], 0), 0);
      if (!graph.directed()) expected[target][source] = 0;
    }
    EXPECT_EQ(dense_weights(split.training), expected);
  }
}

TEST(Split, RoundsItsShareUpButNotForRoundingError) {
  std::vector<Edge> path(100);
  for (Node node = 0; node < 100; ++node) path[node] = {node, node + 1};
  EXPECT_EQ(share_of_edges(make_graph(101, path), 0.07), 7);
  EXPECT_EQ(share_of_edges(make_graph(101, path), 0.0701), 8);
}

TEST(Split, HidesEachEdgeEquallyOften) {
  const Graph graph = make_graph(5, {{0, 1}, {0, 2}, {0, 3}, {1, 2}, {3, 4}});
  std::map<Pair, int> counts;
  for (std::uint64_t run = 0; run < 5000; ++run) {
    for (const Pair pair : hidden(random_split(graph, 2, false, Random(1, run), {})))
      ++counts[pair];
  }
  for (const Pair pair : edges_of(graph)) EXPECT_NEAR(counts[pair], 2000, 140);
}

TEST(Split, KeepConnectedIsRemovingEdgesOneByOneAndSkippingBridges) {
  for (const auto& [name, graph] : awkward_graphs()) {
    SCOPED_TRACE(name);
    Pairs order = edges_of(graph);
    Random random(3);
    for (std::size_t place = 0; place < order.size(); ++place) {
      std::swap(order[place], order[place + random.below(order.size() - place)]);
    }
    const Offset count = share_of_edges(graph, 0.5);
    Pairs removed;
    for (const Pair edge : order) {
      if (removed.size() == count) break;
      removed.push_back(edge);
      if (!connects(listed_split(graph, removed, {}).training, edge)) removed.pop_back();
    }
    std::ranges::sort(removed);
    EXPECT_EQ(hidden(random_split(graph, count, true, Random(3), {})), removed);
  }
}

TEST(Split, KeepConnectedNeverStrandsANode) {
  const Graph graph = make_graph(4, {{0, 1}, {1, 2}, {2, 0}, {2, 3}});
  for (std::uint64_t seed = 0; seed < 50; ++seed) {
    const Pairs pairs = hidden(random_split(graph, 3, true, Random(seed), {}));
    ASSERT_EQ(pairs.size(), 1);
    EXPECT_NE(pairs[0].target, 3);
  }
}

TEST(Split, ListedPairsNeedNotBeEdges) {
  const Pairs pairs{{1, 0}, {0, 1}, {2, 2}, {3, 0}};
  const Split split = listed_split(make_graph(4, {{0, 1}, {1, 2}}), pairs, {});
  EXPECT_EQ(hidden(split), (Pairs{{0, 1}, {0, 3}}));
  EXPECT_EQ(edges_of(split.training), (Pairs{{1, 2}}));
  EXPECT_EQ(edges_of(split.whole), (Pairs{{0, 1}, {0, 3}, {1, 2}}));
}

TEST(Split, TemporalHidesNewEdgesAndLaterRepeats) {
  const Graph graph = timed_graph({{1, 0, 100}, {0, 1, 2}, {1, 2, 3}, {4, 3}, {2, 3}, {0, 1, 4}},
                                  {9, 1, 2, 7, 7, 6});
  const Split split = temporal_split(graph, 1, {});
  EXPECT_EQ(hidden(split), (Pairs{{2, 3}, {3, 4}}));
  EXPECT_EQ(dense_weights(split.training), dense_weights(make_graph(5, {{0, 1, 6}, {1, 2, 3}})));
  EXPECT_EQ(split.training.build_report().events.times, (Buffer<double>{1, 2, 6}));
}

TEST(Split, ARecordThatAddsNoEdgeDatesNone) {
  for (const double weight : {0, -1}) {
    const Graph graph = timed_graph({{0, 1}, {1, 2}, {2, 3}, {0, 2, weight}, {0, 2}},
                                    {1, 1, 1, 1, 2}, {.negative = Negative::skip});
    EXPECT_EQ(hidden(temporal_split(graph, 1, {})), (Pairs{{0, 2}}));
  }
}

TEST(Split, TemporalNeedsTimesThatDiffer) {
  EXPECT_THROW(temporal_split(make_graph(3, {{0, 1}, {1, 2}}), 1, {}), Error);
  EXPECT_THROW(temporal_split(timed_graph({{0, 1}, {1, 2}}, {5, 5}), 1, {}), Error);
}

TEST(Split, TheTrainingGraphsOriginKnowsNothingOfTheRest) {
  const Graph graph = timed_graph({{0, 1, 5}, {1, 2, 5}, {2, 3, -1}, {2, 3, 9}, {3, 4, 1}},
                                  {1, 2, 3, 4, 5}, {.min_weight = 2});
  ASSERT_EQ(graph.build_report().negative_weights, 1);
  ASSERT_FALSE(graph.build_report().too_light.targets.empty());
  for (const Split& split : {listed_split(graph, Pairs{{2, 3}}, {}), temporal_split(graph, 1, {}),
                             random_split(graph, 1, false, Random(1), {})}) {
    const BuildReport& report = split.training.build_report();
    EXPECT_EQ(report.negative_weights, 0);
    EXPECT_TRUE(report.too_light.targets.empty());
    EXPECT_LE(report.records, split.training.edges());
  }
  EXPECT_EQ(temporal_split(graph, 1, {}).training.build_report().events.times,
            (Buffer<double>{1, 2}));
}

TEST(NonEdges, AreEveryPairThatCouldBeAnEdge) {
  std::vector<NamedGraph> graphs = awkward_graphs();
  graphs.push_back({"two-mode", two_mode_graph(1, 20, 40, false)});
  graphs.push_back({"directed two-mode", two_mode_graph(2, 20, 40, true)});
  for (const auto& [name, graph] : graphs) {
    Pairs expected;
    for (Node source = 0; source < graph.nodes(); ++source) {
      for (Node target = graph.directed() ? 0 : source; target < graph.nodes(); ++target) {
        const bool same_side = graph.two_mode() && (source % 3 == 0) == (target % 3 == 0);
        if (source == target || same_side || graph.out().contains(source, target)) continue;
        expected.push_back({source, target});
      }
    }
    EXPECT_EQ(NonEdges(graph).all({}), expected) << name;
  }
}

TEST(NonEdges, AreSampledEvenly) {
  const NonEdges non_edges(random_graph(1, 8, 12, false, Weights::unit));
  const Pairs sample = non_edges.sample(1000 * non_edges.size(), Random(1), {});
  EXPECT_TRUE(std::ranges::is_sorted(sample));
  for (const Pair pair : non_edges.all({}))
    EXPECT_NEAR(std::ranges::count(sample, pair), 1000, 130);
}

TEST(NonEdges, OutnumberThirtyTwoBits) {
  const NonEdges non_edges(star_graph(100'000));
  EXPECT_EQ(non_edges.size(), 4'999'950'000);
  EXPECT_GT(non_edges.sample(1000, Random(1), {}).back().source, 90'000);
}

}  // namespace
}  // namespace nodekin::test
