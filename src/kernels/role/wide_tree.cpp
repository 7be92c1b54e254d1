// Collapses the binary k-d tree into wide branches, and converts its coordinates to floats.
#include "kernels/role/wide_tree.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

#include "core/parallel.hpp"
#include "kernels/role/signatures.hpp"

namespace nodekin::role {
namespace {

// The cells that become a branch's children. The largest cell is split first, but never one whose
// leaves would fit one branch, so that the many lowest branches are well filled.
std::vector<std::uint32_t> children_of(const KdTree& binary_tree, std::uint32_t root) {
  const auto leaves = [&](std::uint32_t cell) { return binary_tree.cells[cell].leaves; };
  const std::size_t whole = leaves(root) > WideTree::fanout ? WideTree::fanout : 1;
  std::vector<std::uint32_t> cells{root};
  while (cells.size() < WideTree::fanout) {
    std::uint32_t& largest = *std::ranges::max_element(cells, {}, leaves);
    if (leaves(largest) <= whole) break;
    largest = binary_tree.cells[largest].children;
    cells.push_back(largest + 1);
  }
  return cells;
}

}  // namespace

WideTree::WideTree(std::span<const Node> nodes, const Embeddings& embeddings,
                   const Context& context)
    : width_(embeddings.width),
      error_(embeddings.error),
      whole_(embeddings.whole),
      nodes_(nodes.size()) {
  const KdTree binary_tree = build_kd_tree(embeddings, context);
  std::ranges::transform(binary_tree.rows, nodes_.begin(),
                         [&](std::uint32_t row) { return nodes[row]; });
  // Keeps the square of any difference that doubles can resolve within the range of floats.
  if (binary_tree.largest > 0) scale_ = 1e6 / binary_tree.largest;
  error_ += 1e-14 * binary_tree.largest;
  const std::vector<std::uint32_t> cells = lay_out(binary_tree);
  parallel_each(context, branches_.size(), 32, [&](std::size_t number) {
    fill(number, std::span(cells).subspan(branches_[number].first, branches_[number].size),
         binary_tree, embeddings);
  });
}

// Makes the branches and their children, and returns the cell that each child is.
std::vector<std::uint32_t> WideTree::lay_out(const KdTree& binary_tree) {
  std::vector<std::uint32_t> cells;
  std::vector<std::uint32_t> roots{0};
  std::uint64_t floats = 0;
  for (std::size_t number = 0; number < roots.size(); ++number) {
    const std::vector<std::uint32_t> own = children_of(binary_tree, roots[number]);
    branches_.push_back({0, floats, 0, static_cast<std::uint32_t>(cells.size()),
                         static_cast<std::uint16_t>(own.size())});
    floats += width_ * 2 * fanout;
    for (const std::uint32_t index : own) {
      const KdTree::Cell& cell = binary_tree.cells[index];
      branches_.back().bounded |= cell.presence.in_all;
      cells.push_back(index);
      if (cell.children == 0) {
        children_.push_back({cell.presence, floats, cell.begin, cell.end - cell.begin});
        floats += std::bit_width(cell.presence.in_all) * leaf_size;
      } else {
        children_.push_back({cell.presence, roots.size(), 0, 0});
        roots.push_back(index);
      }
    }
  }
  // A search reads whole vectors of a corner.
  corners_.assign((branches_.size() * width_) + 8, 0);
  floats_.resize(floats);
  return cells;
}

void WideTree::fill(std::size_t number, std::span<const std::uint32_t> cells,
                    const KdTree& binary_tree, const Embeddings& embeddings) {
  Branch& branch = branches_[number];
  double* corner = &corners_[number * width_];
  const auto offset = [&](double coordinate, std::size_t axis) {
    return static_cast<float>((coordinate - corner[axis]) * scale_);
  };
  std::fill_n(&floats_[branch.start], width_ * 2 * fanout, 0.0F);
  double diagonal = 0;
  for (std::size_t axis = 0; axis < width_; ++axis) {
    KdTree::Extent all{infinity, -infinity};
    for (const std::uint32_t cell : cells) {
      const auto [low, high] = binary_tree.boxes[(cell * width_) + axis];
      if (std::isfinite(low)) all = {std::min(all.low, low), std::max(all.high, high)};
    }
    if (all.low > all.high) all = {0, 0};
    corner[axis] = all.low;
    diagonal += (all.high - all.low) * (all.high - all.low);
    for (std::size_t position = 0; position < cells.size(); ++position) {
      float* box = &floats_[branch.start + (axis * 2 * fanout) + position];
      box[0] = offset(binary_tree.boxes[(cells[position] * width_) + axis].low, axis);
      box[fanout] = offset(binary_tree.boxes[(cells[position] * width_) + axis].high, axis);
    }
  }
  branch.error = 2 * std::numeric_limits<float>::epsilon() * std::sqrt(diagonal);

  for (const Child& leaf : std::span(children(branch), cells.size())) {
    if (leaf.size == 0) continue;
    const std::size_t axes = std::bit_width(leaf.presence.in_all);
    for (std::size_t position = 0; position < leaf_size; ++position) {
      // Spare lanes repeat the last point, so that they never make a leaf look near.
      const double* row = embeddings.row(
          binary_tree.rows[leaf.first + std::min<std::size_t>(position, leaf.size - 1)]);
      for (std::size_t axis = 0; axis < axes; ++axis) {
        floats_[leaf.start + (axis * leaf_size) + position] = offset(row[axis], axis);
      }
    }
  }
}

}  // namespace nodekin::role
