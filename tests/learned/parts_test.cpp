// The parts of `auto`, each against its definition.
#include <gtest/gtest.h>

#include <cmath>
#include <functional>

#include "core/random.hpp"
#include "kernels/logistic.hpp"
#include "learned/collaborative.hpp"
#include "learned/walk_counts.hpp"
#include "support/graphs.hpp"
#include "support/results.hpp"

namespace nodekin::test {
namespace {

using Grid = std::vector<std::vector<double>>;

Grid grid_of(Node nodes, const std::function<double(Node, Node)>& cell) {
  Grid grid(nodes, std::vector<double>(nodes));
  for (const auto [x, y] : all_pairs(nodes)) grid[x][y] = cell(x, y);
  return grid;
}

Grid times(const Grid& left, const Grid& right) {
  return grid_of(left.size(), [&](Node x, Node y) {
    double sum = 0;
    for (Node z = 0; z < left.size(); ++z) sum += left[x][z] * right[z][y];
    return sum;
  });
}

Grid pattern_of(const Adjacency& rows) {
  return grid_of(rows.nodes(), [&](Node x, Node y) { return rows.contains(x, y) ? 1 : 0; });
}

Grid tempered_grid(const Adjacency& rows) {
  const Buffer<double> weights = learned::tempered_weights(rows, one_thread);
  Grid grid = pattern_of(rows);
  for (Node node = 0; node < rows.nodes() && !weights.empty(); ++node) {
    for (Offset entry = rows.offsets[node]; entry < rows.offsets[node + 1]; ++entry) {
      grid[node][rows.targets[entry]] = weights[entry];
    }
  }
  return grid;
}

Grid normalised(const Grid& grid) {
  std::vector<double> sums(grid.size());
  for (const auto [x, y] : all_pairs(grid.size())) sums[x] += grid[x][y];
  return grid_of(grid.size(), [&](Node x, Node y) {
    return grid[x][y] == 0 ? 0 : grid[x][y] / std::sqrt(sums[x] * sums[y]);
  });
}

// The two- and three-step totals that `pick` chooses are the products of these steps.
void expect_walks(const Graph& graph, const std::function<double(const learned::WalkTotals&)>& pick,
                  const Grid& first, const Grid& second, const Grid& third) {
  const learned::StepGraph steps(graph, one_thread);
  learned::WalkCounter counter(steps);
  const Grid two = times(first, second);
  const Grid three = times(two, third);
  for (const auto [x, y] : all_pairs(graph.nodes())) {
    counter.start_from(x, std::vector{y});
    const learned::PairWalks alone = counter.walks_to(y);
    counter.start_from(x);
    const learned::PairWalks walks = counter.walks_to(y);
    ASSERT_EQ(alone.adjacent, walks.adjacent);
    ASSERT_EQ(pick(alone.two), pick(walks.two));
    ASSERT_EQ(pick(alone.three), pick(walks.three));
    ASSERT_EQ(walks.adjacent, steps.rows->contains(x, y));
    ASSERT_NEAR(pick(walks.two), two[x][y], 1e-7);
    ASSERT_NEAR(pick(walks.three), three[x][y], 1e-7);
  }
}

TEST(WalkCounter, GivesThePowersOfTheMatrices) {
  for (const NamedGraph& named : awkward_graphs()) {
    SCOPED_TRACE(named.name);
    const Graph& graph = named.graph;
    const Grid plain = pattern_of(graph.undirected(one_thread));
    const Grid even = normalised(plain);
    const Grid weighted = normalised(tempered_grid(graph.undirected(one_thread)));
    expect_walks(graph, &learned::WalkTotals::count, plain, plain, plain);
    expect_walks(graph, &learned::WalkTotals::normalised, even, even, even);
    expect_walks(graph, &learned::WalkTotals::weighted, weighted, weighted, weighted);
    if (!graph.directed()) continue;
    const auto only = [&](const Adjacency& arcs) {
      return grid_of(graph.nodes(),
                     [&](Node x, Node y) { return arcs.contains(x, y) ? even[x][y] : 0; });
    };
    const std::vector<Grid> ways{only(graph.out()), only(graph.in(one_thread))};
    for (std::size_t way = 0; way < 4; ++way) {
      expect_walks(
          graph, [&](const learned::WalkTotals& totals) { return totals.directed.at(way); },
          ways[way / 2], ways[way % 2], ways[0]);
    }
  }
}

TEST(TemperedWeights, AreStandardScoresOfTheLogarithms) {
  const Graph graph = make_graph(3, {{0, 1, 1e-9}, {1, 2, 1e12}}, true);
  const Buffer<double> weights = learned::tempered_weights(graph.out(), one_thread);
  EXPECT_NEAR(weights[0], std::exp(-1), 1e-12);
  EXPECT_NEAR(weights[1], std::exp(1), 1e-12);
}

// The weight of each other row in the ridge regression of row `x`, by Gauss–Seidel iteration.
std::vector<double> coefficients_without(Node x, const Grid& kernel, double ridge) {
  std::vector<double> weights(kernel.size());
  for (int sweep = 0; sweep < 300; ++sweep) {
    for (Node z = 0; z < kernel.size(); ++z) {
      double rest = kernel[z][x] - (ridge * weights[z]);
      for (Node other = 0; other < kernel.size(); ++other)
        rest -= kernel[z][other] * weights[other];
      if (z != x) weights[z] += rest / (kernel[z][z] + ridge);
    }
  }
  return weights;
}

TEST(CollaborativeFeatures, PredictEachRowFromTheOthers) {
  const Graph graph = random_graph(5, 20, 70, true, Weights::unit);
  const Grid links = pattern_of(graph.out());
  const Grid shared = times(links, pattern_of(graph.in(one_thread)));
  const double degree = static_cast<double>(graph.edges()) / 20;
  const auto cosines = [&](int power) {
    return grid_of(20, [&](Node x, Node y) {
      const double product = shared[x][y];
      return product == 0 ? 0 : std::pow(product / std::sqrt(shared[x][x] * shared[y][y]), power);
    });
  };
  const Grid gaussian = grid_of(20, [&](Node x, Node y) {
    return std::exp(-(shared[x][x] + shared[y][y] - (2 * shared[x][y])) / (2 * degree));
  });
  const learned::CollaborativeFeatures actual =
      learned::CollaborativeFeatures::of(graph.out(), graph.in(one_thread), one_thread);
  Grid votes = cosines(4);
  std::vector<Grid> weights(learned::CollaborativeFeatures::kinds);
  for (Node x = 0; x < 20; ++x) {
    weights[0].push_back(coefficients_without(x, shared, degree));
    weights[1].push_back(coefficients_without(x, cosines(3), 0.6));
    weights[2].push_back(coefficients_without(x, gaussian, 0.3));
    votes[x][x] = 0;
    double total = 1e-3;
    for (const double vote : votes[x]) total += vote;
    for (double& vote : votes[x]) vote /= total;
  }
  weights[3] = votes;
  for (std::size_t kind = 0; kind < learned::CollaborativeFeatures::kinds; ++kind) {
    const Grid expected = times(weights[kind], links);
    for (const auto [x, y] : all_pairs(20)) {
      ASSERT_NEAR(actual.links.at(kind)[y][x], expected[x][y], 1e-9) << "kind " << kind;
    }
  }
}

TEST(Logistic, EndsWhereTheLikelihoodIsFlat) {
  constexpr std::size_t count = 3000;
  Random random(1);
  // The last feature is constant, so its slope is the baseline's.
  std::vector<Buffer<double>> columns{{}, {}, Buffer<double>(count, 7)};
  std::vector<std::uint8_t> labels;
  for (std::size_t example = 0; example < count; ++example) {
    const double first = columns[0].emplace_back(random.normal());
    const double second = columns[1].emplace_back(5 + (10 * random.normal()));
    labels.push_back(random.real() < 1 / (1 + std::exp(1 - (2 * first) + (0.1 * second))) ? 1 : 0);
  }
  const LogisticModel model = fit_logistic(columns, labels, 1e-9, one_thread);
  std::vector<double> slopes(3);
  for (std::size_t example = 0; example < count; ++example) {
    double odds = model.baseline;
    for (std::size_t position = 0; position < 3; ++position) {
      odds += model.weights[position] * (columns[position][example] - model.means[position]);
    }
    const double error = (1 / (1 + std::exp(-odds))) - labels[example];
    for (std::size_t position = 0; position < 3; ++position)
      slopes[position] += error * columns[position][example];
  }
  for (const double slope : slopes) EXPECT_NEAR(slope, 0, 1e-6);
  EXPECT_EQ(model.weights[2], 0);
}

TEST(Logistic, TheRidgeHoldsSeparableExamples) {
  const std::vector<std::uint8_t> labels{0, 1};
  const double weight = fit_logistic({{-1, 1}}, labels, 0.01, one_thread).weights[0];
  // Where the loss 2·log(1 + exp(−w)) + 0.01·w²/2 is flat.
  EXPECT_NEAR(2 / (1 + std::exp(weight)), 0.01 * weight, 1e-12);
}

}  // namespace
}  // namespace nodekin::test
