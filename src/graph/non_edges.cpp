#include "graph/non_edges.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "core/parallel.hpp"
#include "graph/ends.hpp"

namespace nodekin {

std::uint64_t count_non_edges(const Graph& graph) {
  const std::uint64_t nodes = graph.nodes();
  const std::uint64_t right = std::ranges::count(graph.node_set().sides, 1);
  const std::uint64_t ordered =
      graph.two_mode() ? 2 * right * (nodes - right) : nodes * (nodes - 1);
  return (ordered / (graph.directed() ? 1 : 2)) - graph.edges();
}

NonEdges::NonEdges(Graph graph) : graph_(std::move(graph)), size_(count_non_edges(graph_)) {
  const Node nodes = graph_.nodes();
  for (Node node = 0; node < nodes; ++node) sides_[side_of(graph_, node)].push_back(node);
}

Node NonEdges::count_from(Node source) const {
  return partners(source).size() - graph_.out().degree(source) - (graph_.two_mode() ? 0 : 1);
}

std::vector<Pair> NonEdges::all(const Context& context) const {
  Buffer<std::uint64_t> ranks(size_);
  std::iota(ranks.begin(), ranks.end(), 0);
  return unrank(ranks, context);
}

std::vector<Pair> NonEdges::sample(std::uint64_t count, Random random,
                                   const Context& context) const {
  // Uniform order statistics without a sort: the partial sums of count + 1 exponential variates,
  // divided by their total (Bentley and Saxe, 1980).
  Buffer<double> sums(count + 1);
  double sum = 0;
  parallel_each(serial(context), sums.size(), 1U << 20U,
                [&](std::size_t draw) { sums[draw] = sum -= std::log(1 - random.real()); });
  Buffer<std::uint64_t> ranks(count);
  const double scale = static_cast<double>(size_) / sum;
  for (std::size_t draw = 0; draw < count; ++draw) {
    ranks[draw] = std::min(static_cast<std::uint64_t>(sums[draw] * scale), size_ - 1);
  }
  return unrank(ranks, context);
}

std::vector<Pair> NonEdges::unrank(std::span<const std::uint64_t> ranks,
                                   const Context& context) const {
  std::vector<Pair> pairs;
  pairs.reserve(ranks.size());
  std::vector<Node> taken;
  std::uint64_t first = 0;
  parallel_each(serial(context), graph_.nodes(), 256, [&](Node source) {
    std::span<const Node> targets = partners(source);
    const auto row = graph_.out().neighbours(source);
    if (graph_.directed()) {
      taken.assign(row.begin(), row.end());
      if (!graph_.two_mode()) taken.insert(std::ranges::upper_bound(taken, source), source);
    } else {
      taken.assign(std::ranges::upper_bound(row, source), row.end());
      targets = {std::ranges::upper_bound(targets, source), targets.end()};
    }
    const std::uint64_t end = first + targets.size() - taken.size();
    std::size_t skipped = 0;
    while (pairs.size() < ranks.size() && ranks[pairs.size()] < end) {
      const std::uint64_t place = ranks[pairs.size()] - first;
      while (skipped < taken.size() && taken[skipped] <= targets[place + skipped]) ++skipped;
      pairs.push_back({source, targets[place + skipped]});
    }
    first = end;
  });
  return pairs;
}

}  // namespace nodekin
