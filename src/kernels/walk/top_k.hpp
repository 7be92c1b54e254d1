// The exact top k of each row of a WalkSum, by filter and refine.
//
// The last step is nearly all of the work. Taken in low precision and rounded upwards, it gives
// each target a tight upper bound at a fraction of the cost. Only the targets whose bound reaches
// the threshold are then scored exactly, each from its own incoming arcs.
#pragma once

#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "kernels/collector.hpp"
#include "kernels/walk/walker.hpp"

namespace nodekin::walk {

/// Floats lack the range of doubles, so bounds count in units of a sum's largest numbers.
struct BoundUnits {
  explicit BoundUnits(const WalkSum& sum);

  double weight = 1;
  double target_scale = 1;
  /// Each target's scale in that unit, or empty for ones. None is below 1, lest a bound underflow.
  Buffer<float> target_scales;
};

class TopKSearch {
 public:
  TopKSearch(const WalkSum& sum, const BoundUnits& units, Walker& walker, const Context& context)
      : sum_(sum), units_(units), walker_(walker), context_(context) {}

  /// Whether the last step is long enough for bounds to save more than scoring the results costs.
  [[nodiscard]] bool pays(std::span<const Frontier> frontiers, const Collector& collector) const;

  /// Takes the last step of at most `float_lanes` frontiers, and offers each source's targets.
  void finish(std::span<const Node> sources, std::span<const Frontier> frontiers,
              Collector& collector);

 private:
  using Ranked = std::pair<float, Node>;

  // One source's bounds, and the largest bound of each group of them. Consecutive entries of both
  // are `stride` apart.
  struct Bounds {
    std::size_t count;
    const Node* targets;  ///< Null for every node in order.
    float* values;
    const float* peaks;
    std::size_t stride;
  };

  [[nodiscard]] bool is_dense(std::span<const Frontier> frontiers) const;
  void bound_block(std::span<const Frontier> frontiers, std::span<const double> largest);
  Bounds bound_arc_by_arc(const Frontier& frontier, double largest);
  // A bound of 1 stands for a score of `unit`.
  void offer_best(Node source, const Bounds& bounds, double unit, Collector& collector);

  const WalkSum& sum_;
  const BoundUnits& units_;
  Walker& walker_;
  const Context& context_;
  Buffer<std::uint32_t> block_;
  Buffer<float> bounds_;
  Buffer<float> peaks_;
  std::vector<Ranked> groups_;
  std::vector<Ranked> likely_winners_;
  Buffer<float> sums_;
  Buffer<Node> reached_;
};

}  // namespace nodekin::walk
