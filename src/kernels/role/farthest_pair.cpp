// Dual-tree branch and bound, over k-d trees whose cells have the bounding boxes of their
// signatures.
//
// The farthest pair lies between two extremes, so the bound of nearly every pair of cells falls
// short of the best pair so far. A cell is split only when the search needs its halves. The cost is
// typically a few passes over the signatures, and quadratic at worst.
#include "kernels/role/farthest_pair.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <memory>
#include <utility>
#include <vector>

#include "core/lazy.hpp"
#include "core/parallel.hpp"
#include "kernels/role/bounding_box.hpp"
#include "kernels/role/groups.hpp"

namespace nodekin::role {
namespace {

// Two cells with no more nodes than this each are compared pair by pair.
constexpr std::size_t few_nodes = 6;
constexpr std::size_t nodes_per_partition_chunk = 16384;
constexpr std::size_t nodes_per_block = 32;

// Some nodes whose signatures have one shape, and their bounding box.
struct Part {
  std::vector<Node> nodes;
  BoundingBox box;
};
using Parts = std::array<Part, 2>;

// Partitions the nodes into those below the cut and those above it, in one pass. Without a cut, all
// are below.
Parts partition_chunk(const Signatures& signatures, const Signature& shape,
                      std::span<const Node> nodes, const BoundingBox::Cut* cut) {
  const auto empty_part = [&] {
    return Part{std::vector<Node>(nodes.size()), {signatures.comparison(), shape}};
  };
  Parts parts{empty_part(), empty_part()};
  std::array<std::size_t, 2> sizes{};
  for (std::size_t first = 0; first < nodes.size(); first += nodes_per_block) {
    std::array<std::array<Signature, nodes_per_block>, 2> blocks;
    std::array<std::size_t, 2> counts{};
    for (std::size_t index = first; index < std::min(nodes.size(), first + nodes_per_block);
         ++index) {
      if (index + 16 < nodes.size()) signatures.prefetch(nodes[index + 16]);
      const Signature signature = signatures[nodes[index]];
      const auto side = static_cast<std::size_t>(cut != nullptr && cut->above(signature));
      parts[side].nodes[sizes[side]++] = nodes[index];
      blocks[side][counts[side]++] = signature;
    }
    for (const std::size_t side : {0, 1}) {
      if (counts[side] != 0) parts[side].box.add({blocks[side].data(), counts[side]});
    }
  }
  for (const std::size_t side : {0, 1}) parts[side].nodes.resize(sizes[side]);
  return parts;
}

// The same, in parallel.
Parts partition_nodes(const Signatures& signatures, std::span<const Node> nodes,
                      const BoundingBox::Cut* cut, const Context& context) {
  const Signature shape = signatures[nodes[0]];
  if (nodes.size() <= nodes_per_partition_chunk)
    return partition_chunk(signatures, shape, nodes, cut);
  Parts whole = partition_chunk(signatures, shape, {}, cut);
  std::vector<Parts> chunks(((nodes.size() - 1) / nodes_per_partition_chunk) + 1, whole);
  parallel_for(context, nodes.size(), nodes_per_partition_chunk, [&](Chunk chunk) {
    chunks[chunk.begin / nodes_per_partition_chunk] = partition_chunk(
        signatures, shape, nodes.subspan(chunk.begin, chunk.end - chunk.begin), cut);
  });
  for (const std::size_t side : {0, 1}) {
    auto& [all, box] = whole[side];
    all.reserve(nodes.size());
    for (const Parts& parts : chunks) {
      all.insert(all.end(), parts[side].nodes.begin(), parts[side].nodes.end());
      box.add(parts[side].box);
    }
  }
  return whole;
}

class Cell {
 public:
  using Halves = std::array<std::unique_ptr<Cell>, 2>;

  Cell(const Signatures& signatures, std::span<Node> nodes, BoundingBox box)
      : signatures_(signatures), nodes_(nodes), box_(std::move(box)), cut_(box_.cut()) {}
  Cell(const Signatures& signatures, std::span<Node> nodes, const Context& context)
      : Cell(signatures, nodes,
             std::move(partition_nodes(signatures, nodes, nullptr, context)[0].box)) {}

  [[nodiscard]] const Signatures& signatures() const { return signatures_; }
  [[nodiscard]] const BoundingBox& box() const { return box_; }
  [[nodiscard]] double width() const { return cut_.width; }
  [[nodiscard]] bool single() const { return nodes_.size() == 1; }
  [[nodiscard]] bool small() const { return nodes_.size() <= few_nodes; }
  /// Read this only for a small cell: another thread may be reordering the nodes of any other.
  [[nodiscard]] std::span<const Node> nodes() const { return nodes_; }

  [[nodiscard]] const Halves& halves(const Context& context) const {
    return halves_.get([&] {
      if (!small()) {
        auto [low, high] = partition_nodes(signatures_, nodes_, &cut_, context);
        if (!low.nodes.empty() && !high.nodes.empty()) {
          std::ranges::copy(high.nodes, std::ranges::copy(low.nodes, nodes_.begin()).out);
          return split_at(low.nodes.size(), std::move(low.box), std::move(high.box));
        }
      }
      return split_at(nodes_.size() / 2, context, context);
    });
  }

 private:
  // `low` and `high` are the halves' boxes, or contexts in which to compute them.
  template <class Given>
  [[nodiscard]] Halves split_at(std::size_t middle, Given&& low, Given&& high) const {
    return {std::make_unique<Cell>(signatures_, nodes_.first(middle), std::forward<Given>(low)),
            std::make_unique<Cell>(signatures_, nodes_.subspan(middle), std::forward<Given>(high))};
  }

  const Signatures& signatures_;
  std::span<Node> nodes_;
  BoundingBox box_;
  BoundingBox::Cut cut_;
  Lazy<Halves> halves_;
};

// The context for work within one root. With several roots the threads take a root each, and with
// one they share the nodes of each cell.
Context within_roots(std::size_t roots, const Context& context) {
  return roots > 1 ? serial(context) : context;
}

// A root cell for each shape of signature.
struct Forest {
  std::vector<Buffer<Node>> shapes;
  std::vector<std::unique_ptr<Cell>> roots;

  Forest(const Signatures& signatures, std::span<const Node> nodes, const Context& context)
      : shapes(sort_by_shape(signatures, nodes, true)), roots(shapes.size()) {
    const Context inner = within_roots(roots.size(), context);
    parallel_each(context, roots.size(), 1, [&](std::size_t index) {
      roots[index] = std::make_unique<Cell>(signatures, shapes[index], inner);
    });
  }
};

class BranchAndBound {
 public:
  explicit BranchAndBound(Context context) : context_(std::move(context)) {}

  [[nodiscard]] double divergence() const { return divergence_.load(std::memory_order_relaxed); }

  void compare(const Signature& query, const Signatures& signatures, std::span<const Node> nodes) {
    std::array<double, 64> found;
    for (std::size_t first = 0; first < nodes.size(); first += found.size()) {
      const auto part = nodes.subspan(first, std::min(found.size(), nodes.size() - first));
      divergences(signatures, query, part, found.data());
      for (const double one : std::span(found).first(part.size())) {
        for (double best = divergence();
             one > best && !divergence_.compare_exchange_weak(best, one);) {
        }
      }
    }
  }

  void search(const Cell& first, const Cell& second) {
    search(first, second, bound(first, second));
  }

 private:
  // The sum of terms that a pair must exceed to be the new best, lowered slightly so that rounding
  // hides no pair.
  [[nodiscard]] double threshold(const Signatures& signatures) const {
    return std::max(divergence(), signatures.noise()) * (1 - 1e-12) / signatures.scale();
  }

  [[nodiscard]] double bound(const Cell& first, const Cell& second) const {
    return first.box().bound(second.box(), threshold(first.signatures()));
  }

  void search(const Cell& first, const Cell& second, double upper_bound) {
    if (upper_bound <= threshold(first.signatures())) return;
    check_stop(context_);
    if (first.small() && second.small()) {
      for (const Node node : first.nodes()) {
        compare(first.signatures()[node], second.signatures(), second.nodes());
      }
      return;
    }
    const bool split_first =
        second.single() || (!first.single() && first.width() >= second.width());
    const Cell::Halves& halves = (split_first ? first : second).halves(context_);
    const Cell& whole = split_first ? second : first;
    const std::array bounds{bound(*halves[0], whole), bound(*halves[1], whole)};
    const std::size_t likelier = bounds[1] > bounds[0] ? 1 : 0;
    for (const std::size_t half : {likelier, 1 - likelier})
      search(*halves.at(half), whole, bounds.at(half));
  }

  Context context_;
  std::atomic<double> divergence_ = 0;
};

}  // namespace

double farthest_pair(const Signatures& first, std::span<const Node> first_nodes,
                     const Signatures& second, std::span<const Node> second_nodes,
                     const Context& context) {
  // Within one set, each pair is taken one way round.
  const bool one_set = first_nodes.data() == second_nodes.data();
  if (context.exhaustive) {
    BranchAndBound best(context);
    const auto compare = [&](std::size_t index) {
      best.compare(first[first_nodes[index]], second, second_nodes.subspan(one_set ? index : 0));
    };
    parallel_each(context, first_nodes.size(), 4, compare, "finding the largest divergence");
    return best.divergence();
  }
  const Forest own(first, first_nodes, context);
  const Forest other(second, one_set ? std::span<const Node>() : second_nodes, context);
  const auto& rows = own.roots;
  const auto& columns = one_set ? rows : other.roots;
  BranchAndBound best(within_roots(rows.size(), context));
  parallel_each(context, rows.size(), 1, [&](std::size_t row) {
    for (std::size_t column = one_set ? row : 0; column < columns.size(); ++column) {
      best.search(*rows[row], *columns[column]);
    }
  });
  return best.divergence();
}

}  // namespace nodekin::role
