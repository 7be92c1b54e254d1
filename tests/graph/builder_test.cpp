#include "nodekin/builder.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <tuple>

#include "core/random.hpp"
#include "nodekin/error.hpp"
#include "support/graphs.hpp"

namespace nodekin {
namespace {

using test::Edge;
using testing::HasSubstr;
using Weights = std::map<Pair, double>;

Records records_of(const std::vector<Edge>& edges, bool weighted = true,
                   Direction direction = Direction::unstated) {
  Records records{.direction = direction};
  for (const Edge& edge : edges) {
    records.sources.push_back(edge.source);
    records.targets.push_back(edge.target);
    if (weighted) records.weights.push_back(edge.weight);
  }
  return records;
}

Graph build(Node count, Records records, const BuildOptions& options = {},
            const Context& context = {}) {
  NodeSet nodes;
  for (Node node = 0; node < count; ++node) nodes.names.push_back(std::to_string(node));
  return build_graph(std::move(nodes), std::move(records), options, context);
}

Weights weights_of(const Adjacency& rows) {
  Weights weights;
  for (Node node = 0; node < rows.nodes(); ++node) {
    const auto row = rows.neighbours(node);
    EXPECT_EQ(std::ranges::adjacent_find(row, std::greater_equal()), row.end());
    for (Offset entry = rows.offsets[node]; entry < rows.offsets[node + 1]; ++entry) {
      weights[{node, rows.targets[entry]}] = rows.weight(entry);
    }
  }
  return weights;
}

double merged(std::vector<double> weights, Duplicates rule) {
  if (rule == Duplicates::first) return weights.front();
  if (rule == Duplicates::last) return weights.back();
  if (rule == Duplicates::count) return static_cast<double>(weights.size());
  std::ranges::sort(weights);
  return rule == Duplicates::max ? weights.back()
                                 : std::accumulate(weights.begin(), weights.end(), 0.0);
}

// The rules, one after another, on maps.
Weights by_definition(std::vector<Edge> edges, const BuildOptions& options) {
  const bool directed = options.direction == Direction::directed;
  std::erase_if(edges, [&](Edge edge) {
    return edge.source == edge.target || edge.weight == 0 ||
           (edge.weight < 0 && options.negative == Negative::skip);
  });
  std::vector<std::tuple<Node, Node, double>> given;
  std::vector<std::tuple<Node, Node, double>> mirrors;
  for (Edge& edge : edges) {
    if (options.negative == Negative::abs) edge.weight = std::abs(edge.weight);
    given.emplace_back(edge.source, edge.target, edge.weight);
    mirrors.emplace_back(edge.target, edge.source, edge.weight);
  }
  std::ranges::sort(given);
  std::ranges::sort(mirrors);
  const bool ordered =
      options.duplicates == Duplicates::first || options.duplicates == Duplicates::last;
  std::map<Pair, std::vector<double>> repeats;
  for (const auto& [source, target, weight] : edges) {
    repeats[{source, target}].push_back(weight);
    if (!directed && (given != mirrors || ordered)) repeats[{target, source}].push_back(weight);
  }
  Weights weights;
  for (const auto& [pair, list] : repeats) {
    const double weight = merged(list, options.duplicates);
    if (weight != 0 && weight >= options.min_weight.value_or(weight)) weights[pair] = weight;
  }
  return weights;
}

std::vector<Edge> random_edges(Random& random, Node nodes, std::size_t count) {
  std::vector<Edge> edges(count);
  for (Edge& edge : edges) {
    edge = {static_cast<Node>(nodes * std::pow(random.real(), 3)),
            static_cast<Node>(random.below(nodes)),
            0.1 * (static_cast<double>(random.below(9)) - 2)};
  }
  return edges;
}

TEST(Builder, FollowsTheRulesOnRandomRecords) {
  for (std::uint64_t seed = 0; seed < 600; ++seed) {
    Random random(seed);
    const auto nodes = static_cast<Node>(1 + random.below(12));
    std::vector<Edge> edges = random_edges(random, nodes, random.below(40));
    for (std::size_t index = seed % 3 == 0 ? edges.size() : 0; index-- > 0;) {
      edges.push_back({edges[index].target, edges[index].source, edges[index].weight});
    }
    random.shuffle(edges);
    BuildOptions options{.direction = static_cast<Direction>(random.below(3)),
                         .duplicates = static_cast<Duplicates>(random.below(6)),
                         .negative = static_cast<Negative>(random.below(3))};
    if (random.below(3) == 0) options.min_weight = 0.25;
    ASSERT_EQ(weights_of(build(nodes, records_of(edges), options).out()),
              by_definition(edges, options))
        << "seed " << seed;
  }
}

// The sizes take one, two and three radix passes, and many blocks.
TEST(Builder, IsRightAtEverySizeAndThreadCount) {
  for (const auto& [nodes, count] : {std::pair{60U, 270'000}, {70'000, 30'000}, {4'200'000, 500}}) {
    Random random(nodes);
    const auto edges = random_edges(random, nodes, count);
    NodeSet unnamed;
    unnamed.names.offsets.assign(nodes + 1, 0);
    const Graph one = build_graph(unnamed, records_of(edges), {}, {.threads = 1});
    const Graph seven = build_graph(unnamed, records_of(edges), {}, {.threads = 7});
    EXPECT_TRUE(weights_of(one.out()) == by_definition(edges, {}));
    EXPECT_TRUE(one.out().offsets == seven.out().offsets &&
                one.out().targets == seven.out().targets &&
                one.out().weights == seven.out().weights);
  }
}

TEST(Builder, CountsWhatItChanges) {
  const Graph graph = build(
      5,
      records_of({{0, 0, 1}, {0, 1, 2}, {1, 0, 3}, {1, 2, 0}, {3, 2, -1}, {0, 2, 4}, {0, 2, -4}}));
  const BuildReport& report = graph.build_report();
  EXPECT_EQ(graph.edges(), 2U);
  EXPECT_EQ(report.records, 7U);
  EXPECT_EQ(report.self_loops, 1U);
  EXPECT_EQ(report.duplicates, 2U);
  EXPECT_EQ(report.zero_weights, 2U);
  EXPECT_EQ(report.negative_weights, 2U);
  EXPECT_EQ(report.negative_example, "'0' to '2' has weight -4");
  EXPECT_THAT(report.summary.text(),
              HasSubstr("1 pair listed both ways (see --directed or --duplicates"));
}

TEST(Builder, CountsUnweightedRepeatsOnlyWhenTheyAreEvents) {
  Records records = records_of({{0, 1}, {1, 0}, {1, 2}, {2, 1}}, false);
  EXPECT_FALSE(build(3, records).weighted());
  records.times = {1, 2, 3, 3};
  const Graph log = build(3, records);
  EXPECT_EQ(log.out().weights, (Buffer<double>{2, 2, 2, 2}));
  EXPECT_EQ(log.build_report().events.times, records.times);
  EXPECT_FALSE(build(3, records, {.unweighted = true}).weighted());
  records.times = {1, 1, 3, 3};
  EXPECT_EQ(build(3, records).out().weights, (Buffer<double>{1, 1, 1, 1}));
}

TEST(Builder, BelievesAStatedDirectionUnlessItIsConditional) {
  Records records = records_of({{0, 1, 5}, {1, 0, 5}}, true, Direction::directed);
  EXPECT_TRUE(build(2, records).directed());
  records.undirected_if_mirrored = true;
  const Graph graph = build(2, records);
  EXPECT_FALSE(graph.directed());
  EXPECT_EQ(graph.out().weights, (Buffer<double>{5, 5}));
  EXPECT_THAT(graph.build_report().summary.text(), HasSubstr("counts once"));
  EXPECT_TRUE(build(2, records, {.direction = Direction::directed}).directed());
  records.weights[0] = 4;
  EXPECT_TRUE(build(2, records).directed());
}

TEST(Builder, SetsLightPairsAside) {
  const Graph graph = build(3, records_of({{0, 1, 1}, {0, 1, 1}, {1, 2, 1}}), {.min_weight = 2});
  EXPECT_EQ(weights_of(graph.out()), (Weights{{{0, 1}, 2}, {{1, 0}, 2}}));
  EXPECT_EQ(weights_of(graph.build_report().too_light), (Weights{{{1, 2}, 1}, {{2, 1}, 1}}));
}

TEST(Builder, RefusesBadRecordsAndWorkThatCannotFit) {
  EXPECT_THROW(build(2, records_of({{0, 2}})), Error);
  EXPECT_THROW(build(2, records_of({{0, 1, NAN}})), Error);
  EXPECT_THROW(build(2, records_of({{0, 1, 1e308}, {0, 1, 1e308}})), Error);
  EXPECT_THROW(build(2, {.sources = {0}}), UsageError);
  EXPECT_THROW(build(2, records_of({{0, 1}}), {}, {.memory = 10}), Error);
  EXPECT_EQ(build(0, {}).nodes(), 0U);
}

TEST(Builder, DirectedMakesTwoArcsOfAnEdgeThatIsDeclaredUndirected) {
  const BuildOptions directed{.direction = Direction::directed};
  const Weights both{{{0, 1}, 2}, {{1, 0}, 2}, {{1, 2}, 3}, {{2, 1}, 3}};
  for (const auto& edges : {std::vector<Edge>{{0, 1, 2}, {2, 1, 3}},
                            std::vector<Edge>{{0, 1, 2}, {1, 0, 2}, {2, 1, 3}, {1, 2, 3}}}) {
    Records records = records_of(edges, true, Direction::undirected);
    records.times = records.weights;
    const Graph graph = build(3, records, directed);
    EXPECT_TRUE(graph.directed());
    EXPECT_EQ(weights_of(graph.out()), both);
    const BuildReport& report = graph.build_report();
    EXPECT_EQ(report.duplicates, 0);
    EXPECT_EQ(report.events.times.size(), 4);
    EXPECT_EQ(weights_of(build(3, report.events, report.options).out()), both);
  }
  EXPECT_EQ(weights_of(build(2, records_of({{0, 1, 2}}), directed).out()), (Weights{{{0, 1}, 2}}));
}

TEST(Builder, RemembersTheNegativePairsThatItSkips) {
  const std::vector<Edge> edges{{0, 1, 1}, {1, 2, 3}, {0, 2, -5}};
  const BuildOptions skip{.negative = Negative::skip};
  EXPECT_EQ(
      weights_of(
          build(3, records_of(edges, true, Direction::directed), skip).build_report().too_light),
      (Weights{{{0, 2}, 1}}));
  const Graph graph = build(3, records_of(edges), {.negative = Negative::skip, .min_weight = 2});
  EXPECT_EQ(weights_of(graph.build_report().too_light),
            (Weights{{{0, 1}, 1}, {{0, 2}, 1}, {{1, 0}, 1}, {{2, 0}, 1}}));
  EXPECT_THAT(graph.build_report().summary.text(), HasSubstr("1 edge below --min-weight"));
}

}  // namespace
}  // namespace nodekin
