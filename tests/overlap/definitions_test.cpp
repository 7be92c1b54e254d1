// Rows and pairs against the definitions.
#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <cmath>

#include "nodekin/error.hpp"
#include "nodekin/query.hpp"
#include "overlap/reference.hpp"
#include "support/counted.hpp"
#include "support/graphs.hpp"
#include "support/results.hpp"

namespace nodekin::test {
namespace {

double score(const Graph& graph, const std::string& measure, Node source, Node target) {
  return values_of(Prepared(graph, parse_measure(measure)), {{source, target}})[0];
}

testing::AssertionResult agrees(const Graph& graph, const std::string& name,
                                const std::string& direction) {
  const std::string text = direction == "any" ? name : name + ":direction=" + direction;
  const Prepared prepared(graph, parse_measure(text), one_thread);
  const std::vector<Pair> pairs = all_pairs(graph.nodes());
  const Buffer<double> matrix = prepared.matrix(all_nodes(graph.nodes()), one_thread);
  const Buffer<double> scores = values_of(prepared, pairs);
  const auto expected = reference_scores(graph, name, direction);
  for (std::size_t index = 0; index < pairs.size(); ++index) {
    const auto [x, y] = pairs[index];
    if (x == y) continue;
    const double alone = scores[index];
    const double in_row = matrix[index];
    // mi is a difference of terms near 1, which may cancel.
    const long double scale = std::abs(expected[x][y]) + (name == "mi" ? 0.1 : 0);
    if (std::isnan(expected[x][y])
            ? std::isnan(alone) && std::isnan(in_row)
            : alone == in_row && std::abs(alone - expected[x][y]) <= 1e-12 * scale) {
      continue;
    }
    return testing::AssertionFailure() << text << " of " << x << ", " << y << " is " << alone
                                       << " and " << in_row << ", not " << expected[x][y];
  }
  return testing::AssertionSuccess();
}

testing::AssertionResult all_agree(const Graph& graph) {
  for (const std::string direction : {"any", "out", "in", "path"}) {
    std::vector<std::string> names = overlap_names();
    if (direction == "any") names.insert(names.end(), {"pa", "ch2", "mi"});
    for (const std::string& name : names) {
      if (auto result = agrees(graph, name, direction); !result) return result;
    }
  }
  return testing::AssertionSuccess();
}

TEST(OverlapDefinitions, HoldOnAwkwardGraphs) {
  for (const auto& [name, graph] : awkward_graphs()) EXPECT_TRUE(all_agree(graph)) << name;
}

TEST(OverlapDefinitions, HoldOnArbitraryGraphs) {
  EXPECT_TRUE(rc::check([] {
    const Node nodes = *rc::gen::inRange<Node>(2, 12);
    const auto end = rc::gen::inRange<Node>(0, nodes);
    const auto weight = *rc::gen::arbitrary<bool>() ? rc::gen::element(1e-9, 0.1, 1.0, 3.0, 1e12)
                                                    : rc::gen::just(1.0);
    const auto edges =
        *rc::gen::container<std::vector<Edge>>(rc::gen::construct<Edge>(end, end, weight));
    const auto result = all_agree(make_graph(nodes, edges, *rc::gen::arbitrary<bool>()));
    if (!result) RC_FAIL(result.message());
  }));
}

// Rows of very unequal length are intersected by binary search.
TEST(OverlapDefinitions, HoldBesideAHub) {
  std::vector<Edge> edges = {{1, 2, 3}, {3, 4, 0.5}, {4, 5, 2}, {79, 2, 7}};
  for (Node leaf = 2; leaf < 80; ++leaf) edges.push_back({0, leaf, 1.0 + (leaf % 3)});
  for (const char* name : {"aa", "wjaccard", "ch2", "mi"}) {
    EXPECT_TRUE(agrees(make_graph(80, edges), name, "any"));
  }
}

// A source's neighbours fill more than one word of bits.
TEST(OverlapDefinitions, Ch2HoldsOnANearClique) {
  std::vector<Edge> edges;
  for (const auto [x, y] : all_pairs(80)) {
    if (x < y && (x * y) % 11 != 1) edges.push_back({x, y});
  }
  EXPECT_TRUE(agrees(make_graph(80, edges), "ch2", "any"));
}

TEST(OverlapDefinitions, Ch2OnTwoModesIsAPlainSumThatSharesItsHubs) {
  constexpr Node users = 120;
  std::vector<Edge> edges;
  for (Node user = 0; user < users; ++user) {
    for (const Node item : {0U, 1 + (user % 2), 3 + (user % 17)})
      edges.push_back({user, users + item});
  }
  std::vector<std::uint8_t> sides(users, 0);
  sides.resize(users + 20, 1);
  const Graph graph = with_sides(make_graph(users + 20, edges), sides);
  const auto expected = reference_scores(graph, "ch2", "any");
  const Counted run;
  const auto results = results_of(Prepared(graph, parse_measure("ch2")).similar({}, run.context()));
  EXPECT_GE(results.size(), 10 * users);
  for (const Result& result : results) {
    EXPECT_NEAR(result.value, expected[result.source][result.target], 1e-14);
  }
  EXPECT_GT(run.work(Strategy::shared_lists), 0);
}

TEST(OverlapDefinitions, WeightsNearTheEndsOfTheRangeKeepTheirCosine) {
  for (const double unit : {1e-300, 1e300}) {
    const Graph graph = make_graph(4, {{0, 2, 3 * unit}, {0, 3, 4 * unit}, {1, 2, unit}});
    EXPECT_NEAR(score(graph, "wcosine", 0, 1), 0.6, 1e-15);
  }
}

TEST(OverlapDefinitions, StrengthsThatOverflowAreRefused) {
  const Graph graph = make_graph(3, {{0, 1, 1e308}, {1, 2, 1e308}});
  EXPECT_THROW(score(graph, "wra", 0, 2), Error);
  EXPECT_EQ(score(graph, "cn", 0, 2), 1);
}

// In node order, 1/2 + 1/3 + 1/6 and 1/6 + 1/3 + 1/2 differ in the last bit.
TEST(OverlapDefinitions, TheSameDegreesInAnotherOrderTieExactly) {
  std::vector<Edge> edges;
  Node leaf = 10;
  for (Node middle = 4; const Node degree : {2, 3, 6, 6, 3, 2}) {
    const Node end = middle < 7 ? 0 : 2;
    edges.insert(edges.end(), {{end, middle}, {end + 1, middle}});
    for (Node more = 2; more < degree; ++more) edges.push_back({middle, leaf++});
    ++middle;
  }
  const Graph graph = make_graph(leaf, edges);
  EXPECT_EQ(score(graph, "ra", 0, 1), score(graph, "ra", 2, 3));
}

}  // namespace
}  // namespace nodekin::test
