#include "kernels/overlap/hub_search.hpp"

#include <algorithm>
#include <bit>
#include <limits>

#include "core/memory.hpp"
#include "core/parallel.hpp"
#include "kernels/overlap/candidate_mask.hpp"

namespace nodekin::overlap {
namespace {

// Costs are in units of one wedge of a whole row, about a nanosecond.
constexpr std::int64_t pair_cost = 30;  // Besides the intersection.
constexpr std::int64_t visit_cost = 30;
constexpr std::int64_t cursor_cost = 6;
constexpr std::int64_t least_search_cost = 500;
// For each edge of a hub, the tree takes this much memory and must be able to save this much, which
// is ten times the cost of building it.
constexpr double bytes_per_edge = 100;
constexpr double saving_per_edge = 1000;
// Nodes are visited this many at a time, so that their cache misses overlap.
constexpr std::size_t max_batch = 16;

struct Costs {
  std::int64_t row;
  std::int64_t least_by_tree;
};

Costs costs_of(const Wedges& wedges, Node source) {
  std::int64_t all = 0;
  std::int64_t paired = 0;
  for (const Node neighbour : wedges.source_rows.neighbours(source)) {
    const Node length = wedges.posting_lists.degree(neighbour);
    all += length;
    paired += length < HubTree::min_length ? length : 0;
  }
  const std::int64_t targets = std::min<std::int64_t>(all, wedges.nodes());
  return {all + (2 * targets), least_search_cost + (pair_cost * paired)};
}

bool worth_building(const Wedges& wedges, std::span<const Node> sources, const Context& context) {
  std::atomic<Offset> saving = 0;
  parallel_for(context, sources.size(), 4096, [&](Chunk chunk) {
    Offset some = 0;
    for (const Node source : sources.subspan(chunk.begin, chunk.end - chunk.begin)) {
      const Costs costs = costs_of(wedges, source);
      some += std::max<std::int64_t>(0, costs.row - costs.least_by_tree);
    }
    saving += some;
  });
  // Building also passes over all nodes several times.
  if (saving <= Offset{100} * wedges.nodes()) return false;
  double edges = 0;
  for (Node node = 0; node < wedges.nodes(); ++node) {
    const Node length = wedges.posting_lists.degree(node);
    edges += length >= HubTree::min_length ? length : 0;
  }
  return static_cast<double>(saving) > saving_per_edge * edges &&
         bytes_per_edge * edges < memory_budget(context);
}

}  // namespace

std::unique_ptr<Worker> HubScorer::worker(const Context& context) const {
  std::unique_ptr<HubWorker> worker = make_(wedges_, context);
  if (allows(context, Strategy::hub_tree)) worker->tree_ = ready_.load(std::memory_order_acquire);
  return worker;
}

std::unique_ptr<Scorer> HubScorer::among(std::span<const std::uint8_t> candidates,
                                         const Context& /*context*/) const {
  return masked_scorer(*this, wedges_, candidates, Unreached::skipped,
                       [this](const Wedges& masked) {
                         return std::make_unique<HubScorer>(masked, std::cref(make_));
                       });
}

void HubScorer::plan_search(std::span<Node> sources, const Context& context) const {
  if (!allows(context, Strategy::hub_tree) || !worth_building(wedges_, sources, context)) return;
  const HubTree& tree = tree_.get([&] {
    return HubTree(wedges_.posting_lists, make_(wedges_, context)->target_values(), context);
  });
  ready_.store(&tree, std::memory_order_release);
  tree.order_sources(sources);
}

// Sources that follow each other are alike, so the last ones tell whether the tree will pay. After
// a loss it rests until whole rows have cost 16 times as much.
void HubWorker::search(std::span<const Node> sources, Collector& collector) {
  if (tree_ == nullptr) return scan(sources, collector);
  for (const Node& source : sources) {
    check_stop(context_);
    const Costs costs = costs_of(wedges_, source);
    if (saved_ >= 0 && costs.least_by_tree < costs.row) {
      search_tree(source, collector);
      saved_ = std::min(saved_, 16 * costs.row) + costs.row - cost_;
    } else {
      scan({&source, 1}, collector);
      saved_ += saved_ < 0 ? costs.row / 16 : 0;
    }
  }
}

void HubWorker::search_tree(Node source, Collector& collector) {
  count_work(context_, Strategy::hub_tree, 1);
  const Adjacency& rows = wedges_.source_rows;
  const std::size_t height = tree_->levels().size() - 1;
  source_ = source;
  cost_ = 0;
  lost_.value = -std::numeric_limits<double>::infinity();
  is_paired_.resize(wedges_.nodes());
  visited_ = 0;
  frames_.resize(height + 1);
  Buffer<Cursor>& hubs = frames_[height].cursors;
  hubs.clear();
  for (Node position = 0; position < rows.degree(source); ++position) {
    const Offset entry = rows.offsets[source] + position;
    const Node neighbour = rows.targets[entry];
    const std::span<const Node> targets = wedges_.posting_lists.neighbours(neighbour);
    if (targets.size() >= HubTree::min_length) {
      hubs.push_back(
          {tree_->root(neighbour), source_side(source, rows.weight(entry)), neighbour, position});
      continue;
    }
    for (const Node target : targets) {
      if (!is_paired_[target]) pairs_.push_back({source, target});
      is_paired_[target] = true;
    }
  }
  collector.begin(source);
  offer_pairs(collector);
  const Visit root{.node = 0, .cursors = hubs};
  descend(height - 1, {&root, 1}, collector);
  collector.end();
  for (const Pair pair : pairs_) is_paired_[pair.target] = false;
  pairs_.clear();
}

void HubWorker::offer_pairs(Collector& collector) {
  collector.count_work(pairs_.size());
  values_.resize(pairs_.size());
  pairs(pairs_, values_);
  for (std::size_t index = 0; index < pairs_.size(); ++index) {
    cost_ += pair_cost + intersector().cost(pairs_[index]);
    collector.offer(pairs_[index].target, values_[index]);
  }
}

// Searches the children of `parents`, which are on this level.
void HubWorker::descend(std::size_t level, std::span<const Visit> parents, Collector& collector) {
  std::span<Visit> visits = expand(level, parents, collector);
  if (visits.empty()) return;
  // The best goes first, to raise the threshold. Sorting the others would cost more than it saves.
  const auto beats = [](const Visit& one, const Visit& other) {
    return one.best.beats(other.best);
  };
  std::swap(visits[0], *std::ranges::min_element(visits, beats));
  const auto is_hopeless = [&](const Visit& visit) {
    return visit.best.value < collector.threshold() || lost_.beats(visit.best);
  };
  if (level == 0) {
    for (const Visit& leaf : visits) {
      if (is_hopeless(leaf) || is_paired_[leaf.best.target]) continue;
      if (!collector.offer(leaf.best.target, leaf.best.value)) lost_ = leaf.best;
    }
    return;
  }
  frames_[level].cursors.resize((max_batch * frames_.back().cursors.size()) + 1);
  while (!visits.empty()) {
    // The first batches are small, since the threshold still rises fast.
    const std::size_t wanted = std::min(1 + (visited_ / 4), max_batch);
    Cursor* room = frames_[level].cursors.data();
    std::size_t taken = 0;
    std::size_t read = 0;
    for (; read < visits.size() && taken < wanted; ++read) {
      if (is_hopeless(visits[read])) continue;
      Visit& visit = visits[taken++] = visits[read];
      visit.cursors = enter(level, visit, room);
      room += visit.cursors.size();
    }
    descend(level - 1, visits.first(taken), collector);
    visits = visits.subspan(read);
  }
}

// The children of `parents` whose bounds reach the threshold.
std::span<HubWorker::Visit> HubWorker::expand(std::size_t level, std::span<const Visit> parents,
                                              Collector& collector) {
  const HubTree::Level& nodes = tree_->levels()[level];
  Buffer<Visit>& visits = frames_[level].visits;
  visits.resize(max_batch * HubTree::fan_out);
  Visit* next = visits.data();
  // A child that no hub reaches has the bound 0.
  const double least = std::max(collector.threshold(), std::numeric_limits<double>::denorm_min());
  for (const Visit& parent : parents) {
    collector.count_work(parent.cursors.size());
    cost_ += visit_cost + (cursor_cost * std::ssize(parent.cursors));
    const Node first = parent.node * HubTree::fan_out;
    Bounds bounds;
    unsigned high = bound(source_, {nodes, first, parent.cursors}, least, bounds);
    for (; high != 0; high &= high - 1) {
      const unsigned child = std::countr_zero(high);
      const Node node = first + child;
      *next++ = {{bounds[child], source_, nodes.least_target[node]}, node, parent.cursors};
      if (level == 0) continue;
      for (const Cursor& cursor : parent.cursors) {
        __builtin_prefetch(&nodes.branches[cursor.branch.entry(child)]);
      }
    }
  }
  visited_ += parents.size();
  return {visits.data(), next};
}

// Moves the parent's cursors down to the node, and fetches what its expansion will read.
std::span<const Cursor> HubWorker::enter(std::size_t level, const Visit& visit,
                                         Cursor* room) const {
  const HubTree::Branch* const branches = tree_->levels()[level].branches.data();
  const HubTree::Level& below = tree_->levels()[level - 1];
  const unsigned child = visit.node % HubTree::fan_out;
  Cursor* next = room;
  for (const Cursor& cursor : visit.cursors) {
    *next = {branches[cursor.branch.entry(child)], cursor.side, cursor.hub, cursor.position};
    next += static_cast<std::size_t>(cursor.branch.reaches(child));
  }
  const std::span cursors(room, next);
  for (const Cursor& cursor : cursors) {
    __builtin_prefetch(&below.highest[cursor.branch.first]);
    __builtin_prefetch(&below.highest[cursor.branch.first + 8]);
  }
  __builtin_prefetch(&below.least_target[std::size_t{visit.node} * HubTree::fan_out]);
  return cursors;
}

}  // namespace nodekin::overlap
