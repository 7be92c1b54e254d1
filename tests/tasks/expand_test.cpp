// A set's list and its cross-validation, against the matrix of the measure's values.
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <string>

#include "support/graphs.hpp"
#include "support/results.hpp"
#include "tasks/set_choice.hpp"

namespace nodekin::test {
namespace {

using tasks::Members;

constexpr double unlisted = -std::numeric_limits<double>::infinity();

// Each node's value from the set, or `unlisted`.
std::vector<double> naive_set_values(const Prepared& prepared, const Members& members) {
  const Node nodes = prepared.graph().nodes();
  const Buffer<double> matrix = value_matrix(prepared);
  const MeasureInfo& info = prepared.measure().info();
  std::vector<double> values(nodes, unlisted);
  for (Node node = 0; node < nodes; ++node) {
    if (std::ranges::count(members, node) != 0) continue;
    for (const Node member : members) {
      const double value = matrix[(member * nodes) + node];
      if (std::isnan(value)) continue;
      const bool replaces = info.family == Family::role || values[node] == unlisted;
      values[node] = replaces ? std::max(values[node], value) : values[node] + value;
    }
    if (info.family == Family::role) continue;
    values[node] /= static_cast<double>(members.size());
    if (values[node] <= 0 && !info.lists_every_pair) values[node] = unlisted;
  }
  return values;
}

Members every_third(Node nodes) {
  Members members;
  for (Node node = 0; node < nodes; node += 3) members.push_back(node);
  return members;
}

TEST(Expand, ListsTheMeanScoreOrTheNearestRole) {
  const std::vector<Measure> measures = parse_measures(
      "diffusion,diffusion:weighted=true:steps=5,rp3,ppr,ppr:weighted=true:alpha=0.99,katz,"
      "katz:direction=any,ra,wcosine:direction=in,l3,l3:direction=shared,lp,lrw,srw:weighted=true,"
      "mi,pa,profile,redd,resg,relrw");
  for (const auto& [name, graph] : awkward_graphs()) {
    if (graph.nodes() < 2) continue;
    const Members members = every_third(graph.nodes());
    const tasks::SetQuery query(graph, all_nodes(graph.nodes()), graph.nodes());
    for (const Measure& measure : measures) {
      SCOPED_TRACE(name + " " + measure.label);
      const Prepared prepared(graph, measure, one_thread);
      std::vector<double> expected = naive_set_values(prepared, members);
      const tasks::SetList list = tasks::SetRanker(prepared, query, one_thread).list(members);
      EXPECT_TRUE(std::ranges::is_sorted(list.values, std::greater()));
      // A walk to convergence is as accurate as a share of its largest value, members included.
      double slack = 0;
      for (const double value : value_matrix(prepared)) {
        if (measure.info().iterated) slack = std::max(slack, 1e-8 * value);
      }
      for (std::size_t row = 0; row < list.nodes.size(); ++row) {
        const double value = std::exchange(expected[list.nodes[row]], unlisted);
        ASSERT_NE(value, unlisted);
        EXPECT_NEAR(list.values[row], value, slack + (1e-12 * std::abs(value)));
      }
      for (const double left_out : expected)
        EXPECT_TRUE(left_out == unlisted || (left_out > 0 && left_out <= slack));
    }
  }
}

TEST(Expand, NamesTheMembersThatScoreAResultHighest) {
  for (const bool directed : {false, true}) {
    const Graph graph = random_graph(3, 30, 120, directed, Weights::log_normal);
    const Members members = every_third(graph.nodes());
    const tasks::SetQuery query(graph, all_nodes(graph.nodes()), 5);
    // With so small a beta, Katz's first three steps decide.
    for (const Measure& measure :
         parse_measures("diffusion:weighted=true,wra,profile,katz:weighted=true:beta=1e-7,"
                        "ppr:weighted=true:alpha=1e-5")) {
      const Prepared prepared(graph, measure);
      const Buffer<double> matrix = value_matrix(prepared);
      const tasks::SetList list = tasks::SetRanker(prepared, query, one_thread).list(members);
      ASSERT_EQ(list.nodes.size(), 5U);
      for (std::size_t row = 0; row < list.nodes.size(); ++row) {
        const auto value = [&](Node member) { return matrix[(member * 30) + list.nodes[row]]; };
        Members best = members;
        std::ranges::stable_sort(best, std::greater(), value);
        std::string names;
        for (const Node member : std::span(best).first(3)) {
          if (value(member) != 0) names += (names.empty() ? "" : ", ") + std::to_string(member);
        }
        EXPECT_EQ(list.because[row], names) << measure.label;
      }
    }
  }
}

TEST(Expand, AFoldCountsTiesByTheirExpectation) {
  const Graph graph = random_graph(5, 40, 70, false, Weights::unit);
  const Members members = every_third(graph.nodes());
  // Some members are candidates and some are not.
  const std::vector<Node> candidates = all_nodes(28);
  const tasks::SetQuery query(graph, candidates, 6);
  for (const Measure& measure : parse_measures("cn,pa,lre")) {
    const Prepared prepared(graph, measure);
    tasks::SetRanker ranker(prepared, query, one_thread);
    Members all_held_out;
    for (unsigned index = 0; index < 3; ++index) {
      const tasks::Fold fold(members, index, 3, 1);
      all_held_out.insert(all_held_out.end(), fold.held_out.begin(), fold.held_out.end());
      const std::vector<double> values = naive_set_values(prepared, fold.training);
      Members rivals = candidates;
      std::erase_if(rivals, [](Node node) { return node % 3 == 0; });
      double recall = 0;
      double auc = 0;
      for (const Node hidden : fold.held_out) {
        const auto count = [&](const Members& nodes, auto compare) -> double {
          return std::ranges::count_if(
              nodes, [&](Node node) { return compare(values[node], values[hidden]); });
        };
        const double above = count(rivals, std::greater()) + count(fold.held_out, std::greater());
        const double tied = count(rivals, std::equal_to()) + count(fold.held_out, std::equal_to());
        if (values[hidden] != unlisted) recall += std::clamp((6 - above) / tied, 0.0, 1.0);
        auc += (count(rivals, std::less()) + (count(rivals, std::equal_to()) / 2)) / rivals.size();
      }
      const tasks::FoldScore score = ranker.test(fold);
      EXPECT_NEAR(score.recall, recall / fold.held_out.size(), 1e-14) << measure.label;
      EXPECT_NEAR(score.auc, auc / fold.held_out.size(), 1e-14) << measure.label;
    }
    std::ranges::sort(all_held_out);
    EXPECT_EQ(all_held_out, members);
  }
}

// Node 0 is the centre of one star, and each of the nodes 1 to 19 of a smaller one. The nodes
// from 400 on form a path.
TEST(Expand, ChoosesTheMeasureThatFindsTheMembers) {
  std::vector<Edge> edges;
  for (Node leaf = 20; leaf < 400; ++leaf) edges.push_back({leaf < 58 ? 0 : 1 + (leaf % 19), leaf});
  for (Node node = 400; node < 599; ++node) edges.push_back({node, node + 1});
  const Graph graph = make_graph(600, edges);
  std::vector<Prepared> candidates;
  for (const Measure& measure : tasks::set_measures(graph, true)) {
    candidates.emplace_back(graph, measure);
  }
  std::vector<Members> sets(3);
  for (Node node = 1; node <= 15; ++node) {
    sets[0].push_back(node);
    sets[1].push_back(node + 450);
  }
  sets[2] = {1, 2, 3};
  const tasks::SetQuery query(graph, all_nodes(600), 30);
  const auto choices = tasks::choose_measures(candidates, sets, query, {});
  EXPECT_EQ(candidates[choices[0].measure].measure().label, "profile");
  EXPECT_NEAR(choices[0].recall.value_or(0), 1, 1e-14);
  EXPECT_EQ(candidates[choices[1].measure].measure().label, "diffusion");
  EXPECT_NEAR(choices[1].recall.value_or(0), 1, 1e-14);
  EXPECT_EQ(choices[2].measure, 0U);
  EXPECT_FALSE(choices[2].recall);
}

}  // namespace
}  // namespace nodekin::test
