#include "conformance/cases.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "measures/definition.hpp"

namespace nodekin::test {
namespace {

// Keeps the edges that join a multiple of 3 to another node.
Graph random_two_mode(std::uint64_t seed, Node nodes, std::size_t draws, bool directed,
                      Weights kind) {
  const auto weights = dense_weights(random_graph(seed, nodes, draws, directed, kind));
  std::vector<std::uint8_t> sides(nodes);
  for (Node node = 0; node < nodes; ++node) sides[node] = node % 3 == 0 ? 1 : 0;
  std::vector<Edge> edges;
  for (const auto [x, y] : all_pairs(nodes)) {
    if (sides[x] == sides[y] || weights[x][y] == 0 || (!directed && x > y)) continue;
    edges.push_back({x, y, weights[x][y]});
  }
  return with_sides(make_graph(nodes, edges, directed), sides);
}

}  // namespace

const std::vector<NamedGraph>& two_mode_graphs() {
  static const std::vector<NamedGraph> graphs{
      {"two-mode star", with_sides(make_graph(5, {{0, 1}, {0, 2}, {0, 3}}), {0, 1, 1, 1, 1})},
      {"two-mode twins",
       with_sides(make_graph(7, {{0, 3, 2}, {1, 3, 2}, {0, 4}, {1, 4}, {2, 4, 5}, {2, 5}, {2, 6}}),
                  {0, 0, 0, 1, 1, 1, 1})},
      {"two-mode, sparse", random_two_mode(1, 30, 90, false, Weights::unit)},
      {"directed two-mode", random_two_mode(3, 24, 200, true, Weights::small_integers)},
      {"two-mode, dense", random_two_mode(2, 24, 200, false, Weights::log_normal)}};
  return graphs;
}

const std::vector<NamedGraph>& conformance_graphs() {
  static const std::vector<NamedGraph> graphs = [] {
    std::vector<NamedGraph> all = awkward_graphs();
    all.insert(all.end(), two_mode_graphs().begin(), two_mode_graphs().end());
    return all;
  }();
  return graphs;
}

bool is_refused(const Prepared& prepared, bool links) {
  const Reach reach = prepared.measure().definition->reach(prepared.measure().settings);
  return prepared.graph().two_mode() && !(links ? reach.across : reach.same_side);
}

Ranking ranking_of(const Prepared& prepared, const Selection& selection, bool links,
                   const Context& context) {
  return links ? prepared.predict(selection, context) : prepared.similar(selection, context);
}

std::vector<std::string> measure_variants() {
  std::vector<std::string> variants;
  for (const Measure& measure : all_measures()) {
    variants.push_back(measure.label);
    for (const Parameter& parameter : measure.info().parameters) {
      const std::string prefix = measure.label + ":" + parameter.name + "=";
      if (const bool* flag = std::get_if<bool>(&parameter.default_value)) {
        variants.push_back(prefix + (*flag ? "false" : "true"));
      }
      for (const std::string& choice : parameter.choices) {
        if (choice != std::get<std::string>(parameter.default_value))
          variants.push_back(prefix + choice);
      }
    }
  }
  return variants;
}

std::string test_name(std::string variant) {
  std::ranges::replace_if(variant, [](char letter) { return letter == ':' || letter == '='; }, '_');
  return variant;
}

std::vector<Selection> selections(Node nodes) {
  std::vector<Node> even;
  std::vector<Node> most;
  for (Node node = nodes; node-- > 0;) {
    if (node % 2 == 0) even.push_back(node);
    if (node % 3 != 0) most.push_back(node);
  }
  return {{.count = 2},
          {.count = 1000},
          {.count = 3, .sources = even, .candidates = most},
          {.count = 7, .overall = true},
          {.count = 60, .overall = true, .sources = even, .candidates = most}};
}

std::vector<Result> naive_ranking(const Prepared& prepared, const Buffer<double>& values,
                                  const Selection& selection, bool links) {
  const Graph& graph = prepared.graph();
  const MeasureInfo& info = prepared.measure().info();
  const auto chosen = [&](Node source, Node target) {
    return (!selection.sources || std::ranges::count(*selection.sources, source) != 0) &&
           (!selection.candidates || std::ranges::count(*selection.candidates, target) != 0);
  };
  const bool once =
      selection.overall && (links ? !graph.directed() : prepared.scorer().symmetric());
  std::map<Node, std::vector<Result>> lists;
  for (const auto [source, target] : all_pairs(graph.nodes())) {
    const double value = values[(source * graph.nodes()) + target];
    const bool listed = info.family == Family::role || info.lists_every_pair || value > 0;
    if (std::isnan(value) || !listed || !chosen(source, target)) continue;
    if (links && graph.out().contains(source, target)) continue;
    const auto& sides = graph.node_set().sides;
    if (graph.two_mode() && (sides[source] != sides[target]) != links) continue;
    if (once && target < source && chosen(target, source)) continue;
    lists[selection.overall ? 0 : source].push_back({source, target, value});
  }
  std::vector<Result> results;
  for (auto& [source, list] : lists) {
    std::ranges::stable_sort(list, std::greater(), &Result::value);
    list.resize(std::min<std::size_t>(list.size(), selection.count));
    results.insert(results.end(), list.begin(), list.end());
  }
  return results;
}

void expect_within_accuracy(const Measure& measure, const Buffer<double>& actual,
                            const Buffer<double>& expected) {
  const auto scaled = [&](double value) {
    return measure.info().family == Family::role ? std::sqrt(-value) : value;
  };
  double largest = 0;
  for (const double value : expected) largest = std::fmax(largest, std::abs(scaled(value)));
  for (std::size_t index = 0; index < expected.size(); ++index) {
    ASSERT_EQ(std::isnan(actual[index]), std::isnan(expected[index])) << "cell " << index;
    if (std::isnan(expected[index])) continue;
    ASSERT_NEAR(scaled(actual[index]), scaled(expected[index]), 1e-9 * largest) << "cell " << index;
  }
}

}  // namespace nodekin::test
