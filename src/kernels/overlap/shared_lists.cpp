#include "kernels/overlap/shared_lists.hpp"

#include <algorithm>

namespace nodekin::overlap {

Offset SharedLists::use(std::span<const Node> neighbours, SparseAccumulator& accumulator) {
  if (std::ranges::equal(neighbours, neighbours_)) return 0;
  const Adjacency& lists = formula_.wedges.posting_lists;
  if (neighbours_.size() == 1) {
    for (const Node target : lists.neighbours(neighbours_[0])) marks_[target] = 0;
  }
  for (const Candidate& candidate : candidates_) marks_[candidate.target] = 0;
  candidates_.clear();
  ranked_ = 0;
  ranked_degree_ = 0;
  neighbours_ = neighbours;
  if (neighbours.size() == 1) {
    for (const Node target : lists.neighbours(neighbours[0])) marks_[target] = EpochMarks::shared;
  }
  Offset length = 0;
  for (const Node neighbour : neighbours) length += lists.degree(neighbour);
  if (neighbours.size() < 2) return length;

  accumulator.begin(length);
  for (std::size_t index = neighbours.size(); index-- > 0;) {
    const double term = formula_.term(neighbours[index]);
    accumulator.add(lists.neighbours(neighbours[index]), [term](std::size_t) { return term; });
  }
  const auto [targets, values] = accumulator.take();
  sums_.resize(marks_.size());
  candidates_.resize(targets.size());
  for (std::size_t index = 0; index < targets.size(); ++index) {
    marks_[targets[index]] = EpochMarks::shared;
    sums_[targets[index]] = values[index];
    candidates_[index] = {values[index], targets[index]};
  }
  return length;
}

// A source seldom reads far, so the candidates are sorted lazily, in growing steps.
void SharedLists::rank_more() {
  const auto first = candidates_.begin() + static_cast<std::ptrdiff_t>(ranked_);
  ranked_ = std::min(candidates_.size(), (4 * ranked_) + 24);
  std::partial_sort(first, candidates_.begin() + static_cast<std::ptrdiff_t>(ranked_),
                    candidates_.end(), [](const Candidate& one, const Candidate& other) {
                      return one.value > other.value ||
                             (one.value == other.value && one.target < other.target);
                    });
}

void SharedLists::offer(Node source, Collector& collector) {
  const Node degree = formula_.wedges.source_rows.degree(source);
  if (formula_.ratio && degree != ranked_degree_) {
    for (Candidate& candidate : candidates_) {
      candidate.value =
          formula_.score(sums_[candidate.target], degree, formula_.degrees[candidate.target]);
    }
    ranked_ = 0;
    ranked_degree_ = degree;
  }
  for (std::size_t index = 0; index < candidates_.size(); ++index) {
    collector.count_work(1);
    if (index == ranked_) rank_more();
    const auto [value, target] = candidates_[index];
    if (value < collector.threshold()) return;
    if (marks_[target] == EpochMarks::shared && !collector.offer(target, value)) return;
  }
}

}  // namespace nodekin::overlap
