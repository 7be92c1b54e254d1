#include "conformance/cases.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "kernels/scorer.hpp"

namespace nodekin::test {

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
