// The black-box fast multipole method (Fong and Darve, 2009), on a k-d tree.
//
// Seen from far enough, a cell's points can be replaced by a grid of Chebyshev points that takes
// over their weights, and the sums at its points can be interpolated from the sums at that grid.
// The upward pass moves weights to the grids, well-separated cells interact through their grids,
// and the downward pass interpolates the sums. A cell gets a grid only if that has fewer points
// than it would replace, so a small set of points is summed directly.
#include "kernels/distance/distance_sums.hpp"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "core/parallel.hpp"
#include "kernels/distance/direct_sums.hpp"
#include "kernels/distance/interpolation.hpp"
#include "kernels/distance/kd_tree.hpp"

namespace nodekin::distance {
namespace {

// Two cells are well separated if their distance is at least this many times each one's diagonal.
constexpr double separation = 1.2;
// The relative error allowed along each axis of each grid. The errors alternate in sign, and mostly
// cancel.
constexpr double tolerance = 3e-12;
constexpr std::size_t points_per_block = 1024;
constexpr std::size_t max_blocks = 128;

class FastMultipole {
 public:
  FastMultipole(std::span<const WeightedPoint> points, const Context& context)
      : context_(context),
        tree_(build_kd_tree(points, context)),
        expansions_(tree_.cells.size()),
        blocks_(std::bit_floor(
            std::clamp<std::size_t>(points.size() / points_per_block, 1, max_blocks))),
        interactions_(blocks_ * blocks_) {
    add_grids();
  }

  Buffer<double> run() {
    const std::size_t levels = tree_.levels.size() - 1;
    for (std::size_t level = levels; level-- > 0;) {
      each_child_expansion(level, [&](const Expansion& upper, const Expansion& lower) {
        anterpolate(*upper.grid, lower.points, upper.points);
      });
    }
    list_interactions(0, 0);
    run_interactions();
    for (std::size_t level = 0; level < levels; ++level) {
      each_child_expansion(level, [&](const Expansion& upper, const Expansion& lower) {
        interpolate(*upper.grid, upper.sums, lower.points, lower.sums);
      });
    }
    Buffer<double> sums(tree_.order.size());
    parallel_each(context_, sums.size(), 1U << 14U,
                  [&](std::size_t index) { sums[tree_.order[index]] = sums_[index]; });
    return sums;
  }

 private:
  // The points that represent a cell in interactions: a leaf's own, those of a grid, or none.
  struct Expansion {
    std::span<WeightedPoint> points;
    double* sums = nullptr;
    std::optional<ChebyshevGrid> grid;
    double min_gap = 0;
  };
  using Interaction = std::pair<std::uint32_t, std::uint32_t>;

  // Sizes a cell's grid. Every cell that it interacts with lies within its sibling or the sibling
  // of an ancestor, so the grid is refined for each of those. The error allowed in a distance is
  // relative to that distance or to the mean one, and grows as the share of the total weight that
  // it affects shrinks.
  [[nodiscard]] ChebyshevGrid grid_for(std::size_t index) const {
    const KdTree::Cell& cell = tree_.cells[index];
    ChebyshevGrid grid(cell.box);
    for (std::size_t above = index; above != 0; above = tree_.cells[above].parent) {
      const KdTree::Cell& other = tree_.cells[KdTree::sibling(above)];
      const double weight = std::max(cell.weight, other.weight);
      if (weight == 0) continue;
      const double gap = std::max(expansions_[index].min_gap, cell.box.distance_to(other.box));
      const double error = tolerance * std::max(tree_.min_mean_distance, gap);
      grid.refine(other.box, gap, error * tree_.cells[0].weight / weight);
    }
    return grid;
  }

  void add_grids() {
    const std::vector<KdTree::Cell>& cells = tree_.cells;
    parallel_each(context_, cells.size(), 512, [&](std::size_t index) {
      expansions_[index].min_gap = separation * cells[index].box.diagonal();
      if (index != 0 && cells[index].children != 0) expansions_[index].grid = grid_for(index);
    });
    std::vector<std::size_t> fewest(cells.size());  // The fewest points that represent each cell.
    std::size_t total = 0;
    for (std::size_t index = cells.size(); index-- > 0;) {
      const KdTree::Cell& cell = cells[index];
      fewest[index] = cell.children == 0 ? cell.end - cell.begin
                                         : fewest[cell.children] + fewest[cell.children + 1];
      std::optional<ChebyshevGrid>& grid = expansions_[index].grid;
      if (grid && 4 * grid->size() > 3 * fewest[index]) grid.reset();
      if (grid) total += fewest[index] = grid->size();
    }
    grid_points_.resize(total);
    sums_.resize(tree_.points.size() + total);
    for (std::size_t index = 0, next = 0; index < cells.size(); ++index) {
      Expansion& own = expansions_[index];
      if (own.grid) {
        own.points = std::span(grid_points_).subspan(next, fewest[index]);
        own.sums = &sums_[tree_.points.size() + next];
        next += fewest[index];
      } else if (cells[index].children == 0) {
        own.points = std::span(tree_.points).subspan(cells[index].begin, fewest[index]);
        own.sums = &sums_[cells[index].begin];
      }
    }
    parallel_each(context_, cells.size(), 512, [&](std::size_t index) {
      const Expansion& own = expansions_[index];
      if (own.grid) own.grid->write_points(own.points);
      std::fill_n(own.sums, own.points.size(), 0.0);
    });
  }

  // Calls `visit` with the nearest descendants of a cell that have an expansion.
  template <class Visit>
  void each_below(std::size_t index, const Visit& visit) const {
    check_stop(context_);
    const std::size_t children = tree_.cells[index].children;
    for (const std::size_t child : {children, children + 1}) {
      if (expansions_[child].points.empty()) {
        each_below(child, visit);
      } else {
        visit(expansions_[child]);
      }
    }
  }

  // Calls `visit(upper, lower)` for each grid of a level and each expansion that it replaces.
  template <class Visit>
  void each_child_expansion(std::size_t level, const Visit& visit) const {
    const std::size_t first = tree_.levels[level];
    const std::size_t count = tree_.levels[level + 1] - first;
    parallel_each(context_, count, std::max<std::size_t>(4, count / 64), [&](std::size_t index) {
      const Expansion& upper = expansions_[first + index];
      if (upper.grid)
        each_below(first + index, [&](const Expansion& lower) { visit(upper, lower); });
    });
  }

  // Dual-tree traversal: lists interactions that cover each pair of points between the two cells
  // exactly once.
  void list_interactions(std::size_t first, std::size_t second) {
    const KdTree::Cell& one = tree_.cells[first];
    const KdTree::Cell& other = tree_.cells[second];
    const double gap = one.box.distance_to(other.box);
    const auto ready = [&](std::size_t index) {
      return tree_.cells[index].children == 0 ||
             (expansions_[index].grid && gap >= expansions_[index].min_gap);
    };
    if (ready(first) && ready(second)) {
      const std::size_t block = one.begin * blocks_ / tree_.points.size();
      const std::size_t partner = other.begin * blocks_ / tree_.points.size();
      interactions_[((block ^ partner) * blocks_) + std::min(block, partner)].emplace_back(first,
                                                                                           second);
    } else if (first == second) {
      list_interactions(one.children, one.children);
      list_interactions(one.children, one.children + 1);
      list_interactions(one.children + 1, one.children + 1);
    } else if (ready(second) ||
               (!ready(first) && expansions_[first].min_gap > expansions_[second].min_gap)) {
      check_stop(context_);
      list_interactions(one.children, second);
      list_interactions(one.children + 1, second);
    } else {
      list_interactions(first, other.children);
      list_interactions(first, other.children + 1);
    }
  }

  // An interaction adds to the sums of both its cells, so the schedule is a round-robin tournament
  // of blocks of cells: in round r, block b interacts only with block b XOR r. No two threads then
  // add to one sum, and each sum is added up in a fixed order.
  void run_interactions() {
    for (std::size_t round = 0; round < blocks_; ++round) {
      const auto run_block = [&](std::size_t block) {
        for (const auto& [first, second] : interactions_[(round * blocks_) + block]) {
          check_stop(context_);
          const Expansion& one = expansions_[first];
          const Expansion& other = expansions_[second];
          add_distances(one.points, one.sums, other.points, other.sums);
        }
      };
      parallel_each(part_of(context_, round, blocks_), blocks_, 1, run_block, "summing distances");
    }
  }

  const Context& context_;
  KdTree tree_;
  std::vector<Expansion> expansions_;  // For each cell.
  Buffer<WeightedPoint> grid_points_;
  Buffer<double> sums_;  // At the tree's points, then at the grids'.
  std::size_t blocks_;
  std::vector<std::vector<Interaction>> interactions_;  // By round, then by the lower block.
};

}  // namespace

Buffer<double> distance_sums(std::span<const WeightedPoint> points, const Context& context) {
  return points.empty() ? Buffer<double>() : FastMultipole(points, context).run();
}

}  // namespace nodekin::distance
