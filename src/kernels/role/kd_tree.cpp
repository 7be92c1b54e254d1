// The tree is built a level at a time. The threads share a level's cells or, while those are few,
// the items of each cell.
#include "kernels/role/kd_tree.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <vector>

#include "core/parallel.hpp"
#include "kernels/role/signatures.hpp"

namespace nodekin::role {
namespace {

constexpr std::size_t split_sample_size = 24;
constexpr std::size_t items_per_chunk = 8192;

struct KdItem {
  std::uint64_t present;
  float key;
  std::uint32_t row;
};

// Splits by the coordinate for which the items that have it and those that lack it are closest in
// number. Returns how many have it.
std::size_t split_by_presence(std::span<KdItem> items, std::uint64_t mixed) {
  std::array<std::size_t, max_dimensions> counts{};
  const std::size_t step = (items.size() / 256) + 1;
  for (std::size_t index = 0; index < items.size(); index += step) {
    for (std::uint64_t bits = items[index].present & mixed; bits != 0; bits &= bits - 1) {
      counts.at(std::countr_zero(bits)) += step;
    }
  }
  const auto smaller_side = [&](int axis) {
    return std::min(counts.at(axis), items.size() + step - counts.at(axis));
  };
  int best = std::countr_zero(mixed);
  for (std::uint64_t bits = mixed; bits != 0; bits &= bits - 1) {
    if (smaller_side(std::countr_zero(bits)) > smaller_side(best)) best = std::countr_zero(bits);
  }
  const std::uint64_t bit = std::uint64_t{1} << static_cast<unsigned>(best);
  return std::ranges::partition(items,
                                [&](const KdItem& item) { return (item.present & bit) != 0; })
             .begin() -
         items.begin();
}

// Splits along the coordinate with the largest variance in a sample, at the multiple of `leaf_size`
// nearest to its mean, so that the leaves are full. Returns the size of the first part.
std::size_t split_by_value(std::span<KdItem> items, const Embeddings& embeddings,
                           const Context& context) {
  const auto row = [&](const KdItem& item) { return embeddings.row(item.row); };
  const double* origin = row(items[0]);
  std::array<double, max_dimensions> sums{};
  std::array<double, max_dimensions> squares{};
  for (std::size_t draw = 0; draw < split_sample_size; ++draw) {
    const double* drawn = row(items[draw * items.size() / split_sample_size]);
    for (std::size_t axis = 0; axis < embeddings.width; ++axis) {
      const double offset = drawn[axis] - origin[axis];
      sums[axis] += offset;
      squares[axis] += offset * offset;
    }
  }
  std::size_t best = 0;
  double most = 0;
  for (std::size_t axis = 0; axis < embeddings.width; ++axis) {
    const double variance = squares[axis] - (sums[axis] * sums[axis] / split_sample_size);
    if (variance > most) {
      most = variance;
      best = axis;
    }
  }
  if (most == 0) return (items.size() + leaf_size) / (2 * leaf_size) * leaf_size;
  const double mean = origin[best] + (sums[best] / split_sample_size);
  const double unit = 1 / std::sqrt(most);
  std::size_t below = 0;
  parallel_each(context, items.size(), items_per_chunk, [&](std::size_t index) {
    items[index].key = static_cast<float>((row(items[index])[best] - mean) * unit);
  });
  // Lomuto's partition, which needs no branch.
  for (KdItem& item : items) {
    const bool is_below = item.key < 0;
    std::swap(item, items[below]);
    below += is_below ? 1 : 0;
  }
  const std::size_t leaves = (items.size() + leaf_size - 1) / leaf_size;
  const std::size_t fewest = (leaves + 7) / 8;
  const std::size_t split =
      std::clamp((below + (leaf_size / 2)) / leaf_size, fewest, leaves - fewest) * leaf_size;
  // Usually only a few items must cross over, and a heap finds those in one predictable pass.
  const auto at = [&](std::size_t index) {
    return items.begin() + static_cast<std::ptrdiff_t>(index);
  };
  if (std::max(below, split) - std::min(below, split) > leaf_size) {
    std::ranges::nth_element(items, at(split), {}, &KdItem::key);
  } else if (below < split) {
    std::ranges::partial_sort(at(below), at(split), items.end(), {}, &KdItem::key);
  } else {
    std::ranges::partial_sort(std::reverse_iterator(at(below)), std::reverse_iterator(at(split)),
                              items.rend(), std::greater(), &KdItem::key);
  }
  return split;
}

// How many items go to the first child; 0 for a leaf.
std::size_t split_cell(std::span<KdItem> items, const Embeddings& embeddings,
                       const Context& context) {
  if (items.size() <= leaf_size) return 0;
  std::uint64_t mixed = 0;
  for (const KdItem& item : items) mixed |= item.present ^ items[0].present;
  return mixed != 0 ? split_by_presence(items, mixed) : split_by_value(items, embeddings, context);
}

Buffer<KdTree::Cell> build_cells(std::span<KdItem> items, const Embeddings& embeddings,
                                 const Context& context) {
  Buffer<KdTree::Cell> cells{{0, static_cast<std::uint32_t>(items.size())}};
  std::vector<std::uint32_t> splits;
  const Context alone = serial(context);
  for (std::size_t level = 0; level < cells.size(); level += splits.size()) {
    splits.resize(cells.size() - level);
    const std::size_t grain = splits.size() * items_per_chunk / items.size();
    const bool few = 4 * splits.size() <= thread_count(context);
    parallel_each(few ? alone : context, splits.size(), grain, [&](std::size_t index) {
      const KdTree::Cell& cell = cells[level + index];
      splits[index] = split_cell(items.subspan(cell.begin, cell.end - cell.begin), embeddings,
                                 few ? context : alone);
    });
    for (std::size_t index = 0; index < splits.size(); ++index) {
      if (splits[index] == 0) continue;
      const KdTree::Cell cell = cells[level + index];
      cells[level + index].children = static_cast<std::uint32_t>(cells.size());
      cells.push_back({cell.begin, cell.begin + splits[index]});
      cells.push_back({cell.begin + splits[index], cell.end});
    }
  }
  return cells;
}

void bound_leaf(KdTree& tree, std::size_t index, std::span<const KdItem> items,
                const Embeddings& embeddings) {
  KdTree::Cell& cell = tree.cells[index];
  const std::span box(&tree.boxes[index * embeddings.width], embeddings.width);
  std::ranges::fill(box, KdTree::Extent{infinity, -infinity});
  for (std::uint32_t position = cell.begin; position < cell.end; ++position) {
    tree.rows[position] = items[position].row;
    cell.presence.add({items[position].present, items[position].present});
    const double* row = embeddings.row(items[position].row);
    for (std::size_t axis = 0; axis < box.size(); ++axis) {
      box[axis] = {std::min(box[axis].low, row[axis]), std::max(box[axis].high, row[axis])};
    }
  }
  for (std::size_t axis = 0; axis < box.size(); ++axis) {
    if (((cell.presence.in_all >> axis) & 1U) == 0) box[axis] = {-infinity, infinity};
  }
}

void join_children(KdTree& tree, std::size_t index, std::size_t width) {
  KdTree::Cell& cell = tree.cells[index];
  cell.leaves = tree.cells[cell.children].leaves + tree.cells[cell.children + 1].leaves;
  cell.presence = tree.cells[cell.children].presence;
  cell.presence.add(tree.cells[cell.children + 1].presence);
  const KdTree::Extent* first = &tree.boxes[cell.children * width];
  const KdTree::Extent* second = first + width;
  for (std::size_t axis = 0; axis < width; ++axis) {
    tree.boxes[(index * width) + axis] = {std::min(first[axis].low, second[axis].low),
                                          std::max(first[axis].high, second[axis].high)};
  }
}

}  // namespace

KdTree build_kd_tree(const Embeddings& embeddings, const Context& context) {
  KdTree tree;
  Buffer<KdItem> items(embeddings.coordinates.size() / embeddings.width);
  std::vector<double> largest(thread_count(context));
  parallel_for(context, items.size(), items_per_chunk, [&](Chunk chunk) {
    double most = largest[chunk.worker];
    for (std::size_t row = chunk.begin; row < chunk.end; ++row) {
      std::uint64_t present = 0;
      for (std::size_t axis = 0; axis < embeddings.width; ++axis) {
        const double size = std::abs(embeddings.row(row)[axis]);
        present |= static_cast<std::uint64_t>(!std::isnan(size)) << axis;
        if (size > most) most = size;
      }
      items[row] = {present, 0, static_cast<std::uint32_t>(row)};
    }
    largest[chunk.worker] = most;
  });
  tree.largest = std::ranges::max(largest);
  tree.cells = build_cells(items, embeddings, context);
  tree.rows.resize(items.size());
  tree.boxes.resize(tree.cells.size() * embeddings.width);
  parallel_each(context, tree.cells.size(), 2 * items_per_chunk / leaf_size,
                [&](std::size_t index) {
                  if (tree.cells[index].children == 0) bound_leaf(tree, index, items, embeddings);
                });
  for (std::size_t index = tree.cells.size(); index-- > 0;) {
    if (tree.cells[index].children != 0) join_children(tree, index, embeddings.width);
  }
  return tree;
}

}  // namespace nodekin::role
