// Each fast path of the short walks runs where it should, and changes no bit.
#include <gtest/gtest.h>

#include <vector>

#include "support/counted.hpp"
#include "support/graphs.hpp"
#include "support/results.hpp"

namespace nodekin::test {
namespace {

// Returns the strategy's work.
template <class Ask>
std::uint64_t same_without(Strategy strategy, const Graph& graph, const char* text,
                           const Ask& ask) {
  const Counted with;
  const Counted without(strategy);
  const Prepared prepared(graph, parse_measure(text), one_thread);
  EXPECT_EQ(ask(prepared, with.context()), ask(prepared, without.context())) << text;
  EXPECT_EQ(without.work(strategy), 0) << text;
  return with.work(strategy);
}

auto best_of_first(Node sources) {
  return [sources](const Prepared& prepared, const Context& context) {
    return results_of(prepared.predict({.count = 2, .sources = all_nodes(sources)}, context));
  };
}

auto scores_of(const std::vector<Pair>& pairs) {
  return [pairs](const Prepared& prepared, const Context& context) {
    return bits_of(std::get<Buffer<double>>(prepared.score(pairs, context)[0].cells));
  };
}

TEST(WalkStrategies, ListsChooseByTheVolumeOfTheLastStep) {
  const Graph dense = random_graph(1, 400, 6000, false, Weights::unit);
  const Graph sparse = random_graph(2, 20000, 100000, false, Weights::unit);
  EXPECT_EQ(same_without(Strategy::block_bound, dense, "lrw", best_of_first(64)), 64);
  EXPECT_EQ(same_without(Strategy::block_bound, dense, "rp3", best_of_first(64)), 64);
  EXPECT_GT(same_without(Strategy::sparse_bound, sparse, "rp3", best_of_first(2)), 0);
  EXPECT_EQ(same_without(Strategy::block_steps, dense, "lrw:steps=5", best_of_first(64)), 64);
  EXPECT_GT(same_without(Strategy::sparse_bound, sparse, "lrw", best_of_first(2)), 0);
  EXPECT_EQ(same_without(Strategy::sparse_bound, sparse, "lrw:steps=1", best_of_first(64)), 0);
}

TEST(WalkStrategies, FewPairsMeetInTheMiddleAndManyTakeRows) {
  const Graph graph = random_graph(3, 2000, 8000, false, Weights::unit);
  EXPECT_EQ(same_without(Strategy::two_ended_pairs, graph, "lrw", scores_of({{1, 2}, {7, 9}})), 2);
  const std::vector<Pair> many = all_pairs(100);
  EXPECT_GT(same_without(Strategy::pairs_by_rows, graph, "lrw:steps=6", scores_of(many)), 9000);
}

TEST(WalkStrategies, LanczosFindsTheLimitOfAPathInLinearlyManySteps) {
  std::vector<Edge> edges;
  for (Node node = 1; node < 500; ++node) edges.push_back({node - 1, node});
  const Counted run;
  const Prepared prepared(make_graph(500, edges), parse_measure("katz:beta=0.499"), run.context());
  EXPECT_GT(run.work(Strategy::lanczos), 0);
  EXPECT_LE(run.work(Strategy::lanczos), 1024);
}

}  // namespace
}  // namespace nodekin::test
