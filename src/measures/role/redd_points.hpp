// REDD's geometry: each node's point, the landmarks, and the distance sums.
#pragma once

#include <cstddef>
#include <vector>

#include "kernels/distance/distance_sums.hpp"
#include "nodekin/graph.hpp"

namespace nodekin::measures {

struct ReddPoints {
  /// One for each distinct degree and strength, divided by `unit`. Its weight is how many of its
  /// nodes are not landmarks.
  Buffer<distance::WeightedPoint> points;
  double unit = 1;
  /// For each point, the sum of its distances to the nodes that are not landmarks.
  Buffer<double> rest;
  Buffer<Node> point_of;  ///< For each node that has an edge.
  std::vector<Node> landmarks;
  /// How many nodes tie for the last landmarks, if node order had to choose.
  std::size_t tied = 0;
};

ReddPoints redd_points(const Adjacency& rows, std::size_t landmarks, const Context& context);

}  // namespace nodekin::measures
