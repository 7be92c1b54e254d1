// `wcosine` on graphs with negative weights, against its definition.
#include <gtest/gtest.h>

#include <cmath>
#include <string>

#include "core/random.hpp"
#include "support/graphs.hpp"
#include "support/results.hpp"

namespace nodekin::test {
namespace {

// Weights of ±1 and ±2, so that opposite arcs often cancel in the undirected view.
Graph signed_graph(std::uint64_t seed, Node nodes) {
  Random random(seed);
  std::vector<Edge> arcs{{0, 1, 1}, {1, 0, -1}};
  for (const auto [source, target] : all_pairs(nodes)) {
    if (source < 2 || target < 2 || random.below(3) != 0) continue;
    arcs.push_back({source, target, (random.below(2) == 0 ? 1 : 2) * (random.below(2) - 0.5) * 2});
  }
  return make_graph(nodes, arcs, true);
}

TEST(SignedWeights, TheCosineIsThatOfTheSignedRows) {
  constexpr Node nodes = 14;
  const Graph graph = signed_graph(1, nodes);
  const auto weights = dense_weights(graph);
  for (const std::string direction : {"in", "out", "any"}) {
    const auto entry = [&](Node node, Node other) {
      return (direction == "in" ? 0 : weights[node][other]) +
             (direction == "out" ? 0 : weights[other][node]);
    };
    const auto dot = [&](Node first, Node second) {
      double sum = 0;
      for (Node other = 0; other < nodes; ++other)
        sum += entry(first, other) * entry(second, other);
      return sum;
    };
    const Prepared prepared(graph, parse_measure("wcosine:direction=" + direction));
    const Buffer<double> by_pair = values_of(prepared, all_pairs(nodes));
    EXPECT_EQ(bits_of(prepared.matrix(all_nodes(nodes))), bits_of(by_pair));
    for (const auto [x, y] : all_pairs(nodes)) {
      if (x == y) continue;
      const double cosine = dot(x, y) == 0 ? 0 : dot(x, y) / std::sqrt(dot(x, x) * dot(y, y));
      EXPECT_NEAR(by_pair[(x * nodes) + y], cosine, 1e-14) << direction << x << ' ' << y;
    }
    const Selection best{.count = 2};
    EXPECT_EQ(results_of(prepared.similar(best)),
              results_of(prepared.similar(best, {.exhaustive = true})));
  }
}

}  // namespace
}  // namespace nodekin::test
