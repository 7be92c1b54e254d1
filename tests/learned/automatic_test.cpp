// What `auto` learns, says and lists.
#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <functional>

#include "core/random.hpp"
#include "graph/non_edges.hpp"
#include "graph/split.hpp"
#include "nodekin/generate.hpp"
#include "support/graphs.hpp"
#include "support/work.hpp"

namespace nodekin::test {
namespace {

using testing::HasSubstr;
using testing::Not;

Prepared automatic(const Graph& graph, const Context& context = one_thread) {
  return {graph, parse_measure("auto"), context};
}

struct Noted {
  explicit Noted(const Graph& graph)
      : prepared(automatic(graph, {.threads = 1, .on_note = [&](const Diagnostic& note) {
                                     notes += note.text();
                                   }})) {}

  std::string notes;
  Prepared prepared;
};

Graph planted(Node nodes, bool directed, const std::function<double(Node, Node)>& chance) {
  Random random(7);
  std::vector<Edge> edges;
  for (const auto [x, y] : all_pairs(nodes)) {
    if ((directed || x < y) && random.real() < chance(x, y)) edges.push_back({x, y});
  }
  return make_graph(nodes, edges, directed);
}

// The mean area under the curve, over a few splits.
double auc(const Graph& graph, const std::string& measure) {
  const std::vector<Pair> non_edges = NonEdges(graph).all(one_thread);
  double sum = 0;
  for (std::uint64_t run = 0; run < 3; ++run) {
    const Split split = random_split(graph, graph.edges() / 10, false, Random(run), one_thread);
    const Prepared prepared(split.training, parse_measure(measure), one_thread);
    Buffer<double> negatives = values_of(prepared, non_edges);
    std::ranges::sort(negatives);
    const std::vector<Pair> hidden = edge_list(split.held_out, graph.directed(), one_thread);
    for (const double value : values_of(prepared, hidden)) {
      const auto ties = std::ranges::equal_range(negatives, value);
      sum += static_cast<double>((2 * (ties.begin() - negatives.begin())) + std::ssize(ties)) /
             static_cast<double>(2 * negatives.size() * hidden.size());
    }
  }
  return sum / 3;
}

TEST(Auto, LearnsWhetherLikeLinksToLike) {
  const Graph cliques =
      planted(90, false, [](Node x, Node y) { return x % 6 == y % 6 ? .6 : .01; });
  EXPECT_GT(auc(cliques, "auto"), auc(cliques, "ra") - 0.02);
  const Graph locks =
      planted(90, false, [](Node x, Node y) { return (x + y) % 6 == 5 ? .6 : .01; });
  EXPECT_LT(auc(locks, "ra"), 0.5);
  EXPECT_GT(auc(locks, "auto"), 0.88);
}

TEST(Auto, LearnsDirection) {
  const Graph cycle =
      planted(80, true, [](Node x, Node y) { return (x + 1) % 4 == y % 4 ? 0.5 : 0; });
  EXPECT_GT(auc(cycle, "auto"), 0.9);
  EXPECT_LT(auc(cycle, "l3:direction=any"), 0.8);
}

TEST(Auto, FindsNothingInNoise) {
  EXPECT_NEAR(auc(planted(100, false, [](Node, Node) { return 0.2; }), "auto"), 0.5, 0.06);
}

TEST(Auto, MatchesThreeStepWalksOnTwoModes) {
  const Graph links = planted(150, false, [](Node x, Node y) {
    const double chance = x % 5 == y % 5 ? 0.4 : 0.02;
    return x < 40 && y >= 40 ? chance : 0;
  });
  std::vector<std::uint8_t> sides(150, 1);
  std::fill_n(sides.begin(), 40, 0);
  const Graph graph = with_sides(links, sides);
  EXPECT_EQ(default_for_predict(graph).label, "auto");
  EXPECT_GT(auc(graph, "auto"), auc(graph, "l3") - 0.01);
}

TEST(Auto, ItsOddsAddUpToATenthOfTheEdges) {
  for (const bool directed : {false, true}) {
    const Graph graph =
        planted(120, directed, [](Node x, Node y) { return x % 6 == y % 6 ? 0.3 : 0.02; });
    double odds = 0;
    for (const double score : values_of(automatic(graph), NonEdges(graph).all(one_thread))) {
      odds += std::exp(score);
    }
    EXPECT_NEAR(odds / static_cast<double>(graph.edges()), 0.11, 0.03);
  }
}

TEST(Auto, ReadsWeightsInAnyUnit) {
  const Graph graph = random_graph(1, 40, 200, false, Weights::log_normal);
  Adjacency rows = graph.out();
  for (double& weight : rows.weights) weight *= 1e100;
  const std::vector<Pair> pairs = NonEdges(graph).all(one_thread);
  const auto scores = [&](const Graph& other) { return values_of(automatic(other), pairs); };
  EXPECT_THAT(scores(graph.with_edges(rows)),
              testing::Pointwise(testing::DoubleNear(1e-6), scores(graph)));
  std::ranges::fill(rows.weights, 2);
  EXPECT_NE(scores(graph.with_edges(rows)), scores(graph));
}

TEST(Auto, FollowsTheSeed) {
  const Graph graph = random_graph(2, 40, 150, false, Weights::unit);
  const auto score = [&](std::uint64_t seed) {
    return values_of(automatic(graph, {.seed = seed}), {{3, 4}});
  };
  EXPECT_EQ(score(1), score(1));
  EXPECT_NE(score(1), score(2));
}

TEST(Auto, FallsBackToOneMeasure) {
  const Graph graph = random_graph(3, 14, 24, false, Weights::unit);
  const Noted noted(graph);
  EXPECT_THAT(noted.notes, HasSubstr("falls back to srw"));
  const std::vector<Pair> pairs = NonEdges(graph).all(one_thread);
  Buffer<double> expected = values_of(Prepared(graph, parse_measure("srw")), pairs);
  for (double& value : expected) value = std::log1p(value * static_cast<double>(pairs.size()));
  EXPECT_THAT(values_of(noted.prepared, pairs),
              testing::Pointwise(testing::DoubleNear(1e-7), expected));
}

TEST(Auto, ItsPartsAddUpToTheScore) {
  const Noted noted(random_graph(4, 40, 200, true, Weights::log_normal));
  EXPECT_THAT(noted.notes, HasSubstr("relies on"));
  EXPECT_THAT(noted.notes, Not(testing::AnyOf(HasSubstr("left out"), HasSubstr("pool"))));
  const Table table = noted.prepared.explain({5, 9});
  const auto& steps = std::get<std::vector<std::string>>(table.columns[0].cells);
  const auto& values = std::get<Buffer<double>>(table.columns[4].cells);
  double sum = 0;
  for (std::size_t row = 0; row < steps.size(); ++row)
    sum += steps[row] == "part" ? values[row] : 0;
  EXPECT_NEAR(sum, values_of(noted.prepared, {{5, 9}})[0], 1e-12);
}

double recall(const Prepared& prepared, const Selection& selection) {
  const std::vector<Result> exact = results_of(prepared.predict(selection, {.exhaustive = true}));
  const std::vector<Result> pooled = results_of(prepared.predict(selection, one_thread));
  EXPECT_EQ(pooled.size(), exact.size());
  const auto found = std::ranges::count_if(
      exact, [&](const Result& result) { return std::ranges::count(pooled, result) != 0; });
  return static_cast<double>(found) / static_cast<double>(exact.size());
}

TEST(Auto, ListsFromAPoolOnALargeGraph) {
  const Graph graph = to_graph(generate(PowerLaw{.nodes = 4500, .edges_per_node = 3}));
  const Noted noted(graph);
  EXPECT_THAT(noted.notes, HasSubstr("left out the features based on the links"));
  EXPECT_THAT(noted.notes, HasSubstr("pool"));
  EXPECT_GT(recall(noted.prepared, {.sources = all_nodes(40)}), 0.9);
  EXPECT_GT(recall(noted.prepared, {.count = 100, .overall = true, .sources = all_nodes(40)}), 0.9);
  EXPECT_EQ(recall(noted.prepared, {.count = 5000, .overall = true, .sources = {{7}}}), 1);
  EXPECT_EQ(recall(noted.prepared, {.sources = all_nodes(40), .candidates = {{50, 900, 4000}}}), 1);

  const Context threads{.threads = 3};
  const Selection best{.count = 200, .overall = true};
  EXPECT_EQ(results_of(automatic(graph, threads).predict(best, threads)),
            results_of(noted.prepared.predict(best, one_thread)));
}

// A list of 1,000 has too few sources for each result to use probes. Returns the work for a list of
// 10 as a share of that list's.
double expect_head_of_longer_list(const Graph& graph) {
  const Prepared prepared = automatic(graph);
  CountedRanking longer = counted_predict(prepared, {.count = 1000, .overall = true});
  longer.results.resize(100);
  EXPECT_EQ(results_of(prepared.predict({.count = 100, .overall = true}, {.threads = 3})),
            longer.results);
  longer.results.resize(10);
  const CountedRanking shorter = counted_predict(prepared, {.count = 10, .overall = true});
  EXPECT_EQ(shorter.results, longer.results);
  return static_cast<double>(shorter.work) / static_cast<double>(longer.work);
}

TEST(Auto, ProbesFindTheHeadOfALongerList) {
  for (const double triad : {0.0, 0.8}) {
    const Graph graph =
        to_graph(generate(PowerLaw{.nodes = 4500, .edges_per_node = 3, .triad = triad}));
    EXPECT_LT(expect_head_of_longer_list(graph), 0.9) << triad;
  }
}

// The best pairs return an arc from afar, but a short walk ends in the source's own dense group.
TEST(Auto, DoesNotProbeWhereProbesMiss) {
  constexpr Node nodes = 4500;
  constexpr Node group = 30;
  Random random(3);
  std::vector<Edge> edges;
  for (Node node = 0; node < nodes; ++node) {
    for (Node other = node + 1; other % group != 0; ++other) {
      if (random.real() < 0.4) edges.push_back({node, other});
    }
    const auto far = static_cast<Node>((node + group + random.below(nodes / 3)) % nodes);
    edges.push_back({node, far});
    if (random.real() < 0.9) edges.push_back({far, node});
  }
  EXPECT_GT(expect_head_of_longer_list(make_graph(nodes, edges, true)), 0.95);
}

TEST(Auto, DoesNotWalkThroughAHugeHub) {
  constexpr Node leaves = 75'000;
  std::vector<Edge> edges{{1, 2}, {2, 3}};
  for (Node leaf = 1; leaf <= leaves; ++leaf) edges.push_back({0, leaf});
  const Noted noted(make_graph(leaves + 1, edges));
  EXPECT_THAT(noted.notes, HasSubstr("walks that touch 1 hub"));
  const Buffer<double> scores = values_of(noted.prepared, {{1, 3}, {1, 4}});
  EXPECT_GT(scores[0], scores[1]);
}

}  // namespace
}  // namespace nodekin::test
