// What every measure in the table must do. A new measure is tested here without a new line.
#include <gtest/gtest.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

#include "conformance/cases.hpp"
#include "core/random.hpp"
#include "kernels/scorer.hpp"
#include "nodekin/builder.hpp"
#include "nodekin/error.hpp"
#include "nodekin/simd.hpp"
#include "support/graphs.hpp"

namespace nodekin::test {
namespace {

class Conformance : public testing::TestWithParam<std::string> {
 protected:
  static Measure measure() { return parse_measure(GetParam()); }

  template <class Check>
  static void on_each_graph(const Check& check) {
    for (const auto& [name, graph] : conformance_graphs()) {
      SCOPED_TRACE(name);
      check(Prepared(graph, measure(), one_thread));
      if (HasFailure()) return;
    }
  }
};

TEST_P(Conformance, MatrixAgreesWithScore) {
  on_each_graph([](const Prepared& prepared) {
    const Node nodes = prepared.graph().nodes();
    const auto columns = prepared.score(all_pairs(nodes), one_thread);
    const Buffer<double> matrix = prepared.matrix(all_nodes(nodes), one_thread);
    EXPECT_EQ(bits_of(matrix), bits_of(std::get<Buffer<double>>(columns[0].cells)));
    for (Node node = 0; node < nodes; ++node) EXPECT_TRUE(std::isnan(matrix[node * (nodes + 1)]));
    EXPECT_TRUE(std::ranges::none_of(matrix, [](double score) { return std::isinf(score); }));
  });
}

TEST_P(Conformance, OnePairScoresAsItDoesAmongAll) {
  on_each_graph([](const Prepared& prepared) {
    const std::vector<Pair> pairs = all_pairs(prepared.graph().nodes());
    const Buffer<double> values = value_matrix(prepared);
    Random random(1);
    for (int trial = 0; trial < 8; ++trial) {
      const std::size_t index = random.below(pairs.size());
      EXPECT_EQ(bits_of(values_of(prepared, {pairs[index]})), bits_of({values[index]}));
    }
  });
}

TEST_P(Conformance, RankingsAreTheBestOfAllPairs) {
  on_each_graph([](const Prepared& prepared) {
    const Buffer<double> values = value_matrix(prepared);
    for (const Selection& selection : selections(prepared.graph().nodes())) {
      for (const bool links : {false, true}) {
        if (is_refused(prepared, links)) continue;
        const std::vector<Result> expected = naive_ranking(prepared, values, selection, links);
        for (const bool exhaustive : {false, true}) {
          const Context context{.threads = 1, .exhaustive = exhaustive};
          ASSERT_EQ(results_of(ranking_of(prepared, selection, links, context)), expected)
              << "count " << selection.count << ", overall " << selection.overall << ", predict "
              << links << ", exhaustive " << exhaustive;
        }
      }
    }
  });
}

// A measure declares which pairs of a two-mode graph it reaches. Its scores must bear that out.
TEST_P(Conformance, TwoModeQueriesAreRefusedExactlyWhereEveryScoreIsZero) {
  const Graph& graph = two_mode_graphs().back().graph;
  const Prepared prepared(graph, measure(), one_thread);
  const Buffer<double> values = value_matrix(prepared);
  const auto& sides = graph.node_set().sides;
  for (const bool across : {false, true}) {
    SCOPED_TRACE(across ? "across the sides" : "on one side");
    const bool all_zero = std::ranges::none_of(all_pairs(graph.nodes()), [&](Pair pair) {
      const auto [x, y] = pair;
      return (sides[x] != sides[y]) == across && std::abs(values[(x * graph.nodes()) + y]) > 1e-12;
    });
    ASSERT_EQ(is_refused(prepared, across), all_zero);
    if (all_zero) {
      EXPECT_THROW(ranking_of(prepared, {}, across), Error);
    } else {
      EXPECT_FALSE(ranking_of(prepared, {}, across).targets.empty());
    }
  }
}

TEST_P(Conformance, AListedScoreAsTheMinimumKeepsItsResult) {
  int graphs_with_results = 0;
  on_each_graph([&](const Prepared& prepared) {
    const auto scores = [&](const Selection& selection) {
      return std::get<Buffer<double>>(
          to_table(ranking_of(prepared, selection, is_refused(prepared, false))).columns[3].cells);
    };
    Buffer<double> expected = scores({.count = 4});
    if (expected.empty()) return;
    ++graphs_with_results;
    const double minimum = expected[expected.size() / 2];
    std::erase_if(expected, [&](double score) { return score < minimum; });
    EXPECT_EQ(scores({.count = 4, .min_score = minimum}), expected);
  });
  EXPECT_GT(graphs_with_results, 20);
}

TEST_P(Conformance, SymmetryIsExact) {
  on_each_graph([](const Prepared& prepared) {
    // These two scale the source and the target differently.
    if (!prepared.graph().directed()) {
      EXPECT_EQ(prepared.scorer().symmetric(),
                measure().info().name != "rp3" && measure().info().name != "diffusion");
    }
    if (!prepared.scorer().symmetric()) return;
    const Node nodes = prepared.graph().nodes();
    const Buffer<double> values = value_matrix(prepared);
    Buffer<double> mirrored(values.size());
    for (const auto [x, y] : all_pairs(nodes)) mirrored[(x * nodes) + y] = values[(y * nodes) + x];
    if (measure().info().iterated) {
      expect_within_accuracy(measure(), mirrored, values);
    } else {
      EXPECT_EQ(bits_of(mirrored), bits_of(values));
    }
  });
}

TEST_P(Conformance, ThreadsChangeNoByte) {
  const auto answers = [](const Graph& graph, unsigned threads) {
    const Context context{.threads = threads};
    const Prepared prepared(graph, measure(), context);
    return std::tuple(results_of(prepared.similar({.count = 5}, context)),
                      results_of(prepared.predict({.count = 60, .overall = true}, context)),
                      bits_of(prepared.matrix(all_nodes(graph.nodes()), context)));
  };
  for (const Graph& graph :
       {random_graph(1, 150, 500, false, Weights::log_normal),
        random_graph(2, 140, 400, true, Weights::unit), make_graph(3, {{0, 1}, {1, 2}})}) {
    const auto expected = answers(graph, 1);
    EXPECT_EQ(answers(graph, 2), expected);
    EXPECT_EQ(answers(graph, 7), expected);
  }
}

TEST_P(Conformance, SimdLevelsAgree) {
  for (const bool directed : {false, true}) {
    const Graph graph = random_graph(3, 90, 500, directed, Weights::log_normal);
    const Buffer<double> expected = value_matrix(Prepared(graph, measure(), one_thread));
    for (const std::string& level : simd_levels()) {
      SCOPED_TRACE(level);
      use_simd_level(level);
      const Prepared prepared(graph, measure(), one_thread);
      const Buffer<double> values = value_matrix(prepared);
      expect_within_accuracy(measure(), values, expected);
      EXPECT_EQ(results_of(prepared.similar({}, one_thread)),
                naive_ranking(prepared, values, {}, false));
    }
    use_simd_level(simd_levels().front());
  }
}

TEST_P(Conformance, AStopRequestInterrupts) {
  const Prepared prepared(random_graph(4, 30, 90, false, Weights::unit), measure(), one_thread);
  const std::atomic<bool> stop = true;
  EXPECT_THROW(static_cast<void>(prepared.similar({}, {.stop = &stop})), Interrupted);
}

INSTANTIATE_TEST_SUITE_P(Table, Conformance, testing::ValuesIn(measure_variants()),
                         [](const auto& test) { return test_name(test.param); });

}  // namespace
}  // namespace nodekin::test
