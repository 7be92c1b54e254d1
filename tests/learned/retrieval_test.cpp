// How `auto` lists the results of a large graph without scoring every pair.
#include <gmock/gmock.h>

#include <algorithm>

#include "learned/prepared_auto.hpp"
#include "measures/definition.hpp"
#include "nodekin/builder.hpp"
#include "nodekin/generate.hpp"
#include "support/work.hpp"

namespace nodekin::test {
namespace {

using testing::HasSubstr;

double recall(const Prepared& prepared, const Selection& selection) {
  const std::vector<Result> exact = results_of(prepared.predict(selection, {.exhaustive = true}));
  const std::vector<Result> pooled = results_of(prepared.predict(selection, one_thread));
  EXPECT_EQ(pooled.size(), exact.size());
  const auto found = std::ranges::count_if(
      exact, [&](const Result& result) { return std::ranges::count(pooled, result) != 0; });
  return static_cast<double>(found) / static_cast<double>(exact.size());
}

TEST(Auto, ListsFromAPoolOnALargeGraph) {
  const Graph graph = to_graph(generate(PowerLaw{.nodes = 2000, .edges_per_node = 4}));
  const Noted noted(graph);
  EXPECT_THAT(noted.notes, HasSubstr("pool"));
  EXPECT_GT(recall(noted.prepared, {.sources = all_nodes(40)}), 0.9);
  EXPECT_GT(recall(noted.prepared, {.count = 100, .overall = true, .sources = all_nodes(40)}), 0.9);
  EXPECT_EQ(recall(noted.prepared, {.count = 5000, .overall = true, .sources = {{7}}}), 1);
  EXPECT_EQ(recall(noted.prepared, {.sources = all_nodes(40), .candidates = {{50, 900, 1900}}}), 1);

  const Context threads{.threads = 3};
  const Selection best{.count = 200, .overall = true};
  EXPECT_EQ(results_of(automatic(graph, threads).predict(best, threads)),
            results_of(noted.prepared.predict(best, one_thread)));
}

// A model of a smaller graph, since fitting a large one would make a slow test.
Prepared with_model_of(const Graph& smaller, const Graph& graph,
                       const Context& context = one_thread) {
  Measure measure = parse_measure("auto");
  measure.settings.values[model_setting] =
      measure.definition->fit(smaller, measure.settings, one_thread);
  return {graph, measure, context};
}

TEST(Auto, FindsTheBestPairsOfALargeGraphFromAShortlist) {
  // Groups of eight, of which the first few are nearly complete.
  const auto groups = [](Node nodes) {
    Random random(1);
    std::vector<Edge> edges;
    for (Node x = 0; x < nodes; ++x) {
      for (Node y = x + 1; y % 8 != 0; ++y) {
        if (random.real() < (x < 400 ? 0.9 : 0.25)) edges.push_back({x, y});
      }
    }
    return make_graph(nodes, edges);
  };
  const Prepared prepared = with_model_of(groups(1200), groups(60'000));
  // For this many results there are too few sources to make a shortlist.
  const CountedRanking shortlisted = counted_predict(prepared, {.count = 100, .overall = true});
  CountedRanking longer = counted_predict(prepared, {.count = 151, .overall = true});
  longer.results.resize(100);
  EXPECT_GE(std::ranges::count_if(shortlisted.results,
                                  [&](const Result& result) {
                                    return std::ranges::count(longer.results, result) != 0;
                                  }),
            95);
  EXPECT_LT(shortlisted.work, longer.work / 3);
}

Graph path_of(Node nodes) {
  std::vector<Edge> edges;
  for (Node node = 1; node < nodes; ++node) edges.push_back({node - 1, node});
  return make_graph(nodes, edges);
}

TEST(Auto, EqualDegreesCostLinearWork) {
  const auto work = [](Node nodes) {
    return counted_predict(automatic(path_of(nodes)), {.count = 100, .overall = true}).work;
  };
  EXPECT_LT(work(4400), 5 * work(1100));
}

TEST(Auto, AHubStillCounts) {
  // Two hubs share the users. Those of each have items of their own, and a new user has only the
  // hub.
  constexpr Node users = 24'000;
  constexpr Node first_item = users + 2;
  Random random(1);
  std::vector<Edge> edges;
  for (Node user = 0; user < users; ++user) {
    edges.push_back({user, users + (user % 2)});
    if (user >= 10)
      edges.push_back({user, static_cast<Node>(first_item + (2 * random.below(150)) + (user % 2))});
  }
  std::vector<std::uint8_t> sides(first_item + 300, 1);
  std::fill_n(sides.begin(), users, 0);
  const Noted noted(with_sides(make_graph(first_item + 300, edges), sides));
  EXPECT_THAT(noted.notes, HasSubstr("samples the walks"));
  const std::vector<Result> results =
      results_of(noted.prepared.predict({.count = 5, .sources = all_nodes(10)}));
  ASSERT_EQ(results.size(), 50);
  for (const Result& result : results) EXPECT_EQ(result.source % 2, result.target % 2);
}

}  // namespace
}  // namespace nodekin::test
