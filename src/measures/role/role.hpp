// What the role measures' files share.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "kernels/role/role_scorer.hpp"
#include "measures/definition.hpp"
#include "nodekin/error.hpp"

namespace nodekin::measures {

/// A divergence below this is only the rounding error of probabilities with sixteen digits.
inline constexpr double rounding_noise = 1e-28;

inline Parameter landmarks_parameter() {
  return {"d", "the number of landmarks", std::int64_t{7}, 2, 10000};
}

inline void check_finite(double from_weights) {
  if (!std::isfinite(from_weights)) {
    throw Error("the weights are too large or too small to compute with; rescale them");
  }
}

/// Calls `visit(record, entry)` with each neighbour's record, and prefetches later ones.
template <class Records, class Visit>
void each_neighbour(const Adjacency& rows, Node node, const Records& records, const Visit& visit) {
  for (Offset entry = rows.offsets[node]; entry < rows.offsets[node + 1]; ++entry) {
    __builtin_prefetch(&records[rows.targets[std::min(entry + 24, rows.offsets.back() - 1)]]);
    visit(records[rows.targets[entry]], entry);
  }
}

/// The cost of signatures with this many entries in all.
inline Estimate role_estimate(const Graph& graph, double entries) {
  const double nodes = graph.nodes();
  const double row = (5e-9 * nodes) + (5e-10 * entries);
  // A pair asked for alone misses the cache, which a row does not.
  return {(16 * entries) + (400 * nodes), 1e-6 * nodes, row, 10 * row / (nodes + 1)};
}

/// For signatures with an entry for each neighbour.
inline Estimate list_estimate(const Graph& graph, const Settings& /*settings*/,
                              const Context& /*context*/) {
  return role_estimate(graph, 2 * static_cast<double>(graph.edges()));
}

/// For signatures with an entry for each landmark.
inline Estimate landmark_estimate(const Graph& graph, const Settings& settings,
                                  const Context& /*context*/) {
  const double nodes = graph.nodes();
  return role_estimate(
      graph, 2 * nodes * std::min(nodes, static_cast<double>(settings.get<std::int64_t>("d"))));
}

}  // namespace nodekin::measures
