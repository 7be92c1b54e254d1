#include "kernels/walk/hub_search.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <limits>

#include "core/parallel.hpp"
#include "kernels/strategies.hpp"

namespace nodekin::walk {
namespace {

// What an arc of the last step costs, with its place in the own row, and what a cell does, in arcs
// of a sparse step.
constexpr double own_arc_cost = 4;
constexpr double cell_cost = 4;
// Trying again after a loss may add this share to the time.
constexpr double retry_share = 1.0 / 32;

// A sum in plain doubles is within this factor of the true one.
constexpr double rounding_slack = 1 + 1e-6;

// As in the collector, which gives a tie to the lower node.
constexpr auto opens_later = [](const auto& one, const auto& other) {
  return one.bound != other.bound ? one.bound < other.bound : one.lowest > other.lowest;
};

}  // namespace

HubSearch::HubSearch(const WalkSum& sum, const HubRows& rows, Walker& walker,
                     const Context& context)
    : sum_(sum),
      rows_(rows),
      walker_(walker),
      context_(context),
      accounts_(std::numeric_limits<Node>::digits + 1, {static_cast<double>(sum.arcs.out.pass())}),
      own_(rows.tree().size() + TargetTree::fan_out, 0),
      own_low_(own_.size()) {}

bool HubSearch::try_search(Node source, Collector& collector) {
  Account& account = accounts_[std::bit_width(sum_.arcs.out.rows->degree(sum_.origin(source)))];
  if (account.saved < 0) {
    account.saved += account.allowance;
    return false;
  }
  Costs costs;
  const bool found = find_terms(source, costs);
  if (found) {
    count_work(context_, Strategy::hub_rows, 1);
    collector.begin(source);
    offer_best(collector);
    clear_own();
    costs.spent += cell_cost * static_cast<double>(std::exchange(cells_read_, 0));
    collector.count_work(static_cast<std::uint64_t>(costs.spent));
    collector.end();
  }
  account.saved += (found ? costs.without_hubs : 0) - costs.spent;
  account.allowance = 1 + (retry_share * costs.without_hubs);
  return found;
}

// Returns false as soon as the walks that meet no hub would cost too much.
bool HubSearch::find_terms(Node source, Costs& costs) {
  const Arcs& out = sum_.arcs.out;
  // Without the hubs' rows, bounds halve the cost of an arc, and a block caps that of a step.
  const double by_blocks = static_cast<double>(out.pass() * (sum_.steps() - 1)) / 16;
  Offset arcs = 0;
  terms_.clear();
  walker_.start(source, frontier_);
  for (std::size_t taken = 0; taken < sum_.steps(); ++taken) {
    std::erase_if(frontier_, [&](const FrontierEntry& reached) {
      const HubRow* row = rows_.find(reached.node, sum_.steps() - taken);
      if (row == nullptr) return false;
      arcs += row->arcs;
      if (!row->cells.empty()) terms_.push_back({reached.value, row->cells.data()});
      return true;
    });
    const Offset ahead = volume(frontier_, out);
    arcs += ahead;
    costs.without_hubs = std::min(static_cast<double>(arcs) / 2, by_blocks);
    const bool last = taken + 1 == sum_.steps();
    const double cost = static_cast<double>(ahead) * (last ? own_arc_cost : 1);
    if (costs.spent + cost > (last ? costs.without_hubs : by_blocks)) return false;
    costs.spent += cost;
    if (!last) walker_.advance(source, taken, frontier_);
  }
  walker_.take_last_step(frontier_, [&](Node node, DoubleDouble value) { add_own(node, value); });
  return true;
}

void HubSearch::add_own(Node node, DoubleDouble value) {
  const Offset leaf = rows_.tree().leaf(node);
  if (leaf == 0) return;
  own_leaves_.push_back(leaf);
  own_low_[leaf] = value.low;
  for (Offset vertex = leaf; vertex != 0; vertex = TargetTree::parent(vertex)) {
    own_[vertex] = std::max(own_[vertex], value.high);
  }
}

void HubSearch::clear_own() {
  for (const Offset leaf : own_leaves_) {
    for (Offset vertex = leaf; vertex != 0; vertex = TargetTree::parent(vertex)) own_[vertex] = 0;
  }
  own_leaves_.clear();
}

void HubSearch::offer_best(Collector& collector) {
  queue_.clear();
  refused_ = {};
  open(0, 0, collector);
  while (!queue_.empty() && queue_.front().bound * rounding_slack >= collector.threshold()) {
    std::ranges::pop_heap(queue_, opens_later);
    const Branch branch = queue_.back();
    queue_.pop_back();
    cells_read_ += branch.terms;
    if (loses(branch, collector.threshold())) continue;
    const std::size_t first_term = terms_.size();
    for (std::size_t index = branch.first_term; index < branch.first_term + branch.terms; ++index) {
      const MaxCell* cell = terms_[index].cell->child(TargetTree::place(branch.vertex));
      if (cell != nullptr) terms_.push_back({terms_[index].multiple, cell});
    }
    open(branch.vertex, first_term, collector);
  }
}

// Queues the children of a vertex whose terms are the last in `terms_`, or offers them if leaves.
void HubSearch::open(Offset vertex, std::size_t first_term, Collector& collector) {
  check_stop(context_);
  const std::span<const Term> terms = std::span(terms_).subspan(first_term);
  const Offset first_child = TargetTree::child(vertex, 0);
  std::array<double, TargetTree::fan_out> bounds{};
  std::copy_n(&own_[first_child], bounds.size(), bounds.begin());
  std::size_t cells = bounds.size();
  for (const auto& [multiple, cell] : terms) {
    const MaxCell* child = cell->children();
    for (unsigned places = cell->places; places != 0; places &= places - 1, ++child, ++cells) {
      bounds[std::countr_zero(places)] += multiple.high * child->largest.high;
    }
  }
  cells_read_ += cells;
  for (unsigned place = 0; place < bounds.size(); ++place) {
    if (bounds[place] == 0 || bounds[place] * rounding_slack < collector.threshold()) continue;
    const Offset child = first_child + place;
    const Branch branch{bounds[place], rows_.tree().lowest(child), static_cast<Node>(terms.size()),
                        first_term, child};
    if (child < rows_.tree().first_leaf()) {
      queue_.push_back(branch);
      std::ranges::push_heap(queue_, opens_later);
    } else if (const double score = exact_bound(branch); !collector.offer(branch.lowest, score)) {
      if (score > refused_.first || (score == refused_.first && branch.lowest < refused_.second)) {
        refused_ = {score, branch.lowest};
      }
    }
  }
}

// Whether a branch whose rough bound is near the threshold has nothing to offer after all.
bool HubSearch::loses(const Branch& branch, double threshold) const {
  if (branch.bound > threshold * rounding_slack || own_[branch.vertex] != 0) return false;
  const double bound = exact_bound(branch);
  return bound < threshold || (bound == refused_.first && branch.lowest > refused_.second);
}

// For a leaf, its score. Any other vertex must have nothing of the source's own row.
double HubSearch::exact_bound(const Branch& branch) const {
  DoubleDouble sum;
  if (own_[branch.vertex] != 0) sum = {own_[branch.vertex], own_low_[branch.vertex]};
  for (const auto& [multiple, cell] : std::span(terms_).subspan(branch.first_term, branch.terms)) {
    if (const MaxCell* child = cell->child(TargetTree::place(branch.vertex))) {
      sum += multiple * child->largest;
    }
  }
  return sum.rounded();
}

}  // namespace nodekin::walk
