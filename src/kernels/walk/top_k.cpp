#include "kernels/walk/top_k.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <limits>

#include "core/parallel.hpp"
#include "kernels/strategies.hpp"
#include "kernels/walk/spmm.hpp"

namespace nodekin::walk {
namespace {

std::size_t groups_of(std::size_t nodes) { return (nodes + nodes_per_group - 1) / nodes_per_group; }

double largest_value(const Frontier& frontier) {
  double largest = std::numeric_limits<double>::min();
  for (const FrontierEntry& reached : frontier) largest = std::max(largest, reached.value.high);
  return largest;
}

}  // namespace

BoundUnits::BoundUnits(const WalkSum& sum) {
  if (!sum.arcs.in.weights.empty()) weight = std::ranges::max(sum.arcs.in.weights);
  if (sum.target_scales.empty()) return;
  const auto [least, most] = std::ranges::minmax(sum.target_scales);
  target_scale = std::max(least, most * 0x1p-64);
  for (const double scale : sum.target_scales) {
    target_scales.push_back(static_cast<float>(std::max(1.0, scale / target_scale)));
  }
}

// An arc of a block step costs as much as two of a sparse step, or four once the block no longer
// fits in cache.
bool TopKSearch::is_dense(std::span<const Frontier> frontiers) const {
  return allows(context_, Strategy::block_bound) &&
         walker_.exceeds(frontiers, sum_.arcs.nodes() < 50'000 ? 2 : 4);
}

bool TopKSearch::pays(std::span<const Frontier> frontiers, const Collector& collector) const {
  constexpr Offset arcs_per_result = 400;
  Offset arcs = 0;
  for (const Frontier& frontier : frontiers) arcs += volume(frontier, sum_.arcs.out);
  const bool long_step =
      collector.overall() || arcs / frontiers.size() / arcs_per_result >= collector.capacity();
  return (long_step && allows(context_, Strategy::sparse_bound)) || is_dense(frontiers);
}

void TopKSearch::finish(std::span<const Node> sources, std::span<const Frontier> frontiers,
                        Collector& collector) {
  // Floats lack the range of doubles, so frontiers and weights are scaled to a largest value of 1.
  std::array<double, float_lanes> largest{};
  std::ranges::transform(frontiers, largest.begin(), largest_value);
  const bool dense = is_dense(frontiers);
  count_work(context_, dense ? Strategy::block_bound : Strategy::sparse_bound, sources.size());
  if (dense) bound_block(frontiers, largest);
  for (std::size_t lane = 0; lane < sources.size(); ++lane) {
    check_stop(context_);
    const Bounds bounds =
        dense ? Bounds{sum_.arcs.nodes(), nullptr, &bounds_[lane], &peaks_[lane], float_lanes}
              : bound_arc_by_arc(frontiers[lane], largest[lane]);
    collector.begin(sources[lane]);
    walker_.hold(frontiers[lane]);
    offer_best(sources[lane], bounds, largest[lane] * units_.weight * units_.target_scale,
               collector);
    walker_.release();
    collector.end();
  }
}

void TopKSearch::bound_block(std::span<const Frontier> frontiers, std::span<const double> largest) {
  const std::size_t nodes = sum_.arcs.nodes();

  block_.assign(nodes * words_per_node, 0);
  bounds_.resize(nodes * float_lanes);
  peaks_.resize(groups_of(nodes) * float_lanes);
  for (std::size_t lane = 0; lane < frontiers.size(); ++lane) {
    const double scale = 1 / largest[lane];
    for (const auto& [node, value] : frontiers[lane]) {
      pack_bound(block_.data(), node, lane, as_bound(value.high * scale));
    }
  }
  spmm_upper_bound(sum_.arcs.in, 1 / units_.weight, units_.target_scales, block_.data(),
                   bounds_.data(), peaks_.data(), context_);
}

TopKSearch::Bounds TopKSearch::bound_arc_by_arc(const Frontier& frontier, double largest) {
  const Arcs out = sum_.arcs.out;
  sums_.resize(out.nodes(), 0);
  reached_.resize(Offset{out.nodes()} + 1);
  std::size_t count = 0;
  const auto add = [&](Node target, float value) {
    reached_[count] = target;
    count += std::bit_cast<std::uint32_t>(sums_[target]) == 0 ? 1 : 0;
    sums_[target] += value;
  };
  const double weight_scale = 1 / units_.weight;
  for (std::size_t position = 0; position < frontier.size(); ++position) {
    prefetch_rows(frontier, position, out);
    const Node node = frontier[position].node;
    const float value = as_bound(frontier[position].value.high / largest);
    if (out.weights.empty()) {
      for (const Node target : out.rows->neighbours(node)) add(target, value);
    } else {
      for (Offset entry = out.begin(node); entry < out.end(node); ++entry) {
        add(out.target(entry), value * as_bound(out.weights[entry] * weight_scale));
      }
    }
  }
  const float slack = float_slack(frontier.size());
  const std::span<const float> scales = units_.target_scales;
  bounds_.resize(count);
  peaks_.resize(groups_of(count));
  for (std::size_t first = 0; first < count; first += nodes_per_group) {
    float peak = 0;
    for (std::size_t position = first; position < std::min(count, first + nodes_per_group);
         ++position) {
      bounds_[position] = std::exchange(sums_[reached_[position]], 0) * slack;
      if (!scales.empty()) bounds_[position] *= scales[reached_[position]];
      peak = std::max(peak, bounds_[position]);
    }
    peaks_[first / nodes_per_group] = peak;
  }
  return {count, reached_.data(), bounds_.data(), peaks_.data(), 1};
}

void TopKSearch::offer_best(Node source, const Bounds& bounds, double unit, Collector& collector) {
  const auto could_win = [&](float bound) {
    return bound > 0 && bound * unit >= collector.threshold();
  };
  const auto consider = [&](float bound, std::size_t position) {
    if (!could_win(bound)) return;
    const Node target = bounds.targets == nullptr ? position : bounds.targets[position];
    if (!collector.admits(target)) return;
    collector.offer(target, walker_.score_pair({source, target}, sum_.steps() - 1));
  };
  const auto each_bound = [&](std::size_t group, const auto& visit) {
    const std::size_t end = std::min(bounds.count, (group + 1) * nodes_per_group);
    for (std::size_t position = group * nodes_per_group; position < end; ++position) {
      visit(bounds.values[position * bounds.stride], position);
    }
  };
  groups_.clear();
  for (Node group = 0; group < groups_of(bounds.count); ++group) {
    const float peak = bounds.peaks[group * bounds.stride];
    if (could_win(peak)) groups_.emplace_back(peak, group);
  }
  if (groups_.empty()) return;

  // The likely winners go first, in order, so that the threshold rules out nearly all the rest.
  const Adjacency* excluded = collector.filter().excluded;
  const std::size_t top_groups =
      std::min(groups_.size(), std::min(collector.capacity(), bounds.count) + 1 +
                                   (excluded == nullptr ? 0 : excluded->degree(source)));
  std::ranges::partial_sort(groups_, groups_.begin() + top_groups, std::greater(), &Ranked::first);
  const float cut = groups_[top_groups - 1].first;
  likely_winners_.clear();
  for (const auto& [peak, group] : std::span(groups_).first(top_groups)) {
    each_bound(group, [&](float& bound, std::size_t position) {
      if (bound >= cut) likely_winners_.emplace_back(std::exchange(bound, 0), position);
    });
  }
  std::ranges::sort(likely_winners_, std::greater(), &Ranked::first);
  for (const auto& [bound, position] : likely_winners_) consider(bound, position);
  for (const auto& [peak, group] : groups_) {
    if (could_win(std::min(peak, cut))) each_bound(group, consider);
  }
}

}  // namespace nodekin::walk
