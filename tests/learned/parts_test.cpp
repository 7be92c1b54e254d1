// The parts of `auto`, each against its definition.
#include <gtest/gtest.h>

#include <cmath>
#include <functional>
#include <numeric>

#include "core/random.hpp"
#include "kernels/dense/truncated_svd.hpp"
#include "kernels/logistic.hpp"
#include "kernels/walk/local_push.hpp"
#include "learned/collaborative.hpp"
#include "learned/network.hpp"
#include "learned/weights.hpp"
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

float step_value(Node x, Node y, std::size_t kind) {
  return static_cast<float>(Random(x, y, kind).real() - (kind == 2 ? 0.5 : 0));
}

walk::StepTable random_steps(const Adjacency& rows, const std::vector<walk::Channel>& channels,
                             Node cap, std::uint64_t seed) {
  std::vector<walk::Weighting> weightings;
  for (std::size_t kind = 0; kind < 3; ++kind) {
    weightings.emplace_back(
        [&rows, kind](Node x, Offset entry) { return step_value(x, rows.targets[entry], kind); });
  }
  std::vector<std::uint64_t> keys;
  for (Node node = 0; node < rows.nodes(); ++node) keys.push_back(Random(seed, node).bits());
  return {rows, weightings, channels, cap, keys, one_thread};
}

// The sums over walks of one, two and three steps, as products of matrices.
std::array<Grid, 3> naive_walks(const Adjacency& rows, walk::Channel channel) {
  const auto step = [&](std::size_t kind, bool backwards) {
    return grid_of(rows.nodes(), [&](Node x, Node y) {
      return !rows.contains(x, y) ? 0 : backwards ? step_value(y, x, kind) : step_value(x, y, kind);
    });
  };
  const Grid first = step(channel.first, false);
  const Grid last = step(channel.last, true);
  return {first, times(first, last), times(times(first, step(channel.middle, false)), last)};
}

TEST(ShortWalks, AreProductsOfTheStepsMatrices) {
  const std::vector<walk::Channel> channels{{0, 0, 0}, {0, 1, 2}, {2, 1, 0}, {1, 2, 2}, {2, 0, 1}};
  for (const NamedGraph& named : awkward_graphs()) {
    SCOPED_TRACE(named.name);
    const Adjacency& rows = named.graph.undirected(one_thread);
    // With hubs, only the walks of three steps are sampled.
    for (const auto& [cap, exact_steps] : {std::pair<Node, int>{1000, 3}, {2, 2}}) {
      const walk::StepTable table = random_steps(rows, channels, cap, 1);
      walk::ShortWalks walks(table);
      for (std::size_t channel = 0; channel < channels.size(); ++channel) {
        const std::array<Grid, 3> expected = naive_walks(rows, channels[channel]);
        for (Node x = 0; x < rows.nodes(); ++x) {
          walks.start_from(x);
          walks.finish_at(all_nodes(rows.nodes()));
          for (int steps = 1; steps <= exact_steps; ++steps) {
            for (Node y = 0; y < rows.nodes(); ++y) {
              const double sum = expected.at(steps - 1)[x][y];
              ASSERT_NEAR(walks.sums(channel, steps)[y], sum, 1e-12 + (1e-5 * std::abs(sum)));
            }
          }
        }
      }
    }
  }
}

TEST(ShortWalks, SamplingAtHubsIsUnbiased) {
  const Graph graph = random_graph(1, 20, 90, false, Weights::unit);
  constexpr int trials = 1000;
  std::vector<double> means(20);
  std::vector<double> first;
  for (int trial = 0; trial < trials; ++trial) {
    const walk::StepTable table = random_steps(graph.out(), {{0, 1, 0}}, 4, trial);
    walk::ShortWalks walks(table);
    walks.start_from(0);
    walks.finish_at(all_nodes(20));
    for (Node y = 0; y < 20; ++y) means[y] += walks.sums(0, 3)[y] / trials;
    if (trial == 0) first.assign(walks.sums(0, 3), walks.sums(0, 3) + 20);
  }
  const std::vector<double> exact = naive_walks(graph.out(), {0, 1, 0})[2][0];
  double error_of_one = 0;
  for (Node y = 0; y < 20; ++y) {
    EXPECT_NEAR(means[y], exact[y], 0.1 * exact[y]);
    error_of_one = std::max(error_of_one, std::abs(first[y] - exact[y]));
  }
  EXPECT_GT(error_of_one, 0.1);
}

TEST(LocalPush, ApproachesPageRankFromBelow) {
  for (const NamedGraph& named : awkward_graphs()) {
    SCOPED_TRACE(named.name);
    const Adjacency& rows = named.graph.undirected(one_thread);
    const Grid step = grid_of(rows.nodes(), [&](Node x, Node y) {
      return rows.contains(x, y) ? 0.7 / rows.degree(x) : 0;
    });
    Grid exact = grid_of(rows.nodes(), [](Node, Node) { return 0; });
    for (int round = 0; round < 40; ++round) {
      exact = times(exact, step);
      for (Node x = 0; x < rows.nodes(); ++x) exact[x][x] += rows.degree(x) == 0 ? 0 : 0.3;
    }
    for (const float tolerance : {0.01F, 1e-5F}) {
      const auto found = dense_weights(
          named.graph.with_edges(walk::local_pagerank(rows, {0.3F, tolerance, 100}, one_thread)));
      for (const auto [x, y] : all_pairs(rows.nodes())) {
        const double lacking = exact[x][y] - (found[x][y] * std::sqrt(rows.degree(y)));
        ASSERT_GE(lacking, -1e-5);
        ASSERT_LE(lacking, (static_cast<double>(tolerance) * rows.degree(y)) + 1e-5);
      }
    }
  }
}

TEST(TruncatedRows, FadeOutAtTheCut) {
  const Adjacency rows = truncated_rows(
      2, 3,
      [](Node row, unsigned, std::vector<SparseEntry>& entries) {
        entries = {{5, 9}, {2, 1}, {3, 4}};
        if (row == 1) entries.insert(entries.end(), {{2, 0}, {1, 7}});
      },
      one_thread);
  EXPECT_EQ(rows.targets, (Buffer<Node>{1, 4, 9, 4, 9}));
  EXPECT_EQ(rows.weights, (Buffer<double>{2, 3, 5, 1, 3}));
}

// Twelve kinds of row, so that a rank of 16 holds the whole matrix.
TEST(TruncatedSvd, RecoversAMatrixOfLowRank) {
  constexpr Node nodes = 60;
  std::vector<Edge> edges;
  for (const auto [x, y] : all_pairs(nodes)) {
    if (x < 40 && y >= 40 && Random(x % 12, y).real() < 0.4) edges.push_back({x, y});
  }
  const Graph graph = make_graph(nodes, edges, true);
  dense::ScaledPattern matrix{graph.out(), graph.in(one_thread)};
  std::vector<std::uint64_t> seeds;
  for (Node node = 0; node < nodes; ++node) {
    matrix.row_factors.push_back(1 + (node / 50.0));
    matrix.column_factors.push_back(2 - (node / 50.0));
    seeds.push_back(node);
  }
  const dense::TruncatedSvd svd = dense::truncated_svd(matrix, 16, 2, seeds, one_thread);
  EXPECT_GT(svd.squares[11], 0);
  EXPECT_EQ(svd.squares[12], 0);
  const std::vector<float> ones(16, 1);
  for (const auto [x, y] : all_pairs(nodes)) {
    float entry = 0;
    dense::weighted_dots(&svd.left[x * 16UL], &svd.right[y * 16UL], ones.data(), 16, {&entry, 1});
    ASSERT_NEAR(entry,
                graph.out().contains(x, y) ? matrix.row_factors[x] * matrix.column_factors[y] : 0,
                1e-5);
  }
}

TEST(Network, RunsAsWrittenAndItsContributionsAddUp) {
  constexpr std::size_t inputs = 6;
  constexpr std::size_t units = 64;
  Random random(1);
  const auto numbers = [&](std::size_t count) {
    std::vector<float> values(count);
    for (float& value : values) value = static_cast<float>(random.normal());
    return values;
  };
  const learned::Network network{numbers(inputs * units), numbers(units)};
  const auto naive = [&](const float* row) {
    double result = 0;
    for (std::size_t unit = 0; unit < units; ++unit) {
      double sum = 0;
      for (std::size_t input = 0; input < inputs; ++input)
        sum += row[input] * network.hidden[(input * units) + unit];
      result += network.output[unit] *
                (std::abs(sum) < 1 ? (sum + 1) * (sum + 1) / 4 : std::max(sum, 0.0));
    }
    return result;
  };
  std::vector<float> rows = numbers(7 * inputs);
  for (std::size_t row = 0; row < 7; ++row) rows[(row * inputs) + inputs - 1] = 1;
  learned::Evaluator evaluator;
  const std::span<const float> results = evaluator.run(network, {rows.data(), inputs, 1}, 7);
  const std::array<float, inputs> zeros{0, 0, 0, 0, 0, 1};
  for (std::size_t row = 0; row < 7; ++row) {
    const float* const values = &rows[row * inputs];
    EXPECT_NEAR(results[row], naive(values), 1e-4);
    const std::vector<double> parts = learned::contributions(network, {values, inputs - 1});
    EXPECT_NEAR(std::accumulate(parts.begin(), parts.end(), naive(zeros.data())), naive(values),
                1e-4);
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
