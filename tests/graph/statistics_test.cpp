#include "nodekin/statistics.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <vector>

#include "core/random.hpp"
#include "graph/distances.hpp"
#include "graph/triangles.hpp"
#include "nodekin/generate.hpp"
#include "support/graphs.hpp"
#include "support/results.hpp"

namespace nodekin {
namespace {

std::vector<test::NamedGraph> graphs() {
  std::vector<test::NamedGraph> all = test::awkward_graphs();
  all.push_back({"several batches", test::random_graph(1, 150, 400, true, test::Weights::tenths)});
  return all;
}

struct Corner {
  std::uint64_t triangles = 0;
  double intensity = 0;
};

Corner naive_corner(const Adjacency& rows, Node node) {
  Corner corner;
  for (Offset first = rows.offsets[node]; first < rows.offsets[node + 1]; ++first) {
    for (Offset second = rows.offsets[node]; second < first; ++second) {
      const Node from = rows.targets[first];
      for (Offset third = rows.offsets[from]; third < rows.offsets[from + 1]; ++third) {
        if (rows.targets[third] != rows.targets[second]) continue;
        ++corner.triangles;
        corner.intensity +=
            std::cbrt(rows.weight(first) * rows.weight(second) * rows.weight(third));
      }
    }
  }
  return corner;
}

TEST(Triangles, MatchTheDefinition) {
  for (const auto& [name, graph] : graphs()) {
    SCOPED_TRACE(name);
    const Adjacency& rows = graph.undirected({});
    const Buffer<std::uint64_t> counts = count_triangles(rows, {});
    Clustering sum;
    double eligible = 0;
    for (Node node = 0; node < rows.nodes(); ++node) {
      const Corner corner = naive_corner(rows, node);
      EXPECT_EQ(counts[node], corner.triangles);
      const double pairs = rows.degree(node) * (rows.degree(node) - 1.0) / 2;
      if (pairs == 0) continue;
      sum.plain += static_cast<double>(corner.triangles) / pairs;
      sum.weighted += corner.intensity / pairs;
      ++eligible;
    }
    const Clustering mean = mean_clustering(rows, {});
    eligible = std::max(eligible, 1.0);
    EXPECT_NEAR(mean.plain, sum.plain / eligible, 1e-12 * mean.plain);
    EXPECT_NEAR(mean.weighted, sum.weighted / eligible, 1e-12 * mean.weighted);
  }
}

// Floyd and Warshall's algorithm.
double naive_mean_distance(const Graph& graph) {
  constexpr double none = std::numeric_limits<double>::infinity();
  std::vector<std::vector<double>> steps = test::dense_weights(graph);
  for (auto& row : steps) {
    for (double& cell : row) cell = cell != 0 ? 1 : none;
  }
  for (Node via = 0; via < graph.nodes(); ++via) {
    for (auto& row : steps) {
      for (Node to = 0; to < graph.nodes(); ++to) {
        row[to] = std::min(row[to], row[via] + steps[via][to]);
      }
    }
  }
  double total = 0;
  double pairs = 0;
  for (Node from = 0; from < graph.nodes(); ++from) {
    for (Node to = 0; to < graph.nodes(); ++to) {
      if (from == to || steps[from][to] == none) continue;
      total += steps[from][to];
      ++pairs;
    }
  }
  return total / pairs;
}

TEST(MeanDistance, MatchesAllPairs) {
  for (const auto& [name, graph] : graphs()) {
    const MeanDistance found = mean_distance(graph, {});
    EXPECT_FALSE(found.sampled) << name;
    if (graph.edges() == 0) {
      EXPECT_TRUE(std::isnan(found.steps)) << name;
    } else {
      EXPECT_EQ(found.steps, naive_mean_distance(graph)) << name;
      // With so many threads nearly every level is pulled.
      EXPECT_EQ(found.steps, mean_distance(graph, {.threads = 64}).steps) << name;
    }
  }
}

// Rings of 3 to 300 nodes, shuffled, so that every thread joins pieces of each.
TEST(Statistics, CountComponentsThatSpanTheThreads) {
  std::vector<Node> names = test::all_nodes((300 * 301 / 2) - 3);
  Random(1).shuffle(names);
  std::vector<test::Edge> edges;
  for (Node size = 3, first = 0; size <= 300; first += size++) {
    for (Node step = 0; step < size; ++step) {
      edges.push_back({names[first + step], names[first + ((step + 1) % size)]});
    }
  }
  const auto found = statistics(test::make_graph(names.size(), edges), {.threads = 7});
  const auto value = [&](const char* name) {
    return std::get<std::uint64_t>(std::ranges::find(found, name, &Statistic::name)->value);
  };
  EXPECT_EQ(value("components"), 298);
  EXPECT_EQ(value("largest_component"), 300);
}

TEST(Statistics, DoNotDependOnThreads) {
  const Graph graph = to_graph(generate(PowerLaw{.nodes = 2000}));
  EXPECT_EQ(graph.edges(), 19900);
  EXPECT_EQ(count_triangles(graph.out(), {.threads = 1}),
            count_triangles(graph.out(), {.threads = 7}));
  EXPECT_TRUE(std::ranges::equal(statistics(graph, {.threads = 1}),
                                 statistics(graph, {.threads = 7}), {}, &Statistic::value,
                                 &Statistic::value));
}

}  // namespace
}  // namespace nodekin
