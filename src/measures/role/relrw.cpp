// Relative entropy of local random walks: a node's signature is the probability that a short walk
// from it ends at each landmark, normalised. The landmarks are the d nodes of highest degree.
//
// The walks run backwards from the landmarks. A step is one sparse matrix product, with a column
// for each landmark.
#include <array>
#include <cmath>
#include <numeric>

#include "core/parallel.hpp"
#include "measures/explaining.hpp"
#include "measures/reach.hpp"
#include "measures/role/positions.hpp"
#include "measures/role/role.hpp"

namespace nodekin::measures {
namespace {

std::vector<Node> hubs(const Adjacency& rows, std::size_t count) {
  std::vector<Node> highest(std::min<std::size_t>(count, rows.nodes()));
  std::vector<Node> nodes(rows.nodes());
  std::iota(nodes.begin(), nodes.end(), 0);
  std::ranges::partial_sort_copy(nodes, highest, [&](Node first, Node second) {
    return std::pair(rows.degree(second), first) < std::pair(rows.degree(first), second);
  });
  return highest;
}

// For each node, the probability that a walk of `steps` steps ends at each landmark.
class LandingProbabilities {
 public:
  LandingProbabilities(const Adjacency& rows, const Settings& settings, const Context& context)
      : landmarks_(hubs(rows, settings.get<std::int64_t>("d"))) {
    for (std::size_t first = 0; first < landmarks_.size(); first += block_size) {
      check_stop(context);
      blocks_.push_back(walk(rows, std::span(landmarks_).subspan(first),
                             settings.get<std::int64_t>("steps"), context));
    }
  }

  [[nodiscard]] std::span<const Node> landmarks() const { return landmarks_; }
  [[nodiscard]] double probability(Node node, std::size_t landmark) const {
    return blocks_[landmark / block_size][node][landmark % block_size];
  }

 private:
  // As many landmarks as fill a cache line.
  static constexpr std::size_t block_size = 8;
  using Block = std::array<double, block_size>;

  static Buffer<Block> walk(const Adjacency& rows, std::span<const Node> landmarks,
                            std::int64_t steps, const Context& context) {
    Buffer<Block> probabilities(rows.nodes(), Block{});
    for (std::size_t column = 0; column < std::min(block_size, landmarks.size()); ++column) {
      for (const Node node : rows.neighbours(landmarks[column]))
        probabilities[node][column] = 1.0 / rows.degree(node);
    }
    Buffer<Block> next(probabilities.size());
    for (std::int64_t step = 1; step < steps; ++step, probabilities.swap(next)) {
      parallel_each(context, rows.nodes(), 1024, [&](Node node) {
        Block sums{};
        each_neighbour(rows, node, probabilities, [&](const Block& onward, Offset) {
          for (std::size_t column = 0; column < block_size; ++column)
            sums[column] += onward[column];
        });
        for (double& sum : sums) sum /= std::max<Node>(rows.degree(node), 1);
        next[node] = sums;
      });
    }
    return probabilities;
  }

  std::vector<Node> landmarks_;
  std::vector<Buffer<Block>> blocks_;
};

std::unique_ptr<Scorer> prepare_relrw(const Graph& graph, const Settings& settings,
                                      const Context& context) {
  const LandingProbabilities arrivals(graph.undirected(context), settings, context);
  const auto width = static_cast<std::uint32_t>(arrivals.landmarks().size());
  const auto fill = [&](Node node, std::span<double> values, std::span<double> logs) {
    double total = 0;
    for (std::size_t column = 0; column < width; ++column)
      total += arrivals.probability(node, column);
    for (std::size_t column = 0; column < width; ++column) {
      if (arrivals.probability(node, column) == 0) continue;
      values[column] = arrivals.probability(node, column) / total;
      logs[column] = std::log(values[column] * width);
    }
    return total > 0;
  };
  return role::role_scorer(
      {role::Comparison::aligned, graph.nodes(), width, rounding_noise, fill, context});
}

void explain_relrw(const Graph& graph, const Settings& settings, const Scorer& scorer, Pair pair,
                   Explanation& explanation, const Context& context) {
  const Adjacency& rows = graph.undirected(context);
  const LandingProbabilities arrivals(rows, settings, context);
  const std::span<const Node> landmarks = arrivals.landmarks();
  add_degrees(rows, rows, pair, explanation);
  for (std::size_t column = 0; column < landmarks.size(); ++column) {
    explanation.step({"chance of landmark", name_of(graph, landmarks[column]),
                      arrivals.probability(pair.source, column),
                      arrivals.probability(pair.target, column)});
  }
  explain_positions(graph, scorer, pair, landmarks, explanation);
}

}  // namespace

Definition relrw() {
  return {
      .info = {.name = "relrw",
               .title = "Relative entropy of local random walks",
               .formula =
                   "J of the chances that a short walk ends at each of the d highest-degree nodes",
               .source = "Zheng and others, as used by Liu and others (2022)",
               .parameters = {landmarks_parameter(),
                              {"steps", "the length of the walk", std::int64_t{3}, 1, 1000}},
               .family = Family::role},
      .estimate = landmark_estimate,
      .prepare = prepare_relrw,
      .explain = explain_relrw,
      // Walks of one length from opposite sides end on opposite sides, so they share no landmark.
      .reach = even_walks};
}

}  // namespace nodekin::measures
