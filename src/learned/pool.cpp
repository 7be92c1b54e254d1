#include "learned/pool.hpp"

#include <algorithm>
#include <limits>
#include <utility>

namespace nodekin::learned {
namespace {

// The width of a beam, for each result wanted.
constexpr std::size_t edges_per_result = 200;
constexpr std::size_t rows_per_result = 8;

void sort_best_first(std::vector<SparseEntry>& entries) {
  std::ranges::sort(entries, [](SparseEntry one, SparseEntry other) { return one.beats(other); });
}

// Sets `best` to the `count` largest positive entries that `revise` accepts; it may lower a value.
// Most entries fail one comparison with the worst that is kept.
template <class Revise>
void select_best(std::span<const SparseEntry> entries, std::size_t count,
                 std::vector<SparseEntry>& best, const Revise& revise) {
  best.clear();
  float threshold = 0;
  for (SparseEntry entry : entries) {
    if (entry.value <= threshold || !revise(entry, threshold)) continue;
    best.push_back(entry);
    if (best.size() > 2 * count) threshold = keep_largest(best, count);
  }
  keep_largest(best, count);
}

}  // namespace

void Pool::begin(std::size_t wanted, std::function<bool(Node)> admits, bool ranked) {
  for (const Node node : nodes_) ranks_[node] = absent;
  nodes_.clear();
  wanted_ = wanted;
  admits_ = std::move(admits);
  ranked_ = ranked;
}

void Pool::take(Node node, std::size_t rank) {
  if (ranks_[node] == absent) nodes_.push_back(node);
  ranks_[node] = std::min(ranks_[node], static_cast<Node>(rank));
}

void Pool::take_first(std::span<const Node> ranking, std::size_t count) {
  std::size_t taken = 0;
  for (const Node node : ranking) {
    if (taken == count) break;
    if (admits_(node)) take(node, taken++);
  }
}

void Pool::take_all(std::span<const Node> nodes) {
  const auto admitted =
      static_cast<std::size_t>(ranked_ ? std::ranges::count_if(nodes, admits_) : 0);
  for (const Node node : nodes) {
    if (admits_(node)) take(node, admitted / 2);
  }
}

void Pool::take_best(std::span<const SparseEntry> entries, std::size_t count,
                     std::span<const float> discounts) {
  select_best(entries, count, best_, [&](SparseEntry& entry, float threshold) {
    if (!discounts.empty()) entry.value *= discounts[entry.index];
    return entry.value > threshold && admits_(entry.index);
  });
  if (ranked_) sort_best_first(best_);
  for (std::size_t rank = 0; rank < best_.size(); ++rank) take(best_[rank].index, rank);
}

void Pool::spread(std::vector<SparseEntry>& entries, const Adjacency& matrix) {
  const std::size_t mean_degree = matrix.targets.size() / std::max<Node>(matrix.nodes(), 1);
  // On a dense graph, a fixed number of edges would come from only a few rows.
  Offset edges = wanted_ * std::max<std::size_t>(edges_per_result, 2 * mean_degree);
  select_best(entries, wanted_ * rows_per_result, best_, [](SparseEntry, float) { return true; });
  sort_best_first(best_);
  for (const SparseEntry entry : best_) __builtin_prefetch(matrix.neighbours(entry.index).data());
  for (const auto [value, row] : best_) {
    // A row that is longer than the whole beam says little about any one of its nodes.
    if (matrix.degree(row) > edges) continue;
    edges -= matrix.degree(row);
    for (const Node node : matrix.neighbours(row)) sums_.prefetch(node);
    for (Offset entry = matrix.offsets[row]; entry < matrix.offsets[row + 1]; ++entry) {
      sums_.add(matrix.targets[entry], std::max(value * static_cast<float>(matrix.weight(entry)),
                                                std::numeric_limits<float>::min()));
    }
  }
  sums_.drain(entries);
}

}  // namespace nodekin::learned
