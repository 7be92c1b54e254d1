#include "kernels/overlap/dense_rows.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>
#include <numeric>

#include "kernels/overlap/select.hpp"

namespace nodekin::overlap {
namespace {

// The excluded targets, usually the source's neighbours, tend to have the highest sums. Dropping
// them is cheaper than offering them.
std::span<const Node> excluded(Node source, const Collector& collector) {
  const Adjacency* rows = collector.filter().excluded;
  return rows == nullptr ? std::span<const Node>() : rows->neighbours(source);
}

}  // namespace

// A sum up to this cannot reach the threshold.
double DenseRowSearch::floor(Node source, const Collector& collector) const {
  const double threshold = collector.threshold();
  const Node degree = formula_.wedges.source_rows.degree(source);
  return formula_.ratio ? formula_.min_common(degree, threshold) - 1
                        : std::max(0.0, std::nextafter(threshold, 0.0));
}

void DenseRowSearch::offer_by_accumulator(Node source, std::span<const PostingList> lists,
                                          Collector& collector) {
  accumulator_.begin_dense();
  terms_.assign(1, 0);  // Prefix sums of the terms.
  for (const PostingList& list : lists) {
    if (&list != &lists.back()) __builtin_prefetch((&list + 1)->targets.data());
    accumulator_.add(list.targets, [term = list.term](std::size_t) { return term; });
    terms_.push_back(terms_.back() + list.term);
  }
  accumulator_.drop({&source, 1});
  accumulator_.drop(excluded(source, collector));
  accumulator_.drop(offered_);
  offered_.clear();

  const Offset nodes = formula_.wedges.nodes();
  const Offset seeds = total_length(lists) > nodes / 4 ? nodes / 32 : nodes;
  double threshold = collector.threshold();
  double lowest = floor(source, collector);
  for (Offset read = 0; terms_[lists.size()] > lowest; lists = lists.first(lists.size() - 1)) {
    if (read > seeds) {
      formula_.offer(source, accumulator_.take(lowest), collector);
      return;
    }
    read += lists.back().targets.size();
    formula_.offer(source, accumulator_.take(lists.back().targets, lowest), collector);
    if (collector.threshold() == threshold) continue;
    threshold = collector.threshold();
    lowest = floor(source, collector);
  }
  if (total_length(lists) > nodes / 4) {
    accumulator_.drop_all();
  } else {
    for (const PostingList& list : lists) accumulator_.drop(list.targets);
  }
}

void DenseRowSearch::offer_by_bits(Node source, std::span<const PostingList> lists,
                                   Collector& collector) {
  const std::span<const Node> neighbours = plan_.neighbours(source).last(lists.size());
  if (formula_.is_count()) {
    const SparseRow sums =
        counter_.count(*plan_.bits(), neighbours, formula_.largest_term, floor(source, collector));
    formula_.offer(source, sums, collector);
    return;
  }
  const double scale = bound(neighbours, lists);
  bounds_[source] = 0;
  for (const Node target : excluded(source, collector)) bounds_[target] = 0;
  contenders_.clear();
  if (!collector.overall()) find_highest(collector.capacity());
  if (offer_exactly(source, lists, collector)) {
    find_above(static_cast<BitMatrix::Word>(scale * floor(source, collector) / rounding_slack));
    std::erase_if(contenders_, [&](Node target) { return !collector.admits(target); });
    if (offer_exactly(source, lists, collector)) {
      offered_.clear();
      return;
    }
  }
  offer_by_accumulator(source, lists, collector);
}

// Fills `bounds_` with an upper bound on each target's sum, times the scale that it returns.
double DenseRowSearch::bound(std::span<const Node> neighbours, std::span<const PostingList> lists) {
  const auto each_group = [&](const auto& visit) {
    for (std::size_t first = 0; first < neighbours.size(); first += BitMatrix::group) {
      visit(neighbours.subspan(first, std::min(BitMatrix::group, neighbours.size() - first)),
            lists[lists.size() - 1 - first].term);
    }
  };
  double most = 0;
  each_group([&](std::span<const Node> group, double term) { most += group.size() * term; });
  // Rounding up adds at most 1 for each neighbour, so the scale leaves room for that in a word.
  const double scale = (std::numeric_limits<BitMatrix::Word>::max() - neighbours.size()) / most;
  bounds_.assign(plan_.bits()->width(), 0);
  each_group([&](std::span<const Node> group, double term) {
    plan_.bits()->add(group, static_cast<BitMatrix::Word>(scale * term) + 1, bounds_);
  });
  return scale;
}

void DenseRowSearch::find_above(BitMatrix::Word bound) {
  contenders_.resize(bounds_.size());
  contenders_.resize(select_above(bounds_, bound, contenders_.data()));
}

// Puts into `contenders_` up to `count` targets with the highest bounds.
void DenseRowSearch::find_highest(std::size_t count) {
  // Split the targets into `count` parts. The least of the parts' maxima is reached by at least
  // `count` targets, so nothing below it is needed.
  const std::size_t part = formula_.wedges.nodes() / count;
  BitMatrix::Word least = part == 0 ? 0 : std::numeric_limits<BitMatrix::Word>::max();
  for (std::size_t index = 0; part != 0 && index < count; ++index) {
    BitMatrix::Word highest = 0;
    for (const auto bound : std::span(bounds_).subspan(index * part, part)) {
      highest = std::max(highest, bound);
    }
    least = std::min(least, highest);
  }
  find_above(std::max(least - 1, 0));
  if (contenders_.size() <= count) return;
  std::ranges::nth_element(contenders_, contenders_.begin() + static_cast<std::ptrdiff_t>(count),
                           std::greater(), [&](Node target) { return bounds_[target]; });
  contenders_.resize(count);
}

// Sums and offers `contenders_`. Returns false instead if the accumulator would be cheaper.
bool DenseRowSearch::offer_exactly(Node source, std::span<const PostingList> lists,
                                   Collector& collector) {
  if (2 * contenders_.size() * lists.size() > total_length(lists)) return false;
  const std::span<const Node> neighbours = plan_.neighbours(source);
  const BitMatrix& bits = *plan_.bits();
  terms_.resize(lists.size());
  for (const Node target : contenders_) {
    std::size_t common = 0;
    for (std::size_t index = 0; index < lists.size(); ++index) {
      terms_[common] = lists[index].term;
      common += static_cast<std::size_t>(bits.contains(target, neighbours.rbegin()[index]));
    }
    collector.offer(target, std::accumulate(terms_.data(), terms_.data() + common, 0.0));
    bounds_[target] = 0;
    offered_.push_back(target);
  }
  return true;
}

}  // namespace nodekin::overlap
