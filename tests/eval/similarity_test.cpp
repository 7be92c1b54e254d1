// The tasks that judge similarity: mutual, labels and noise.
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "eval/reference.hpp"
#include "nodekin/error.hpp"
#include "support/graphs.hpp"
#include "support/results.hpp"

namespace nodekin::test {
namespace {

// Each candidate counts by its chance of being among the first ten.
double naive_precision(const std::vector<NodeLabel>& labels,
                       std::vector<std::vector<double>> values) {
  double sum = 0;
  for (const NodeLabel& source : labels) {
    std::vector<double>& row = values[source.node];
    std::ranges::replace_if(row, [](double value) { return std::isnan(value); }, -HUGE_VAL);
    for (const NodeLabel& candidate : labels) {
      if (candidate.node == source.node || candidate.label != source.label) continue;
      std::uint64_t above = 0;
      std::uint64_t tied = 0;
      for (const NodeLabel& other : labels) {
        if (other.node == source.node || other.node == candidate.node) continue;
        if (row[other.node] > row[candidate.node]) ++above;
        if (row[other.node] == row[candidate.node]) ++tied;
      }
      sum += naive_standing(above, tied).at("hits@10");
    }
  }
  const auto count = static_cast<double>(labels.size());
  return sum / count / std::min(10.0, count - 1);
}

TEST(Mutual, CountsNodesThatChooseEachOtherAmongAllNodes) {
  // The leaves tie, so 1 and 2 choose each other, 3 chooses 1, and 0 and 4 have no result.
  const Graph graph = make_graph(5, {{0, 1}, {0, 2}, {0, 3}});
  EXPECT_EQ(mean_metric(evaluate_mutual(graph, parse_measures("cn"))[0], "ms"), 0.4);
}

TEST(DegreeBaseline, IsTheRatioOfDegreesAndItsSearchSkipsNothing) {
  for (const auto& [name, graph] : awkward_graphs()) {
    const Prepared prepared(graph, degree_baseline());
    const std::vector<Pair> pairs = all_pairs(graph.nodes());
    Buffer<double> expected;
    for (const auto [source, target] : pairs) {
      const double one = graph.undirected({}).degree(source);
      const double other = graph.undirected({}).degree(target);
      expected.push_back(source == target ? NAN : std::min(one, other) / std::max(one, other));
    }
    EXPECT_EQ(bits_of(values_of(prepared, pairs)), bits_of(expected)) << name;
    for (const Selection& selection : {Selection{.count = 3}, {.count = 9, .overall = true}}) {
      EXPECT_EQ(results_of(prepared.similar(selection)),
                results_of(prepared.similar(selection, {.exhaustive = true})))
          << name;
    }
  }
}

TEST(Labels, AgreeWithEachCandidatesChanceOfAPlace) {
  std::vector<Measure> measures = parse_measures("cn,lre,relrw,resg");
  measures.push_back(degree_baseline());
  const Graph graph = random_graph(1, 60, 80, true, Weights::small_integers);
  for (const Node step : {1, 2, 9}) {
    std::vector<NodeLabel> labels;
    for (Node node = 0; node < 60; node += step) labels.push_back({node, node < 25 ? "a" : "b"});
    const auto results = evaluate_labels(graph, measures, labels, {.threads = 7});
    for (std::size_t index = 0; index < measures.size(); ++index) {
      EXPECT_NEAR(mean_metric(results[index], "precision@10"),
                  naive_precision(labels, value_matrix(graph, measures[index])), 1e-12);
    }
  }
}

TEST(Labels, RefuseANodeWithTwoAndTooFewNodes) {
  const auto judge = [](const std::vector<NodeLabel>& labels) {
    return evaluate_labels(star_graph(3), parse_measures("lre"), labels);
  };
  EXPECT_EQ(mean_metric(judge({{1, "a"}, {1, "a"}, {2, "a"}})[0], "precision@10"), 1);
  EXPECT_THROW(judge({{1, "a"}, {1, "b"}, {2, "a"}}), Error);
  EXPECT_THROW(judge({{1, "a"}}), Error);
}

TEST(Labels, ALargeGraphIsJudgedOnASample) {
  std::vector<NodeLabel> labels(21'001);
  for (Node node = 0; node < labels.size(); ++node) labels[node] = {node, node < 7000 ? "a" : "b"};
  const Measure degree = degree_baseline();
  const RunResult run_result = evaluate_labels(star_graph(21'000), {&degree, 1}, labels)[0].runs[0];
  EXPECT_TRUE(run_result.protocol.starts_with("sources=1000"));
  const Metrics metrics = metrics_of(run_result);
  EXPECT_NEAR(metrics.at("precision@10_standard_error"), 0.005, 0.001);
  EXPECT_NEAR(metrics.at("precision@10"), 5.0 / 9, 0.02);
}

TEST(Noise, WithoutAnyOnlyTiesHideANode) {
  std::vector<Measure> measures = parse_measures("lre,redd");
  measures.push_back(degree_baseline());
  const auto results =
      evaluate_noise(star_graph(20), measures, {.runs = 1, .drop = 0, .jitter = 0});
  for (const EvaluationResult& result : results) EXPECT_EQ(mean_metric(result, "overlap@10"), 1);
  EXPECT_FALSE(metrics_of(results[1].runs[0]).contains("hits@1"));
  for (const EvaluationResult& result : {results[0], results[2]}) {
    EXPECT_NEAR(mean_metric(result, "hits@1"), 2.0 / 21, 1e-12);
    EXPECT_NEAR(mean_metric(result, "hits@10"), 11.0 / 21, 1e-12);
  }
}

// The leaves of the sparse graphs tie beyond the end of a search, and need their whole rows.
TEST(Noise, ASearchGivesWhatWholeRowsGive) {
  std::vector<Measure> measures = parse_measures("profile,lre,resg");
  measures.push_back(degree_baseline());
  for (const Graph& graph :
       {random_graph(3, 200, 150, false, Weights::unit),
        random_graph(4, 90, 400, true, Weights::log_normal), two_mode_graph(5, 120, 130, false)}) {
    const auto searched = evaluate_noise(graph, measures, {.runs = 1});
    const auto whole = evaluate_noise(graph, measures, {.runs = 1}, {.exhaustive = true});
    for (std::size_t index = 0; index < measures.size(); ++index) {
      EXPECT_EQ(metrics_of(searched[index].runs[0]), metrics_of(whole[index].runs[0]));
    }
  }
}

TEST(Noise, JitterMovesOnlyMeasuresThatReadWeightsAndDroppingMovesAll) {
  const Graph graph = random_graph(2, 80, 500, false, Weights::log_normal);
  const std::vector<Measure> measures = parse_measures("lre,resg");
  const auto jittered = evaluate_noise(graph, measures, {.runs = 2, .drop = 0, .jitter = 0.5});
  EXPECT_EQ(mean_metric(jittered[0], "overlap@10"), 1);
  EXPECT_LT(mean_metric(jittered[1], "overlap@10"), 0.9);
  const auto thinned = evaluate_noise(graph, measures, {.runs = 2}, {.threads = 1});
  EXPECT_LT(mean_metric(thinned[0], "overlap@10"), 0.9);
  EXPECT_NE(metrics_of(thinned[0].runs[0]), metrics_of(thinned[0].runs[1]));
  EXPECT_EQ(metrics_of(thinned[1].runs[1]),
            metrics_of(evaluate_noise(graph, measures, {.runs = 2}, {.threads = 7})[1].runs[1]));
}

}  // namespace
}  // namespace nodekin::test
