#include "support/graphs.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "core/random.hpp"
#include "nodekin/builder.hpp"

namespace nodekin::test {
namespace {

double draw_weight(Random& random, Weights weights) {
  switch (weights) {
    case Weights::small_integers:
      return static_cast<double>(1 + random.below(3));
    case Weights::tenths:
      return 0.1 * static_cast<double>(1 + random.below(3));
    case Weights::log_normal:
      return std::exp(random.normal());
    case Weights::extreme:
      return std::pow(10, (21 * random.real()) - 9);
    default:
      return 1;
  }
}

std::vector<Edge> star(Node leaves, double weight) {
  std::vector<Edge> edges;
  for (Node leaf = 1; leaf <= leaves; ++leaf) edges.push_back({0, leaf, weight});
  return edges;
}

std::vector<Edge> circulant(Node nodes, Node reach, double weight) {
  std::vector<Edge> edges;
  for (Node node = 0; node < nodes; ++node) {
    for (Node step = 1; step <= reach; ++step)
      edges.push_back({node, (node + step) % nodes, weight});
  }
  return edges;
}

std::vector<NamedGraph> make_awkward_graphs() {
  std::vector<NamedGraph> graphs;
  for (const bool directed : {false, true}) {
    const auto add = [&](const std::string& name, const Graph& graph) {
      graphs.push_back({(directed ? "directed " : "") + name, graph});
    };
    const auto shape = [&](const std::string& name, Node nodes, const std::vector<Edge>& edges) {
      add(name, make_graph(nodes, edges, directed));
    };
    shape("no edge", 3, {});
    shape("one edge", 2, {{0, 1, 2.5}});
    shape("isolated nodes", 7, {{1, 2}, {2, 4}, {4, 1}, {4, 5}});
    shape("path", 6, {{0, 1}, {1, 2}, {2, 3}, {3, 4}, {4, 5}});
    shape("small star", 6, star(5, 1));
    shape("star of tenths", 13, star(12, 0.1));
    shape("ring", 9, circulant(9, 1, 1));
    shape("circulant of tenths", 12, circulant(12, 3, 0.1));
    shape("clique", 7, circulant(7, 3, 1));
    shape("twins", 8, {{0, 2, 2}, {1, 2, 2}, {0, 3}, {1, 3}, {3, 4, 5}, {4, 5}, {4, 6}, {4, 7}});
    shape("two components", 7, {{0, 1}, {1, 2}, {2, 0}, {3, 4, 3}, {4, 5}, {5, 6, 2}});
    for (const Weights weights : {Weights::unit, Weights::small_integers, Weights::tenths,
                                  Weights::log_normal, Weights::extreme}) {
      const auto kind = static_cast<unsigned>(weights);
      add(fmt::format("sparse, weights {}", kind), random_graph(kind, 40, 55, directed, weights));
      add(fmt::format("dense, weights {}", kind), random_graph(kind, 25, 160, directed, weights));
    }
  }
  return graphs;
}

}  // namespace

Graph make_graph(Node nodes, const std::vector<Edge>& edges, bool directed) {
  std::map<Pair, double> entries;
  for (const auto& [source, target, weight] : edges) {
    if (source == target) continue;
    entries[{source, target}] += weight;
    if (!directed) entries[{target, source}] += weight;
  }
  const bool weighted = std::ranges::any_of(edges, [](Edge edge) { return edge.weight != 1; });
  Adjacency rows;
  rows.offsets.assign(nodes + 1, 0);
  for (const auto& [pair, weight] : entries) {
    ++rows.offsets[pair.source + 1];
    rows.targets.push_back(pair.target);
    if (weighted) rows.weights.push_back(weight);
  }
  std::partial_sum(rows.offsets.begin(), rows.offsets.end(), rows.offsets.begin());
  auto node_set = std::make_shared<NodeSet>();
  for (Node node = 0; node < nodes; ++node) node_set->names.push_back(std::to_string(node));
  return {std::move(rows), directed, node_set, std::make_shared<BuildReport>()};
}

Graph with_sides(const Graph& graph, std::vector<std::uint8_t> sides) {
  auto node_set = std::make_shared<NodeSet>(graph.node_set());
  node_set->sides = std::move(sides);
  return {graph.out(), graph.directed(), node_set, std::make_shared<BuildReport>()};
}

Graph random_graph(std::uint64_t seed, Node nodes, std::size_t edges, bool directed,
                   Weights weights) {
  Random random(seed, nodes, edges);
  std::vector<Node> order(nodes);
  std::iota(order.begin(), order.end(), 0);
  random.shuffle(order);
  std::vector<Edge> list(edges);
  for (Edge& edge : list) {
    const auto popular = static_cast<Node>(nodes * std::pow(random.real(), 2));
    edge = {order[popular], static_cast<Node>(random.below(nodes)), draw_weight(random, weights)};
    if (random.below(2) == 0) std::swap(edge.source, edge.target);
  }
  return make_graph(nodes, list, directed);
}

const std::vector<NamedGraph>& awkward_graphs() {
  static const std::vector<NamedGraph> graphs = make_awkward_graphs();
  return graphs;
}

std::vector<std::vector<double>> dense_weights(const Graph& graph) {
  const Adjacency& rows = graph.out();
  std::vector weights(graph.nodes(), std::vector<double>(graph.nodes()));
  for (Node node = 0; node < graph.nodes(); ++node) {
    for (Offset entry = rows.offsets[node]; entry < rows.offsets[node + 1]; ++entry) {
      weights[node][rows.targets[entry]] = rows.weight(entry);
    }
  }
  return weights;
}

}  // namespace nodekin::test
