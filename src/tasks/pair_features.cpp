#include "tasks/pair_features.hpp"

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "core/parallel.hpp"
#include "graph/four_cycles.hpp"
#include "graph/triangles.hpp"
#include "kernels/overlap/overlap.hpp"
#include "query/pairs.hpp"

namespace nodekin::tasks {
namespace {

constexpr std::size_t pairs_per_batch = 1U << 22U;

double discount(double degree) { return 1 / std::sqrt(degree); }

Buffer<double> of_degrees(const Adjacency& rows, double (*term)(double degree)) {
  Buffer<double> terms(rows.nodes());
  for (Node node = 0; node < rows.nodes(); ++node) terms[node] = term(rows.degree(node));
  return terms;
}

}  // namespace

PairFeatures::PairFeatures(const Graph& graph, std::span<const Pair> pairs, const Context& context)
    : graph_(graph),
      pairs_(pairs),
      rows_(graph.undirected(context)),
      in_(graph.in(context)),
      triangles_(count_triangles(rows_, context)),
      log_sums_(graph.nodes(), 0) {
  const Buffer<double> logs = of_degrees(rows_, [](double degree) { return std::log(degree); });
  parallel_each(context, rows_.nodes(), 4096, [&](Node node) {
    for (const Node other : rows_.neighbours(node)) log_sums_[node] += logs[other];
  });
  count_walks(context);
}

void PairFeatures::count_walks(const Context& context) {
  const auto sum_over_common = [&](overlap::Term term, std::span<const Pair> pairs) {
    return pair_values(*overlap::overlap_scorer(overlap::Wedges::undirected(rows_), term), pairs,
                       context);
  };
  // An intersection is cheapest from the end of higher degree.
  std::vector<Pair> ordered(pairs_.begin(), pairs_.end());
  for (Pair& pair : ordered) {
    if (rows_.degree(pair.source) < rows_.degree(pair.target)) pair = {pair.target, pair.source};
  }
  common_ = sum_over_common([](double) { return 1.0; }, ordered);
  two_step_ = sum_over_common([](double degree) { return 1 / degree; }, ordered);

  // A walk of three steps beside an edge closes a cycle.
  const Buffer<double> discounts = of_degrees(rows_, discount);
  const FourCycles cycles(rows_, discounts, context);
  three_step_.assign(ordered.size(), 0);
  linked_.resize(ordered.size());
  parallel_each(context, ordered.size(), 4096, [&](std::size_t index) {
    linked_[index] = rows_.contains(ordered[index].target, ordered[index].source) ? 1 : 0;
    if (linked_[index] != 0) three_step_[index] = cycles.through(ordered[index]);
  });
  // Between other nodes, it takes two steps to a neighbour of the target.
  for (std::size_t next = 0; next < ordered.size();) {
    std::vector<Pair> shorter;
    std::vector<std::size_t> owners;
    for (; next < ordered.size() && shorter.size() < pairs_per_batch; ++next) {
      if (linked_[next] != 0) continue;
      for (const Node last : rows_.neighbours(ordered[next].target)) {
        shorter.push_back({ordered[next].source, last});
        owners.push_back(next);
      }
    }
    const Buffer<double> walks = sum_over_common(discount, shorter);
    for (std::size_t index = 0; index < shorter.size(); ++index) {
      three_step_[owners[index]] += walks[index] * discounts[shorter[index].target];
    }
  }
}

PairFeatures::Values PairFeatures::of(std::size_t index) const {
  Pair pair = pairs_[index];
  if (graph_.two_mode() && !graph_.directed() && graph_.node_set().sides[pair.source] == 1) {
    pair = {pair.target, pair.source};
  }
  const double common = common_[index];
  const double walks = three_step_[index];
  const bool linked = linked_[index] != 0;
  End low = end(pair.source, pair.target, linked, common);
  End high = end(pair.target, pair.source, linked, common);
  if (high < low) std::swap(low, high);
  const double low_log = std::log1p(low.degree);
  const double high_log = std::log1p(high.degree);
  const double expected = std::sqrt(std::max(1.0, low.degree * high.degree));
  // These tell the source from the target, where the graph does.
  const bool ordered = graph_.directed() || graph_.two_mode();
  const double own = ordered && graph_.out().contains(pair.source, pair.target) ? 1 : 0;
  const double sent = ordered ? graph_.out().degree(pair.source) - own : 0;
  const double received = ordered ? in_.degree(pair.target) - own : 0;
  const auto flag = [](bool is) { return is ? 1.0 : 0.0; };
  return {low_log,
          high_log,
          low_log * high_log,
          flag(low.degree == 0),
          flag(low.degree == 1),
          flag(common > 0),
          flag(walks > 0),
          std::log1p(20 * two_step_[index]),
          std::log1p(20 * walks),
          std::log1p(100 * walks / expected),
          low.clustering,
          high.clustering,
          low.clustering * high.clustering,
          low.neighbour_log,
          high.neighbour_log,
          low.neighbour_log * high_log,
          high.neighbour_log * low_log,
          low.neighbour_log * high.neighbour_log,
          std::log1p(sent),
          std::log1p(received),
          flag(sent == 0),
          flag(received == 0),
          flag(graph_.directed() && graph_.out().contains(pair.target, pair.source))};
}

PairFeatures::End PairFeatures::end(Node node, Node other, bool linked, double common) const {
  const double degree = rows_.degree(node) - (linked ? 1.0 : 0.0);
  const double triangles = static_cast<double>(triangles_[node]) - (linked ? common : 0);
  const double logs = log_sums_[node] - (linked ? std::log(rows_.degree(other)) : 0);
  return {degree, degree < 2 ? 0 : 2 * triangles / (degree * (degree - 1)),
          degree == 0 ? 0 : logs / degree};
}

}  // namespace nodekin::tasks
