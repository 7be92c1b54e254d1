// The features of a pair that `auto` learns from. Each is of order 1, and most are logarithms.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "learned/collaborative.hpp"
#include "learned/plan.hpp"
#include "learned/walk_counts.hpp"

namespace nodekin::learned {

/// Features are reported in groups, since those of one group are strongly correlated.
enum class FeatureGroup : std::uint8_t {
  walks,
  degrees,
  clustering,
  weights,
  direction,
  collaborative
};
inline constexpr std::array feature_group_names{
    "short walks", "degrees", "clustering", "weights", "direction", "the links of similar nodes"};

struct Feature {
  FeatureGroup group;
  std::string_view name;
};

class Features {
 public:
  /// `graph` is the one that `plan` was made for, or that one with some edges hidden.
  Features(Graph graph, const LearningPlan& plan, const Context& context);

  [[nodiscard]] const StepGraph& steps() const { return steps_; }

  /// Every pair has the same features. The first is the logarithm of the pair's sampling weight:
  /// how often `learn` draws it as a non-edge, relative to a uniform draw.
  [[nodiscard]] std::vector<Feature> list() const;
  /// `values` has an element for each of them.
  void describe(Pair pair, const PairWalks& walks, std::span<double> values) const;
  void prefetch(Node node) const { __builtin_prefetch(&node_features_[node]); }

 private:
  struct alignas(64) NodeFeatures {
    Node degree;
    Node walked_degree;
    double log_degree;
    double neighbour_degree;
    double clustering;
    double weight;
    double log_out;
    double log_in;
  };
  template <class Sink>
  void describe_to(Pair pair, const PairWalks& walks, Sink sink) const;
  void describe_walks(Pair pair, const PairWalks& walks, auto& writer) const;
  void describe_ends(Pair pair, auto& writer) const;
  void describe_direction(Pair pair, const PairWalks& walks, auto& writer) const;
  void describe_collaborative(Pair pair, auto& writer) const;

  Graph graph_;
  const Adjacency& in_;
  StepGraph steps_;
  double non_edges_;
  Buffer<NodeFeatures> node_features_;
  std::vector<CollaborativeFeatures>
      collaborative_;  // By successors, and then if directed by predecessors.
};

}  // namespace nodekin::learned
