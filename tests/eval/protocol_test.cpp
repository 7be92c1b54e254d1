// What keeps a link evaluation fair: which pairs are judged, and that every predictor gets the
// same.
#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "core/random.hpp"
#include "eval/reference.hpp"
#include "measures/definition.hpp"
#include "nodekin/error.hpp"
#include "support/graphs.hpp"

namespace nodekin::test {
namespace {

using testing::HasSubstr;

bool is_stranded(const Graph& training, Node node) {
  return training.undirected({}).degree(node) == 0;
}

// A sparse graph whose records come one a second, in a random order.
Graph timed_copy(const Graph& graph) {
  std::vector<Pair> edges = edges_of(graph);
  Random(5).shuffle(edges);
  Records records{.direction = graph.directed() ? Direction::directed : Direction::undirected};
  for (const auto [source, target] : edges) {
    records.sources.push_back(source);
    records.targets.push_back(target);
    records.times.push_back(static_cast<double>(records.times.size()));
  }
  return build_graph(graph.node_set(), records);
}

std::vector<LinkProtocol> every_kind_of_split(const Graph& graph) {
  return {{.runs = 1, .holdout = 0.3},
          {.runs = 1, .holdout = 0.3, .samples = 400, .sources = 10},
          {.runs = 1, .holdout = 0.1, .keep_connected = true},
          {.holdout = 0.3, .temporal = true},
          {.test = link_split(graph, {.holdout = 0.3, .all_nodes = true}, 1).positives}};
}

TEST(Protocol, KnowingWhichNodesAreStrandedIsWorthExactlyChance) {
  const auto stranded = [](const Graph& training, std::span<const Pair> pairs) {
    std::vector<double> scores;
    for (const auto [source, target] : pairs) {
      scores.push_back(is_stranded(training, source) || is_stranded(training, target) ? 1 : 0);
    }
    return scores;
  };
  for (const Graph& plain :
       {random_graph(1, 90, 130, false, Weights::unit),
        random_graph(2, 90, 130, true, Weights::unit), two_mode_graph(3, 90, 140, false)}) {
    const Graph graph = timed_copy(plain);
    const auto predictors = with_baselines(graph, {ScoreFunction{"stranded", stranded}});
    for (LinkProtocol protocol : every_kind_of_split(graph)) {
      const auto results = evaluate_links(graph, predictors, protocol);
      SCOPED_TRACE(results[0].runs[0].protocol);
      EXPECT_EQ(mean_metric(results[0], "auc"), 0.5);
      EXPECT_EQ(metrics_of(results[0].runs[0]), metrics_of(results.back().runs[0]));
      protocol.all_nodes = true;
      EXPECT_NE(mean_metric(evaluate_links(graph, predictors, protocol)[0], "auc"), 0.5);
    }
  }
}

TEST(Protocol, AMeasureSeesWhatItWouldInTheTrainingFile) {
  for (const bool directed : {false, true}) {
    const Graph graph = random_graph(1, 90, 160, directed, Weights::log_normal);
    const LinkProtocol protocol{.runs = 1, .holdout = 0.3};
    const LinkSplit split = link_split(graph, protocol, 0);
    std::vector<Node> numbers(graph.nodes());
    Node count = 0;
    auto kept = std::make_shared<NodeSet>();
    for (Node node = 0; node < graph.nodes(); ++node) {
      if (is_stranded(split.training, node)) continue;
      numbers[node] = count++;
      kept->names.push_back(graph.names()[node]);
    }
    const auto weights = dense_weights(graph);
    std::vector<Edge> edges;
    for (const auto [x, y] : edges_of(split.training))
      edges.push_back({numbers[x], numbers[y], weights[x][y]});
    std::vector<Pair> test;
    for (const auto [x, y] : split.positives) test.push_back({numbers[x], numbers[y]});
    const auto held_out = static_cast<double>(graph.edges() - split.training.edges());
    ASSERT_LT(test.size(), held_out);

    const std::vector<Measure> measures = parse_measures("auto,wra,ease,redd,pa");
    const std::vector<Predictor> predictors(measures.begin(), measures.end());
    const auto found = evaluate_link_run(graph, predictors, protocol, 0);
    const Graph file(make_graph(count, edges, directed).out(), directed, kept,
                     std::make_shared<BuildReport>());
    const auto expected = evaluate_link_run(file, predictors, {.test = test, .all_nodes = true}, 0);
    for (std::size_t index = 0; index < found.size(); ++index) {
      Metrics metrics = metrics_of(expected[index]);
      metrics["left_out"] = (held_out - static_cast<double>(test.size())) / held_out;
      EXPECT_EQ(metrics_of(found[index]), metrics) << measures[index].label;
    }
  }
}

TEST(Protocol, UnderColdStartANodeWithAttributesIsJudgedWithoutATrainingEdge) {
  const Graph path = make_graph(5, {{0, 1}, {1, 2}});
  auto nodes = std::make_shared<NodeSet>(path.node_set());
  nodes->attributes.push_back({"age", Buffer<double>{1, 2, NAN, 40, NAN}});
  nodes->attributes.push_back({"label", nodes->names});
  nodes->attributes.push_back({"year", Buffer<double>(5, 1999)});
  const Graph described(path.out(), false, nodes, std::make_shared<BuildReport>());
  LinkProtocol protocol{.test = std::vector<Pair>{{0, 3}, {0, 4}}};
  EXPECT_THROW(link_split(described, protocol, 0), Error);
  protocol.cold_start = true;
  EXPECT_EQ(link_split(described, protocol, 0).positives, (std::vector<Pair>{{0, 3}}));
  EXPECT_THROW(link_split(path, protocol, 0), Error);
}

TEST(Protocol, ASplitThatLeavesNothingToJudgeIsDrawnAgain) {
  const Graph kite = make_graph(5, {{0, 1}, {1, 2}, {2, 0}, {2, 3}, {2, 4}});
  for (unsigned run = 0; run < 30; ++run)
    EXPECT_LT(link_split(kite, {}, run).positives.at(0).target, 3);
}

TEST(Protocol, OneCostlyMeasureHasEveryMeasureSampledAlike) {
  const Graph graph = random_graph(9, 700, 3000, false, Weights::unit);
  const Measure cheap = parse_measure("cn");
  Definition costly = *cheap.definition;
  costly.estimate = [](const Graph&, const Settings&, const Context&) {
    return Estimate{.source_seconds = 1, .pair_seconds = 1e-9};
  };
  const std::vector<Predictor> predictors{cheap, Measure{&costly, cheap.settings, "costly"}};
  const auto results = evaluate_link_run(graph, predictors, {}, 0);
  EXPECT_THAT(results[0].protocol, HasSubstr("sources=250 samples=100000"));
  EXPECT_EQ(results[0].protocol, results[1].protocol);
  EXPECT_EQ(metrics_of(results[0]), metrics_of(results[1]));
  EXPECT_TRUE(metrics_of(results[1]).contains("precision@100"));
}

TEST(Protocol, ATrainingGraphHasTheTimesOfItsOwnEdgesOnly) {
  const Graph graph = timed_copy(random_graph(1, 40, 120, true, Weights::unit));
  for (const LinkProtocol& protocol : every_kind_of_split(graph)) {
    const Graph training = link_split(graph, protocol, 0).training;
    const Records& events = training.build_report().events;
    std::set<Pair> timed;
    for (std::size_t event = 0; event < events.times.size(); ++event) {
      timed.insert({events.sources[event], events.targets[event]});
    }
    EXPECT_THAT(edges_of(training), testing::ElementsAreArray(timed));
    EXPECT_EQ(event_table(training).rows(), training.edges());
  }
}

TEST(Protocol, RecentActivityCountsTheLatestTwentiethOfTheRecords) {
  const Graph graph = timed_copy(random_graph(1, 40, 300, false, Weights::unit));
  const LinkProtocol protocol{.temporal = true, .all_nodes = true};
  const LinkSplit split = link_split(graph, protocol, 0);
  const Records& events = split.training.build_report().events;
  std::vector<double> activity(graph.nodes(), 1);
  for (std::size_t back = 0; 20 * back < events.times.size(); ++back) {
    ++activity[events.sources.rbegin()[back]];
    ++activity[events.targets.rbegin()[back]];
  }
  std::vector values(graph.nodes(), activity);
  for (Node node = 0; node < graph.nodes(); ++node) {
    for (double& value : values[node]) value *= activity[node];
  }
  const auto results = evaluate_links(graph, with_baselines(graph, {}), protocol);
  ASSERT_EQ(results[1].measure, "recent_activity");
  expect_close(results[1].runs[0], naive_link_metrics(split, values));
  expect_close(results[1].runs[0],
               naive_list_metrics(split, values, protocol, Ties::by_node_order));
}

}  // namespace
}  // namespace nodekin::test
