// Link evaluation, for every measure: against the naive metrics, free of leaks, and reproducible.
#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "eval/reference.hpp"
#include "kernels/scorer.hpp"
#include "measures/definition.hpp"
#include "nodekin/error.hpp"
#include "support/graphs.hpp"

namespace nodekin::test {
namespace {

using testing::HasSubstr;
using Pairs = std::vector<Pair>;

std::vector<Predictor> predictors_for(const Graph& graph) {
  std::vector<Predictor> predictors;
  for (const Measure& measure : all_measures()) {
    if (!graph.two_mode() || measure.info().crosses_sides) predictors.emplace_back(measure);
  }
  return with_baselines(graph, predictors);
}

EvaluationResult evaluate(const Graph& graph, const Predictor& predictor,
                          const LinkProtocol& protocol, const Context& context = {.threads = 1}) {
  return evaluate_links(graph, {&predictor, 1}, protocol, context)[0];
}

std::string names_in(const RunResult& run_result) {
  std::string names;
  for (const Metric& metric : run_result.metrics) names += metric.name + " ";
  return names;
}

// Common neighbours, as costly as `estimate` says.
Definition priced(Estimate estimate) {
  Definition definition = *parse_measure("cn").definition;
  definition.estimate = [estimate](const Graph&, const Settings&, const Context&) {
    return estimate;
  };
  return definition;
}

Measure using_definition(const Definition& definition) {
  return {&definition, parse_measure("cn").settings, "priced"};
}

TEST(Links, EveryMeasureAgreesWithTheNaiveMetrics) {
  const LinkProtocol protocol{.runs = 1, .holdout = 0.4, .all_nodes = true};
  for (const bool directed : {false, true}) {
    for (const Graph& graph : {random_graph(1, 40, 50, directed, Weights::unit),
                               random_graph(2, 30, 220, directed, Weights::small_integers),
                               two_mode_graph(3, 30, 70, directed)}) {
      const LinkSplit split = link_split(graph, protocol, 0);
      for (const Predictor& predictor : predictors_for(graph)) {
        const auto& measure = std::get<Measure>(predictor);
        SCOPED_TRACE(measure.label + (directed ? ", directed" : ""));
        expect_close(evaluate(graph, predictor, protocol).runs[0],
                     naive_link_metrics(split, value_matrix(split.training, measure)));
      }
    }
  }
}

// Enough nodes for rows made in bulk, and for several words of flags.
TEST(Links, LongRowsAgreeWithTheNaiveMetrics) {
  const LinkProtocol protocol{.runs = 1, .holdout = 0.1, .all_nodes = true};
  for (const bool directed : {false, true}) {
    const Graph graph = random_graph(4, 150, 700, directed, Weights::unit);
    const LinkSplit split = link_split(graph, protocol, 0);
    for (const char* name : {"cn", "aa", "jaccard", "lrw"}) {
      SCOPED_TRACE(name);
      const Measure measure = parse_measure(name);
      expect_close(evaluate(graph, measure, protocol).runs[0],
                   naive_link_metrics(split, value_matrix(split.training, measure)));
    }
  }
}

TEST(Links, AttachmentIsExactWithoutItsRows) {
  const Predictor attachment = parse_measure("pa");
  const LinkProtocol protocol{.runs = 1, .holdout = 0.5, .all_nodes = true};
  for (const bool directed : {false, true}) {
    for (const Graph& graph : {random_graph(1, 300, 9000, directed, Weights::unit),
                               two_mode_graph(3, 200, 300, directed), star_graph(200)}) {
      EXPECT_EQ(metrics_of(evaluate(graph, attachment, protocol).runs[0]),
                metrics_of(evaluate(graph, attachment, protocol, {.exhaustive = true}).runs[0]));
    }
  }
  EXPECT_THAT(evaluate(star_graph(60'000), attachment, protocol).runs[0].protocol,
              HasSubstr("negatives=all"));
}

// A scorer of equal values whose pairs round otherwise than its rows.
class Unsteady final : public Scorer, public Worker {
 public:
  [[nodiscard]] std::unique_ptr<Worker> worker(const Context& /*context*/) const override {
    return std::make_unique<Unsteady>();
  }
  void rows(std::span<const Node> sources, const RowSink& sink) override {
    for (const Node source : sources) sink(source, {true, std::vector(4, 0.3), {}});
  }
  void pairs(std::span<const Pair> /*pairs*/, std::span<double> values) override {
    std::ranges::fill(values, 0.1 + 0.2);
  }
};

TEST(Links, RoundingBetweenPairsAndRowsBreaksNoTie) {
  Definition definition = priced({});
  definition.prepare = [](const Graph&, const Settings&, const Context&) {
    return std::make_unique<Unsteady>();
  };
  EXPECT_EQ(mean_metric(evaluate(star_graph(3), using_definition(definition), {.all_nodes = true}),
                        "auc"),
            0.5);
}

TEST(Links, RunsMadeApartAndOnAnyThreadsAreTheSame) {
  const Graph graph = random_graph(4, 150, 900, true, Weights::log_normal);
  const std::vector<Measure> measures = parse_measures("aa,lrw,redd,katz");
  const auto predictors = with_baselines(graph, {measures.begin(), measures.end()});
  for (const std::uint64_t samples : {0, 3000}) {
    const LinkProtocol protocol{.runs = 3, .samples = samples};
    const auto together = evaluate_links(graph, predictors, protocol, {.threads = 2});
    for (std::size_t cell = 0; cell < predictors.size() * protocol.runs; ++cell) {
      const unsigned run = cell % protocol.runs;
      const RunResult& expected = together[cell / protocol.runs].runs[run];
      const RunResult alone = evaluate_link_run(
          graph, predictors, protocol, run, {.threads = run == 0 ? 1U : 7U})[cell / protocol.runs];
      EXPECT_EQ(metrics_of(alone), metrics_of(expected));
      EXPECT_EQ(alone.curve, expected.curve);
      EXPECT_EQ(alone.protocol, expected.protocol);
    }
  }
}

TEST(Links, SeedsAndRunsGiveDifferentSplits) {
  const Graph graph = random_graph(4, 50, 200, false, Weights::unit);
  const std::set splits{link_split(graph, {}, 0).positives, link_split(graph, {}, 1).positives,
                        link_split(graph, {}, 0, {.seed = 2}).positives};
  EXPECT_EQ(splits.size(), 3);
}

// Every measure must score as it does on a training graph that never had the held-out edges.
TEST(Links, NeitherTheHeldOutPairsNorTheirWeightsChangeAScore) {
  for (const bool directed : {false, true}) {
    const Graph training = random_graph(6, 30, 100, directed, Weights::log_normal);
    const auto weights = dense_weights(training);
    for (const std::uint64_t count : {3, 20}) {
      const Pairs held = link_split(training, {.samples = count}, 0).negatives;
      std::vector<Edge> edges;
      for (const auto [source, target] : edges_of(training)) {
        edges.push_back({source, target, weights[source][target]});
      }
      for (const auto [source, target] : held) edges.push_back({source, target, std::exp(count)});
      const Graph graph = make_graph(30, edges, directed);
      const LinkSplit split = link_split(graph, {.test = held, .all_nodes = true}, 0);
      for (const Measure& measure : all_measures()) {
        SCOPED_TRACE(measure.label);
        expect_close(evaluate(graph, measure, {.test = held, .all_nodes = true}).runs[0],
                     naive_link_metrics(split, value_matrix(training, measure)));
      }
    }
  }
}

TEST(Links, TheWeightsOfHeldOutEdgesChangeNoRandomSplit) {
  const LinkProtocol protocol{.runs = 1, .keep_connected = true};
  const Graph graph = random_graph(5, 30, 120, false, Weights::log_normal);
  const LinkSplit split = link_split(graph, protocol, 0);
  const auto weights = dense_weights(split.training);
  std::vector<Edge> edges;
  for (const auto [source, target] : edges_of(graph)) {
    edges.push_back({source, target, weights[source][target] == 0 ? 1e6 : weights[source][target]});
  }
  const Graph changed = make_graph(30, edges);
  for (const Predictor& predictor : predictors_for(graph)) {
    EXPECT_EQ(metrics_of(evaluate(graph, predictor, protocol).runs[0]),
              metrics_of(evaluate(changed, predictor, protocol).runs[0]));
  }
}

TEST(Links, ACallersFunctionGetsWhatTheSameMeasureGets) {
  const Measure measure = parse_measure("cn");
  const auto look_up = [&](const Graph& training, std::span<const Pair> pairs) {
    EXPECT_EQ(std::ranges::adjacent_find(pairs, std::greater_equal()), pairs.end());
    const auto values = value_matrix(training, measure);
    std::vector<double> scores;
    for (const auto [source, target] : pairs) scores.push_back(values[source][target]);
    return scores;
  };
  for (const bool directed : {false, true}) {
    for (const std::uint64_t samples : {0, 700}) {
      const Graph graph = random_graph(7, 60, 400, directed, Weights::unit);
      const LinkProtocol protocol{.runs = 2, .samples = samples};
      Metrics expected = metrics_of(evaluate(graph, measure, protocol).runs[1]);
      // A measure's lists settle their ties by node order, and a function's by expectation.
      for (const char* name : {"precision@100", "ndcg@20", "recall@20"}) expected.erase(name);
      expect_close(evaluate(graph, ScoreFunction{"mine", look_up}, protocol).runs[1], expected);
    }
  }
}

TEST(Links, AListOfScoresReportsItsCoverageAndMayAscend) {
  // The non-edges are 0-2, 0-3 and 1-3.
  const Graph path = make_graph(4, {{0, 1}, {1, 2}, {2, 3}});
  const auto judge = [&](const ScoredPairs& scored) {
    const ScoreList list{"list", [&](unsigned) { return scored; }};
    return evaluate(path, list, {.test = Pairs{{1, 2}}, .trust_scores = true}).runs[0];
  };
  const Pairs pairs{{2, 1}, {0, 2}, {0, 1}};
  expect_close(judge({pairs, {-5, -7, 9}, "score"}),
               {{"auc", 1}, {"positive_coverage", 1}, {"negative_coverage", 1.0 / 3}});
  expect_close(judge({pairs, {-5, -7, 9}, "Distance"}), {{"auc", 2.0 / 3}});
  expect_close(judge({Pairs{{0, 2}}, Buffer<double>{0}}),
               {{"auc", 1.0 / 3}, {"positive_coverage", 0}});
  expect_close(judge({Pairs{{2, 1}, {1, 2}, {0, 2}}, {3, 1, 2}}), {{"auc", 1}});
  EXPECT_THROW(judge({Pairs{{1, 2}, {1, 2}}, {1, 2}}), Error);
}

TEST(Links, SamplesEstimateTheExactValuesWithinTheirStandardError) {
  const Graph graph = random_graph(8, 300, 6000, false, Weights::unit);
  const Definition cheap_pairs = priced({.source_seconds = 1, .pair_seconds = 1e-9});
  const Definition costly_pairs = priced({.source_seconds = 1, .pair_seconds = 0.01});
  LinkProtocol protocol{.test = link_split(graph, {.holdout = 0.7}, 0).positives};
  const Metrics exact = metrics_of(
      evaluate(graph, using_definition(costly_pairs), protocol, {.exhaustive = true}).runs[0]);
  EXPECT_TRUE(exact.contains("mrr"));
  protocol.samples = 500;
  protocol.sources = 1;
  for (const Definition* definition : {&cheap_pairs, &costly_pairs}) {
    double squares = 0;
    double error = 0;
    for (std::uint64_t seed = 0; seed < 100; ++seed) {
      const RunResult run_result =
          evaluate(graph, using_definition(*definition), protocol, {.threads = 1, .seed = seed})
              .runs[0];
      const Metrics found = metrics_of(run_result);
      error += found.at("auc") - exact.at("auc");
      squares += std::pow((found.at("auc") - exact.at("auc")) / found.at("auc_standard_error"), 2);
      EXPECT_EQ(run_result.protocol.find("positives=500") != std::string::npos,
                definition == &costly_pairs);
    }
    EXPECT_NEAR(std::sqrt(squares / 100), 1, 0.2);
    EXPECT_NEAR(error / 100, 0, 0.006);
  }
}

TEST(Links, ACostlyMeasureIsSampledAndSaysSo) {
  const Graph graph = random_graph(9, 700, 3000, false, Weights::unit);
  const Definition definition = priced({.source_seconds = 1, .pair_seconds = 1e-9});
  std::string notes;
  const Context context{.on_note = [&](const Diagnostic& note) { notes += note.text(); }};
  const RunResult run_result =
      evaluate(graph, using_definition(definition), {.runs = 1}, context).runs[0];
  EXPECT_THAT(notes, HasSubstr("samples 100,000 non-edges"));
  EXPECT_THAT(run_result.protocol, HasSubstr("samples=100000"));
  ASSERT_EQ(names_in(run_result),
            "precision@100 ndcg@20 ndcg@20_standard_error recall@20 recall@20_standard_error auc "
            "auc_standard_error degree_corrected_auc average_precision precision left_out ");
  const EvaluationResult exact = evaluate(graph, parse_measure("cn"), {.runs = 1});
  for (const char* name : {"auc", "degree_corrected_auc", "average_precision"}) {
    EXPECT_NEAR(metrics_of(run_result).at(name), mean_metric(exact, name), 0.01) << name;
  }
  const EvaluationResult thin = evaluate(graph, parse_measure("cn"), {.runs = 1, .samples = 50});
  EXPECT_EQ(names_in(thin.runs[0]),
            "precision@100 ndcg@20 recall@20 auc auc_standard_error ogb_hits@20 left_out ");
}

TEST(Links, RefusesWhatCannotBeEvaluated) {
  const auto refusal = [](const Graph& graph, const LinkProtocol& protocol) {
    try {
      evaluate(graph, parse_measure("cn"), protocol);
    } catch (const Error& error) {
      return std::string(error.what());
    }
    return std::string();
  };
  const Graph path = star_graph(2);
  const Graph two_mode = two_mode_graph(1, 12, 20, false);
  EXPECT_THAT(refusal(path, {.keep_connected = true}), HasSubstr("bridge"));
  EXPECT_THAT(refusal(path, {}), HasSubstr("--all-nodes"));
  EXPECT_THAT(refusal(path, {.holdout = 1}), HasSubstr("--holdout"));
  EXPECT_THAT(refusal(path, {.temporal = true}), HasSubstr("--time"));
  EXPECT_THAT(refusal(path, {.test = Pairs{{1, 1}}}), HasSubstr("no pair"));
  EXPECT_THAT(refusal(path, {.test = Pairs{{1, 9}}}), HasSubstr("no node"));
  EXPECT_THAT(refusal(make_graph(3, {}), {}), HasSubstr("no edges"));
  EXPECT_THAT(refusal(star_graph(1), {}), HasSubstr("no non-edge"));
  EXPECT_THAT(refusal(two_mode, {}), HasSubstr("l3"));
  EXPECT_THAT(refusal(two_mode, {.test = Pairs{{1, 2}}}), HasSubstr("same side"));
}

TEST(Summary, GivesTheMeanAndSampleDeviationOfMetricsThatEveryRunHas) {
  const std::vector<EvaluationResult> results{
      {"m", {{"p", {{"a", 1}, {"b", 0}}, {1, 0.5}}, {"p", {{"a", 4}}, {0, 0.25}}}, "g"}};
  const auto numbers = [](const Table& table, std::size_t column) {
    return std::get<Buffer<double>>(table.columns[column].cells);
  };
  EXPECT_EQ(numbers(summarize(results), 3), Buffer<double>{2.5});
  EXPECT_EQ(numbers(summarize(results), 4), Buffer<double>{std::sqrt(4.5)});
  EXPECT_EQ(numbers(precision_recall(results), 2), (Buffer<double>{0.5, 1}));
  EXPECT_EQ(numbers(precision_recall(results), 3), (Buffer<double>{0.5, 0.375}));
}

}  // namespace
}  // namespace nodekin::test
