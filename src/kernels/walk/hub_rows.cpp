#include "kernels/walk/hub_rows.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <cmath>
#include <functional>
#include <limits>
#include <optional>
#include <tuple>

#include "core/memory.hpp"
#include "core/parallel.hpp"
#include "kernels/walk/frontier.hpp"

namespace nodekin::walk {
namespace {

// A hub has at least this many neighbours, and this many times the mean.
constexpr double least_hub_degree = 64;
constexpr double hub_over_mean = 4;
// The share of the walks of two steps that must pass through a hub.
constexpr double least_hub_share = 0.875;
// Ordering the targets costs about as much as the lists of this many sources, and a hub's rows as
// those of so many more.
constexpr std::size_t least_sources = 256;
constexpr std::size_t sources_per_hub = 16;
// The limit on the size of all rows.
constexpr double cells_per_arc = 2;
// Below this, a double-double number starts to lose digits to underflow.
constexpr double least_full_precision = 1e-270;

// A hub's row multiplies a walk's numbers in another order than a walk from the source does. If a
// partial product underflowed in only one of them, a score would depend on the method.
bool may_underflow(const WalkSum& sum) {
  const auto least = [](const auto& numbers, auto value_of) {
    double found = 1;
    for (const auto& number : numbers) {
      if (const double value = std::invoke(value_of, number); value > 0) {
        found = std::min(found, value);
      }
    }
    return found;
  };
  const auto steps = static_cast<double>(sum.steps());
  const double product = least(sum.coefficients, &DoubleDouble::high) *
                         std::pow(least(sum.arcs.out.weights, std::identity()), steps) *
                         std::pow(least(sum.factors, &DoubleDouble::high), steps - 1) *
                         least(sum.source_scales, std::identity()) *
                         least(sum.target_scales, std::identity());
  return product < least_full_precision;
}

// Sorts the targets by the largest few hubs among their neighbours, as a dictionary would, and then
// by falling strength.
Buffer<Node> ordered_targets(const WalkSum& sum, std::span<const Node> hubs,
                             std::span<const std::uint8_t> candidates, const Context& context) {
  constexpr Node none = std::numeric_limits<Node>::max();
  using Ranks = std::array<Node, 5>;
  std::vector<std::tuple<Ranks, double, Node>> keys(sum.targets());
  parallel_each(context, sum.targets(), 1U << 14U, [&](Node target) {
    keys[target] = {{none, none, none, none, none}, -sum.arcs.in.strength(target).high, target};
  });
  parallel_each(serial(context), static_cast<Node>(hubs.size()), 1, [&](Node rank) {
    for (const Node target : sum.arcs.out.rows->neighbours(hubs[rank])) {
      if (target >= keys.size()) break;
      auto& ranks = std::get<Ranks>(keys[target]);
      if (ranks.back() == none) *std::ranges::find(ranks, none) = rank;
    }
  });
  std::erase_if(keys, [&](const auto& key) {
    return !candidates.empty() && candidates[std::get<Node>(key)] == 0;
  });
  std::ranges::sort(keys);
  Buffer<Node> targets(keys.size());
  std::ranges::transform(keys, targets.begin(),
                         [](const auto& key) { return std::get<Node>(key); });
  return targets;
}

}  // namespace

std::vector<Node> hubs_worth_rows(const WalkSum& sum, std::size_t sources) {
  if (sum.steps() == 1 || sources < least_sources) return {};
  const Adjacency& in = *sum.arcs.in.rows;
  const Adjacency& out = *sum.arcs.out.rows;
  const auto degree = [&](Node node) { return std::max(in.degree(node), out.degree(node)); };
  const double least = std::max(
      least_hub_degree, hub_over_mean * static_cast<double>(out.targets.size()) / out.nodes());
  const auto walks_through = [&](Node node) {
    return static_cast<double>(in.degree(node)) * out.degree(node);
  };
  std::vector<Node> hubs;
  double wanted = 0;
  for (Node node = 0; node < out.nodes(); ++node) {
    wanted += least_hub_share * walks_through(node);
    if (degree(node) >= least && walks_through(node) > 0) hubs.push_back(node);
  }
  std::ranges::stable_sort(hubs, std::greater(), degree);
  hubs.resize(std::min(hubs.size(), sources / sources_per_hub));
  for (const Node hub : hubs) wanted -= walks_through(hub);
  if (wanted > 0 || may_underflow(sum)) hubs.clear();
  return hubs;
}

HubRows::HubRows(const WalkSum& sum, std::span<const Node> hubs,
                 std::span<const std::uint8_t> candidates, const Context& context)
    : tree_(ordered_targets(sum, hubs, candidates, context), sum.arcs.nodes()),
      slots_(sum.arcs.nodes(), static_cast<Node>(hubs.size())),
      rows_(hubs.size() + 1) {
  const Arcs& out = sum.arcs.out;
  const double most_cells = std::min(cells_per_arc * static_cast<double>(out.size() + out.nodes()),
                                     memory_budget(context) / 8 / sizeof(MaxCell));
  struct Scratch {
    SparseAccumulator sums;
    MaxTreeBuilder builder;
  };
  std::vector<std::optional<Scratch>> scratch(thread_count(context));
  // Which hubs get rows may depend on the threads. No score does.
  std::atomic<Offset> cells = 0;
  const auto make_rows = [&](Chunk chunk) {
    std::optional<Scratch>& own = scratch[chunk.worker];
    if (!own) own.emplace(Scratch{SparseAccumulator(out.nodes()), MaxTreeBuilder(tree_)});
    slots_[hubs[chunk.begin]] = static_cast<Node>(chunk.begin);
    std::vector<HubRow>& rows = rows_[chunk.begin];
    Frontier frontier{{hubs[chunk.begin], {1}}};
    for (Offset arcs = 0;
         rows.size() + 1 < sum.steps() && static_cast<double>(cells) < most_cells;) {
      check_stop(context);
      arcs += volume(frontier, out);
      own->sums.add_step(frontier, out);
      frontier.clear();
      own->sums.drain([&](Node node, DoubleDouble value) {
        own->builder.add(node, sum.ending_at(node, value));
        frontier.push_back({node, sum.passing_through(node, value)});
      });
      rows.push_back({own->builder.take(), arcs});
      cells += rows.back().cells.size() + 1;
    }
  };
  parallel_for(context, hubs.size(), 1, make_rows);
}

}  // namespace nodekin::walk
