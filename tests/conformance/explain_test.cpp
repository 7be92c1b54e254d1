// Every measure in the table explains itself, with parts that add up to its value.
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "conformance/cases.hpp"
#include "core/random.hpp"
#include "measures/definition.hpp"
#include "nodekin/error.hpp"

namespace nodekin::test {
namespace {

using Line = Explanation::Line;

std::vector<Line> explained(const Prepared& prepared, Pair pair) {
  const Table table = prepared.explain(pair, one_thread);
  const auto text = [&](std::size_t column, std::size_t row) {
    return std::get<std::vector<std::string>>(table.columns.at(column).cells).at(row);
  };
  const auto number = [&](std::size_t column, std::size_t row) {
    return std::get<Buffer<double>>(table.columns.at(column).cells).at(row);
  };
  std::vector<Line> lines;
  lines.reserve(table.rows());
  for (std::size_t row = 0; row < table.rows(); ++row) {
    lines.push_back({text(0, row), text(1, row), number(2, row), number(3, row), number(4, row)});
  }
  return lines;
}

std::vector<Line> of_step(std::vector<Line> lines, const std::string& step) {
  std::erase_if(lines, [&](const Line& line) { return line.step != step; });
  return lines;
}

// Without the part that makes up any difference, which would let every sum pass.
double sum_of(const std::vector<Line>& lines) {
  double sum = 0;
  for (const Line& line : lines) sum += line.item.text == "numerical error" ? 0 : line.value;
  return sum;
}

// `value` is the pair's score or its divergence negated, and `slack` what the parts may miss it by.
void expect_explained(const Prepared& prepared, Pair pair, double value, double slack) {
  SCOPED_TRACE(testing::Message() << pair.source << " and " << pair.target);
  const std::vector<Line> lines = explained(prepared, pair);
  const std::vector<Column> scores = prepared.score(std::span(&pair, 1), one_thread);
  EXPECT_EQ(lines.back().step + " " + lines.back().item.text, "total score");
  EXPECT_EQ(bits_of({lines.back().value}), bits_of(std::get<Buffer<double>>(scores[0].cells)));
  EXPECT_EQ(of_step(lines, "no score").size(), std::isnan(value) ? 1 : 0);
  if (std::isnan(value)) return;
  const double total = prepared.measure().info().family == Family::role ? -value : value;
  EXPECT_EQ(of_step(lines, "total")[0].value, total);
  const double allowed = slack + (1e-10 * std::abs(total));
  EXPECT_NEAR(sum_of(of_step(lines, "part")), total, allowed);
  if (const std::vector<Line> walks = of_step(lines, "walks"); !walks.empty()) {
    EXPECT_NEAR(sum_of(walks), total, allowed);
  }
  if (const std::vector<Line> ways = of_step(lines, "relative entropy"); !ways.empty()) {
    EXPECT_NEAR(sum_of(ways) / 2, total, allowed + (1e-14 * std::abs(ways[0].value)));
  }
}

// Closed forms are accurate relative to their own value; the rest, to the largest.
double slack_for(const MeasureInfo& info, const Buffer<double>& values) {
  double largest = 0;
  for (const double value : values) largest = std::fmax(largest, std::abs(value));
  if (info.iterated || info.cost == Cost::dense) return 1e-8 * largest;
  return (info.lists_every_pair ? 1e-12 : 1e-20) * largest;
}

class Explaining : public testing::TestWithParam<std::string> {};

TEST_P(Explaining, ThePartsAddUpToTheValue) {
  const Measure measure = parse_measure(GetParam());
  ASSERT_TRUE(measure.definition->explain);
  for (const auto& [name, graph] : conformance_graphs()) {
    SCOPED_TRACE(name);
    const Prepared prepared(graph, measure, one_thread);
    const Buffer<double> values = value_matrix(prepared);
    const double slack = slack_for(measure.info(), values);
    const std::vector<Pair> pairs = all_pairs(graph.nodes());
    Random random(2);
    for (std::size_t trial = 0; trial < std::min<std::size_t>(pairs.size(), 30); ++trial) {
      const std::size_t index = pairs.size() <= 30 ? trial : random.below(pairs.size());
      expect_explained(prepared, pairs[index], values[index], slack);
      if (HasFailure()) return;
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Table, Explaining, testing::ValuesIn(measure_variants()),
                         [](const auto& test) { return test_name(test.param); });

TEST(Explain, FoldsAllButTheLargestParts) {
  std::vector<Edge> edges;
  for (Node middle = 2; middle < 302; ++middle) {
    edges.push_back({0, middle, static_cast<double>(middle)});
    edges.push_back({1, middle, 1});
  }
  const Prepared prepared(make_graph(302, edges), parse_measure("wcn"), one_thread);
  const std::vector<Line> parts = of_step(explained(prepared, {0, 1}), "part");
  ASSERT_EQ(parts.size(), 50);
  EXPECT_EQ(parts.front().item.text, "301");
  EXPECT_EQ(parts.front().value, 302);
  EXPECT_EQ(parts.back().item.text, "251 more rows");
  EXPECT_EQ(sum_of(parts), values_of(prepared, {{0, 1}})[0]);
}

TEST(Explain, SaysWhyAPairHasNoScore) {
  // A star, an edge apart from it, and a lone node.
  const Graph graph = make_graph(7, {{0, 1}, {0, 2}, {0, 3}, {4, 5}});
  const auto reason = [&](const char* measure, Pair pair) {
    return explained(Prepared(graph, parse_measure(measure), one_thread), pair)[0].item.text;
  };
  EXPECT_EQ(reason("cn", {1, 1}), "a node is not compared with itself");
  EXPECT_EQ(reason("mi", {1, 6}), "6 has no edges");
  EXPECT_EQ(reason("act", {1, 4}), "no path joins the two nodes");
  EXPECT_EQ(reason("relrw:d=2", {1, 4}), "4 has no signature: all its entries are 0");
  EXPECT_EQ(reason("relrw:d=2", {0, 1}), "the two signatures have no positive position in common");
  EXPECT_THROW(reason("cn", {0, 7}), Error);
}

}  // namespace
}  // namespace nodekin::test
