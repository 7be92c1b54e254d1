// For the tasks that average over nodes: which nodes to ask about.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "core/random.hpp"
#include "nodekin/evaluate.hpp"

namespace nodekin {

struct Sources {
  std::vector<Node> nodes;  ///< In node order.
  std::size_t population = 0;

  [[nodiscard]] bool sampled() const { return nodes.size() < population; }
  /// For the protocol: "sources=all", or their number.
  [[nodiscard]] std::string text() const;
  /// Adds the mean of the values that are not NaN, if any, and its standard error if sampled.
  void add_mean(RunResult& run_result, const std::string& name,
                std::span<const double> values) const;
};

/// A random `limit` of `population`, which is in node order, or all of it if that is 0 or more.
Sources sample_sources(std::vector<Node> population, std::size_t limit, Random& random);

/// All of `population`, which is in node order, unless their rows would take too long. A sample is
/// the same for every measure that needs one, and is noted.
Sources choose_sources(const Graph& graph, const Measure& measure, std::vector<Node> population,
                       const Context& context);

}  // namespace nodekin
