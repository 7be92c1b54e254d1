// An edge's values against those of the graph without it, and the signals against their formulas.
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "graph/split.hpp"
#include "kernels/role/role_scorer.hpp"
#include "support/graphs.hpp"
#include "support/results.hpp"
#include "tasks/edge_surprise.hpp"
#include "tasks/odd_nodes.hpp"
#include "tasks/pair_features.hpp"
#include "tasks/traits.hpp"

namespace nodekin::test {
namespace {

Graph rebuilt_without(const Graph& graph, Pair removed) {
  const auto weights = dense_weights(graph);
  std::vector<Edge> rest;
  for (const Pair edge : edge_list(graph.out(), graph.directed(), one_thread)) {
    if (edge != removed)
      rest.push_back({edge.source, edge.target, weights[edge.source][edge.target]});
  }
  const Graph rebuilt = make_graph(graph.nodes(), rest, graph.directed());
  return graph.two_mode() ? with_sides(rebuilt, graph.node_set().sides) : rebuilt;
}

TEST(Outliers, AnEdgesFeaturesAreThoseOfTheGraphWithoutIt) {
  std::vector<NamedGraph> graphs = awkward_graphs();
  graphs.push_back(
      {"two-mode", with_sides(make_graph(6, {{0, 1}, {0, 3}, {2, 1}, {2, 3}, {4, 3}, {4, 5}}),
                              {0, 1, 0, 1, 0, 1})});
  for (const auto& [name, graph] : graphs) {
    const std::vector<Pair> edges = edge_list(graph.out(), graph.directed(), one_thread);
    const tasks::PairFeatures all(graph, edges, one_thread);
    for (std::size_t index = 0; index < edges.size(); ++index) {
      const Graph rest = rebuilt_without(graph, edges[index]);
      const auto expected = tasks::PairFeatures(rest, {&edges[index], 1}, one_thread).of(0);
      const Graph unlinked = rebuilt_without(rest, {edges[index].target, edges[index].source});
      const double l3 =
          values_of(Prepared(unlinked, parse_measure("l3:direction=any")), {edges[index]})[0];
      ASSERT_NEAR(expected[8], std::log1p(20 * l3), 1e-6) << name;
      // An edge's cycles are summed in fixed point.
      for (std::size_t feature = 0; feature < expected.size(); ++feature) {
        ASSERT_NEAR(all.of(index).at(feature), expected.at(feature), 1e-6)
            << name << ", edge " << index << ", feature " << feature;
      }
    }
  }
}

TEST(Outliers, AMeasureScoresEachEdgeOfASmallGraphWithoutItself) {
  for (const bool directed : {false, true}) {
    const Graph graph = random_graph(2, 25, 50, directed, Weights::log_normal);
    const std::vector<Pair> edges = edge_list(graph.out(), directed, one_thread);
    for (const Measure& measure : parse_measures("wjaccard,l3,katz,redd")) {
      Buffer<double> expected;
      for (const Pair edge : edges) {
        const Graph rest = rebuilt_without(graph, edge);
        const Adjacency& rows = rest.undirected(one_thread);
        const bool alone = rows.degree(edge.source) == 0 || rows.degree(edge.target) == 0;
        expected.push_back(alone ? NAN : values_of(Prepared(rest, measure), {edge})[0]);
      }
      EXPECT_EQ(bits_of(tasks::held_out_values(graph, measure, edges, one_thread)),
                bits_of(expected))
          << measure.label;
    }
  }
}

TEST(Outliers, ARoleIsAsRareAsItsTwentiethNearestIsFar) {
  constexpr Node nodes = 150;
  const Graph graph = random_graph(4, nodes, 500, true, Weights::log_normal);
  for (const Measure& measure : parse_measures("profile,redd,resg")) {
    const Prepared prepared(graph, measure);
    const Buffer<double> matrix = value_matrix(prepared);
    Buffer<double> expected;
    for (Node node = 0; node < nodes; ++node) {
      std::vector<double> row(&matrix[node * nodes], &matrix[node * nodes] + nodes);
      std::erase_if(row, [](double value) { return std::isnan(value); });
      std::ranges::sort(row, std::greater());
      expected.push_back(row.empty() ? NAN : 0.0 - row.at(19));
    }
    EXPECT_EQ(bits_of(tasks::rare_roles(prepared, one_thread).scores), bits_of(expected));
  }
}

TEST(Outliers, SharedNeighboursCountBeyondTheFirst) {
  // 0 and 1 have 2, 3 and 4 in common, and 0 also has the leaves 5 and 6. Node 7 has no edge.
  for (const bool directed : {false, true}) {
    const Graph graph =
        make_graph(8, {{0, 2}, {0, 3}, {4, 0}, {1, 2}, {1, 3}, {1, 4}, {0, 5}, {0, 6}}, directed);
    const tasks::Signal signal = tasks::shared_neighbours(graph, one_thread);
    EXPECT_DOUBLE_EQ(signal.scores[0], 2 * 0.6 * 0.6);
    EXPECT_DOUBLE_EQ(signal.scores[2], 2);
    EXPECT_EQ(signal.scores[5], 0);
    EXPECT_TRUE(std::isnan(signal.scores[7]));
    EXPECT_EQ(signal.because(std::vector<Node>{5, 0}),
              (std::vector<std::string>{
                  "", "of its 5 neighbours it shares 3 with " + std::string(graph.names()[1])}));
  }
}

TEST(Outliers, SignalsAreRankSumsAndHarmonicMeans) {
  const Graph graph = make_graph(6, {{0, 1}, {0, 2}, {1, 2}, {2, 3}, {3, 4}});
  const std::vector<Pair> edges = edge_list(graph.out(), false, one_thread);
  // The four ranks, less their mean, are 3/8, 0, 0 and −3/8.
  const tasks::Signal first =
      tasks::surprising_edges(graph, edges, Buffer<double>{9, 5, 5, 1, NAN});
  EXPECT_DOUBLE_EQ(first.scores[0], 0.375 * std::sqrt(6));
  EXPECT_DOUBLE_EQ(first.scores[2], -0.375 * 2);
  EXPECT_TRUE(std::isnan(first.scores[4]));
  EXPECT_EQ(first.because(std::vector<Node>{0})[0],
            "1 of its 2 edges is among the graph's 25% least expected");
  const tasks::Signal both = tasks::any_of({first, {{1, 2, 3, 4, 5, NAN}, first.because}});
  // Nodes 0 and 1 tie first of four in one signal, and node 0 is last of five in the other.
  EXPECT_DOUBLE_EQ(both.scores[0], std::log10((2.0 + 1) / 2));
  EXPECT_DOUBLE_EQ(both.scores[4], std::log10(5.0 / 2));
  EXPECT_TRUE(std::isnan(both.scores[5]));
}

TEST(Outliers, EveryEntryOfAProfileHasPlainWords) {
  const Prepared profile(make_graph(2, {{0, 1}}), parse_measure("profile"));
  for (const std::string& entry : role::signatures_of(profile.scorer()).entry_names) {
    const tasks::Trait& trait = tasks::trait_of(entry);
    EXPECT_NE(trait.in_words(true, "its"), trait.in_words(false, "its"));
  }
  EXPECT_EQ(tasks::trait_of("balance").in_words(true, "its"), "more of its links go out");
}

}  // namespace
}  // namespace nodekin::test
