// A logistic regression tells the edges from random pairs, by what surrounds their two ends.
//
// Each end of a random pair is drawn evenly or by degree, with equal chance. Were they all drawn
// evenly, any edge of a hub would pass as expected.
#include "tasks/edge_surprise.hpp"

#include <algorithm>
#include <array>
#include <set>
#include <tuple>
#include <utility>

#include "core/parallel.hpp"
#include "core/random.hpp"
#include "graph/ends.hpp"
#include "kernels/logistic.hpp"
#include "tasks/pair_features.hpp"

namespace nodekin::tasks {
namespace {

constexpr std::size_t examples_per_class = 10'000;
constexpr std::uint64_t example_stream = 0xd002;
constexpr double surprise_ridge = 1;

// Distinct pairs that could be edges and are not, between nodes that have an edge.
std::vector<Pair> random_pairs(const Graph& graph, std::span<const Pair> edges, Random& random,
                               const Context& context) {
  const auto side = [&](Node node) { return side_of(graph, node); };
  const Adjacency& rows = graph.undirected(context);
  std::array<std::vector<Node>, 2> linked;
  for (Node node = 0; node < graph.nodes(); ++node) {
    if (rows.degree(node) != 0) linked.at(side(node)).push_back(node);
  }
  const auto draw = [&](Node Pair::* end) {
    Pair edge = edges[random.below(edges.size())];
    if (!graph.directed() && random.below(2) == 0) edge = {edge.target, edge.source};
    const std::vector<Node>& peers = linked.at(side(edge.*end));
    return random.below(2) == 0 ? edge.*end : peers[random.below(peers.size())];
  };
  std::vector<Pair> pairs;
  std::set<Pair> seen;
  for (std::size_t tries = 0; tries < 20 * examples_per_class && pairs.size() < examples_per_class;
       ++tries) {
    const Pair pair = canonical(graph, {draw(&Pair::source), draw(&Pair::target)});
    const bool possible =
        graph.two_mode() ? side(pair.source) != side(pair.target) : pair.source != pair.target;
    if (possible && !graph.out().contains(pair.source, pair.target) && seen.insert(pair).second) {
      pairs.push_back(pair);
    }
  }
  return pairs;
}

}  // namespace

Buffer<double> edge_surprise(const Graph& graph, std::span<const Pair> edges,
                             const Context& context) {
  if (edges.empty()) return {};
  Random random(context.seed, example_stream);
  std::vector<Pair> pairs = random_pairs(graph, edges, random, context);
  // With as many of each class, odds of 1 mean that a pair looks like either.
  const std::size_t count = std::min(pairs.size(), edges.size());
  if (count == 0) return {};
  pairs.resize(count);
  pairs.insert(pairs.begin(), edges.begin(), edges.end());
  const PairFeatures features(graph, pairs, context);

  std::vector<Buffer<double>> columns(std::tuple_size_v<PairFeatures::Values>);
  std::vector<std::uint8_t> is_random;
  for (std::size_t example = 0; example < count; ++example) {
    const std::size_t edge = count == edges.size() ? example : random.below(edges.size());
    for (const std::size_t index : {edge, edges.size() + example}) {
      const PairFeatures::Values values = features.of(index);
      for (std::size_t column = 0; column < values.size(); ++column) {
        columns[column].push_back(values.at(column));
      }
      is_random.push_back(index == edge ? 0 : 1);
    }
  }
  const LogisticModel model = fit_logistic(std::move(columns), is_random, surprise_ridge, context);

  Buffer<double> odds(edges.size(), model.baseline);
  parallel_each(context, edges.size(), 4096, [&](std::size_t index) {
    const PairFeatures::Values values = features.of(index);
    for (std::size_t column = 0; column < values.size(); ++column) {
      odds[index] += model.weights[column] * (values.at(column) - model.means[column]);
    }
  });
  return odds;
}

}  // namespace nodekin::tasks
