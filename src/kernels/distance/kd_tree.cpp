// The tree is built a level at a time, so that the cells of a level are split in parallel.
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

// Computes the cell's box and weight, partitions its points, and returns where the second child
// starts. For a leaf, that is the cell's end.
std::size_t split_cell(KdTree& tree, KdTree::Cell& cell) {
  Box box{tree.points[cell.begin].position, tree.points[cell.begin].position};
  double weight = 0;
  for (const WeightedPoint& point :
       std::span(tree.points).subspan(cell.begin, cell.end - cell.begin)) {
    for (std::size_t axis = 0; axis < 3; ++axis) {
      box.low[axis] = std::min(box.low[axis], point.position[axis]);
      box.high[axis] = std::max(box.high[axis], point.position[axis]);
    }
    weight += point.weight;
  }
  cell.box = box;
  cell.weight = weight;
  if (cell.end - cell.begin <= leaf_size || tree.order.size() <= max_direct_points) return cell.end;
  const std::size_t axis = std::ranges::max(
      {0, 1, 2}, {}, [&](std::size_t one) { return box.high[one] - box.low[one]; });
  const double middle = std::midpoint(box.low[axis], box.high[axis]);
  std::size_t split = cell.begin;
  for (std::size_t index = cell.begin; index < cell.end; ++index) {
    const bool low = tree.points[index].position[axis] < middle;
    std::swap(tree.points[index], tree.points[split]);
    std::swap(tree.order[index], tree.order[split]);
    split += low ? 1 : 0;
  }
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
    parallel_each(
        context, splits.size(), splits.size() * points_per_chunk / points.size(),
        [&](std::size_t index) { splits[index] = split_cell(tree, cells[first + index]); });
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
