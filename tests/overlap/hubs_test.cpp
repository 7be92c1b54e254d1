// The search through a tree of hubs, on graphs large enough to repay building one.
#include <gtest/gtest.h>

#include <array>
#include <cmath>

#include "core/random.hpp"
#include "nodekin/simd.hpp"
#include "overlap/searches.hpp"
#include "support/counted.hpp"
#include "support/graphs.hpp"
#include "support/work.hpp"

namespace nodekin::test {
namespace {

constexpr std::array searched_by_tree{"wcn", "waa", "wra", "wjaccard", "wcosine", "ch2"};

using Rating = double (*)(Random&);
double five_stars(Random& random) { return static_cast<double>(1 + random.below(5)); }
double spread_out(Random& random) { return std::exp(3 * random.normal()); }
double underflowing(Random& random) { return random.below(2) == 0 ? 1e-200 : 1e150; }
double either_sign(Random& random) { return five_stars(random) - 2.5; }

// Each node rates up to four others, mostly among the first few, which so also rate each other.
Graph ratings(Node nodes, Rating rating, bool directed = false) {
  Random random(nodes);
  std::vector<Edge> edges;
  for (Node user = 0; user < nodes; ++user) {
    for (auto left = 1 + random.below(4); left > 0; --left) {
      const auto item = static_cast<Node>(std::pow(200, std::pow(random.real(), 3))) - 1;
      if (!edges.empty() && edges.back().source == user && edges.back().target == item) continue;
      edges.push_back({user, item, rating(random)});
    }
  }
  return make_graph(nodes, edges, directed);
}

void expect_tree_is_exact(const Graph& graph, const std::string& measure) {
  expect_exact(graph, measure, varied_selections(graph, measure), Strategy::hub_tree);
}

TEST(HubTree, IsExactWithTiesAndWithout) {
  for (const Rating rating : {five_stars, spread_out}) {
    const Graph graph = ratings(2000, rating);
    for (const char* measure : {"waa", "wjaccard", "wcosine"}) expect_tree_is_exact(graph, measure);
  }
  expect_tree_is_exact(ratings(2000, five_stars), "ch2");
}

TEST(HubTree, IsExactWithSignsDirectionAndUnderflow) {
  expect_tree_is_exact(ratings(2000, either_sign), "wcosine");
  expect_exact(ratings(2000, five_stars, true), "wjaccard:direction=out", {{}, {}},
               Strategy::hub_tree);
  const Graph extreme = ratings(2000, underflowing);
  for (const char* measure : {"wra", "wjaccard", "wcosine"}) {
    expect_exact(extreme, measure, {{}}, Strategy::hub_tree);
  }
}

TEST(HubTree, GivesTheSameAtEachSimdLevelAndAmongCandidates) {
  const Graph graph = ratings(2000, five_stars);
  const Selection some{.candidates = every(2, graph.nodes())};
  for (const char* measure : {"wcn", "wjaccard", "wcosine"}) {
    const Prepared prepared(graph, parse_measure(measure));
    const auto expected = results_of(prepared.similar(some, {.exhaustive = true}));
    EXPECT_EQ(results_of(prepared.similar(some, {.threads = 3})), expected);
    for (const std::string& level : simd_levels()) {
      use_simd_level(level);
      const Counted run;
      EXPECT_EQ(results_of(prepared.similar(some, run.context())), expected) << measure << level;
      EXPECT_GT(run.work(Strategy::hub_tree), 0);
    }
    use_simd_level(simd_levels().front());
  }
}

// Ten times the nodes have a hundred times the wedges.
TEST(HubTree, WorkGrowsFarSlowerThanTheWedges) {
  const Graph small = ratings(2000, five_stars);
  const Graph large = ratings(20'000, five_stars);
  for (const char* measure : searched_by_tree) {
    EXPECT_LT(share_of_work(Strategy::hub_tree, small, measure, {}), 0.25) << measure;
    const auto work = [&](const Graph& graph) {
      return counted_predict(Prepared(graph, parse_measure(measure)), {}).work;
    };
    EXPECT_LT(work(large), 40 * work(small)) << measure;
  }
}

// The hubs are also targets of the short lists, and so are scored as pairs.
TEST(HubTree, ServesEverySourceOfAHubInASparseGraph) {
  constexpr Node nodes = 10'000;
  Random random(1);
  std::vector<Edge> edges;
  for (Node node = 2; node < nodes; ++node) {
    edges.push_back({node, static_cast<Node>(random.below(nodes)), five_stars(random)});
    edges.push_back({node, node % 2, five_stars(random)});
  }
  const Counted run;
  const Prepared prepared(make_graph(nodes, edges), parse_measure("wcosine"));
  EXPECT_LT(counted_predict(prepared, {}, run.context()).work, 200 * nodes);
  EXPECT_GE(run.work(Strategy::hub_tree), nodes - 2);
}

// A list of every target rules nothing out.
TEST(HubTree, RestsWhereWholeRowsAreCheaper) {
  const Prepared prepared(ratings(2000, five_stars), parse_measure("wcosine"));
  const Counted few;
  const Counted all;
  static_cast<void>(prepared.similar({.count = 5}, few.context()));
  static_cast<void>(prepared.similar({.count = 2000}, all.context()));
  EXPECT_GT(all.work(Strategy::hub_tree), 0);
  EXPECT_LT(all.work(Strategy::hub_tree), few.work(Strategy::hub_tree));
}

}  // namespace
}  // namespace nodekin::test
