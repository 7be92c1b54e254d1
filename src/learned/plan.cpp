#include "learned/plan.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <utility>

#include "core/parallel.hpp"
#include "core/random.hpp"
#include "learned/collaborative.hpp"
#include "learned/folds.hpp"
#include "measures/spectral/dense.hpp"
#include "nodekin/builder.hpp"

namespace nodekin::learned {
namespace {

constexpr double wedge_seconds = 5e-9;
// The time that each costly family of features may take, for each fold.
constexpr double affordable_seconds = 1;
constexpr Node most_nodes_for_regressions = 1000;
// On one mode a large vote adds little, and takes a quarter of a search's time.
constexpr Node most_nodes_for_many_voters = 50'000;
constexpr Node most_nodes_for_votes = 300'000;

double entries_of(const Graph& graph) { return 2 * static_cast<double>(graph.edges()); }

// The walks of two steps from one side, or from both, if a middle node passes on at most `cap`.
double wedges_of(const Graph& graph, const Context& context, int side = -1,
                 Node cap = std::numeric_limits<Node>::max()) {
  const Adjacency& rows = graph.undirected(context);
  double wedges = 0;
  for (Node node = 0; node < rows.nodes(); ++node) {
    if (graph.two_mode() && graph.node_set().sides[node] == side) continue;
    wedges += static_cast<double>(rows.degree(node)) * std::min(rows.degree(node), cap);
  }
  return wedges;
}

// Walks are exact while they are affordable in all, or for each source. Otherwise the cap is the
// largest power of two that makes them cheap.
Node hub_cap_for(const Graph& graph, const Context& context) {
  const double nodes = graph.nodes();
  const double wedges = wedges_of(graph, context);
  // With equal degrees there would be entries² / nodes, which no sampling of hubs could save.
  const double evenly_dense = std::min(4e9, 4 * entries_of(graph) * entries_of(graph) / nodes);
  if (wedges <= 2e8 + (2500 * nodes) || wedges <= evenly_dense)
    return std::numeric_limits<Node>::max();
  Node cap = 4096;
  while (cap > 32 && wedges_of(graph, context, -1, cap) > std::max(5e7, 400 * nodes)) cap /= 2;
  return cap;
}

double low_rank_seconds(const Graph& graph, double rank) {
  const bool in_cache = rank * graph.nodes() < 2e6;
  return rank * (((in_cache ? 1e-9 : 5e-9) * entries_of(graph)) + (4e-10 * rank * graph.nodes()));
}

double pagerank_seconds(const Graph& graph, double entries) {
  return graph.nodes() * entries * (5e-8 + (5e-10 * entries));
}

double regression_seconds(const Graph& graph) {
  const double nodes = graph.nodes();
  return (graph.directed() ? 2 : 1) * nodes *
         ((CollaborativeFeatures::inverses * measures::product_seconds * nodes * nodes) +
          (6e-8 * nodes) + (2e-9 * entries_of(graph)));
}

// FNV-1a.
std::uint64_t hash_of(std::string_view name) {
  std::uint64_t hash = 0xcbf29ce484222325;
  for (const char byte : name) hash = (hash ^ static_cast<unsigned char>(byte)) * 0x100000001b3;
  return hash;
}

}  // namespace

Design design_for(const Graph& graph, const Context& context) {
  Design design{.directed = graph.directed(), .two_mode = graph.two_mode()};
  if (is_too_small(graph)) return design;
  const Buffer<double>& weights = graph.out().weights;
  design.weights = std::ranges::any_of(
      weights, [&](double weight) { return std::abs(weight) != std::abs(weights[0]); });
  design.signs = std::ranges::any_of(weights, [](double weight) { return weight < 0; });
  design.times = !periods_of(graph, context).empty();
  // A dense graph has many strong factors, and a sparse one few.
  const double degree = entries_of(graph) / graph.nodes();
  design.rank = degree > 100 ? Design::most_entries : 64;
  while (design.rank > 16 && (low_rank_seconds(graph, design.rank) > affordable_seconds ||
                              2 * design.rank > graph.nodes())) {
    design.rank /= 2;
  }
  // Where nodes have few edges, short walks see little, and PageRank must reach far.
  design.pagerank_entries = degree < 4 ? Design::most_entries : degree < 8 ? 64 : 16;
  while (design.pagerank_entries > 16 &&
         (pagerank_seconds(graph, design.pagerank_entries) > affordable_seconds / 2 ||
          design.pagerank_entries > graph.nodes())) {
    design.pagerank_entries /= 2;
  }
  for (const int side : {0, 1}) {
    // On a dense graph, `cosine` works on bit vectors, which is much quicker for each wedge.
    design.similar_nodes.at(side) = wedges_of(graph, context, side) < (degree > 100 ? 3e9 : 3e8) &&
                                    graph.nodes() < most_nodes_for_votes;
  }
  design.many_voters = graph.two_mode() || graph.nodes() < most_nodes_for_many_voters;
  design.local_communities = !graph.two_mode() && wedges_of(graph, context) < 1e7;
  design.kernel_regressions = graph.nodes() <= most_nodes_for_regressions;
  return design;
}

Plan::Plan(const Graph& graph, Design chosen, const Context& context)
    : design(std::move(chosen)),
      keys(graph.nodes()),
      hub_cap(hub_cap_for(graph, context)),
      attributes(attribute_vectors(graph, design.attributes, context)) {
  const NodeSet& nodes = graph.node_set();
  parallel_each(context, graph.nodes(), 1U << 16U, [&](Node node) {
    keys[node] =
        Random(context.seed, hash_of(nodes.names[node]), graph.two_mode() ? nodes.sides[node] : 0)
            .bits();
  });
}

double Plan::draw(Pair pair, Draw purpose, unsigned fold) const {
  return Random(keys[pair.source] + keys[pair.target], static_cast<std::uint64_t>(purpose), fold)
      .real();
}

double feature_seconds(const Graph& graph, const Design& design, const Context& context) {
  double seconds = (1e-7 * entries_of(graph)) + low_rank_seconds(graph, design.rank) +
                   pagerank_seconds(graph, design.pagerank_entries);
  for (const int side : {0, 1}) {
    if (design.similar_nodes.at(side)) seconds += 1e-9 * wedges_of(graph, context, side);
  }
  return seconds + (design.kernel_regressions ? regression_seconds(graph) : 0);
}

double source_seconds(const Graph& graph, const Context& context) {
  const double wedges = wedges_of(graph, context, -1, hub_cap_for(graph, context));
  return 1e-4 + (wedge_seconds * wedges / std::max<Node>(graph.nodes(), 1));
}

double feature_bytes(const Graph& graph, const Design& design, const Context& context) {
  const double nodes = graph.nodes();
  const double matrices =
      design.kernel_regressions ? (2 * (CollaborativeFeatures::kinds + 1)) + 3 : 0;
  const double for_each_entry = 32 + (design.directed ? 32 : 0) + (design.times ? 48 : 0);
  const double for_each_node = 128 + (40.0 * design.rank) + (20.0 * design.pagerank_entries) +
                               (32.0 * thread_count(context));
  return (entries_of(graph) * for_each_entry) + (nodes * for_each_node) +
         (matrices * nodes * nodes * sizeof(double));
}

}  // namespace nodekin::learned
