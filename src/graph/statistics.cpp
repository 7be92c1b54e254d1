// The statistics of the REDD paper's Table 3 and the RESG paper's Table 2.
#include "nodekin/statistics.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <numeric>
#include <utility>

#include "core/memory.hpp"
#include "core/parallel.hpp"
#include "core/wording.hpp"
#include "graph/adjacency.hpp"
#include "graph/distances.hpp"
#include "graph/triangles.hpp"
#include "nodekin/builder.hpp"

namespace nodekin {
namespace {

struct Components {
  std::uint64_t count = 0;
  std::uint64_t largest = 0;
};

// Connected components by a union-find that the threads share. A root is only ever linked to a
// lower node, so no cycle can form, and the last root of a component is its lowest node.
Components find_components(const Adjacency& rows, const Context& context) {
  Buffer<Node> parents(rows.nodes());
  std::iota(parents.begin(), parents.end(), 0);
  const auto parent = [&](Node node) { return std::atomic_ref(parents[node]); };
  const auto root = [&](Node node) {
    for (Node above = parent(node); above != node;) {
      const Node next = parent(above);
      if (next != above) parent(node).store(next, std::memory_order_relaxed);
      node = std::exchange(above, next);
    }
    return node;
  };
  parallel_each(context, rows.nodes(), 1024, [&](Node node) {
    for (const Node neighbour : rows.neighbours(node)) {
      if (neighbour > node) break;
      for (bool joined = false; !joined;) {
        auto [low, high] = std::ranges::minmax({root(node), root(neighbour)});
        joined = low == high || parent(high).compare_exchange_strong(high, low);
      }
    }
  });
  Components components;
  Buffer<Node> sizes(rows.nodes(), 0);
  for (Node node = 0; node < rows.nodes(); ++node) {
    parents[node] = parents[parents[node]];
    components.count += parents[node] == node ? 1 : 0;
    components.largest = std::max<std::uint64_t>(components.largest, ++sizes[parents[node]]);
  }
  return components;
}

double ratio(double part, double whole) { return whole > 0 ? part / whole : 0; }

double density(const Graph& graph, const Adjacency& undirected) {
  const double nodes = graph.nodes();
  if (!graph.two_mode()) {
    return ratio(static_cast<double>(graph.out().targets.size()), nodes * (nodes - 1));
  }
  const auto left = static_cast<double>(std::ranges::count(graph.node_set().sides, 0));
  return ratio(static_cast<double>(undirected.targets.size()), 2 * left * (nodes - left));
}

// The peak is the graph itself and the scratch space for counting triangles.
void require_peak_memory(const Graph& graph, const Context& context) {
  const double nodes = graph.nodes();
  const double entry = graph.weighted() ? 12 : 4;
  const double rows = (8 * nodes) + (entry * static_cast<double>(graph.out().targets.size()));
  const double names = (8 * nodes) + static_cast<double>(graph.names().bytes.size());
  const double triangles = (entry * static_cast<double>(graph.edges())) + (40 * nodes);
  // A directed graph also needs its transpose and its undirected view.
  require_memory(context, names + (rows * (graph.directed() ? 4 : 1)) + triangles,
                 fmt::format("describing a graph of {}", counted(graph.nodes(), "node")));
}

double total_strength(const Adjacency& rows, const Context& context) {
  const Buffer<double> each = strengths(rows, context);
  return std::accumulate(each.begin(), each.end(), 0.0);
}

}  // namespace

std::vector<Statistic> statistics(const Graph& graph, const Context& context) {
  require_peak_memory(graph, context);
  const Adjacency& rows = graph.undirected(context);
  std::uint64_t max_degree = 0;
  std::uint64_t isolated = 0;
  for (Node node = 0; node < rows.nodes(); ++node) {
    max_degree = std::max<std::uint64_t>(max_degree, rows.degree(node));
    isolated += rows.degree(node) == 0 ? 1 : 0;
  }
  const Clustering clustering = mean_clustering(rows, context);
  const Components components = find_components(rows, context);
  const MeanDistance distance = mean_distance(graph, context);
  if (distance.sampled) {
    note(context, {Code::approximate,
                   fmt::format("the mean distance is estimated from {}; {} takes all",
                               counted(distance.sources, "random source"), option("exhaustive"))});
  }

  const BuildReport& report = graph.build_report();
  return {
      {"nodes", std::uint64_t{graph.nodes()}},
      {"edges", graph.edges()},
      {"directed", graph.directed()},
      {"weighted", graph.weighted()},
      {"two_mode", graph.two_mode()},
      {"self_loops", report.self_loops},
      {"duplicates", report.duplicates},
      {"zero_weights", report.zero_weights},
      {"negative_weights", report.negative_weights},
      {"mean_degree", ratio(static_cast<double>(rows.targets.size()), graph.nodes())},
      {"max_degree", max_degree},
      {"mean_strength", ratio(total_strength(rows, context), graph.nodes())},
      {"clustering", clustering.plain},
      {"weighted_clustering", clustering.weighted},
      {"density", density(graph, rows)},
      {"components", components.count},
      {"largest_component", components.largest},
      {"isolated_nodes", isolated},
      {"mean_distance", distance.steps},
      {"mean_distance_sampled", distance.sampled},
      {"mean_distance_sources", std::uint64_t{distance.sources}},
  };
}

}  // namespace nodekin
