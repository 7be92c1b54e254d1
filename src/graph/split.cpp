#include "graph/split.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <utility>

#include "core/parallel.hpp"
#include "graph/adjacency.hpp"
#include "graph/ends.hpp"
#include "graph/subgraph.hpp"
#include "nodekin/builder.hpp"

namespace nodekin {
namespace {

constexpr std::size_t split_row_grain = 4096;
constexpr std::size_t split_edge_grain = 1U << 18U;

Adjacency pairs_to_csr(std::span<const Pair> pairs, const Graph& graph, const Context& context) {
  const auto each_entry = [&](const auto& visit) {
    parallel_each(serial(context), pairs.size(), split_edge_grain, [&](std::size_t index) {
      visit(pairs[index].source, pairs[index].target);
      if (!graph.directed()) visit(pairs[index].target, pairs[index].source);
    });
  };
  // Grouped by target and then transposed, the rows come out sorted.
  Adjacency columns;
  columns.offsets.assign(Offset{graph.nodes()} + 1, 0);
  each_entry([&](Node, Node target) { ++columns.offsets[target]; });
  std::partial_sum(columns.offsets.begin(), columns.offsets.end(), columns.offsets.begin());
  columns.targets.resize(columns.offsets.back());
  each_entry(
      [&](Node source, Node target) { columns.targets[--columns.offsets[target]] = source; });
  return transpose(columns, context);
}

Adjacency subtract(const Adjacency& rows, const Adjacency& removed, const Context& context) {
  // Calls `visit(begin, end)` for each run of the row's entries that stay.
  const auto each_run = [&](Node node, const auto& visit) {
    const Node* const targets = rows.targets.data();
    Offset begin = rows.offsets[node];
    const Offset end = rows.offsets[node + 1];
    for (Offset entry = begin; const Node gone : removed.neighbours(node)) {
      while (entry < end && targets[entry] < gone) ++entry;
      if (entry == end || targets[entry] != gone) continue;
      visit(std::exchange(begin, entry + 1), entry);
    }
    visit(begin, end);
  };
  Adjacency rest;
  rest.offsets.assign(rows.offsets.size(), 0);
  parallel_each(context, rows.nodes(), split_row_grain, [&](Node node) {
    each_run(node, [&](Offset begin, Offset end) { rest.offsets[node + 1] += end - begin; });
  });
  std::partial_sum(rest.offsets.begin(), rest.offsets.end(), rest.offsets.begin());
  rest.targets.resize(rest.offsets.back());
  const bool weighted = !rows.weights.empty();
  if (weighted) rest.weights.resize(rest.offsets.back());
  parallel_each(context, rows.nodes(), split_row_grain, [&](Node node) {
    Offset place = rest.offsets[node];
    each_run(node, [&](Offset begin, Offset end) {
      for (Offset entry = begin; entry < end; ++entry, ++place) {
        rest.targets[place] = rows.targets[entry];
        if (weighted) rest.weights[place] = rows.weights[entry];
      }
    });
  });
  return rest;
}

// The graph without the held-out edges, and with a report that counts only the remaining ones.
Graph training_graph(const Graph& graph, const Adjacency& held_out, const Context& context) {
  Adjacency rows = subtract(graph.out(), held_out, context);
  auto report = std::make_shared<BuildReport>();
  if (graph.build_report().negative_weights != 0) {
    const auto negative =
        std::ranges::count_if(rows.weights, [](double weight) { return weight < 0; });
    report->negative_weights = negative / (graph.directed() ? 1 : 2);
    if (negative != 0) report->negative_example = "an edge of the training graph";
  }
  return graph.with_edges(std::move(rows), std::move(report));
}

// Leaves the edges that can be removed, in order, without disconnecting anything. The
// reverse-delete algorithm would test each for being a bridge. It keeps the same spanning forest as
// Kruskal's algorithm (1956) does from the other end of the list, which union-find finds in O(m log
// n) time.
void remove_spanning_forest(std::vector<Pair>& edges, Node nodes, const Context& context) {
  Buffer<Node> parents(nodes);
  std::iota(parents.begin(), parents.end(), 0);
  const auto root = [&](Node node) {
    while (parents[node] != node) node = parents[node] = parents[parents[node]];
    return node;
  };
  auto spare = edges.end();
  parallel_each(serial(context), edges.size(), split_edge_grain, [&](std::size_t step) {
    const Pair edge = edges[edges.size() - 1 - step];
    const Node first = root(edge.source);
    const Node second = root(edge.target);
    if (first == second) *--spare = edge;
    parents[std::max(first, second)] = std::min(first, second);
  });
  edges.erase(edges.begin(), spare);
}

Records records_before(const Records& events, double time) {
  Records past{.direction = events.direction};
  for (std::size_t event = 0; event < events.times.size(); ++event) {
    if (events.times[event] >= time) continue;
    past.sources.push_back(events.sources[event]);
    past.targets.push_back(events.targets[event]);
    past.times.push_back(events.times[event]);
    if (!events.weights.empty()) past.weights.push_back(events.weights[event]);
  }
  return past;
}

Split make_split(Graph training, Adjacency held_out, const Context& context) {
  Graph whole = training.with_edges(unite(training.out(), held_out, context));
  return {std::move(training), std::move(held_out), std::move(whole)};
}

}  // namespace

std::vector<Pair> edge_list(const Adjacency& rows, bool directed, const Context& context) {
  // Counting is faster than a binary search, whose branches cannot be predicted.
  const auto listed = [&](Node node) {
    const std::span<const Node> row = rows.neighbours(node);
    Node lower = 0;
    for (const Node target : row.first(directed ? 0 : row.size())) lower += target < node ? 1 : 0;
    return row.subspan(lower);
  };
  std::vector<Offset> starts((rows.nodes() / split_row_grain) + 2);
  parallel_each(context, rows.nodes(), split_row_grain,
                [&](Node node) { starts[(node / split_row_grain) + 1] += listed(node).size(); });
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  std::vector<Pair> edges(starts.back());
  parallel_for(context, rows.nodes(), split_row_grain, [&](Chunk chunk) {
    Offset place = starts[chunk.begin / split_row_grain];
    for (auto node = static_cast<Node>(chunk.begin); node < chunk.end; ++node) {
      for (const Node target : listed(node)) edges[place++] = {node, target};
    }
  });
  return edges;
}

Buffer<double> edge_values(const Adjacency& rows, bool directed, std::span<const double> entries) {
  Buffer<double> values;
  for (Node node = 0; node < rows.nodes(); ++node) {
    for (Offset entry = rows.offsets[node]; entry < rows.offsets[node + 1]; ++entry) {
      if (directed || rows.targets[entry] > node) values.push_back(entries[entry]);
    }
  }
  return values;
}

Offset share_of_edges(const Graph& graph, double share) {
  // In doubles 0.07 · 100 is a little over 7, and must not round up to 8.
  return static_cast<Offset>(std::ceil(share * static_cast<double>(graph.edges()) * (1 - 1e-15)));
}

Split random_split(const Graph& graph, Offset count, bool keep_connected, Random random,
                   const Context& context) {
  std::vector<Pair> edges = edge_list(graph.out(), graph.directed(), context);
  const std::size_t shuffled =
      keep_connected ? edges.size() : std::min<Offset>(count, edges.size());
  parallel_each(serial(context), shuffled, split_edge_grain, [&](std::size_t place) {
    std::swap(edges[place], edges[place + random.below(edges.size() - place)]);
  });
  if (keep_connected) remove_spanning_forest(edges, graph.nodes(), context);
  edges.resize(std::min<Offset>(count, edges.size()));
  Adjacency held_out = pairs_to_csr(edges, graph, context);
  Graph training = training_graph(graph, held_out, context);
  return {std::move(training), std::move(held_out), graph};
}

Split listed_split(const Graph& graph, std::span<const Pair> pairs, const Context& context) {
  std::vector<Pair> distinct;
  for (const Pair pair : pairs) {
    if (pair.source != pair.target) distinct.push_back(canonical(graph, pair));
  }
  std::ranges::sort(distinct);
  distinct.erase(std::ranges::unique(distinct).begin(), distinct.end());
  Adjacency held_out = pairs_to_csr(distinct, graph, context);
  Graph training = training_graph(graph, held_out, context);
  return make_split(std::move(training), std::move(held_out), context);
}

Graph without_edges(const Graph& graph, std::span<const Pair> pairs, const Context& context) {
  return training_graph(graph, pairs_to_csr(pairs, graph, context), context);
}

Buffer<double> first_times(const Graph& graph, const Context& context) {
  constexpr double never = std::numeric_limits<double>::infinity();
  const Records events = events_on_edges(graph, graph);
  const Adjacency& rows = graph.out();
  Buffer<double> times(rows.targets.size(), never);
  parallel_each(serial(context), events.times.size(), split_edge_grain, [&](std::size_t event) {
    const Pair pair = canonical(graph, {events.sources[event], events.targets[event]});
    const auto row = rows.neighbours(pair.source);
    const auto found = std::ranges::lower_bound(row, pair.target);
    if (found == row.end() || *found != pair.target) return;
    double& time = times[rows.offsets[pair.source] + (found - row.begin())];
    time = std::min(time, events.times[event]);
  });
  std::erase(times, never);
  return times;
}

Graph graph_before(const Graph& graph, double time, const Context& context) {
  return build_graph(graph.node_set(), records_before(graph.build_report().events, time),
                     graph.build_report().options, silent(context));
}

Split split_at_time(const Graph& graph, double time, const Context& context) {
  Graph training = graph_before(graph, time, context);
  Adjacency held_out = subtract(graph.out(), training.out(), context);
  held_out.weights.clear();
  return make_split(std::move(training), std::move(held_out), context);
}

Split temporal_split(const Graph& graph, Offset count, const Context& context) {
  Buffer<double> times = first_times(graph, context);
  if (times.empty()) {
    throw Error("a temporal split needs edges with times; name their column with " +
                option("time"));
  }
  const auto cutoff =
      times.end() - static_cast<std::ptrdiff_t>(std::clamp<Offset>(count, 1, times.size()));
  std::ranges::nth_element(times, cutoff);
  Split split = split_at_time(graph, *cutoff, context);
  if (split.training.edges() == 0) {
    throw Error("no edge is older than those to hold out; check " + option("time") + ", or lower " +
                option("holdout"));
  }
  return split;
}

}  // namespace nodekin
