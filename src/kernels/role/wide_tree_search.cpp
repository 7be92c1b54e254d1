// Depth-first search of a wide tree for a batch of queries at once, like packet traversal in ray
// tracing.
//
// One query alone mostly waits for loads and mispredicted branches. In a batch, each box and leaf
// is fetched once, and the queries' arithmetic overlaps. At a branch, a query that still lacks some
// of its results first enters its own nearest child, which shrinks its radius. Then the batch
// enters the other children in order of distance.
//
// If a leaf has many points within the radius, they are sorted by distance, with a branch-free rank
// sort, and visited at once, so that the nearest rule out the rest. A few just join the queue.
#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <limits>
#include <utility>

#include "kernels/role/wide_tree.hpp"
#include "kernels/strategies.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/role/wide_tree_search.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "kernels/role/distance_keys.hpp"

HWY_BEFORE_NAMESPACE();
namespace nodekin::role::HWY_NAMESPACE {
namespace {

// A query's candidates in one leaf wait in the queue only if there are this few.
constexpr int max_queued = 4;

struct ActiveQuery {
  const double* embedding;
  Visitor* visitor;
  std::uint64_t present;  // The coordinates that it has.
};

class BatchTraversal {
 public:
  /// Returns the number of times that a query was tested against a branch or a leaf.
  static std::size_t search_branch(const WideTree& tree, std::size_t number,
                                   std::span<const ActiveQuery> batch, VisitQueue& queue);

 private:
  using QueryMask = std::uint64_t;  // A bit for each query of the batch.

  BatchTraversal(const WideTree& tree, std::size_t number, std::span<const ActiveQuery> batch,
                 VisitQueue& queue)
      : tree_(tree),
        branch_(tree.branch(number)),
        children_(tree.children(branch_)),
        batch_(batch),
        queue_(queue),
        stride_((tree.width() + 7) / 8 * 8) {
    for (std::size_t query = 0; query < batch.size(); ++query)
      write_offsets(query, tree.corner(number));
    nearest_.fill(std::numeric_limits<std::int32_t>::max());
    for (std::size_t query = 0; query < batch.size(); ++query) measure_children(query);
    update_limits();
  }

  std::size_t search() {
    std::array<QueryMask, WideTree::fanout> entered{};
    std::uint64_t first = 0;
    for (std::size_t query = 0; query < batch_.size(); ++query) {
      if (batch_[query].visitor->settled()) continue;
      const std::size_t slot = first_choice(query);
      entered[slot] |= QueryMask{1} << query;
      first |= 1U << slot;
    }
    for (; first != 0; first &= first - 1) {
      const std::size_t slot = std::countr_zero(first);
      enter(slot, entered[slot] & wanting(slot));
    }
    std::uint64_t wanted = 0;
    for (std::size_t query = 0; query < batch_.size(); ++query) wanted |= near_[query];
    Keys order;
    const std::size_t count = sort_keys(nearest_, wanted, branch_.size, order);
    for (std::size_t next = 0; next < count; ++next) {
      if (next + 1 < count) prefetch(children_[order[next + 1] & slot_bits]);
      const std::size_t slot = order[next] & slot_bits;
      enter(slot, wanting(slot) & ~entered[slot]);
    }
    return tests_;
  }

  HWY_INLINE void prefetch(const WideTree::Child& child) const {
    if (child.size == 0) return;
    __builtin_prefetch(&tree_.nodes()[child.first]);
    __builtin_prefetch(&tree_.nodes()[child.first + child.size - 1]);
    const float* points = tree_.floats(child.start);
    const std::size_t axes = std::bit_width(child.presence.in_all);
    for (std::size_t line = 0; line < 2 * axes; ++line) __builtin_prefetch(points + (line * 16));
  }

  // Writes the query's coordinates as the tree stores its points: scaled offsets from the corner.
  HWY_INLINE void write_offsets(std::size_t query, const double* corner) {
    const hn::CappedTag<double, 8> tag;
    const hn::Rebind<float, decltype(tag)> float_tag;
    for (std::size_t axis = 0; axis < tree_.width(); axis += hn::Lanes(tag)) {
      const auto own = hn::LoadU(tag, batch_[query].embedding + axis);
      const auto offset =
          hn::Mul(hn::Sub(own, hn::LoadU(tag, corner + axis)), hn::Set(tag, tree_.scale()));
      hn::StoreU(hn::DemoteTo(float_tag, offset), float_tag, &offsets_[(query * stride_) + axis]);
    }
  }

  HWY_INLINE void measure_children(std::size_t query) {
    const FloatTag tag;
    const KeyTag key_tag;
    const float* offsets = &offsets_[query * stride_];
    for (std::size_t first = 0; first < branch_.size; first += hn::Lanes(tag)) {
      const float* boxes = tree_.floats(branch_.start + first);
      const auto add_to = [&](Floats& sum) {
        return [&](std::size_t axis) HWY_ATTR {
          const auto coordinate = hn::Set(tag, offsets[axis]);
          const float* lows = boxes + (axis * 2 * WideTree::fanout);
          const auto above_low = hn::Max(coordinate, hn::Load(tag, lows));
          const auto gap =
              hn::Sub(coordinate, hn::Min(above_low, hn::Load(tag, lows + WideTree::fanout)));
          sum = hn::MulAdd(gap, gap, sum);
        };
      };
      auto even = hn::Zero(tag);
      auto odd = even;
      for_each_axis(branch_.bounded & batch_[query].present, add_to(even), add_to(odd));
      const auto keys = write_keys(hn::Add(even, odd), first, keys_[query].data());
      hn::StoreU(hn::Min(hn::LoadU(key_tag, &nearest_[first]), keys), key_tag, &nearest_[first]);
    }
  }

  HWY_INLINE void update_limit(std::size_t query) {
    const double radius =
        (batch_[query].visitor->radius() + tree_.error() + branch_.error) * tree_.scale();
    const auto squared = static_cast<float>(
        radius < 1e19 ? radius * radius : std::numeric_limits<double>::infinity());
    key_limits_[query] = (std::bit_cast<std::int32_t>(squared) | slot_bits) + 1;
    std::uint64_t near = 0;
    for (std::size_t first = 0; first < branch_.size; first += hn::Lanes(KeyTag())) {
      near |= bits_below(hn::LoadU(KeyTag(), &keys_[query][first]), key_limits_[query]) << first;
    }
    near_[query] = static_cast<std::uint16_t>(near);
  }

  void update_limits() {
    flushes_ = queue_.flushes();
    for (std::size_t query = 0; query < batch_.size(); ++query) update_limit(query);
  }

  // The nearest child, preferring one that may hold points with the query's own set of coordinates.
  // Such points are the likeliest neighbours, even if another child's box is nearer.
  [[nodiscard]] std::size_t first_choice(std::size_t query) const {
    const std::uint64_t present = batch_[query].present;
    std::int64_t least = std::numeric_limits<std::int64_t>::max();
    for (std::size_t child = 0; child < branch_.size; ++child) {
      const auto [in_all, in_any] = children_[child].presence;
      const bool other = ((in_all & ~present) | (present & ~in_any)) != 0;
      least = std::min(least, keys_[query][child] + (std::int64_t{other} << 32U));
    }
    return least & slot_bits;
  }

  // The queries within whose radius a child's box lies.
  HWY_INLINE QueryMask wanting(std::size_t slot) {
    if (flushes_ != queue_.flushes()) update_limits();
    const hn::CappedTag<std::uint16_t, WideTree::max_batch> tag;
    const auto bit = hn::Set(tag, static_cast<std::uint16_t>(1U << slot));
    QueryMask queries = 0;
    for (std::size_t first = 0; first < batch_.size(); first += hn::Lanes(tag)) {
      queries |= bits_of(tag, hn::TestBit(hn::LoadU(tag, &near_[first]), bit)) << first;
    }
    return queries;
  }

  HWY_INLINE void enter(std::size_t slot, QueryMask queries) {
    const WideTree::Child& child = children_[slot];
    if (child.size != 0) {
      tests_ += std::popcount(queries);
      scan(child, queries);
      return;
    }
    std::array<ActiveQuery, WideTree::max_batch> onward;
    std::size_t count = 0;
    for (QueryMask rest = queries; rest != 0; rest &= rest - 1) {
      onward[count] = batch_[std::countr_zero(rest)];
      count += tree_.whole() && (onward[count].present & child.presence.in_any) == 0 ? 0 : 1;
    }
    if (count == 0) return;
    tests_ += search_branch(tree_, child.start, {onward.data(), count}, queue_);
    for (; queries != 0; queries &= queries - 1) update_limit(std::countr_zero(queries));
  }

  // Writes the keys of a leaf's points, and returns those within the query's radius.
  HWY_INLINE std::uint64_t near_points(const WideTree::Child& leaf, std::size_t query,
                                       Keys& keys) const {
    const FloatTag tag;
    const std::size_t lanes = hn::Lanes(tag);
    const float* offsets = &offsets_[query * stride_];
    std::uint64_t near = 0;
    for (std::size_t first = 0; first < leaf_size; first += 2 * lanes) {
      const float* points = tree_.floats(leaf.start + first);
      const auto add_to = [&](Floats& low, Floats& high) {
        return [&](std::size_t axis) HWY_ATTR {
          const auto coordinate = hn::Set(tag, offsets[axis]);
          const auto low_gap = hn::Sub(coordinate, hn::Load(tag, points + (axis * leaf_size)));
          const auto high_gap =
              hn::Sub(coordinate, hn::Load(tag, points + (axis * leaf_size) + lanes));
          low = hn::MulAdd(low_gap, low_gap, low);
          high = hn::MulAdd(high_gap, high_gap, high);
        };
      };
      auto even_low = hn::Zero(tag);
      auto even_high = even_low;
      auto odd_low = even_low;
      auto odd_high = even_low;
      for_each_axis(leaf.presence.in_all & batch_[query].present, add_to(even_low, even_high),
                    add_to(odd_low, odd_high));
      const auto note = [&](Floats sum, std::size_t slot) HWY_ATTR {
        near |= bits_below(write_keys(sum, slot, keys.data()), key_limits_[query]) << slot;
      };
      note(hn::Add(even_low, odd_low), first);
      note(hn::Add(even_high, odd_high), first + lanes);
    }
    return near & ((std::uint64_t{1} << leaf.size) - 1);
  }

  // Measures the leaf for every query before it acts on any, so that no branch waits for a result.
  HWY_NOINLINE void scan(const WideTree::Child& leaf, QueryMask queries) {
    alignas(64) ForEach<Keys> keys;
    ForEach<std::uint64_t> hits;
    QueryMask lucky = 0;
    for (; queries != 0; queries &= queries - 1) {
      const std::size_t query = std::countr_zero(queries);
      hits[query] = near_points(leaf, query, keys[query]);
      lucky |= static_cast<QueryMask>(hits[query] != 0) << query;
    }
    const Node* nodes = &tree_.nodes()[leaf.first];
    bool prefetched = false;
    for (; lucky != 0; lucky &= lucky - 1) {
      const std::size_t query = std::countr_zero(lucky);
      const std::uint64_t near = hits[query];
      Visitor& visitor = *batch_[query].visitor;
      if (std::popcount(near) <= max_queued) {
        for (std::uint64_t bits = near; bits != 0; bits &= bits - 1)
          queue_.add(visitor, nodes[std::countr_zero(bits)]);
        continue;
      }
      if (!std::exchange(prefetched, true)) visitor.prefetch({nodes, leaf.size});
      Keys sorted;
      const std::size_t size = sort_keys(keys[query], near, leaf.size, sorted);
      for (std::size_t next = 0; next < size && sorted[next] < key_limits_[query];) {
        std::array<Node, visit_size> some;
        std::size_t taken = 0;
        for (; taken < visit_size && next < size && sorted[next] < key_limits_[query]; ++next) {
          some[taken++] = nodes[sorted[next] & slot_bits];
        }
        visitor.visit({some.data(), taken});
        update_limit(query);
      }
    }
  }

  template <class T>
  using ForEach = std::array<T, WideTree::max_batch>;

  const WideTree& tree_;
  const WideTree::Branch& branch_;
  const WideTree::Child* children_;
  std::span<const ActiveQuery> batch_;
  VisitQueue& queue_;
  std::size_t flushes_ = 0;  // The queue's count when the limits were last updated.
  std::size_t stride_;
  std::size_t tests_ = batch_.size();
  std::array<float, WideTree::max_batch * max_dimensions> offsets_;  // `stride_` for each query.
  alignas(64) ForEach<std::array<std::int32_t, WideTree::fanout>> keys_;  // Of the children.
  ForEach<std::int32_t> key_limits_;  // The smallest key outside the radius.
  ForEach<std::uint16_t> near_{};     // The children within the radius.
  Keys nearest_;                      // Each child's smallest key.
};

HWY_NOINLINE std::size_t BatchTraversal::search_branch(const WideTree& tree, std::size_t number,
                                                       std::span<const ActiveQuery> batch,
                                                       VisitQueue& queue) {
  return BatchTraversal(tree, number, batch, queue).search();
}

std::size_t search_simd(const WideTree& tree, std::span<const TreeQuery> queries,
                        VisitQueue& queue) {
  std::array<ActiveQuery, WideTree::max_batch> batch;
  for (std::size_t query = 0; query < queries.size(); ++query) {
    const Embedding& embedding = *queries[query].embedding;
    std::uint64_t present = 0;
    for (std::size_t axis = 0; axis < tree.width(); ++axis)
      present |= static_cast<std::uint64_t>(!std::isnan(embedding[axis])) << axis;
    batch[query] = {embedding.data(), queries[query].visitor, present};
  }
  return BatchTraversal::search_branch(tree, 0, {batch.data(), queries.size()}, queue);
}

}  // namespace
}  // namespace nodekin::role::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace nodekin::role {

HWY_EXPORT(search_simd);

void WideTree::search(std::span<const TreeQuery> queries, VisitQueue& queue,
                      const Context& context) const {
  if (queries.empty()) return;
  count_work(context, Strategy::tree_batches,
             HWY_DYNAMIC_DISPATCH(search_simd)(*this, queries, queue));
}

}  // namespace nodekin::role
#endif
