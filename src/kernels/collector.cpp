#include "kernels/collector.hpp"

#include <algorithm>
#include <utility>

namespace nodekin {
namespace {

// Up to this capacity the entries are kept in a sorted array, which is faster than a heap.
constexpr std::size_t max_sorted = 48;

constexpr auto better = [](const Collector::Entry& first, const Collector::Entry& second) {
  return first.beats(second);
};

}  // namespace

Collector::Collector(const Filter& filter, std::size_t capacity, Sink sink)
    : filter_(filter), capacity_(capacity), sink_(std::move(sink)), threshold_(filter.floor) {
  if (filter.excluded != nullptr) excluded_.resize(filter.excluded->nodes());
}

Collector::Collector(const Filter& filter, std::size_t capacity,
                     std::atomic<double>& shared_threshold)
    : filter_(filter),
      capacity_(capacity),
      shared_threshold_(&shared_threshold),
      threshold_(filter.floor) {}

bool Collector::take_from_lower_degree(const Adjacency& rows) {
  if (filter_.unordered && filter_.reversible.empty() && filter_.candidates.empty()) {
    by_degree_ = &rows;
  }
  return by_degree_ != nullptr;
}

void Collector::begin(Node source) {
  source_ = source;
  const bool by_number = filter_.unordered && filter_.reversible.empty() && by_degree_ == nullptr;
  first_target_ = by_number ? source + 1 : 0;
  if (overall()) {
    threshold_ = std::max(threshold_, shared_threshold_->load(std::memory_order_relaxed));
  } else {
    flag_excluded(true);
    kept_.clear();
    threshold_ = filter_.floor;
    best_lost_ = std::numeric_limits<double>::quiet_NaN();
  }
}

void Collector::end() {
  if (filter_.work != nullptr) *filter_.work += std::exchange(work_, 0);
  if (overall()) {
    // If another thread stores at the same time, the shared threshold may end up lower than it
    // could be. That prunes less, and changes no result.
    if (threshold_ > shared_threshold_->load(std::memory_order_relaxed)) {
      shared_threshold_->store(threshold_, std::memory_order_relaxed);
    }
  } else {
    flag_excluded(false);
    sink_(source_, sorted(), best_lost_ == threshold_);
  }
}

void Collector::flag_excluded(bool flag) {
  if (excluded_.empty()) return;
  for (const Node target : filter_.excluded->neighbours(source_)) excluded_[target] = flag;
}

std::span<const Collector::Entry> Collector::sorted() {
  if (capacity_ > max_sorted) std::ranges::sort(kept_, better);
  return kept_;
}

bool Collector::admits(Node target) const {
  if ((target == source_ && !filter_.two_graphs) || target < first_target_) return false;
  if (!filter_.candidates.empty() && filter_.candidates[target] == 0) return false;
  if (!filter_.reversible.empty() && target < source_ && filter_.reversible[target] != 0 &&
      filter_.reversible[source_] != 0) {
    return false;
  }
  if (by_degree_ != nullptr && std::pair(by_degree_->degree(target), target) <
                                   std::pair(by_degree_->degree(source_), source_)) {
    return false;
  }
  if (!excluded_.empty()) return !excluded_[target];
  return filter_.excluded == nullptr || !filter_.excluded->contains(source_, target);
}

const Collector::Entry& Collector::worst() const {
  return capacity_ > max_sorted ? kept_.front() : kept_.back();
}

bool Collector::consider(Node target, double value) {
  ++work_;
  const bool swapped = by_degree_ != nullptr && target < source_;
  const Entry entry = swapped ? Entry{value, target, source_} : Entry{value, source_, target};
  const bool lost = kept_.size() == capacity_ && !entry.beats(worst());
  // A losing offer matters only to detect a tie at the last place, and one such offer is enough.
  if (lost && (overall() || best_lost_ == value)) return false;
  if (!admits(target)) return true;
  if (lost) {
    best_lost_ = value;
    return false;
  }
  keep(entry);
  return true;
}

void Collector::keep(const Entry& entry) {
  if (kept_.size() == capacity_) {
    best_lost_ = worst().value;
    if (capacity_ > max_sorted) std::ranges::pop_heap(kept_, better);
  } else {
    kept_.emplace_back();
  }
  if (capacity_ > max_sorted) {
    kept_.back() = entry;
    std::ranges::push_heap(kept_, better);
  } else {
    std::size_t position = kept_.size() - 1;
    for (; position > 0 && entry.beats(kept_[position - 1]); --position)
      kept_[position] = kept_[position - 1];
    kept_[position] = entry;
  }
  if (kept_.size() == capacity_) threshold_ = std::max(threshold_, worst().value);
}

}  // namespace nodekin
