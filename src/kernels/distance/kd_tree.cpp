// The tree is built a level at a time, so that the cells of a level are split in parallel.
// The points are very uneven, so one cell holds most of them for many levels. The threads share
// such a cell by chunks.
#include "kernels/distance/kd_tree.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/parallel.hpp"

namespace nodekin::distance {
namespace {

constexpr std::size_t leaf_size = 48;
constexpr std::size_t max_direct_points = 1000;
constexpr std::size_t points_per_chunk = 8192;

// Moves the points' mean to the origin, and sets `min_mean_distance`. The distance from any
// position p to the mean is at most the points' mean distance from p. So by the triangle inequality
// their mean distance from the mean is at most twice that from p.
void centre(KdTree& tree, std::span<const WeightedPoint> points, const Context& context) {
  WeightedPoint total{};
  for (const auto& [position, weight] : points) {
    for (std::size_t axis = 0; axis < 3; ++axis) total.position[axis] += weight * position[axis];
    total.weight += weight;
  }
  if (total.weight == 0) total.weight = 1;
  for (double& coordinate : total.position) coordinate /= total.weight;
  std::vector<double> sums((points.size() / points_per_chunk) + 1);
  parallel_for(context, points.size(), points_per_chunk, [&](Chunk chunk) {
    double sum = 0;
    for (std::size_t index = chunk.begin; index < chunk.end; ++index) {
      auto& [position, weight] = tree.points[index] = points[index];
      tree.order[index] = static_cast<std::uint32_t>(index);
      for (std::size_t axis = 0; axis < 3; ++axis) position[axis] -= total.position[axis];
      sum += weight *
             std::sqrt(std::inner_product(position.begin(), position.end(), position.begin(), 0.0));
    }
    sums[chunk.begin / points_per_chunk] = sum;
  });
  tree.min_mean_distance = std::accumulate(sums.begin(), sums.end(), 0.0) / total.weight / 2;
}

void measure_cell(const KdTree& tree, KdTree::Cell& cell, const Context& context) {
  const auto points = std::span(tree.points).subspan(cell.begin, cell.end - cell.begin);
  const KdTree::Cell start{.box = {points[0].position, points[0].position}};
  const auto include = [](KdTree::Cell& whole, const Box& box, double weight) {
    for (std::size_t axis = 0; axis < 3; ++axis) {
      whole.box.low[axis] = std::min(whole.box.low[axis], box.low[axis]);
      whole.box.high[axis] = std::max(whole.box.high[axis], box.high[axis]);
    }
    whole.weight += weight;
  };
  std::vector parts((points.size() / points_per_chunk) + 1, start);
  parallel_for(context, points.size(), points_per_chunk, [&](Chunk chunk) {
    KdTree::Cell part = start;
    for (const auto& [position, weight] : points.subspan(chunk.begin, chunk.end - chunk.begin)) {
      include(part, {position, position}, weight);
    }
    parts[chunk.begin / points_per_chunk] = part;
  });
  cell.box = start.box;
  cell.weight = 0;
  for (const KdTree::Cell& part : parts) include(cell, part.box, part.weight);
}

// Moves the cell's points that lie below `middle` on this axis to its front, and returns where the
// others start.
std::size_t partition_cell(KdTree& tree, const KdTree::Cell& cell, std::size_t axis, double middle,
                           const Context& context) {
  const auto swap = [&](std::size_t first, std::size_t second) {
    std::swap(tree.points[first], tree.points[second]);
    std::swap(tree.order[first], tree.order[second]);
  };
  std::vector<std::size_t> splits(((cell.end - cell.begin - 1) / points_per_chunk) + 1);
  parallel_for(context, cell.end - cell.begin, points_per_chunk, [&](Chunk chunk) {
    std::size_t split = cell.begin + chunk.begin;
    for (std::size_t index = split; index < cell.begin + chunk.end; ++index) {
      const bool low = tree.points[index].position[axis] < middle;
      swap(index, split);
      split += low ? 1 : 0;
    }
    splits[chunk.begin / points_per_chunk] = split;
  });
  // The first chunks' high points change places with the last chunks' low ones.
  std::size_t left = 0;
  for (std::size_t right = splits.size() - 1; left < right;) {
    const std::size_t high = cell.begin + ((left + 1) * points_per_chunk) - splits[left];
    const std::size_t low = splits[right] - (cell.begin + (right * points_per_chunk));
    for (std::size_t count = std::min(high, low); count > 0; --count) {
      swap(splits[left]++, --splits[right]);
    }
    if (high <= low) {
      ++left;
    } else {
      --right;
    }
  }
  return splits[left];
}

// Computes the cell's box and weight, partitions its points, and returns where the second child
// starts. For a leaf, that is the cell's end.
std::size_t split_cell(KdTree& tree, KdTree::Cell& cell, const Context& context) {
  measure_cell(tree, cell, context);
  if (cell.end - cell.begin <= leaf_size || tree.order.size() <= max_direct_points) return cell.end;
  const Box& box = cell.box;
  const std::size_t axis = std::ranges::max(
      {0, 1, 2}, {}, [&](std::size_t one) { return box.high[one] - box.low[one]; });
  const double middle = std::midpoint(box.low[axis], box.high[axis]);
  const std::size_t split = partition_cell(tree, cell, axis, middle, context);
  return split == cell.begin ? std::midpoint(cell.begin, cell.end) : split;
}

}  // namespace

KdTree build_kd_tree(std::span<const WeightedPoint> points, const Context& context) {
  KdTree tree{Buffer<WeightedPoint>(points.size()),
              Buffer<std::uint32_t>(points.size()),
              {{0, points.size()}},
              {0}};
  centre(tree, points, context);
  std::vector<KdTree::Cell>& cells = tree.cells;
  while (tree.levels.back() < cells.size()) {
    const std::size_t first = tree.levels.back();
    tree.levels.push_back(cells.size());
    std::vector<std::size_t> splits(cells.size() - first);
    // The threads share either a cell or the cells, never both.
    const auto split_if = [&](bool large, std::size_t index, const Context& inner) {
      KdTree::Cell& cell = cells[first + index];
      if (large == (cell.end - cell.begin > points.size() / thread_count(context))) {
        splits[index] = split_cell(tree, cell, inner);
      }
    };
    for (std::size_t index = 0; index < splits.size(); ++index) split_if(true, index, context);
    parallel_each(
        context, splits.size(), splits.size() * points_per_chunk / points.size(),
        [&, inner = serial(context)](std::size_t index) { split_if(false, index, inner); });
    for (std::size_t index = first; const std::size_t split : splits) {
      if (split != cells[index].end) {
        cells[index].children = cells.size();
        cells.push_back({cells[index].begin, split, index});
        cells.push_back({split, cells[index].end, index});
      }
      ++index;
    }
  }
  return tree;
}

}  // namespace nodekin::distance
