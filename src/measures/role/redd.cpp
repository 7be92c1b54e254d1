// REDD, the relative entropy of distance distributions (Liu, Liu, Yang and Deng, 2022). Each node
// is a point in three dimensions. Its signature is 1 − D/R at each of d landmarks, normalised,
// where D is its distance to the landmark and R the sum of its distances to all nodes.
//
// Every entry of a signature is 1/d plus a term of order 1/n, and the divergence is the square of
// those terms' differences, so the paper's equations lose most of their digits on a large graph.
// Each entry is kept as its deviation instead: (1 + δ)/d, with
//
//     δ_z = Σ_w (D_w − D_z) / Σ_w (R − D_w),   w over the landmarks.
#include <fmt/format.h>

#include <cmath>

#include "core/parallel.hpp"
#include "core/wording.hpp"
#include "measures/explaining.hpp"
#include "measures/role/positions.hpp"
#include "measures/role/redd_points.hpp"
#include "measures/role/role.hpp"

namespace nodekin::measures {
namespace {

using Position = std::array<double, 3>;

// An entry 1 − D/R below this is dropped from the divergence.
constexpr double min_entry = 1e-6;

double euclidean_distance(const Position& first, const Position& second) {
  double sum = 0;
  for (std::size_t axis = 0; axis < 3; ++axis)
    sum += (first[axis] - second[axis]) * (first[axis] - second[axis]);
  return std::sqrt(sum);
}

// D(own, first)² − D(own, second)², without the cancellation.
double difference_of_squares(const Position& own, const Position& first, const Position& second) {
  double sum = 0;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    sum += (first[axis] - second[axis]) * ((first[axis] - own[axis]) + (second[axis] - own[axis]));
  }
  return sum;
}

void write_signature(const Position& own, double rest, std::span<const Position> landmarks,
                     std::span<double> values, std::span<double> logs) {
  const auto count = static_cast<double>(landmarks.size());
  // For now `logs` holds each distance D, and `values` its excess over the first.
  double distances = 0;
  double excesses = 0;
  for (std::size_t index = 0; index < landmarks.size(); ++index) {
    distances += logs[index] = euclidean_distance(own, landmarks[index]);
    const double both = logs[index] + logs[0];
    excesses += values[index] =
        both == 0 ? 0 : difference_of_squares(own, landmarks[index], landmarks[0]) / both;
  }
  // R − D is built as a sum. Only for the farthest landmark could a subtraction cancel.
  const auto farthest = static_cast<std::size_t>(std::ranges::max_element(logs) - logs.begin());
  double all_but_farthest = rest;
  for (std::size_t index = 0; index < landmarks.size(); ++index)
    all_but_farthest += index == farthest ? 0 : logs[index];
  const double largest = logs[farthest];
  const double total = (count * rest) + ((count - 1) * distances);
  for (std::size_t index = 0; index < landmarks.size(); ++index) {
    const double others = all_but_farthest + (largest - logs[index]);
    const double deviation = total == 0 ? 0 : (excesses - (count * values[index])) / total;
    values[index] = deviation / count;
    if (others < min_entry * (rest + distances)) {
      logs[index] = std::numeric_limits<double>::quiet_NaN();
    } else {
      logs[index] = deviation > -0.5 ? std::log1p(deviation) : std::log(count * others / total);
    }
  }
}

std::unique_ptr<Scorer> prepare_redd(const Graph& graph, const Settings& settings,
                                     const Context& context) {
  const Adjacency& rows = graph.undirected(context);
  const ReddPoints redd = redd_points(rows, settings.get<std::int64_t>("d"), context);
  if (!graph.weighted()) note(context, "without weights, redd sees only each node's degree");
  if (redd.tied != 0) {
    note(context,
         fmt::format("{} tie for the last of redd's landmarks, so node order chose among them",
                     counted(redd.tied, "node")));
  }
  std::vector<Position> landmarks;
  for (const Node node : redd.landmarks)
    landmarks.push_back(redd.points[redd.point_of[node]].position);
  const auto fill = [&](Node node, std::span<double> values, std::span<double> logs) {
    if (rows.degree(node) == 0) return false;
    const Node ahead = redd.point_of[std::min(node + 8, graph.nodes() - 1)];
    __builtin_prefetch(&redd.points[ahead]);
    __builtin_prefetch(&redd.rest[ahead]);
    const Node point = redd.point_of[node];
    write_signature(redd.points[point].position, redd.rest[point], landmarks, values, logs);
    return true;
  };
  return role::role_scorer({role::Comparison::aligned, graph.nodes(),
                            static_cast<std::uint32_t>(landmarks.size()), 0, fill, context});
}

void explain_redd(const Graph& graph, const Settings& settings, const Scorer& scorer, Pair pair,
                  Explanation& explanation, const Context& context) {
  const Adjacency& rows = graph.undirected(context);
  const ReddPoints redd = redd_points(rows, settings.get<std::int64_t>("d"), context);
  const auto position_of = [&](Node node) { return redd.points[redd.point_of[node]].position; };
  const auto add_scaled = [&](const char* step, Explanation::Item item, double source,
                              double target) {
    explanation.step({step, std::move(item), redd.unit * source, redd.unit * target});
  };
  const Position source = position_of(pair.source);
  const Position target = position_of(pair.target);
  add_degrees_and_strengths(rows, pair, explanation);
  constexpr std::array axes{"unit weight", "degree weight", "strength weight"};
  for (std::size_t axis = 0; axis < axes.size(); ++axis) {
    add_scaled("structural weight", axes.at(axis), source[axis], target[axis]);
  }
  double source_sum = redd.rest[redd.point_of[pair.source]];
  double target_sum = redd.rest[redd.point_of[pair.target]];
  for (const Node landmark : redd.landmarks) {
    const double from_source = euclidean_distance(source, position_of(landmark));
    const double from_target = euclidean_distance(target, position_of(landmark));
    add_scaled("distance to landmark", name_of(graph, landmark), from_source, from_target);
    source_sum += from_source;
    target_sum += from_target;
  }
  add_scaled("distance to all", "sum (R)", source_sum, target_sum);
  explain_positions(graph, scorer, pair, redd.landmarks, explanation);
}

}  // namespace

Definition redd() {
  return {{.name = "redd",
           .title = "Relative entropy of distance distributions",
           .formula = "J of 1 - D/R at the d nodes of highest mean weight",
           .source = "Liu, Liu, Yang and Deng (2022), Entropy 24, 1154",
           .parameters = {landmarks_parameter()},
           .family = Family::role,
           .weights = Reads::always},
          landmark_estimate,
          prepare_redd,
          explain_redd};
}

}  // namespace nodekin::measures
