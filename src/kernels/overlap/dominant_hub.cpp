#include "kernels/overlap/dominant_hub.hpp"

#include <algorithm>

#include "core/parallel.hpp"
#include "kernels/overlap/candidate_mask.hpp"

namespace nodekin::overlap {
namespace {

// Scoring a pair costs about as much as following this many wedges.
constexpr Offset pair_cost = 12;

// The entry of the source's row that leads to nearly all of its wedges, if one does.
std::optional<Offset> hub_entry(const Wedges& wedges, Node source) {
  const Adjacency& rows = wedges.source_rows;
  Offset total = 0;
  Offset longest = 0;
  Offset best = 0;
  for (Offset entry = rows.offsets[source]; entry < rows.offsets[source + 1]; ++entry) {
    const Node length = wedges.posting_lists.degree(rows.targets[entry]);
    total += length;
    if (length > longest) best = entry;
    longest = std::max<Offset>(longest, length);
  }
  if (longest <= pair_cost * (total - longest + 8)) return std::nullopt;
  return best;
}

}  // namespace

std::unique_ptr<Scorer> DominantHubScorer::among(std::span<const std::uint8_t> candidates,
                                                 const Context& /*context*/) const {
  return masked_scorer(*this, wedges_, candidates, Unreached::skipped,
                       [this](const Wedges& masked) {
                         return std::make_unique<DominantHubScorer>(masked, std::cref(make_));
                       });
}

void DominantHubScorer::plan_search(std::span<Node> sources, const Context& context) const {
  Buffer<Pair> by_hub(sources.size());
  parallel_each(context, sources.size(), 4096, [&](std::size_t index) {
    const std::optional<Offset> entry = hub_entry(wedges_, sources[index]);
    by_hub[index] = {entry ? wedges_.source_rows.targets[*entry] + 1 : 0, sources[index]};
  });
  std::ranges::sort(by_hub);
  std::ranges::transform(by_hub, sources.begin(), &Pair::target);
}

void DominantHubWorker::search(std::span<const Node> sources, Collector& collector) {
  if (!allows(context_, Strategy::dominant_hub)) return scan(sources, collector);
  for (const Node& source : sources) {
    check_stop(context_);
    const std::optional<Offset> entry = hub_entry(wedges_, source);
    const Adjacency& rows = wedges_.source_rows;
    // Sorting a hub's targets costs more than one row, so wait for its second source in a row.
    if (!entry || std::exchange(last_hub_, rows.targets[*entry]) != rows.targets[*entry]) {
      scan({&source, 1}, collector);
      continue;
    }
    count_work(context_, Strategy::dominant_hub, 1);
    const HubEdge hub_edge{source, rows.targets[*entry], rows.weight(*entry)};
    collector.begin(source);
    if (sorted_hub_ != hub_edge.hub) {
      sort_hub(hub_edge.hub);
      collector.count_work(sorted_targets_.size());
    }
    offer_others(hub_edge, collector);
    offer_hub_only(hub_edge, collector);
    collector.end();
  }
}

void DominantHubWorker::sort_hub(Node hub) {
  const Adjacency& lists = wedges_.posting_lists;
  std::vector<std::pair<Key, Node>> keyed;
  keyed.reserve(lists.degree(hub));
  for (Offset entry = lists.offsets[hub]; entry < lists.offsets[hub + 1]; ++entry) {
    keyed.emplace_back(key(lists.targets[entry], lists.weight(entry)), lists.targets[entry]);
  }
  std::ranges::sort(keyed);
  sorted_targets_.resize(keyed.size());
  runs_.clear();
  for (std::size_t index = 0, start = 0; index < keyed.size(); ++index) {
    sorted_targets_[index] = keyed[index].second;
    if (index + 1 < keyed.size() && keyed[index + 1].first == keyed[index].first) continue;
    runs_.push_back({keyed[index].first, {&sorted_targets_[start], index + 1 - start}});
    start = index + 1;
  }
  sorted_hub_ = hub;
}

void DominantHubWorker::offer_others(const HubEdge& hub_edge, Collector& collector) {
  others_.clear();
  for (const Node neighbour : wedges_.source_rows.neighbours(hub_edge.source)) {
    if (neighbour == hub_edge.hub) continue;
    for (const Node target : wedges_.posting_lists.neighbours(neighbour)) {
      if (target != hub_edge.source) others_.push_back({hub_edge.source, target});
    }
  }
  collector.count_work(others_.size());
  std::ranges::sort(others_);
  others_.erase(std::ranges::unique(others_).begin(), others_.end());
  values_.resize(others_.size());
  pairs(others_, values_);
  for (std::size_t index = 0; index < others_.size(); ++index) {
    collector.offer(others_[index].target, values_[index]);
  }
}

void DominantHubWorker::offer_hub_only(const HubEdge& hub_edge, Collector& collector) const {
  const auto offer_run = [&](const Run& run) {
    if (score_bound(hub_edge, run.key) < collector.threshold()) return false;
    collector.count_work(1);
    const double value = hub_only_score(hub_edge, run.key);
    auto target = std::ranges::lower_bound(run.targets, collector.first_target());
    for (; target != run.targets.end(); ++target) {
      if (std::ranges::binary_search(others_, Pair{hub_edge.source, *target})) continue;
      if (!collector.offer(*target, value)) break;
    }
    return true;
  };
  const auto first_above_peak = std::ranges::upper_bound(
      runs_, peak(hub_edge), {}, [](const Run& run) { return run.key.first; });
  for (auto run = first_above_peak; run != runs_.begin() && offer_run(run[-1]);) --run;
  for (auto run = first_above_peak; run != runs_.end() && offer_run(*run);) ++run;
}

}  // namespace nodekin::overlap
