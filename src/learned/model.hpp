// What `auto` learned from a graph. It holds no node and no edge, so it also applies to a later
// one.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "learned/network.hpp"

namespace nodekin::learned {

/// What the model found when it checked itself on hidden edges.
struct SelfCheck {
  std::uint64_t hidden_edges = 0;  ///< 0 if the graph was too small to learn from.
  std::uint64_t listed = 0;
  double hit_rate = 0;  ///< The share of hidden edges among the first `listed` pairs of a fold.
  std::string formula;  ///< The best single formula, and its hit rate.
  double formula_hit_rate = 0;
  bool fell_back = false;  ///< Whether the model is only that formula.
};

struct Model {
  Design design;
  std::vector<std::string> features;
  std::vector<Scaling> scalings;
  Network network;
  SelfCheck check;
  /// Each group's share of the differences between the scores of hidden edges and the mean.
  std::vector<double> importance;

  /// Whether its scores are log-odds.
  [[nodiscard]] bool is_fitted() const { return check.hidden_edges != 0; }
};

/// Hides edges, fits a network to find them, and keeps it unless a single formula does better.
Model fit_model(const Graph& graph, const Plan& plan, const Context& context);

}  // namespace nodekin::learned
