#include "graph/adjacency.hpp"

#include <algorithm>
#include <numeric>

#include "core/parallel.hpp"

namespace nodekin {
namespace {

constexpr std::size_t adjacency_grain = 4096;

// Calls `visit(target, weight)` for the union of two rows, in order.
template <class Visit>
void merge_rows(const Adjacency& first, const Adjacency& second, Node node, const Visit& visit) {
  Offset left = first.offsets[node];
  Offset right = second.offsets[node];
  const Offset left_end = first.offsets[node + 1];
  const Offset right_end = second.offsets[node + 1];
  while (left < left_end || right < right_end) {
    const Node left_target = left < left_end ? first.targets[left] : first.nodes();
    const Node right_target = right < right_end ? second.targets[right] : first.nodes();
    double weight = 0;
    if (left_target <= right_target) weight += first.weight(left++);
    if (right_target <= left_target) weight += second.weight(right++);
    visit(std::min(left_target, right_target), weight);
  }
}

}  // namespace

double Adjacency::strength(Node node) const {
  if (weights.empty()) return degree(node);
  return std::accumulate(weights.data() + offsets[node], weights.data() + offsets[node + 1], 0.0);
}

bool Adjacency::contains(Node source, Node target) const {
  // A branchless binary search, since a top-k query calls this for every result that it keeps.
  std::size_t size = degree(source);
  if (size == 0) return false;
  const Node* first = targets.data() + offsets[source];
  for (; size > 1; size -= size / 2) first += first[size / 2] <= target ? size / 2 : 0;
  return *first == target;
}

Adjacency transpose(const Adjacency& rows, const Context& context) {
  Adjacency columns;
  columns.offsets.assign(rows.offsets.size() + 1, 0);
  columns.targets.resize(rows.targets.size());
  columns.weights.resize(rows.weights.size());
  // Column c is counted at c + 2. After the prefix sum, c + 1 holds the column's start and serves
  // as its write cursor, so filling leaves the column's end there, as CSR requires.
  parallel_each(serial(context), rows.targets.size(), 1U << 20U,
                [&](Offset entry) { ++columns.offsets[Offset{rows.targets[entry]} + 2]; });
  std::partial_sum(columns.offsets.begin(), columns.offsets.end(), columns.offsets.begin());
  parallel_each(serial(context), rows.nodes(), adjacency_grain, [&](Node node) {
    for (Offset entry = rows.offsets[node]; entry < rows.offsets[node + 1]; ++entry) {
      const Offset place = columns.offsets[Offset{rows.targets[entry]} + 1]++;
      columns.targets[place] = node;
      if (!rows.weights.empty()) columns.weights[place] = rows.weights[entry];
    }
  });
  columns.offsets.pop_back();
  return columns;
}

Adjacency unite(const Adjacency& first, const Adjacency& second, const Context& context) {
  Adjacency both;
  both.offsets.assign(first.offsets.size(), 0);
  parallel_each(context, first.nodes(), adjacency_grain, [&](Node node) {
    Offset count = 0;
    merge_rows(first, second, node, [&](Node, double) { ++count; });
    both.offsets[node + 1] = count;
  });
  std::partial_sum(both.offsets.begin(), both.offsets.end(), both.offsets.begin());
  const bool weighted = !first.weights.empty() || !second.weights.empty();
  both.targets.resize(both.offsets.back());
  if (weighted) both.weights.resize(both.offsets.back());
  parallel_each(context, first.nodes(), adjacency_grain, [&](Node node) {
    Offset place = both.offsets[node];
    merge_rows(first, second, node, [&](Node target, double weight) {
      if (weighted) both.weights[place] = weight;
      both.targets[place++] = target;
    });
  });
  return both;
}

Buffer<double> strengths(const Adjacency& rows, const Context& context) {
  Buffer<double> sums(rows.nodes());
  parallel_each(context, rows.nodes(), 4 * adjacency_grain,
                [&](Node node) { sums[node] = rows.strength(node); });
  return sums;
}

}  // namespace nodekin
