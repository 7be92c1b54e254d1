// Depth-first search of a wide tree for a batch of queries at once, like packet traversal in ray
// tracing.
//
// One query alone mostly waits for loads and mispredicted branches. In a batch, each box and leaf
// is fetched once, and the queries' arithmetic overlaps. At a branch each query first enters its
// own nearest child, which shrinks its radius, and then the batch enters the other children in
// order of distance.
//
// A leaf's points within the radius are sorted by distance, with a branch-free rank sort, before
// they are visited. The radius then shrinks at once, and the collector seldom has to move an entry.
#include <algorithm>
#include <array>
#include <bit>
#include <limits>
#include <numeric>
#include <optional>

#include "kernels/role/traversal_state.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/role/wide_tree_search.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace nodekin::role::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

// A key is a squared distance as a float, with its lowest bits replaced by a slot number in a leaf
// or branch. As integers, keys are distinct and in the order of the distances.
constexpr std::int32_t slot_bits = leaf_size - 1;
using Keys = std::array<std::int32_t, leaf_size>;
using FloatTag = hn::CappedTag<float, WideTree::box_set>;
using Floats = hn::Vec<FloatTag>;
using KeyTag = hn::RebindToSigned<FloatTag>;

// Rank-sorts the keys of the `wanted` slots below `size`, and returns how many there are.
HWY_INLINE std::size_t sort_keys(const Keys& keys, std::uint64_t wanted, std::size_t size,
                                 Keys& sorted) {
  wanted &= (std::uint64_t{1} << size) - 1;
  const KeyTag tag;
  Keys ranks;
  for (std::size_t first = 0; (wanted >> first) != 0; first += 2 * hn::Lanes(tag)) {
    const auto low = hn::LoadU(tag, &keys[first]);
    const auto high = hn::LoadU(tag, &keys[first + hn::Lanes(tag)]);
    auto low_ranks = hn::Zero(tag);
    auto high_ranks = hn::Zero(tag);
    for (std::uint64_t bits = wanted; bits != 0; bits &= bits - 1) {
      const auto other = hn::Set(tag, keys[std::countr_zero(bits)]);
      low_ranks = hn::Sub(low_ranks, hn::VecFromMask(tag, hn::Lt(other, low)));
      high_ranks = hn::Sub(high_ranks, hn::VecFromMask(tag, hn::Lt(other, high)));
    }
    hn::StoreU(low_ranks, tag, &ranks[first]);
    hn::StoreU(high_ranks, tag, &ranks[first + hn::Lanes(tag)]);
  }
  for (std::uint64_t bits = wanted; bits != 0; bits &= bits - 1) {
    sorted[ranks[std::countr_zero(bits)]] = keys[std::countr_zero(bits)];
  }
  return std::popcount(wanted);
}

// Writes and returns the keys of the slots from `first` on. A table replaces Iota, which is slow in
// Highway 1.0.
HWY_INLINE hn::Vec<KeyTag> write_keys(Floats distances, std::size_t first, std::int32_t* keys) {
  static constexpr Keys slots = [] {
    Keys all{};
    std::iota(all.begin(), all.end(), 0);
    return all;
  }();
  const KeyTag tag;
  const auto found = hn::Or(hn::AndNot(hn::Set(tag, slot_bits), hn::BitCast(tag, distances)),
                            hn::LoadU(tag, &slots[first]));
  hn::StoreU(found, tag, keys + first);
  return found;
}

HWY_INLINE std::uint64_t bits_below(hn::Vec<KeyTag> keys, std::int32_t key_limit) {
  std::array<std::uint8_t, 8> bits;
  hn::StoreMaskBits(KeyTag(), hn::Lt(keys, hn::Set(KeyTag(), key_limit)), bits.data());
  return bits[0];
}

class BatchTraversal {
 public:
  static void search_branch(const WideTree& tree, std::size_t number,
                            std::span<const TraversalState> batch);

 private:
  using QueryMask = std::uint32_t;  // A bit for each query of the batch.

  BatchTraversal(const WideTree& tree, std::size_t number, std::span<const TraversalState> batch)
      : tree_(tree),
        branch_(tree.branch(number)),
        children_(tree.children(branch_)),
        batch_(batch) {
    const double* corner = tree.corner(number);
    for (std::size_t query = 0; query < batch.size(); ++query) {
      batch[query].write_offsets(tree, corner, offsets_[query].data());
      update_key_limit(query);
    }
    nearest_.fill(std::numeric_limits<std::int32_t>::max());
    for (std::size_t query = 0; query < batch.size(); ++query) measure_children(query);
  }

  void search() {
    std::uint64_t first = 0;
    std::uint64_t later = 0;
    for (std::size_t child = 0; child < WideTree::fanout; ++child) {
      first |= static_cast<std::uint64_t>(first_choices_[child] != 0) << child;
      later |=
          static_cast<std::uint64_t>(static_cast<QueryMask>(near_[child]) != first_choices_[child])
          << child;
    }
    for (; first != 0; first &= first - 1)
      enter(std::countr_zero(first), first_choices_[std::countr_zero(first)]);
    Keys order;
    for (const std::int32_t key :
         std::span(order).first(sort_keys(nearest_, later, branch_.size, order))) {
      const std::size_t child = key & slot_bits;
      enter(child, static_cast<QueryMask>(near_[child]) & ~first_choices_[child]);
    }
  }

  HWY_INLINE void update_key_limit(std::size_t query) {
    const double radius = (batch_[query].radius(tree_) + branch_.error) * tree_.scale();
    const auto squared = static_cast<float>(
        radius < 1e19 ? radius * radius : std::numeric_limits<double>::infinity());
    key_limits_[query] = (std::bit_cast<std::int32_t>(squared) | slot_bits) + 1;
  }

  HWY_INLINE void measure_children(std::size_t query) {
    constexpr std::size_t set = WideTree::box_set;
    const FloatTag tag;
    const KeyTag key_tag;
    const auto none = hn::Set(key_tag, std::numeric_limits<std::int32_t>::max());
    auto least = none;
    for (std::size_t first = 0; first < branch_.size; first += hn::Lanes(tag)) {
      const float* boxes =
          tree_.floats(branch_.start + (first / set * tree_.width() * 2 * set) + (first % set));
      auto sum = hn::Zero(tag);
      for (std::uint64_t bits = branch_.bounded & batch_[query].present; bits != 0;
           bits &= bits - 1) {
        const auto axis = static_cast<std::size_t>(std::countr_zero(bits));
        const auto coordinate = hn::Set(tag, offsets_[query][axis]);
        const auto clamped = hn::Min(hn::Max(coordinate, hn::Load(tag, boxes + (axis * 2 * set))),
                                     hn::Load(tag, boxes + (axis * 2 * set) + set));
        const auto gap = hn::Sub(coordinate, clamped);
        sum = hn::MulAdd(gap, gap, sum);
      }
      const auto found = write_keys(sum, first, keys_[query].data());
      const auto near = hn::And(hn::Lt(found, hn::Set(key_tag, key_limits_[query])),
                                hn::FirstN(key_tag, branch_.size - first));
      const auto keys = hn::IfThenElse(near, found, none);
      const auto own_bit = hn::Set(key_tag, static_cast<std::int32_t>(QueryMask{1} << query));
      hn::StoreU(hn::Or(hn::LoadU(key_tag, &near_[first]), hn::IfThenElseZero(near, own_bit)),
                 key_tag, &near_[first]);
      hn::StoreU(hn::Min(hn::LoadU(key_tag, &nearest_[first]), keys), key_tag, &nearest_[first]);
      least = hn::Min(least, keys);
    }
    std::int32_t first_choice = hn::GetLane(hn::MinOfLanes(key_tag, least));
    if (branch_.mixed) first_choice = nearest_with_same_coordinates(query).value_or(first_choice);
    first_choices_[first_choice & slot_bits] |=
        static_cast<QueryMask>(first_choice < key_limits_[query]) << query;
  }

  // The key of the nearest child that may hold points with the query's own set of coordinates. Such
  // points are the likeliest neighbours, even if another child's box is nearer.
  [[nodiscard]] std::optional<std::int32_t> nearest_with_same_coordinates(std::size_t query) const {
    const std::uint64_t present = batch_[query].present;
    std::int32_t least = key_limits_[query];
    for (std::size_t child = 0; child < branch_.size; ++child) {
      const auto [in_all, in_any] = children_[child].presence;
      if (((in_all & ~present) | (present & ~in_any)) == 0)
        least = std::min(least, keys_[query][child]);
    }
    return least < key_limits_[query] ? std::optional(least) : std::nullopt;
  }

  HWY_INLINE void enter(std::size_t slot, QueryMask queries) {
    const WideTree::Child& child = children_[slot];
    std::array<TraversalState, WideTree::max_batch> onward;
    std::size_t count = 0;
    for (QueryMask rest = queries; rest != 0; rest &= rest - 1) {
      const std::size_t query = std::countr_zero(rest);
      if (keys_[query][slot] >= key_limits_[query]) continue;
      TraversalState& state = onward[count] = batch_[query];
      if (child.presence.in_any != state.present &&
          !state.project_onto(tree_, child.presence.in_any))
        continue;
      if (child.size == 0) {
        ++count;
      } else {
        scan(child, query);
      }
    }
    if (count == 0) return;
    search_branch(tree_, child.start, {onward.data(), count});
    for (; queries != 0; queries &= queries - 1) update_key_limit(std::countr_zero(queries));
  }

  HWY_INLINE std::uint64_t near_points(const WideTree::Child& leaf, std::size_t query,
                                       Keys& keys) const {
    const FloatTag tag;
    const std::size_t lanes = hn::Lanes(tag);
    const std::int32_t key_limit = key_limits_[query];
    std::uint64_t near = 0;
    for (std::size_t first = 0; first < leaf.size; first += 4 * lanes) {
      const float* points = tree_.floats(leaf.start + first);
      auto sum0 = hn::Zero(tag);
      auto sum1 = sum0;
      auto sum2 = sum0;
      auto sum3 = sum0;
      for (std::uint64_t bits = leaf.presence.in_all & batch_[query].present; bits != 0;
           bits &= bits - 1) {
        const auto axis = static_cast<std::size_t>(std::countr_zero(bits));
        const auto coordinate = hn::Set(tag, offsets_[query][axis]);
        const auto add = [&](Floats sum, std::size_t part) HWY_ATTR {
          const auto gap =
              hn::Sub(coordinate, hn::Load(tag, points + (axis * leaf_size) + (part * lanes)));
          return hn::MulAdd(gap, gap, sum);
        };
        sum0 = add(sum0, 0);
        sum1 = add(sum1, 1);
        sum2 = add(sum2, 2);
        sum3 = add(sum3, 3);
      }
      const auto nearest = hn::Min(hn::Min(sum0, sum1), hn::Min(sum2, sum3));
      if (bits_below(hn::BitCast(KeyTag(), nearest), key_limit) == 0) continue;
      const auto note = [&](Floats sum, std::size_t slot) HWY_ATTR {
        near |= bits_below(write_keys(sum, slot, keys.data()), key_limit) << slot;
      };
      note(sum0, first);
      note(sum1, first + lanes);
      note(sum2, first + (2 * lanes));
      note(sum3, first + (3 * lanes));
    }
    return near;
  }

  HWY_INLINE void scan(const WideTree::Child& leaf, std::size_t query) {
    Keys unsorted;
    const std::uint64_t near = near_points(leaf, query, unsorted);
    if (near == 0) return;
    Keys keys;
    const std::size_t count = sort_keys(unsorted, near, leaf.size, keys);
    for (std::size_t next = 0; next < count && keys[next] < key_limits_[query];) {
      std::array<Node, visit_size> nodes;
      std::size_t taken = 0;
      for (; taken < visit_size && next < count && keys[next] < key_limits_[query]; ++next) {
        nodes[taken++] = tree_.nodes()[leaf.first + (keys[next] & slot_bits)];
      }
      batch_[query].visitor->visit({nodes.data(), taken});
      update_key_limit(query);
    }
  }

  template <class T>
  using ForEach = std::array<T, WideTree::max_batch>;

  const WideTree& tree_;
  const WideTree::Branch& branch_;
  const WideTree::Child* children_;
  std::span<const TraversalState> batch_;
  ForEach<std::array<float, max_dimensions>> offsets_;        // From the branch's corner.
  ForEach<std::array<std::int32_t, WideTree::fanout>> keys_;  // Of the children.
  ForEach<std::int32_t> key_limits_;  // The smallest key outside the radius.
  // For each child: the queries that may need it, those that enter it first, and its smallest key.
  std::array<std::int32_t, WideTree::fanout> near_{};
  std::array<QueryMask, leaf_size> first_choices_{};  // Has an entry for any slot number.
  Keys nearest_;
};

HWY_NOINLINE void BatchTraversal::search_branch(const WideTree& tree, std::size_t number,
                                                std::span<const TraversalState> batch) {
  BatchTraversal(tree, number, batch).search();
}

void search_simd(const WideTree& tree, std::span<const TreeQuery> queries) {
  for (std::size_t first = 0; first < queries.size(); first += WideTree::max_batch) {
    std::array<TraversalState, WideTree::max_batch> batch;
    const std::size_t size = std::min(batch.size(), queries.size() - first);
    for (std::size_t query = 0; query < size; ++query)
      batch[query] = TraversalState::start(tree, queries[first + query]);
    BatchTraversal::search_branch(tree, 0, {batch.data(), size});
  }
}

}  // namespace
}  // namespace nodekin::role::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace nodekin::role {

HWY_EXPORT(search_simd);

void WideTree::search(std::span<const TreeQuery> queries) const {
  HWY_DYNAMIC_DISPATCH(search_simd)(*this, queries);
}

}  // namespace nodekin::role
#endif
