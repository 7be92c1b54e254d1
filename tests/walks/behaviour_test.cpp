// What the definitions alone do not show: exact ties, agreeing shortcuts, long graphs, refusals.
#include <fmt/format.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "core/random.hpp"
#include "kernels/scorer.hpp"
#include "nodekin/error.hpp"
#include "support/graphs.hpp"
#include "support/results.hpp"

namespace nodekin::test {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

Graph path(Node nodes, bool directed, double weight = 1) {
  std::vector<Edge> edges;
  for (Node node = 1; node < nodes; ++node) edges.push_back({node - 1, node, weight});
  return make_graph(nodes, edges, directed);
}

double score(const Graph& graph, const std::string& measure, Pair pair) {
  return values_of(Prepared(graph, parse_measure(measure), one_thread), {pair})[0];
}

// Nodes i, i + n and i + 2n are twins: adjacent ones if i is even.
Graph tripled(const Graph& graph) {
  const Node nodes = graph.nodes();
  const auto weights = dense_weights(graph);
  std::vector<Edge> edges;
  for (const auto [x, y] : all_pairs(3 * nodes)) {
    const double weight = (y - x) % nodes == 0 && x % 2 == 0 ? 0.3 : weights[x % nodes][y % nodes];
    if (weight > 0 && (graph.directed() || x < y)) edges.push_back({x, y, weight});
  }
  return make_graph(3 * nodes, edges, graph.directed());
}

TEST(Walks, TwinsTieExactly) {
  constexpr Node nodes = 16;
  for (const bool directed : {false, true}) {
    const Graph graph = tripled(random_graph(3, nodes, 30, directed, Weights::log_normal));
    for (const char* measure :
         {"lp:weighted=true", "l3", "lrw:weighted=true", "srw:steps=5", "katz", "ppr:weighted=true",
          "act", "simrank", "lo:weighted=true"}) {
      const auto bits = bits_of(value_matrix(Prepared(graph, parse_measure(measure), one_thread)));
      for (const auto [x, y] : all_pairs(graph.nodes())) {
        const Node twin = (y + nodes) % graph.nodes();
        if (x == y || x == twin) continue;
        ASSERT_EQ(bits[(x * graph.nodes()) + y], bits[(x * graph.nodes()) + twin]) << measure;
      }
    }
  }
}

void expect_every_way_to_agree(const Prepared& prepared) {
  const Node nodes = prepared.graph().nodes();
  const Buffer<double> matrix = prepared.matrix(all_nodes(nodes), one_thread);
  Random random(1);
  for (const int targets : {1, 12}) {
    std::vector<Pair> pairs;
    Buffer<double> expected;
    for (Node source = 0; source < nodes; source += 3) {
      for (int count = 0; count < targets; ++count) {
        pairs.push_back({source, static_cast<Node>(random.below(nodes))});
        expected.push_back(matrix[(source * nodes) + pairs.back().target]);
      }
    }
    EXPECT_EQ(bits_of(values_of(prepared, pairs)), bits_of(expected));
  }
  for (const Selection& selection : {Selection{.count = 5}, {.count = 50, .overall = true}}) {
    EXPECT_EQ(results_of(prepared.predict(selection, one_thread)),
              results_of(prepared.predict(selection, {.threads = 1, .exhaustive = true})));
  }
  if (!prepared.scorer().symmetric()) return;
  EXPECT_TRUE(std::ranges::all_of(all_pairs(nodes), [&](Pair pair) {
    const auto [x, y] = pair;
    return x >= y || matrix[(x * nodes) + y] == matrix[(y * nodes) + x];
  }));
}

// These densities and lengths reach sparse steps, blocks, bounds and meeting in the middle.
TEST(Walks, EveryWayToALocalScoreGivesTheSameBits) {
  for (const std::size_t edges : {350, 1200}) {
    for (const bool directed : {false, true}) {
      for (const Weights weights : {Weights::tenths, Weights::extreme}) {
        const Graph graph = random_graph(1, 300, edges, directed, weights);
        for (const char* measure : {"lrw", "lp:weighted=true", "l3:weighted=true", "srw:steps=2",
                                    "srw:steps=4:weighted=true", "srw:steps=5", "rp3",
                                    "diffusion:weighted=true:beta=4", "l3:direction=shared"}) {
          SCOPED_TRACE(measure);
          expect_every_way_to_agree(Prepared(graph, parse_measure(measure), one_thread));
        }
      }
    }
  }
}

TEST(Walks, DistantNodesScoreAboveZeroAndInOrder) {
  for (const bool directed : {false, true}) {
    for (const char* measure : {"katz", "ppr"}) {
      const std::vector<Node> end = {0};
      const auto row = Prepared(path(60, directed), parse_measure(measure)).matrix(end);
      for (Node node = 2; node < 60; ++node) {
        EXPECT_GT(row[node], 0) << measure << node;
        EXPECT_LT(row[node], row[node - 1]) << measure << node;
      }
    }
  }
}

TEST(Walks, ResistanceAlongALongPathIsItsLength) {
  const std::vector<Node> end = {0};
  const auto row = Prepared(path(700, false), parse_measure("act")).matrix(end);
  for (Node node = 1; node < 700; ++node) EXPECT_NEAR(row[node] * node, 1, 1e-10);
}

TEST(Walks, KatzNamesItsLimit) {
  const Graph triangle = make_graph(3, {{0, 1}, {1, 2}, {2, 0}});
  EXPECT_THAT([&] { score(triangle, "katz:beta=0.5", {0, 1}); },
              ThrowsMessage<Error>(HasSubstr("1/λmax = 0.5 ")));
}

TEST(Walks, KatzTakesAnyBetaWithoutCycles) {
  EXPECT_EQ(score(path(5, true), "katz:beta=10", {0, 4}), 1e4);
}

TEST(Walks, KatzFindsItsLimitBehindALongTail) {
  // A heavy cycle of two, whose eigenvector underflows along the way back from a long detour.
  std::vector<Edge> edges = {{0, 1, 1000}, {1, 0, 1000}, {300, 0}};
  for (Node node = 1; node < 300; ++node) edges.push_back({node, node + 1});
  EXPECT_NEAR(score(make_graph(301, edges, true), "katz:weighted=true", {0, 1}), 2.0 / 3, 1e-9);
}

TEST(Walks, KatzFindsTheLimitOfAGraphThatMixesSlowly) {
  const double limit = 1 / (2 * std::cos(std::numbers::pi / 2001));
  const auto with = [](double beta) {
    return Prepared(path(2000, false), parse_measure(fmt::format("katz:beta={}", beta)));
  };
  EXPECT_NO_THROW(with(limit * (1 - 1.01e-7)));
  EXPECT_THROW(with(limit * (1 - 0.99e-7)), Error);
}

TEST(Walks, OverflowIsRefused) {
  const auto overflows = ThrowsMessage<Error>(HasSubstr("overflow"));
  EXPECT_THAT([] { score(path(400, true), "katz:beta=10", {0, 1}); }, overflows);
  EXPECT_THAT([] { score(path(5, false, 1e120), "lp:weighted=true", {0, 1}); }, overflows);
}

TEST(Walks, RandomWalksIgnoreTheUnitOfWeight) {
  for (const char* measure : {"lrw:weighted=true", "ppr:weighted=true"}) {
    for (const double unit : {1e-200, 1e200}) {
      EXPECT_NEAR(score(path(5, false, unit), measure, {0, 3}),
                  score(path(5, false), measure, {0, 3}), 1e-10)
          << measure;
    }
  }
}

TEST(Walks, ThreadsChangeNoBitOfALargeMatrix) {
  const Graph graph = random_graph(1, 520, 900, false, Weights::unit);
  const std::vector<Node> sources = {0, 519};
  for (const char* measure : {"act", "lo", "simrank:decay=0.2", "spm:draws=1"}) {
    const auto with = [&](unsigned threads) {
      return bits_of(Prepared(graph, parse_measure(measure), {.threads = threads}).matrix(sources));
    };
    EXPECT_EQ(with(1), with(3)) << measure;
  }
}

TEST(Walks, DenseWorkCanBeStoppedAndRefused) {
  const Graph graph = path(200, false);
  const std::atomic<bool> stop = true;
  for (const char* measure : {"act", "lo", "simrank", "spm"}) {
    EXPECT_THROW(Prepared(graph, parse_measure(measure), {.stop = &stop}), Interrupted);
    EXPECT_THAT([&] { Prepared(graph, parse_measure(measure), {.memory = 100'000}); },
                ThrowsMessage<Error>(HasSubstr("memory")));
  }
}

}  // namespace
}  // namespace nodekin::test
