// The state of one query as it descends a wide tree.
//
// The embeddings of distributions that lack a coordinate lie on a sphere of fewer dimensions, and
// boxes bound a sphere poorly as seen from inside it. So below a child whose points all lack a
// coordinate, the query is projected onto their sphere. If the query was n from the centre, a point
// at squared distance d² from the projection is at least n·d² + (1 − n)² from the query.
#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>

#include "kernels/role/wide_tree.hpp"

namespace nodekin::role {

struct TraversalState {
  const double* embedding;
  Visitor* visitor;
  std::uint64_t present;  ///< The coordinates that count.
  double norm;            ///< The n above if the query has been projected, and otherwise 1.

  static TraversalState start(const WideTree& tree, TreeQuery query) {
    std::uint64_t present = 0;
    for (std::size_t axis = 0; axis < tree.width(); ++axis)
      present |= static_cast<std::uint64_t>(!std::isnan(query.embedding[axis])) << axis;
    return {query.embedding, query.visitor, present, 1};
  }

  /// How far a result may be from the query, or from its projection.
  [[nodiscard]] double radius(const WideTree& tree) const {
    if (norm == 1) return visitor->radius() + tree.error();
    return std::sqrt(std::max(remaining_squared_radius(tree), 0.0) / norm) + sphere_tolerance;
  }

  /// Writes the query's coordinates as the tree stores its points: scaled offsets from `corner`.
  void write_offsets(const WideTree& tree, const double* corner, float* offsets) const {
    const double stretch = 1 / norm;
    const double shift = tree.sphere_centre().value_or(0) * (1 - stretch);
    for (std::size_t axis = 0; axis < tree.width(); ++axis) {
      offsets[axis] =
          static_cast<float>(((embedding[axis] * stretch) + shift - corner[axis]) * tree.scale());
    }
  }

  /// Projects the query for a subtree whose points have no coordinates but `kept`, if that helps.
  /// Returns false if none of those points can be a result.
  bool project_onto(const WideTree& tree, std::uint64_t kept) {
    if (!tree.sphere_centre()) return true;
    if ((kept & ~present) != 0) return (kept & present) != 0;
    double squares = 0;
    for (std::uint64_t bits = kept; bits != 0; bits &= bits - 1) {
      const double root = embedding[std::countr_zero(bits)] - *tree.sphere_centre();
      squares += root * root;
    }
    // A query close to the sphere gains less than `sphere_tolerance` costs, and one at the centre
    // has no projection.
    if (squares > 0.998 || squares < 1e-6) return true;
    present = kept;
    norm = std::sqrt(squares);
    return remaining_squared_radius(tree) >= 0;
  }

 private:
  // The squared radius, less the squared distance from the query to its projection.
  [[nodiscard]] double remaining_squared_radius(const WideTree& tree) const {
    const double whole = visitor->radius() + tree.error() + sphere_tolerance;
    return (whole * whole) - ((1 - norm) * (1 - norm));
  }
};

}  // namespace nodekin::role
