#include "kernels/walk/spectral_radius.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <utility>
#include <vector>

#include "core/parallel.hpp"
#include "kernels/dense/vectors.hpp"
#include "kernels/strategies.hpp"
#include "kernels/walk/components.hpp"

namespace nodekin::walk {
namespace {

// Far down a chain of nodes the eigenvector underflows, so entries are clamped to `min_entry`. The
// ratios of entries below `min_trusted` are distorted by that, and are left out of the lower bound.
constexpr double min_entry = 1e-290;
constexpr double min_trusted = 1e-250;
constexpr double max_arcs_followed = 1e10;
constexpr Offset rounds_before_lanczos = 20;
constexpr std::size_t product_rows_per_chunk = 1U << 14U;

// The arcs inside one component, with its nodes numbered from 0.
Adjacency restrict_to(const Arcs& arcs, std::span<const Node> members, const Components& components,
                      std::vector<Node>& positions) {
  for (Node position = 0; position < members.size(); ++position)
    positions[members[position]] = position;
  Adjacency inner;
  for (const Node node : members) {
    for (Offset entry = arcs.begin(node); entry < arcs.end(node); ++entry) {
      if (components.labels[arcs.target(entry)] != components.labels[node]) continue;
      inner.targets.push_back(positions[arcs.target(entry)]);
      if (!arcs.weights.empty()) inner.weights.push_back(arcs.weights[entry]);
    }
    inner.offsets.push_back(inner.targets.size());
  }
  return inner;
}

// The largest eigenvalue of a symmetric tridiagonal matrix T, by bisection: x is above every
// eigenvalue exactly if all the pivots of x·I − T are positive.
double largest_eigenvalue(std::span<const double> diagonal, std::span<const double> off_diagonal) {
  Interval range{0, 2};
  for (int bisection = 0; bisection < 56; ++bisection) {
    const double middle = (range.lower + range.upper) / 2;
    double pivot = 1;
    for (std::size_t row = 0; row < diagonal.size() && pivot > 0; ++row) {
      pivot = middle - diagonal[row] - (off_diagonal[row] * off_diagonal[row] / pivot);
    }
    (pivot > 0 ? range.upper : range.lower) = middle;
  }
  return range.upper;
}

// Lanczos iteration needs about the square root of the steps of power iteration. It proves no
// bound, so it runs until doubling its steps changes nothing. `unit` is an upper bound on the
// eigenvalue.
Interval lanczos(const Arcs& arcs, Buffer<double> vector, double unit, const Context& context) {
  constexpr double settled = 1e-12;
  Buffer<double> other(vector.size(), 0);
  std::vector<double> diagonal;
  std::vector<double> off_diagonal;
  double length = std::sqrt(dense::dot(vector.data(), vector.data(), vector.size()));
  for (double before = 0;; vector.swap(other)) {
    count_work(context, Strategy::lanczos, 1);
    off_diagonal.push_back(diagonal.empty() ? 0 : length);
    for (double& value : vector) value /= length;
    parallel_each(context, arcs.nodes(), product_rows_per_chunk, [&](Node node) {
      other[node] = (arcs.dot(node, vector) / unit) - (off_diagonal.back() * other[node]);
    });
    diagonal.push_back(dense::dot(other.data(), vector.data(), vector.size()));
    dense::add_multiple(-diagonal.back(), vector.data(), other.data(), vector.size());
    length = std::sqrt(dense::dot(other.data(), other.data(), other.size()));
    if (length > settled && !std::has_single_bit(diagonal.size())) continue;
    const double value = largest_eigenvalue(diagonal, off_diagonal);
    if (length <= settled || (diagonal.size() >= 64 && value - before <= settled * value)) {
      return {value * unit, value * unit};
    }
    before = value;
  }
}

Interval power_iteration(const Arcs& arcs, bool symmetric, double enough, const Context& context) {
  const Node nodes = arcs.nodes();
  Buffer<double> vector(nodes, 1);
  Buffer<double> image(nodes);
  Interval interval{0, std::numeric_limits<double>::infinity()};
  const auto rounds = static_cast<Offset>(max_arcs_followed) / (arcs.size() + (Offset{8} * nodes));
  for (Offset round = 0; round < std::max<Offset>(rounds, 1000); ++round) {
    parallel_each(context, nodes, product_rows_per_chunk,
                  [&](Node node) { image[node] = arcs.dot(node, vector); });
    Interval ratios{std::numeric_limits<double>::infinity(), 0};
    DoubleDouble along;
    DoubleDouble square;
    for (Node node = 0; node < nodes; ++node) {
      const double ratio = image[node] / vector[node];
      ratios.upper = std::max(ratios.upper, ratio);
      if (vector[node] > min_trusted) ratios.lower = std::min(ratios.lower, ratio);
      along += DoubleDouble{image[node] * vector[node]};
      square += DoubleDouble{vector[node] * vector[node]};
    }
    // The Rayleigh quotient of a symmetric matrix is a lower bound too, and a much better one.
    const double mean = along.rounded() / square.rounded();
    interval = {std::max(interval.lower, symmetric ? mean : ratios.lower),
                std::min(interval.upper, ratios.upper)};
    if (interval.upper <= enough || interval.closed() || !std::isfinite(interval.upper)) break;
    if (symmetric && round == rounds_before_lanczos && allows(context, Strategy::lanczos))
      return lanczos(arcs, std::move(vector), interval.upper, context);
    // Without a shift, the iteration would oscillate for ever on a cycle or a bipartite graph.
    const double shift = mean * (symmetric ? 0.25 : 0.5);
    for (Node node = 0; node < nodes; ++node) image[node] += shift * vector[node];
    const double largest = std::ranges::max(image);
    for (Node node = 0; node < nodes; ++node) {
      vector[node] = std::max(image[node] / largest, min_entry);
    }
  }
  return interval;
}

}  // namespace

Interval spectral_radius(const TwoWayArcs& arcs, double enough, const Context& context) {
  const Components components = strong_components(*arcs.out.rows, context);
  std::vector<Node> positions(arcs.nodes());
  Interval whole{0, 0};
  for (Node component = 0; component < components.count(); ++component) {
    const std::span<const Node> members = components.members(component);
    if (members.size() == 1) continue;
    const Adjacency inner = restrict_to(arcs.out, members, components, positions);
    const Interval part = power_iteration({&inner, inner.weights}, arcs.symmetric(),
                                          std::max(enough, whole.lower), context);
    whole = {std::max(whole.lower, part.lower), std::max(whole.upper, part.upper)};
  }
  return whole;
}

}  // namespace nodekin::walk
