// The metrics of the top of the list, against sorting every candidate.
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "core/random.hpp"
#include "eval/reference.hpp"
#include "support/graphs.hpp"

namespace nodekin::test {
namespace {

using Values = std::vector<std::vector<double>>;

// As from users to items, with no arc back.
Graph one_way_graph() {
  const Graph both = two_mode_graph(6, 30, 140, true);
  std::vector<Edge> arcs;
  for (const auto [source, target] : edges_of(both)) {
    if (both.node_set().sides[source] == 0) arcs.push_back({source, target});
  }
  return with_sides(make_graph(30, arcs, true), both.node_set().sides);
}

std::vector<Graph> graphs_of_each_kind() {
  return {random_graph(1, 40, 60, false, Weights::unit),
          random_graph(2, 30, 220, false, Weights::unit),
          random_graph(3, 30, 220, true, Weights::small_integers),
          two_mode_graph(4, 30, 70, false),
          two_mode_graph(5, 30, 70, true),
          one_way_graph()};
}

ScoreFunction looking_up(const Values& values) {
  return {"mine", [&values](const Graph&, std::span<const Pair> pairs) {
            std::vector<double> scores;
            for (const auto [source, target] : pairs) scores.push_back(values[source][target]);
            return scores;
          }};
}

Metrics judged(const Graph& graph, const Predictor& predictor, const LinkProtocol& protocol,
               std::uint64_t seed = 1) {
  return metrics_of(
      evaluate_link_run(graph, {&predictor, 1}, protocol, 0, {.threads = 1, .seed = seed})[0]);
}

TEST(Lists, EveryMeasureIsJudgedOnWhatPredictLists) {
  for (const Graph& graph : graphs_of_each_kind()) {
    for (const auto& [top, k] : {std::pair{7U, 2U}, {100U, 20U}}) {
      const LinkProtocol protocol{.runs = 1, .holdout = 0.3, .all_nodes = true, .top = top, .k = k};
      const LinkSplit split = link_split(graph, protocol, 0);
      for (const Measure& measure : parse_measures("auto,cn,ra,l3,rp3,ease,pa,redd")) {
        if (graph.two_mode() && !measure.info().crosses_sides) continue;
        SCOPED_TRACE(measure.label);
        Values values = value_matrix(split.training, measure);
        const bool lists_zeros =
            measure.info().lists_every_pair || measure.info().family == Family::role;
        for (std::vector<double>& row : values) {
          for (double& value : row) value = value > 0 || lists_zeros ? value : NAN;
        }
        const Predictor predictor = measure;
        expect_close(evaluate_link_run(graph, {&predictor, 1}, protocol, 0)[0],
                     naive_list_metrics(split, values, protocol, Ties::by_node_order));
      }
    }
  }
}

// The hits are read from the ranks of all pairs, unless the context is exhaustive. The dense graph
// has sources with more tied positives than are counted.
TEST(Lists, TheRanksOfAllPairsGiveWhatASearchFinds) {
  std::vector<Graph> graphs = graphs_of_each_kind();
  graphs.push_back(random_graph(6, 130, 9000, false, Weights::unit));
  graphs.push_back(random_graph(7, 400, 900, false, Weights::unit));
  for (const Graph& graph : graphs) {
    for (const Measure& measure : parse_measures("cn,jaccard,l3,lrw,mi,pa,lre")) {
      if (graph.two_mode() && !measure.info().crosses_sides) continue;
      for (const unsigned length : {1U, 5U, 90U}) {
        const LinkProtocol protocol{.runs = 1, .holdout = 0.6, .top = 3 * length, .k = length};
        const Predictor predictor = measure;
        EXPECT_EQ(judged(graph, predictor, protocol),
                  metrics_of(evaluate_link_run(graph, {&predictor, 1}, protocol, 0,
                                               {.threads = 1, .exhaustive = true})[0]))
            << measure.label << " " << length;
      }
    }
  }
}

TEST(Lists, OutsideScoresTieByTheirExpectation) {
  for (const Graph& graph : graphs_of_each_kind()) {
    for (const std::uint64_t levels : {1, 4, 1000}) {
      Values values(graph.nodes(), std::vector<double>(graph.nodes()));
      for (Node x = 0; x < graph.nodes(); ++x) {
        for (Node y = 0; y < graph.nodes(); ++y) {
          Random random =
              graph.directed() ? Random(1, x, y) : Random(1, std::min(x, y), std::max(x, y));
          values[x][y] = random.below(3) == 0 ? static_cast<double>(random.below(levels)) - 2 : NAN;
        }
      }
      for (const std::uint64_t samples : {0, 50}) {
        const LinkProtocol protocol{.runs = 1,
                                    .holdout = 0.3,
                                    .samples = samples,
                                    .all_nodes = true,
                                    .top = 9,
                                    .k = 12,
                                    .sources = 1000};
        const Predictor predictor = looking_up(values);
        expect_close(evaluate_link_run(graph, {&predictor, 1}, protocol, 0)[0],
                     naive_list_metrics(link_split(graph, protocol, 0), values, protocol,
                                        Ties::by_expectation));
      }
    }
  }
}

TEST(Lists, SampledSourcesEstimateTheWhole) {
  for (const bool directed : {false, true}) {
    const Graph graph = random_graph(8, 100, 1200, directed, Weights::unit);
    LinkProtocol protocol{
        .test = link_split(graph, {.holdout = 0.3}, 0).positives, .samples = 10, .sources = 1000};
    // Noise, and a bonus for the held-out edges, so that the precision falls along the list.
    Values values(100, std::vector<double>(100));
    Random random(2);
    for (std::vector<double>& row : values)
      std::ranges::generate(row, [&] { return random.normal(); });
    for (const auto [source, target] : *protocol.test) values[source][target] += 1.5;
    const Predictor predictor = looking_up(values);
    const Metrics exact = judged(graph, predictor, protocol);
    protocol.sources = 25;
    Metrics means;
    for (std::uint64_t seed = 0; seed < 60; ++seed) {
      for (const auto& [name, value] : judged(graph, predictor, protocol, seed))
        means[name] += value / 60;
    }
    for (const char* name : {"precision@100", "ndcg@20", "recall@20"}) {
      EXPECT_NE(means.at(name), exact.at(name));
      EXPECT_NEAR(means.at(name), exact.at(name), 0.03) << name;
    }
  }
}

// `katz` has hardly any ties, so its own lists and those of its scores are the same.
TEST(Lists, AMeasureAndAFunctionGetTheSameSources) {
  for (const bool directed : {false, true}) {
    const Graph graph = random_graph(8, 60, 500, directed, Weights::log_normal);
    const LinkProtocol protocol{.runs = 1, .holdout = 0.3, .sources = 15};
    const Measure measure = parse_measure("katz:weighted=true");
    const Values values = value_matrix(link_split(graph, protocol, 0).training, measure);
    const Metrics own = judged(graph, measure, protocol);
    const Metrics outside = judged(graph, looking_up(values), protocol);
    for (const char* name : {"precision@100", "ndcg@20", "recall@20"}) {
      EXPECT_GT(own.at(name), 0);
      EXPECT_NEAR(own.at(name), outside.at(name), 1e-12) << name;
    }
  }
}

TEST(Lists, OgbHitsCountsThePositivesAboveTheKthNegative) {
  const Graph ring = make_graph(6, {{0, 1}, {1, 2}, {2, 3}, {3, 4}, {4, 5}, {5, 0}});
  // The last non-link is an edge, and is not used.
  LinkProtocol protocol{.test = std::vector<Pair>{{0, 2}, {0, 3}, {0, 4}},
                        .test_negatives = {{1, 3}, {4, 1}, {1, 5}, {1, 2}}};
  Values values(6, std::vector<double>(6, 9));
  values[0] = {0, 0, 5, 3, 1, 0};
  values[1] = {0, 0, 9, 4, 3, 2};
  for (const auto& [k, share] : {std::pair{1U, 1 / 3.0}, {2U, 1 / 3.0}, {3U, 2 / 3.0}, {4U, 1.0}}) {
    protocol.k = k;
    const Metrics found = judged(ring, looking_up(values), protocol);
    EXPECT_EQ(found.at("ogb_hits@" + std::to_string(k)), share);
    EXPECT_EQ(found.at("listed_auc"), 4.5 / 9);
  }
}

TEST(Lists, ScoresOfTheTestPairsAloneHaveNoList) {
  const Graph graph = random_graph(8, 60, 400, false, Weights::unit);
  const LinkProtocol sampled{.runs = 1, .samples = 100};
  const LinkSplit split = link_split(graph, sampled, 0);
  ScoredPairs scored{split.positives};
  scored.pairs.insert(scored.pairs.end(), split.negatives.begin(), split.negatives.end());
  scored.values.assign(scored.pairs.size(), 1);
  const ScoreList list{"list", [&](unsigned) { return scored; }};
  const Metrics of_sample = judged(graph, list, sampled);
  EXPECT_EQ(of_sample.at("auc"), 0.5);
  EXPECT_FALSE(of_sample.contains("precision@100"));
  EXPECT_EQ(judged(graph, list, {.test = split.positives, .test_negatives = split.negatives}),
            (Metrics{{"ogb_hits@20", 0}, {"listed_auc", 0.5}, {"left_out", 0}}));
  scored.pairs = link_split(graph, sampled, 0, {.seed = 2}).negatives;
  scored.values.resize(scored.pairs.size());
  EXPECT_TRUE(judged(graph, list, sampled).contains("precision@100"));
}

}  // namespace
}  // namespace nodekin::test
