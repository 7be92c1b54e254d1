#include "tasks/roles/k_means.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "core/parallel.hpp"
#include "core/random.hpp"

namespace nodekin::roles {
namespace {

constexpr double sample_size = 4000;
constexpr unsigned most_steps = 100;

double squared_distance(std::span<const double> first, std::span<const double> second) {
  double sum = 0;
  for (std::size_t axis = 0; axis < first.size(); ++axis) {
    sum += (first[axis] - second[axis]) * (first[axis] - second[axis]);
  }
  return sum;
}

// Points that each stand for some number of points. Without weights, each stands for itself.
struct Weighted {
  const Points& points;
  std::span<const double> weights;

  [[nodiscard]] double weight(std::size_t index) const {
    return weights.empty() ? 1 : weights[index];
  }
};

struct Fit {
  Points centres;
  std::vector<std::uint32_t> nearest;
  std::vector<double> distances;  // Squared, to the nearest centre.
  double cost = 0;
};

// Gives each point to its nearest centre, and returns how many moved.
std::size_t assign(const Weighted& data, Fit& fit, const Context& context) {
  const std::vector<std::uint32_t> before = fit.nearest;
  parallel_each(context, data.points.size(), 4096, [&](std::size_t index) {
    fit.distances[index] = HUGE_VAL;
    for (std::uint32_t centre = 0; centre < fit.centres.size(); ++centre) {
      const double distance = squared_distance(data.points[index], fit.centres[centre]);
      if (distance >= fit.distances[index]) continue;
      fit.distances[index] = distance;
      fit.nearest[index] = centre;
    }
  });
  std::size_t moved = 0;
  fit.cost = 0;
  for (std::size_t index = 0; index < before.size(); ++index) {
    moved += before[index] != fit.nearest[index] ? 1 : 0;
    fit.cost += data.weight(index) * fit.distances[index];
  }
  return moved;
}

// Moves each centre to the mean of its points. It sums their offsets, so a centre whose points all
// lie on it stays exactly there.
void recentre(const Weighted& data, Fit& fit) {
  const std::size_t width = data.points.width;
  std::vector<double> offsets(fit.centres.values.size());
  std::vector<double> totals(fit.centres.size());
  for (std::size_t index = 0; index < fit.nearest.size(); ++index) {
    const std::size_t centre = fit.nearest[index];
    totals[centre] += data.weight(index);
    for (std::size_t axis = 0; axis < width; ++axis) {
      offsets[(centre * width) + axis] +=
          data.weight(index) * (data.points[index][axis] - fit.centres[centre][axis]);
    }
  }
  for (std::size_t entry = 0; entry < offsets.size(); ++entry) {
    if (totals[entry / width] > 0)
      fit.centres.values[entry] += offsets[entry] / totals[entry / width];
  }
}

// Lloyd's steps, until at most one point in a thousand moves.
Fit refine(const Weighted& data, Points centres, const Context& context) {
  const std::size_t size = data.points.size();
  Fit fit{std::move(centres), std::vector<std::uint32_t>(size), std::vector<double>(size)};
  assign(data, fit, context);
  for (unsigned step = 0; step < most_steps; ++step) {
    recentre(data, fit);
    if (assign(data, fit, context) <= size / 1000) break;
  }
  return fit;
}

Fit one_cluster(const Points& points, const Context& context) {
  Points centre{points.width};
  centre.push_back(points[0]);
  return refine({points}, std::move(centre), context);
}

// Each centre is the best of a few points, drawn by their squared distance from the centres so far.
Points spread_centres(const Weighted& data, std::size_t count, Random random) {
  const std::size_t size = data.points.size();
  const auto draws = 2 + static_cast<unsigned>(std::log(count));
  Points centres{data.points.width};
  centres.push_back(data.points[random.below(size)]);
  const auto costs_with = [&](std::span<const double> centre, std::vector<double> costs) {
    for (std::size_t index = 0; index < size; ++index) {
      costs[index] =
          std::min(costs[index], data.weight(index) * squared_distance(data.points[index], centre));
    }
    return costs;
  };
  std::vector<double> costs = costs_with(centres[0], std::vector(size, HUGE_VAL));
  std::vector<double> running(size);
  while (centres.size() < count) {
    std::partial_sum(costs.begin(), costs.end(), running.begin());
    if (running.back() == 0) break;
    std::pair best(HUGE_VAL, std::size_t{0});
    for (unsigned draw = 0; draw < draws; ++draw) {
      const std::size_t drawn =
          std::ranges::lower_bound(running, (1 - random.real()) * running.back()) - running.begin();
      const std::vector<double> tried = costs_with(data.points[drawn], costs);
      best = std::min(best, {std::accumulate(tried.begin(), tried.end(), 0.0), drawn});
    }
    centres.push_back(data.points[best.second]);
    costs = costs_with(data.points[best.second], std::move(costs));
  }
  return centres;
}

Fit best_of_starts(const Weighted& data, std::size_t count, const Context& context) {
  std::vector<Fit> fits(std::clamp<std::size_t>(40'000 / data.points.size(), 10, 50));
  const Context inner = serial(context);
  parallel_each(context, fits.size(), 1, [&](std::size_t start) {
    fits[start] =
        refine(data, spread_centres(data, count, Random(context.seed, count, start)), inner);
  });
  return std::move(*std::ranges::min_element(fits, {}, &Fit::cost));
}

// The simplified silhouette: the mean of 1 − (distance to the own centre) / (to the next). A point
// that is alone in its cluster counts 0.
double silhouette(const Weighted& data, const Fit& fit) {
  std::vector<std::size_t> sizes(fit.centres.size());
  for (const std::uint32_t centre : fit.nearest) ++sizes[centre];
  double sum = 0;
  double total = 0;
  for (std::size_t index = 0; index < fit.nearest.size(); ++index) {
    total += data.weight(index);
    if (sizes[fit.nearest[index]] == 1) continue;
    double next = HUGE_VAL;
    for (std::size_t centre = 0; centre < sizes.size(); ++centre) {
      if (centre == fit.nearest[index]) continue;
      next = std::min(next, squared_distance(data.points[index], fit.centres[centre]));
    }
    if (next > 0) sum += data.weight(index) * (1 - std::sqrt(fit.distances[index] / next));
  }
  return sum / total;
}

Fit best_of_counts(const Weighted& data, double variance, const Context& context) {
  std::vector<Fit> fits;
  std::vector<double> scores;
  for (std::size_t count = 2; count <= most_chosen; ++count) {
    Fit fit = best_of_starts(data, count, context);
    // Where the points are copies of a few, those are the clusters.
    if (fit.cost == 0 && (fits.empty() || 2 * count <= data.points.size())) return fit;
    scores.push_back((1 - (fit.cost / variance)) * silhouette(data, fit));
    fits.push_back(std::move(fit));
  }
  const double best = std::ranges::max(scores);
  const auto first = std::ranges::find_if(
      scores, [&](double score) { return score >= best - (0.05 * std::abs(best)); });
  return std::move(fits[first - scores.begin()]);
}

}  // namespace

Clusters k_means(const Points& points, std::optional<std::size_t> count, const Context& context) {
  const Fit whole = one_cluster(points, context);
  const auto size = static_cast<double>(points.size());
  Points sample{points.width};
  std::vector<double> weights;
  Random random(context.seed);
  for (std::size_t index = 0; index < points.size(); ++index) {
    const double far = whole.cost > 0 ? whole.distances[index] / whole.cost : 1 / size;
    const double chance = size <= sample_size || context.exhaustive
                              ? 1
                              : std::min(1.0, sample_size * ((1 / size) + far) / 2);
    if (random.real() >= chance) continue;
    sample.push_back(points[index]);
    weights.push_back(1 / chance);
  }
  const Weighted data{sample, weights};
  Fit fit =
      count ? best_of_starts(data, *count, context) : best_of_counts(data, whole.cost, context);
  fit = refine({points}, std::move(fit.centres), context);

  // Clusters are numbered as they first appear, which skips any that ended empty.
  Clusters clusters{.explained = whole.cost > 0 ? 1 - (fit.cost / whole.cost) : 1};
  std::vector<std::optional<std::uint32_t>> numbers(fit.centres.size());
  for (std::size_t index = 0; index < points.size(); ++index) {
    std::optional<std::uint32_t>& number = numbers[fit.nearest[index]];
    if (!number) {
      number = clusters.central.size();
      clusters.central.push_back(index);
    }
    clusters.of_point.push_back(*number);
    std::size_t& central = clusters.central[*number];
    if (fit.distances[index] < fit.distances[central]) central = index;
  }
  return clusters;
}

}  // namespace nodekin::roles
