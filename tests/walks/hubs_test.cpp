// Lists by the short walks on graphs with hubs: exact, ties included, and in work that is linear.
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <tuple>
#include <vector>

#include "core/random.hpp"
#include "query/ranker.hpp"
#include "support/counted.hpp"
#include "support/graphs.hpp"
#include "support/work.hpp"
#include "walks/reference.hpp"

namespace nodekin::test {
namespace {

using DrawWeight = std::function<double(Random&)>;
double unit(Random& /*random*/) { return 1; }
double stars(Random& random) { return static_cast<double>(1 + random.below(5)); }
double wide(Random& random) { return std::pow(1.01, static_cast<double>(random.below(4000))); }

// The last `hubs` nodes each have half of the others as neighbours. Those share a few edges.
Graph with_hubs(Node nodes, Node hubs, bool directed, const DrawWeight& weight) {
  Random random(nodes + hubs);
  std::vector<Edge> edges;
  for (Node node = 0; node < nodes - hubs; ++node) {
    for (Node hub = nodes - hubs; hub < nodes; ++hub) {
      if (random.below(2) == 0) edges.push_back({node, hub, weight(random)});
      if (directed && random.below(2) == 0) edges.push_back({hub, node, weight(random)});
    }
    if (node % 2 == 0) edges.push_back({node, static_cast<Node>(random.below(nodes)), 1});
  }
  return make_graph(nodes, edges, directed);
}

Graph star_of(Node leaves, const DrawWeight& weight) {
  Random random(leaves);
  std::vector<Edge> edges;
  for (Node leaf = 1; leaf <= leaves; ++leaf) edges.push_back({0, leaf, weight(random)});
  return make_graph(leaves + 1, edges);
}

// Each user rates four of a hundredth as many items, the r-th of which is as popular as 1/r.
Graph ratings_of(Node users) {
  Random random(users);
  const Node items = users / 100;
  std::vector<Edge> edges;
  for (Node rating = 0; rating < 4 * users; ++rating) {
    const double rank = std::pow(items, static_cast<double>(random.below(1000)) / 1000);
    edges.push_back({rating / 4, users + static_cast<Node>(rank) - 1, stars(random)});
  }
  std::vector<std::uint8_t> sides(users, 0);
  sides.resize(users + items, 1);
  return with_sides(make_graph(users + items, edges), sides);
}

// The results, and how many lists are empty and how many end in a tie.
auto outcome(const Prepared& prepared, bool missing, const Selection& selection,
             const Context& context) {
  Ranker ranker(prepared, missing ? missing_links(prepared, context) : similar_pairs(prepared),
                selection, context);
  const RankedPart whole = ranker.part(0, ranker.sources(), context);
  return std::tuple(results_of(whole.ranking), whole.shortfall.empty, whole.shortfall.tied);
}

void expect_exact(const Graph& graph, const char* measure, bool missing, Selection selection) {
  SCOPED_TRACE(measure);
  // Some ordinary nodes, and the last two.
  selection.sources = all_nodes(260);
  selection.sources->insert(selection.sources->end(), {graph.nodes() - 2, graph.nodes() - 1});
  const Prepared prepared(graph, parse_measure(measure), one_thread);
  const auto expected = outcome(prepared, missing, selection, {.threads = 1, .exhaustive = true});
  EXPECT_EQ(outcome(prepared, missing, selection, {.threads = 3}), expected);
  const Counted run;
  EXPECT_EQ(outcome(prepared, missing, selection, run.context()), expected);
  EXPECT_GT(run.work(Strategy::hub_rows), 20);
}

TEST(WalksThroughHubs, ListsAreExact) {
  std::vector<Node> thirds;
  for (Node node = 0; node < 3000; node += 3) thirds.push_back(node);
  const std::vector<Selection> selections = {{.count = 5},
                                             {.count = 60, .overall = true},
                                             {.count = 3, .candidates = thirds},
                                             {.count = 1, .min_score = 1e-7}};
  std::size_t turn = 0;
  for (const Graph& graph :
       {with_hubs(3000, 3, false, stars), with_hubs(3000, 2, false, wide),
        with_hubs(3000, 3, true, stars), star_of(3000, stars), star_of(3000, wide)}) {
    for (const char* measure :
         {"lp", "lp:weighted=true", "l3:weighted=true", "l3:direction=shared", "rp3", "lrw:steps=2",
          "srw:steps=4:weighted=true", "diffusion", "diffusion:weighted=true:beta=3"}) {
      SCOPED_TRACE(++turn);
      expect_exact(graph, measure, turn % 3 != 0, selections[turn % selections.size()]);
    }
  }
}

TEST(WalksThroughHubs, ListsAreExactOnEitherSideOfRatings) {
  const Graph graph = ratings_of(3000);
  for (const char* measure : {"l3", "rp3", "lrw:steps=5:weighted=true"}) {
    expect_exact(graph, measure, true, {.count = 4});
  }
  for (const char* measure : {"lp", "diffusion:weighted=true"}) {
    expect_exact(graph, measure, false, {.count = 4});
  }
}

// As where the weights are p-values.
TEST(WalksThroughHubs, ListsDoNotDependOnTheMethodWhereProductsUnderflow) {
  const Graph graph = with_hubs(1500, 3, false, [](Random& random) {
    return std::pow(10.0, -static_cast<double>(random.below(2900)) / 10);
  });
  for (const char* measure : {"diffusion:weighted=true:beta=1", "lrw:weighted=true"}) {
    const Prepared prepared(graph, parse_measure(measure), one_thread);
    const auto expected = outcome(prepared, false, {}, {.threads = 1, .exhaustive = true});
    EXPECT_TRUE(outcome(prepared, false, {}, one_thread) == expected) << measure;
    EXPECT_TRUE(outcome(prepared, false, {}, {.threads = 3}) == expected) << measure;
  }
}

TEST(WalksThroughHubs, ListsHoldTheBestScoresOfTheDefinition) {
  const Graph graph = with_hubs(260, 1, false, stars);
  const Measure measure = parse_measure("lp:weighted=true");
  Dense expected = reference_scores(graph, measure);
  const Counted run;
  const auto results =
      results_of(Prepared(graph, measure, one_thread).similar({.count = 1}, run.context()));
  EXPECT_GT(run.work(Strategy::hub_rows), 20);
  EXPECT_GT(results.size(), 130);
  for (const auto& [source, target, value] : results) {
    expected[source][source] = 0;
    EXPECT_NEAR(value, expected[source][target], 1e-14 * value);
    EXPECT_NEAR(value, std::ranges::max(expected[source]), 1e-14 * value);
  }
}

// A whole row has 20,000 entries on the stars. On the ratings the items' own rows do, and are left
// out.
TEST(WalksThroughHubs, WorkForASourceIsFarBelowItsRow) {
  const std::vector<Node> sources = all_nodes(4000);
  for (const Graph& graph : {star_of(20000, unit), star_of(20000, wide), ratings_of(20000)}) {
    for (const char* measure : {"lp", "srw:weighted=true", "diffusion"}) {
      const Counted run;
      const Prepared prepared(graph, parse_measure(measure), one_thread);
      const CountedRanking lists = counted_predict(prepared, {.sources = sources}, run.context());
      EXPECT_GE(run.work(Strategy::hub_rows), sources.size() - 1) << measure;
      EXPECT_LT(lists.work, 1500 * sources.size()) << measure;
    }
  }
}

TEST(WalksThroughHubs, DeclinesWhereItWouldLose) {
  const auto searched = [](const Graph& graph, Node sources, std::uint64_t count) {
    const Counted run;
    std::ignore = Prepared(graph, parse_measure("lp:weighted=true"), one_thread)
                      .similar({.count = count, .sources = all_nodes(sources)}, run.context());
    return run.work(Strategy::hub_rows);
  };
  EXPECT_EQ(searched(random_graph(1, 2000, 8000, false, Weights::unit), 400, 10), 0);
  const Graph star = star_of(2000, wide);
  EXPECT_EQ(searched(star, 10, 10), 0);
  EXPECT_GE(searched(star, 400, 10), 399);
  EXPECT_LT(searched(star, 400, 1000), 40);
}

}  // namespace
}  // namespace nodekin::test
