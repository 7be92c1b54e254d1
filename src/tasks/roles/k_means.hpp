// k-means (Lloyd, 1982), with the number of clusters given or chosen.
//
// Many starts by greedy k-means++ (Arthur and Vassilvitskii, 2007) run on a weighted sample that
// favours far points, so that a small, distinct cluster is not missed (a lightweight coreset:
// Bachem, Lucic and Krause, 2018). The best is then refined on all points. It finds a local
// optimum.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "nodekin/buffer.hpp"
#include "nodekin/context.hpp"

namespace nodekin::roles {

/// The most clusters that are chosen unasked.
inline constexpr std::size_t most_chosen = 8;

struct Points {
  std::size_t width = 1;
  Buffer<double> values;  ///< Point after point.

  [[nodiscard]] std::size_t size() const { return values.size() / width; }
  std::span<const double> operator[](std::size_t index) const {
    return {values.data() + (index * width), width};
  }
  void push_back(std::span<const double> point) {
    values.insert(values.end(), point.begin(), point.end());
  }
};

struct Clusters {
  std::vector<std::uint32_t> of_point;
  /// For each cluster, the point nearest to its centre. No cluster is empty.
  std::vector<std::size_t> central;
  double explained = 1;  ///< The share of the points' variance that lies between the clusters.
};

/// There must be a point. Gives fewer than `count` clusters if there are fewer distinct points.
///
/// Without a count, each is scored by the variance that it explains times its mean silhouette, and
/// the smallest within 5% of the best is taken.
Clusters k_means(const Points& points, std::optional<std::size_t> count, const Context& context);

}  // namespace nodekin::roles
