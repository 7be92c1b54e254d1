// `ease`, `rp3`, `diffusion` and `l3:direction=shared` against their definitions, on graphs of
// every kind.
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <string>

#include "nodekin/builder.hpp"
#include "support/graphs.hpp"
#include "support/results.hpp"
#include "walks/algebra.hpp"

namespace nodekin::test {
namespace {

using Scores = Square<long double>;

Scores links_of(const Graph& graph, bool follow_arcs, bool weighted = false) {
  const auto weights = dense_weights(graph);
  return tabulate(graph.nodes(), [&](auto x, auto y) {
    const double weight = weights[x][y] + (follow_arcs || !graph.directed() ? 0 : weights[y][x]);
    return weighted || weight == 0 ? weight : 1;
  });
}

// The diagonal matrix of the row sums to this power.
Scores row_sums(const Scores& matrix, long double exponent) {
  return tabulate(matrix.size(), [&](auto x, auto y) {
    const long double sum = x == y ? std::reduce(matrix[x].begin(), matrix[x].end()) : 0;
    return sum > 0 ? std::pow(sum, exponent) : 0;
  });
}

Scores naive_ease(const Graph& graph, bool follow_arcs, long double lambda) {
  const auto& sides = graph.node_set().sides;
  const bool directed = follow_arcs && graph.directed() && sides.empty();
  Scores a = links_of(graph, directed);
  for (Node node = 0; node < sides.size(); ++node) {
    if (sides[node] == 1) std::ranges::fill(a[node], 0);
  }
  const Scores p = inverse((transposed(a) * a) + (lambda * identity(a.size())));
  const Scores scores =
      a * tabulate(a.size(), [&](auto x, auto y) { return x == y ? 0 : -p[x][y] / p[y][y]; });
  return directed ? scores : (sides.empty() ? 0.5L : 1) * (scores + transposed(scores));
}

std::vector<NamedGraph> graphs_with_either_side_smaller() {
  std::vector<NamedGraph> graphs = awkward_graphs();
  const Graph drawn = random_graph(1, 24, 150, false, Weights::unit);
  for (const Node left : {7U, 17U}) {
    NodeSet nodes = drawn.node_set();
    for (Node node = 0; node < 24; ++node) nodes.sides.push_back(node * 5 % 24 < left ? 0 : 1);
    Records across;
    for (const auto [x, y] : all_pairs(24)) {
      if (nodes.sides[x] >= nodes.sides[y] || !drawn.out().contains(x, y)) continue;
      across.sources.push_back(x);
      across.targets.push_back(y);
    }
    graphs.push_back({std::to_string(left) + " on the left", build_graph(nodes, across)});
  }
  graphs.push_back({"several tiles", random_graph(2, 150, 600, true, Weights::log_normal)});
  return graphs;
}

void expect_scores(const Graph& graph, const std::string& text, const Scores& expected) {
  const Buffer<double> actual = value_matrix(Prepared(graph, parse_measure(text), one_thread));
  for (const auto [x, y] : all_pairs(graph.nodes())) {
    if (x == y) continue;
    const long double allowed = text.starts_with("ease") ? 1e-11 : 1e-14 * expected[x][y];
    ASSERT_NEAR(actual[(x * graph.nodes()) + y], expected[x][y], allowed)
        << text << " " << x << " " << y;
  }
}

TEST(Recommenders, EaseIsTheRidgeRegressionOfEachColumnOnTheOthers) {
  for (const auto& [name, graph] : graphs_with_either_side_smaller()) {
    SCOPED_TRACE(name);
    const auto entries = static_cast<long double>(graph.undirected({}).targets.size());
    const long double usual = entries == 0 ? 1 : 10 * entries / graph.nodes();
    expect_scores(graph, "ease", naive_ease(graph, true, usual));
    expect_scores(graph, "ease:lambda=0.5:direction=any", naive_ease(graph, false, 0.5));
  }
}

TEST(Recommenders, Rp3DiscountsAThreeStepWalkByTheTargetsDegree) {
  for (const auto& [name, graph] : graphs_with_either_side_smaller()) {
    SCOPED_TRACE(name);
    const Scores a = links_of(graph, false);
    const Scores p = row_sums(a, -1) * a;
    expect_scores(graph, "rp3", p * (p * (p * row_sums(a, -0.5))));
    expect_scores(graph, "rp3:beta=0", p * (p * p));
  }
}

TEST(Recommenders, DiffusionScalesThreeStepsByBothDegrees) {
  for (const auto& [name, graph] : graphs_with_either_side_smaller()) {
    SCOPED_TRACE(name);
    for (const bool plain : {true, false}) {
      const Scores a = links_of(graph, plain, !plain && graph.weighted());
      const Scores p = row_sums(a, -1) * a;
      const Scores walks = p + (2 * (p * p)) + (2 * (p * (p * p)));
      expect_scores(graph, plain ? "diffusion" : "diffusion:direction=any:weighted=true",
                    row_sums(a, 0.5) * (walks * row_sums(transposed(a), -0.25)));
    }
  }
}

TEST(Recommenders, SharedL3GoesAlongAgainstAndAlongTheArcs) {
  for (const auto& [name, graph] : graphs_with_either_side_smaller()) {
    SCOPED_TRACE(name);
    for (const bool weighted : {false, true}) {
      const Scores a = links_of(graph, true, weighted);
      const Scores back = transposed(a);
      expect_scores(graph, weighted ? "l3:direction=shared:weighted=true" : "l3:direction=shared",
                    a * (row_sums(back, -0.5) * (back * (row_sums(a, -0.5) * a))));
    }
  }
}

}  // namespace
}  // namespace nodekin::test
