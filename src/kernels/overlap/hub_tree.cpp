#include "kernels/overlap/hub_tree.hpp"

#include <algorithm>
#include <numeric>
#include <ranges>
#include <utility>

#include "core/parallel.hpp"
#include "graph/adjacency.hpp"

namespace nodekin::overlap {
namespace {

// A square matrix whose first rows are the chosen ones, with `value(target, weight)` as weights.
template <class Value>
Adjacency gather_rows(const Adjacency& rows, std::span<const Node> chosen, const Value& value,
                      const Context& context) {
  Adjacency some;
  for (const Node row : chosen) some.offsets.push_back(some.offsets.back() + rows.degree(row));
  some.targets.resize(some.offsets.back());
  some.weights.resize(some.targets.size());
  some.offsets.resize(rows.offsets.size(), some.targets.size());
  parallel_each(context, chosen.size(), 256, [&](std::size_t index) {
    Offset from = rows.offsets[chosen[index]];
    for (Offset to = some.offsets[index]; to < some.offsets[index + 1]; ++to, ++from) {
      some.targets[to] = rows.targets[from];
      some.weights[to] = value(rows.targets[from], rows.weight(from));
    }
  });
  return some;
}

// Sorts the targets by their hubs, then by the values of those edges, and then by number.
void sort_by_hubs(std::span<Node> targets, const Adjacency& hubs, const Context& context) {
  const double* const values = hubs.weights.data();
  std::ranges::sort(targets, [&](Node one, Node other) {
    check_stop(context);
    const auto first = hubs.neighbours(one);
    const auto second = hubs.neighbours(other);
    const auto by_hubs = std::lexicographical_compare_three_way(first.begin(), first.end(),
                                                                second.begin(), second.end());
    if (std::is_neq(by_hubs)) return std::is_lt(by_hubs);
    const double* const end = values + hubs.offsets[one + 1];
    const auto [here, there] = std::mismatch(end - first.size(), end, values + hubs.offsets[other]);
    return here == end ? one < other : *here < *there;
  });
}

template <class Value>
Buffer<Value> least_of_children(const Buffer<Value>& values) {
  Buffer<Value> least;
  for (std::size_t first = 0; first < values.size(); first += HubTree::fan_out) {
    const std::size_t count = std::min<std::size_t>(HubTree::fan_out, values.size() - first);
    least.push_back(std::ranges::min(std::span(values).subspan(first, count)));
  }
  return least;
}

template <class Value>
void pad(Buffer<Value>& values) {
  if (!values.empty()) values.resize(values.size() + HubTree::fan_out, Value{});
}

}  // namespace

HubTree::HubTree(const Adjacency& lists, const Values& values, const Context& context)
    : ranks_(lists.nodes()), order_(lists.nodes()), levels_(1) {
  Buffer<Node> hubs = by_rising_degree(lists);
  std::erase_if(hubs, [&](Node node) { return lists.degree(node) < min_length; });
  std::ranges::reverse(hubs);
  for (Node rank = 0; rank < hubs.size(); ++rank) ranks_[hubs[rank]] = rank;

  Adjacency hubs_of = transpose(gather_rows(lists, hubs, values.side, context), context);
  std::iota(order_.begin(), order_.end(), 0);
  const auto others =
      std::ranges::stable_partition(order_, [&](Node node) { return hubs_of.degree(node) != 0; });
  const std::span leaves(order_.begin(), others.begin());
  sort_by_hubs(leaves, hubs_of, context);
  hubs_of = gather_rows(hubs_of, leaves, [](Node, double value) { return value; }, context);
  Adjacency reached = transpose(std::exchange(hubs_of, {}), context);
  reached.offsets.resize(hubs.size() + 1);

  Level& bottom = levels_[0];
  bottom.highest = std::move(reached.weights);
  if (values.has_signs) bottom.lowest = bottom.highest;
  bottom.least_target.assign(leaves.begin(), leaves.end());
  for (const Node leaf : leaves)
    bottom.least_total.push_back(values.totals.empty() ? 0 : values.totals[leaf]);
  while (levels_.back().least_target.size() > 1) add_level(reached, context);
  for (Level& level : levels_) {
    pad(level.highest);
    pad(level.lowest);
    pad(level.branches);
    pad(level.least_total);
  }
}

// `reached` lists the nodes of the top level that each hub reaches, before and after.
void HubTree::add_level(Adjacency& reached, const Context& context) {
  const auto parent = [&](Offset entry) { return reached.targets[entry] / fan_out; };
  const auto starts_branch = [&](Node hub, Offset entry) {
    return entry == reached.offsets[hub] || parent(entry) != parent(entry - 1);
  };
  const auto entries = [&](Node hub) {
    return std::views::iota(reached.offsets[hub], reached.offsets[hub + 1]);
  };
  Adjacency parents{Buffer<Offset>(reached.offsets.size(), 0)};
  parallel_each(context, reached.nodes(), 16, [&](Node hub) {
    parents.offsets[hub + 1] = std::ranges::count_if(
        entries(hub), [&](Offset entry) { return starts_branch(hub, entry); });
  });
  std::partial_sum(parents.offsets.begin(), parents.offsets.end(), parents.offsets.begin());
  const Offset size = parents.offsets.back();
  parents.targets.resize(size);

  const Level& below = levels_.back();
  const bool has_signs = !below.lowest.empty();
  Level level{Buffer<double>(size, 0), Buffer<double>(has_signs ? size : 0, 0),
              Buffer<Branch>(size), least_of_children(below.least_target),
              least_of_children(below.least_total)};
  parallel_each(context, reached.nodes(), 16, [&](Node hub) {
    for (Offset next = parents.offsets[hub]; const Offset entry : entries(hub)) {
      if (starts_branch(hub, entry)) level.branches[next++] = {.first = entry};
      const Offset above = next - 1;
      const unsigned child = reached.targets[entry] % fan_out;
      parents.targets[above] = parent(entry);
      level.branches[above].reached |= 1U << child;
      level.branches[above].ranks += 0x1111'1111'1111'1110U << (4 * child);
      level.highest[above] = std::max(level.highest[above], below.highest[entry]);
      if (has_signs) level.lowest[above] = std::min(level.lowest[above], below.lowest[entry]);
    }
  });
  levels_.push_back(std::move(level));
  reached = std::move(parents);
}

void HubTree::order_sources(std::span<Node> sources) const { sort_as_in(order_, sources); }

}  // namespace nodekin::overlap
