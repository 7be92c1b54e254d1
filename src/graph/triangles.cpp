// Triangle listing on the degree-ordered DAG (Chiba and Nishizeki, 1985), in O(m^1.5) time.
//
// Every edge is oriented towards its end of higher degree. That leaves no node more than √(2m)
// successors, so a hub's long row is never scanned. Each triangle is found once, at its lowest
// corner, by marking that node's successors and scanning their successors for a mark.
#include "graph/triangles.hpp"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <numeric>
#include <utility>
#include <vector>

#include "core/memory.hpp"
#include "core/parallel.hpp"

namespace nodekin {
namespace {

constexpr std::size_t triangle_grain = 256;

/// With `roots`, the result holds the weights' cube roots, whose products are geometric means.
Adjacency orient_by_degree(const Adjacency& rows, bool roots, const Context& context) {
  const Node nodes = rows.nodes();
  require_memory(context,
                 static_cast<double>(rows.targets.size()) * (roots ? 6 : 2) +
                     (28 + 4.0 * thread_count(context)) * nodes,
                 "counting triangles");
  Buffer<Node> degrees(nodes);
  parallel_each(context, nodes, triangle_grain * triangle_grain,
                [&](Node node) { degrees[node] = rows.degree(node); });
  const auto each_upward = [&](Node node, const auto& visit) {
    const std::pair own(degrees[node], node);
    for (Offset entry = rows.offsets[node]; entry < rows.offsets[node + 1]; ++entry) {
      const Node target = rows.targets[entry];
      if (own < std::pair(degrees[target], target)) visit(entry);
    }
  };

  Adjacency upward;
  upward.offsets.assign(std::size_t{nodes} + 1, 0);
  parallel_each(context, nodes, triangle_grain,
                [&](Node node) { each_upward(node, [&](Offset) { ++upward.offsets[node + 1]; }); });
  std::partial_sum(upward.offsets.begin(), upward.offsets.end(), upward.offsets.begin());
  upward.targets.resize(upward.offsets.back());
  if (roots) upward.weights.resize(upward.offsets.back());
  parallel_each(context, nodes, triangle_grain, [&](Node node) {
    Offset place = upward.offsets[node];
    each_upward(node, [&](Offset entry) {
      if (roots) upward.weights[place] = std::cbrt(rows.weights[entry]);
      upward.targets[place++] = rows.targets[entry];
    });
  });
  return upward;
}

/// A triangle's edges, as entries of the upward rows.
struct Triangle {
  Offset low_to_middle;
  Offset low_to_high;
  Offset middle_to_high;
};

/// Calls `visit(low, triangle)`. One thread visits all the triangles of a lowest corner, in order.
template <class Visit>
void for_each_triangle(const Adjacency& upward, const Context& context, const Visit& visit) {
  // For each thread, each node's 1-based position in the current row, or 0 if it is not in it.
  std::vector<Buffer<Node>> places(thread_count(context));
  const auto search = [&](Node low, Buffer<Node>& place_of) {
    const Offset begin = upward.offsets[low];
    const std::span<const Node> row = upward.neighbours(low);
    if (row.size() < 2) return;
    for (Node place = 0; place < row.size(); ++place) {
      place_of[row[place]] = place + 1;
      __builtin_prefetch(upward.targets.data() + upward.offsets[row[place]]);
    }
    for (Node place = 0; place < row.size(); ++place) {
      const Offset end = upward.offsets[row[place] + 1];
      for (Offset entry = upward.offsets[row[place]]; entry < end; ++entry) {
        if (const Node high = place_of[upward.targets[entry]]; high != 0) {
          visit(low, Triangle{begin + place, begin + high - 1, entry});
        }
      }
    }
    for (const Node node : row) place_of[node] = 0;
  };
  parallel_for(
      context, upward.nodes(), triangle_grain,
      [&](Chunk chunk) {
        Buffer<Node>& place_of = places[chunk.worker];
        place_of.resize(upward.nodes(), 0);
        for (std::size_t low = chunk.begin; low < chunk.end; ++low) {
          check_stop(context);
          search(static_cast<Node>(low), place_of);
        }
      },
      "counting triangles");
}

}  // namespace

Buffer<std::uint64_t> count_triangles(const Adjacency& rows, const Context& context) {
  const Adjacency upward = orient_by_degree(rows, false, context);
  // Count on the lowest corner's edges first, which one thread owns. Adding those counts to the
  // nodes then takes an atomic add for each edge, and not for each triangle.
  Buffer<Node> edge_counts(upward.targets.size(), 0);
  for_each_triangle(upward, context, [&](Node, const Triangle& triangle) {
    ++edge_counts[triangle.low_to_middle];
    ++edge_counts[triangle.low_to_high];
  });
  Buffer<std::uint64_t> counts(rows.nodes(), 0);
  const auto add = [&](Node node, std::uint64_t count) {
    if (count != 0) std::atomic_ref(counts[node]).fetch_add(count, std::memory_order_relaxed);
  };
  parallel_each(context, rows.nodes(), triangle_grain, [&](Node low) {
    std::uint64_t twice = 0;
    for (Offset entry = upward.offsets[low]; entry < upward.offsets[low + 1]; ++entry) {
      add(upward.targets[entry], edge_counts[entry]);
      twice += edge_counts[entry];
    }
    add(low, twice / 2);
  });
  return counts;
}

Clustering mean_clustering(const Adjacency& rows, const Context& context) {
  const Adjacency upward = orient_by_degree(rows, !rows.weights.empty(), context);
  // What one triangle adds to a node's coefficient.
  Buffer<double> shares(rows.nodes(), 0);
  double eligible = 0;
  for (Node node = 0; node < rows.nodes(); ++node) {
    const double degree = rows.degree(node);
    if (degree < 2) continue;
    shares[node] = 2 / (degree * (degree - 1));
    ++eligible;
  }
  if (eligible == 0) return {};

  // All three shares are added at the lowest corner, so the sums do not depend on the threads.
  std::vector<Clustering> sums(rows.nodes());
  for_each_triangle(upward, context, [&](Node low, const Triangle& triangle) {
    const double share = shares[low] + shares[upward.targets[triangle.low_to_middle]] +
                         shares[upward.targets[triangle.low_to_high]];
    sums[low].plain += share;
    sums[low].weighted += share * upward.weight(triangle.low_to_middle) *
                          upward.weight(triangle.low_to_high) *
                          upward.weight(triangle.middle_to_high);
  });
  Clustering total;
  for (const Clustering& sum : sums) {
    total.plain += sum.plain;
    total.weighted += sum.weighted;
  }
  return {std::min(1.0, total.plain / eligible), total.weighted / eligible};
}

}  // namespace nodekin
