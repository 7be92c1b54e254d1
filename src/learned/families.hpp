// The families of features. Each adds what the plan's design has of it, with its retrievers.
#pragma once

#include "learned/features.hpp"

namespace nodekin::learned {

/// Weightings of the undirected view that several families use.
struct Steps {
  std::uint32_t plain;       ///< 1.
  std::uint32_t normalised;  ///< 1/√(k_a · k_b).
};

Steps add_short_walks(FeatureSet& set, const Context& context);
void add_degrees(FeatureSet& set, const Context& context);
void add_direction(FeatureSet& set, const Context& context);
void add_weights(FeatureSet& set, const Context& context);
void add_signs(FeatureSet& set, const Context& context);
void add_time(FeatureSet& set, Steps steps, const Context& context);
void add_pagerank(FeatureSet& set, const Context& context);
void add_similar_nodes(FeatureSet& set, const Context& context);
void add_low_rank(FeatureSet& set, const Context& context);
void add_kernel_regressions(FeatureSet& set, const Context& context);
void add_attributes(FeatureSet& set, const Context& context);

/// The weighting from(a) · to(b) of a step from a to b. It copies the two.
walk::Weighting product_of_ends(const Adjacency& rows, std::vector<float> from,
                                std::vector<float> to);
/// The same, but 0 unless `arcs` has the entry (a, b).
walk::Weighting along_arcs(const Adjacency& rows, const Adjacency& arcs, std::vector<float> from,
                           std::vector<float> to);
/// Each node's (degree + `added`) to the power of −`exponent`, and 1 where that sum is 0.
std::vector<float> degree_discounts(const Adjacency& rows, double exponent, double added = 0);

/// The rows without their weights, kept by the set.
const Adjacency& pattern_of(FeatureSet& set, const Adjacency& rows);

/// Retrieves the nodes with the largest partial sums of a channel, which are two steps away.
void retrieve_by_two_steps(FeatureSet& set, walk::Channel channel);
/// Retrieves by one more step, along `onward`, from those nodes.
void retrieve_by_three_steps(FeatureSet& set, walk::Channel channel, const Adjacency& onward);
/// Retrieves the largest entries of the source's row of left · right.
void retrieve_by_product(FeatureSet& set, const Adjacency& left, const Adjacency& right);

}  // namespace nodekin::learned
