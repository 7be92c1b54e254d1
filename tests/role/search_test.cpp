// The indexed search against comparing all pairs, on graphs large enough to take every shortcut.
#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <algorithm>
#include <cmath>

#include "core/random.hpp"
#include "nodekin/error.hpp"
#include "support/counted.hpp"
#include "support/graphs.hpp"
#include "support/work.hpp"

namespace nodekin::test {
namespace {

using Query = std::function<Ranking(const Context&)>;

bool finds_what_exhaustive_does(const Query& query) {
  const Ranking expected = query({.exhaustive = true});
  const Ranking actual = query({});
  return results_of(actual) == results_of(expected) &&
         actual.largest_divergence == expected.largest_divergence;
}

std::vector<Node> some_nodes(const Graph& graph, std::uint64_t one_in) {
  Random random(one_in);
  std::vector<Node> nodes = all_nodes(graph.nodes());
  std::erase_if(nodes, [&](Node) { return random.below(one_in) != 0; });
  return nodes;
}

Graph grid(Node side) {
  std::vector<Edge> edges;
  for (Node node = 0; node < side * side; ++node) {
    if (node % side != 0) edges.push_back({node, node - 1});
    if (node >= side) edges.push_back({node, node - side});
  }
  return make_graph(side * side, edges);
}

// Stars of many sizes with a few links between them: flat lists of every length, and huge ties.
Graph stars() {
  std::vector<Edge> edges;
  Node next = 0;
  for (Node leaves = 1; leaves < 55; ++leaves) {
    for (Node leaf = 1; leaf <= leaves; ++leaf) edges.push_back({next, next + leaf, 0.1});
    if (leaves % 3 == 0) edges.push_back({next, next / 2, 0.1});
    next += leaves + 1;
  }
  return make_graph(next, edges);
}

std::vector<std::string> role_measures() {
  std::vector<std::string> names{"redd:d=2", "relrw:d=20:steps=2", "relrw:d=66"};
  for (const Measure& measure : all_measures()) {
    if (measure.info().family == Family::role) names.push_back(measure.label);
  }
  return names;
}

class Search : public testing::TestWithParam<std::string> {};

TEST_P(Search, OnEachShape) {
  const std::vector<NamedGraph> graphs{
      {"log-normal", random_graph(1, 1500, 7000, false, Weights::log_normal)},
      {"extreme, directed", random_graph(2, 1200, 3000, true, Weights::extreme)},
      {"sparse, unit", random_graph(3, 1500, 1700, false, Weights::unit)},
      {"dense", random_graph(4, 300, 15000, false, Weights::small_integers)},
      {"grid", grid(30)},
      {"stars", stars()}};
  for (const auto& [name, graph] : graphs) {
    const Prepared prepared(graph, parse_measure(GetParam()));
    const std::vector<Selection> selections{
        {.count = 10},
        {.count = 70, .sources = some_nodes(graph, 9)},
        {.count = 3, .sources = some_nodes(graph, 3), .candidates = some_nodes(graph, 5)},
        {.count = 500, .sources = some_nodes(graph, 20), .min_score = 0.999},
        {.count = 200, .overall = true, .sources = some_nodes(graph, 2)}};
    for (const Selection& selection : selections) {
      const bool links = selection.count % 20 != 10;
      EXPECT_TRUE(finds_what_exhaustive_does([&](const Context& context) {
        return links ? prepared.predict(selection, context) : prepared.similar(selection, context);
      })) << name
          << ", " << selection.count;
    }
  }
}

TEST_P(Search, OnRandomGraphs) {
  EXPECT_TRUE(rc::check([](std::uint64_t seed, bool directed, bool overall) {
    const auto nodes = *rc::gen::inRange<Node>(2, 250);
    const auto edges = *rc::gen::inRange<std::size_t>(0, 900);
    const auto weights = static_cast<Weights>(*rc::gen::resize(100, rc::gen::inRange(0, 5)));
    const Selection selection{*rc::gen::inRange<std::uint64_t>(1, 20), overall};
    const Prepared prepared(random_graph(seed, nodes, edges, directed, weights),
                            parse_measure(GetParam()));
    RC_ASSERT(finds_what_exhaustive_does(
        [&](const Context& context) { return prepared.similar(selection, context); }));
  }));
}

TEST_P(Search, AcrossGraphs) {
  const Measure measure = parse_measure(GetParam());
  const Prepared first(random_graph(5, 600, 4000, false, Weights::log_normal), measure);
  const Prepared second(random_graph(6, 900, 2500, true, Weights::tenths), measure);
  if (!measure.info().comparable) {
    EXPECT_THROW(static_cast<void>(first.match(second, {})), UsageError);
    return;
  }
  EXPECT_TRUE(
      finds_what_exhaustive_does([&](const Context& run) { return first.match(second, {}, run); }));
  EXPECT_TRUE(
      finds_what_exhaustive_does([&](const Context& run) { return second.match(first, {}, run); }));
  const Ranking itself = first.match(first, {.count = 1});
  EXPECT_GT(itself.values.size(), 590U);
  EXPECT_EQ(std::ranges::max(itself.values), 0);
}

// Comparing the leaves pair by pair would take 5,000 comparisons for each.
TEST_P(Search, SettlesTheTiesOfALargeStarInLinearWork) {
  constexpr Node leaves = 5000;
  std::vector<Edge> edges;
  for (Node leaf = 0; leaf < leaves; ++leaf) edges.push_back({leaves, leaf});
  const Prepared prepared(make_graph(leaves + 1, edges), parse_measure(GetParam()));
  const auto [results, work] = counted_similar(prepared, {.count = 2});
  EXPECT_LT(work, 20 * leaves);
  EXPECT_EQ(results.at(1), (Result{0, 2, 0}));
  EXPECT_EQ(results.at((2 * leaves) - 1), (Result{leaves - 1, 1, 0}));
  const CountedRanking best = counted_predict(prepared, {.count = 100, .overall = true});
  EXPECT_LT(best.work, 20 * leaves);
  EXPECT_EQ(best.results.at(99), (Result{0, 100, 0}));
}

// The first sources are compared with every node, and the later ones use an index.
TEST_P(Search, OneSourceAtATime) {
  const Graph graph = random_graph(7, 400, 1500, false, Weights::log_normal);
  const Prepared prepared(graph, parse_measure(GetParam()));
  std::vector<std::uint64_t> work;
  for (Node source = 0; source < 30; ++source) {
    const Selection selection{.count = 5, .sources = std::vector{source}};
    const CountedRanking found = counted_similar(prepared, selection);
    EXPECT_EQ(found.results, results_of(prepared.similar(selection, {.exhaustive = true})))
        << source;
    work.push_back(found.work);
  }
  EXPECT_GE(work.front(), graph.nodes());
  EXPECT_LT(work.back(), graph.nodes());
}

INSTANTIATE_TEST_SUITE_P(Role, Search, testing::ValuesIn(role_measures()));

// The tests of exactness would also pass if the index ruled nothing out.
TEST(RoleSearch, TheIndexRulesOutMostPairs) {
  constexpr Node nodes = 1500;
  const Graph graph = random_graph(1, nodes, 7000, false, Weights::log_normal);
  for (const char* measure : {"profile", "redd", "resg", "lre", "relrw"}) {
    const Prepared prepared(graph, parse_measure(measure));
    EXPECT_LT(counted_similar(prepared, {.count = 5}).work, nodes * nodes / 10) << measure;
  }
}

TEST(RoleSearch, EachStrategyRunsAndChangesNothing) {
  // One hub gives RESG a list far longer than the rest.
  const auto weights = dense_weights(random_graph(10, 700, 1500, false, Weights::log_normal));
  std::vector<Edge> edges;
  for (const auto [x, y] : all_pairs(700)) {
    if (x < y && weights[x][y] > 0) edges.push_back({x, y, weights[x][y]});
    if (x == 0 && y % 2 == 1) edges.push_back({700, y});
  }
  const Graph graph = make_graph(701, edges);
  const auto similar = [&](const Selection& selection, const Context& context) {
    return results_of(Prepared(graph, parse_measure("resg"), context).similar(selection, context));
  };
  for (const Strategy strategy :
       {Strategy::scan_first, Strategy::tree_batches, Strategy::shared_search,
        Strategy::class_bound, Strategy::list_bound, Strategy::padded_trees}) {
    SCOPED_TRACE(strategy_names[static_cast<std::size_t>(strategy)]);
    Selection selection;
    if (strategy == Strategy::scan_first) selection.sources = {3};
    const Counted with;
    const Counted without(strategy);
    const auto expected = similar(selection, {.exhaustive = true});
    EXPECT_EQ(similar(selection, with.context()), expected);
    EXPECT_EQ(similar(selection, without.context()), expected);
    EXPECT_GT(with.work(strategy), 0);
    EXPECT_TRUE(without.work(strategy) == 0 || strategy == Strategy::tree_batches);
  }
}

// Testing every leaf would take 250 tests for each source.
TEST(RoleSearch, ASourceTestsFewBranchesAndLeaves) {
  const Graph graph = random_graph(11, 8000, 100000, false, Weights::log_normal);
  for (const auto& [measure, most] :
       {std::pair{"redd", 8}, {"relrw", 80}, {"lre", 80}, {"profile", 80}}) {
    const Counted run;
    const Ranking ranking = Prepared(graph, parse_measure(measure)).similar({}, run.context());
    EXPECT_GT(run.work(Strategy::tree_batches), graph.nodes() / 2) << measure;
    EXPECT_LT(run.work(Strategy::tree_batches), most * graph.nodes()) << measure;
  }
}

// On a large weighted graph, REDD's signatures lie along a thin line.
TEST(RoleSearch, AlongALine) {
  const Graph graph = random_graph(8, 34000, 120000, false, Weights::log_normal);
  const Prepared prepared(graph, parse_measure("redd"));

  // The first query builds the index, and the second walks to both of its ends. The last has
  // sources enough to come in the index's order, with gaps both short and long.
  for (const Selection& selection :
       {Selection{.count = 10, .sources = some_nodes(graph, 200)},
        Selection{.count = 50000, .sources = some_nodes(graph, 10000)},
        Selection{.count = 300, .overall = true, .sources = some_nodes(graph, 200)},
        Selection{.count = 3, .sources = some_nodes(graph, 50)}}) {
    EXPECT_TRUE(finds_what_exhaustive_does([&](const Context& context) {
      return prepared.predict(selection, context);
    })) << selection.count;
  }
}

// With few landmarks and short walks, thousands of signatures share each pattern of missing
// entries.
TEST(RoleSearch, AmongManyThatLackAnEntry) {
  const Graph graph = random_graph(9, 20000, 100000, false, Weights::unit);
  for (const char* measure : {"relrw:d=4:steps=4", "relrw:steps=4"}) {
    const Prepared prepared(graph, parse_measure(measure));

    EXPECT_TRUE(finds_what_exhaustive_does([&](const Context& context) {
      return prepared.similar({.count = 30, .sources = some_nodes(graph, 30)}, context);
    })) << measure;
  }
}

}  // namespace
}  // namespace nodekin::test
