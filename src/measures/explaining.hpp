// What the explanations of several families share.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "kernels/scorer.hpp"
#include "measures/explanation.hpp"

namespace nodekin::measures {

inline Explanation::Item name_of(const Graph& graph, Node node) {
  return {std::string(graph.names()[node]), node};
}

/// The scorer's values from one source to each of `targets`.
std::vector<double> values_from(const Scorer& scorer, Node source, std::span<const Node> targets,
                                const Context& context);
double value_of(const Scorer& scorer, Pair pair, const Context& context);

/// Adds a step with the two nodes' degrees.
void add_degrees(const Adjacency& source_rows, const Adjacency& target_rows, Pair pair,
                 Explanation& explanation);
/// Adds steps with the two nodes' degrees and strengths.
void add_degrees_and_strengths(const Adjacency& rows, Pair pair, Explanation& explanation);

}  // namespace nodekin::measures
