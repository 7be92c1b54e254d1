// Katz and PageRank on graphs large enough to keep a core: each fast path against the definition
// and against the plain series, and the work that it may take.
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "support/counted.hpp"
#include "support/graphs.hpp"
#include "support/results.hpp"
#include "walks/reference.hpp"

namespace nodekin::test {
namespace {

// A dense part, with a long tail, a tree, a separate triangle and an isolated node.
Graph core_and_fringe(Node core, bool directed, Weights weights) {
  const auto dense = dense_weights(random_graph(core, core, core * 12, directed, weights));
  std::vector<Edge> edges;
  for (const auto [x, y] : all_pairs(core)) {
    if (dense[x][y] > 0 && (directed || x < y)) edges.push_back({x, y, dense[x][y]});
  }
  for (Node node = core; node < core + 12; ++node) edges.push_back({node - 1, node});
  for (Node node = 0; node < 14; ++node) {
    edges.push_back({core + 12 + node, node < 2 ? node : core + 11 + (node / 2)});
  }
  for (Node node = 0; node < 3; ++node) {
    edges.push_back({core + 26 + node, core + 26 + ((node + 1) % 3)});
  }
  return make_graph(core + 30, edges, directed);
}

Graph square_grid(Node side) {
  std::vector<Edge> edges;
  for (Node node = 0; node < side * side; ++node) {
    if (node % side != 0) edges.push_back({node - 1, node});
    if (node >= side) edges.push_back({node - side, node});
  }
  return make_graph(side * side, edges);
}

template <class Expected>
void expect_rows_near(const Buffer<double>& actual, Node nodes, const Expected& expected) {
  for (Node source = 0; source < nodes; ++source) {
    double largest = 0;
    for (Node target = 0; target < nodes; ++target) {
      if (target != source) largest = std::max(largest, expected(source, target));
    }
    for (Node target = 0; target < nodes; ++target) {
      if (target == source) continue;
      ASSERT_NEAR(actual[(source * nodes) + target], expected(source, target), 1e-9 * largest)
          << source << " to " << target;
    }
  }
}

TEST(Relaxation, MeetsTheDefinitionWithoutAnyOneStrategy) {
  for (const bool directed : {false, true}) {
    for (const Weights weights : {Weights::unit, Weights::log_normal, Weights::extreme}) {
      const Graph graph = core_and_fringe(45, directed, weights);
      for (const char* text :
           {"katz:weighted=true", "ppr:weighted=true", "ppr:alpha=0.99", "ppr:alpha=0.1"}) {
        const Measure measure = parse_measure(text);
        const Dense expected = reference_scores(graph, measure);
        for (const Strategy off : {Strategy::narrow_block, Strategy::elimination,
                                   Strategy::deflation, Strategy::relaxation}) {
          SCOPED_TRACE(testing::Message()
                       << text << " without " << strategy_names[static_cast<std::size_t>(off)]);
          const Counted run(off);
          const Prepared prepared(graph, measure, run.context());
          expect_rows_near(prepared.matrix(all_nodes(graph.nodes()), run.context()), graph.nodes(),
                           [&](Node x, Node y) { return static_cast<double>(expected[x][y]); });
          EXPECT_EQ(run.work(off), 0);
          EXPECT_EQ(run.work(Strategy::relaxation) > 0, off != Strategy::relaxation);
        }
      }
    }
  }
}

// However small a score is, it has three digits, or else it is exactly the series' own.
TEST(Relaxation, SmallScoresAreNotSwamped) {
  for (const Graph& graph : {square_grid(9), core_and_fringe(45, false, Weights::unit),
                             core_and_fringe(45, true, Weights::unit)}) {
    for (const char* text : {"katz", "ppr:alpha=0.3"}) {
      const Measure measure = parse_measure(text);
      const Counted plain(Strategy::relaxation);
      const auto series = value_matrix(Prepared(graph, measure, plain.context()));
      const auto actual = value_matrix(Prepared(graph, measure, one_thread));
      const Dense exact = reference_scores(graph, measure);
      for (const auto [x, y] : all_pairs(graph.nodes())) {
        const std::size_t cell = (x * graph.nodes()) + y;
        if (x == y || actual[cell] == series[cell]) continue;
        ASSERT_NEAR(actual[cell] / exact[x][y], 1, 1e-3) << text << " " << x << " to " << y;
      }
    }
  }
}

TEST(Relaxation, ListsHaveTheBitsOfWholeRows) {
  for (const Graph& graph : {square_grid(14), core_and_fringe(300, false, Weights::log_normal),
                             core_and_fringe(300, true, Weights::small_integers)}) {
    for (const char* text : {"katz", "ppr", "ppr:weighted=true"}) {
      const Prepared prepared(graph, parse_measure(text), one_thread);
      for (const Selection& selection : {Selection{.count = 10},
                                         {.count = 150},
                                         {.count = 3, .sources = {{5, 190}}},
                                         {.count = 5, .overall = true},
                                         {.count = 3000, .overall = true}}) {
        const Context every{.threads = 1, .exhaustive = true};
        EXPECT_EQ(results_of(prepared.predict(selection, {.threads = 3})),
                  results_of(prepared.predict(selection, every)));
        EXPECT_EQ(results_of(prepared.similar(selection, one_thread)),
                  results_of(prepared.similar(selection, every)));
      }
    }
  }
}

TEST(Relaxation, AListTakesFewSweepsAndNeverTheSeries) {
  const Graph graph = random_graph(1, 640, 8000, false, Weights::unit);
  const auto sweeps = [&](const Selection& selection, Strategy off) {
    const Counted run(off);
    const Prepared prepared(graph, parse_measure("ppr"), run.context());
    EXPECT_FALSE(prepared.predict(selection, run.context()).targets.empty());
    EXPECT_EQ(run.work(Strategy::series), 0);
    return run.work(Strategy::relaxation) / graph.nodes();
  };
  EXPECT_LE(sweeps({}, Strategy::screening), 13);
  EXPECT_GE(sweeps({}, Strategy::deflation), 20);
  const Selection overall{.count = 5, .overall = true};
  EXPECT_LE(sweeps(overall, Strategy::elimination), 7);
  EXPECT_GE(sweeps(overall, Strategy::screening), 9);
}

TEST(Relaxation, OneSourceTakesANarrowBlockAndTheFringeIsEliminated) {
  const Counted run;
  const Prepared prepared(core_and_fringe(200, false, Weights::unit), parse_measure("ppr"),
                          run.context());
  EXPECT_EQ(prepared.predict({.sources = {{7}}}, run.context()).targets.size(), 10);
  EXPECT_EQ(run.work(Strategy::narrow_block), 1);
  EXPECT_GE(run.work(Strategy::elimination), 15);
}

}  // namespace
}  // namespace nodekin::test
