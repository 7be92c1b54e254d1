// What `auto` learns and says.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>

#include "core/random.hpp"
#include "graph/non_edges.hpp"
#include "graph/split.hpp"
#include "learned/model_file.hpp"
#include "learned/prepared_auto.hpp"
#include "learned/scorer.hpp"
#include "nodekin/builder.hpp"
#include "nodekin/error.hpp"
#include "nodekin/generate.hpp"
#include "support/graphs.hpp"

namespace nodekin::test {
namespace {

using testing::HasSubstr;

// The mean area under the curve, over a few splits.
double auc(const Graph& graph, const std::string& measure) {
  const std::vector<Pair> non_edges = NonEdges(graph).all(one_thread);
  double sum = 0;
  for (std::uint64_t run = 0; run < 3; ++run) {
    const Split split = random_split(graph, graph.edges() / 10, false, Random(run), one_thread);
    const Prepared prepared(split.training, parse_measure(measure), one_thread);
    Buffer<double> negatives = values_of(prepared, non_edges);
    std::ranges::sort(negatives);
    const std::vector<Pair> hidden = edge_list(split.held_out, graph.directed(), one_thread);
    for (const double value : values_of(prepared, hidden)) {
      const auto ties = std::ranges::equal_range(negatives, value);
      sum += static_cast<double>((2 * (ties.begin() - negatives.begin())) + std::ssize(ties)) /
             static_cast<double>(2 * negatives.size() * hidden.size());
    }
  }
  return sum / 3;
}

TEST(Auto, LearnsWhetherLikeLinksToLike) {
  const Graph cliques =
      planted(90, false, [](Node x, Node y) { return x % 6 == y % 6 ? .6 : .01; });
  EXPECT_GT(auc(cliques, "auto"), auc(cliques, "ra") - 0.02);
  const Graph locks =
      planted(90, false, [](Node x, Node y) { return (x + y) % 6 == 5 ? .6 : .01; });
  EXPECT_LT(auc(locks, "ra"), 0.5);
  EXPECT_GT(auc(locks, "auto"), 0.88);
}

TEST(Auto, LearnsDirection) {
  const Graph cycle =
      planted(80, true, [](Node x, Node y) { return (x + 1) % 4 == y % 4 ? 0.5 : 0; });
  EXPECT_GT(auc(cycle, "auto"), 0.9);
  EXPECT_LT(auc(cycle, "l3:direction=any"), 0.8);
}

TEST(Auto, FindsNothingInNoise) {
  EXPECT_NEAR(auc(planted(100, false, [](Node, Node) { return 0.2; }), "auto"), 0.5, 0.06);
}

TEST(Auto, MatchesThreeStepWalksOnTwoModes) {
  const Graph links = planted(150, false, [](Node x, Node y) {
    const double chance = x % 5 == y % 5 ? 0.4 : 0.02;
    return x < 40 && y >= 40 ? chance : 0;
  });
  std::vector<std::uint8_t> sides(150, 1);
  std::fill_n(sides.begin(), 40, 0);
  const Graph graph = with_sides(links, sides);
  EXPECT_EQ(default_for_predict(graph).label, "auto");
  EXPECT_GT(auc(graph, "auto"), auc(graph, "l3") - 0.01);
}

double share_among(const Ranking& ranking, const Adjacency& edges) {
  const std::vector<Result> results = results_of(ranking);
  const auto found = std::ranges::count_if(
      results, [&](const Result& result) { return edges.contains(result.source, result.target); });
  return static_cast<double>(found) / static_cast<double>(results.size());
}

TEST(Auto, ItsProbabilitiesComeTrue) {
  for (const bool directed : {false, true}) {
    for (const double inside : {0.5, 0.9, 1.0}) {
      const Graph graph =
          planted(240, directed, [&](Node x, Node y) { return x % 12 == y % 12 ? inside : 0.005; });
      const Split split = random_split(graph, graph.edges() / 10, false, Random(1), one_thread);
      const Ranking best =
          automatic(split.training).predict({.count = 150, .overall = true}, one_thread);
      const Buffer<double> chances = best.probabilities.value_or(Buffer<double>());
      EXPECT_NEAR(std::accumulate(chances.begin(), chances.end(), 0.0) / 150,
                  share_among(best, split.held_out), 0.15)
          << inside;
    }
  }
}

TEST(Auto, GivesAnEdgeNoScore) {
  const Graph graph = random_graph(1, 30, 90, true, Weights::unit);
  const std::vector<Pair> pairs = all_pairs(30);
  const Buffer<double> values = values_of(automatic(graph), pairs);
  for (std::size_t index = 0; const auto [x, y] : pairs) {
    EXPECT_EQ(std::isnan(values[index++]), x == y || graph.out().contains(x, y));
  }
}

Graph with_attribute(const Graph& graph, Attribute attribute) {
  auto nodes = std::make_shared<NodeSet>(graph.node_set());
  nodes->attributes.push_back(std::move(attribute));
  return {graph.out(), graph.directed(), nodes, std::make_shared<BuildReport>()};
}

TEST(Auto, PlacesANodeThatHasOnlyAttributes) {
  // Each kind links to the next, and the last ten nodes have no edge.
  const auto fits = [](Node x, Node y) { return (x + 1) % 5 == y % 5 || (y + 1) % 5 == x % 5; };
  const Graph graph =
      planted(310, false, [&](Node x, Node y) { return y < 300 && fits(x, y) ? 0.05 : 0; });
  Names kinds;
  for (Node node = 0; node < 310; ++node) kinds.push_back("kind " + std::to_string(node % 5));
  const std::vector<Node> loners{300, 301, 302, 303, 304};
  const auto fitting = [&](const Graph& described) {
    return std::ranges::count_if(
        results_of(automatic(described).predict({.sources = loners}, one_thread)),
        [&](const Result& result) { return fits(result.source, result.target); });
  };
  EXPECT_GE(fitting(with_attribute(graph, {"kind", kinds})), 48);
  EXPECT_LT(fitting(graph), 35);
  EXPECT_THAT(Noted(with_attribute(graph, {"Modularity Class", kinds})).notes,
              HasSubstr("leaves out the attributes"));
}

TEST(Auto, LearnsDistanceFromCoordinates) {
  Random random(1);
  std::array<Buffer<double>, 2> places;
  for (Node draw = 0; draw < 1200; ++draw) places.at(draw % 2).push_back(random.real());
  const Graph graph = planted(600, false, [&](Node x, Node y) {
    return std::hypot(places[0][x] - places[0][y], places[1][x] - places[1][y]) < 0.1 ? 0.1 : 0;
  });
  const Graph placed = with_attribute(with_attribute(graph, {"x", places[0]}), {"y", places[1]});
  EXPECT_GT(auc(placed, "auto"), 0.97);
  EXPECT_LT(auc(graph, "auto"), 0.9);
}

TEST(Auto, PredictsTheFutureFromTimes) {
  // Links arise among the sixty nodes whose turn it is, and turns move on slowly.
  Random random(1);
  Records records{.direction = Direction::undirected};
  for (Node time = 0; time < 2000; ++time) {
    records.sources.push_back((time / 5) + random.below(60));
    records.targets.push_back((time / 5) + random.below(60));
    records.times.push_back(time);
  }
  const Graph graph = build_graph(make_graph(460, {}).node_set(), std::move(records));
  const Split split = temporal_split(graph, graph.edges() / 10, one_thread);
  const auto hit_rate = [&](const char* measure) {
    return share_among(Prepared(split.training, parse_measure(measure))
                           .predict({.count = 300, .overall = true}, one_thread),
                       split.held_out);
  };
  EXPECT_THAT(Noted(split.training).notes, HasSubstr("future links"));
  EXPECT_GT(hit_rate("auto"), 0.03);
  EXPECT_LT(hit_rate("auto:future=false"), 0.02);
}

TEST(Auto, ReadsSigns) {
  // Nodes of one kind link more often. Only the signs tell their links from the many others.
  Random random(1);
  std::vector<Edge> edges;
  for (const auto [x, y] : all_pairs(200)) {
    const bool alike = x % 10 == y % 10;
    if (x < y && random.real() < (alike ? 0.3 : 0.1)) edges.push_back({x, y, alike ? 1.0 : -1.0});
  }
  const Graph graph = make_graph(200, edges);
  const auto alike = [](const Graph& given) {
    return std::ranges::count_if(
        results_of(automatic(given).predict({.count = 200, .overall = true}, one_thread)),
        [](const Result& result) { return result.source % 10 == result.target % 10; });
  };
  EXPECT_GT(alike(graph), 150);
  EXPECT_LT(alike(graph.with_edges({graph.out().offsets, graph.out().targets})), 100);
}

TEST(Auto, ReadsWeightsInAnyUnit) {
  const Graph links = planted(90, false, [](Node x, Node y) { return x % 6 == y % 6 ? .3 : .1; });
  std::vector<Edge> edges;
  for (const auto [x, y] : edge_list(links.out(), false, one_thread))
    edges.push_back({x, y, std::exp(Random(x, y).normal() + (x % 6 == y % 6 ? 4 : 0))});
  const Graph graph = make_graph(90, edges);
  Adjacency rows = graph.out();
  for (double& weight : rows.weights) weight *= 1e100;
  const std::vector<Pair> pairs = NonEdges(graph).all(one_thread);
  const auto scores = [&](const Graph& other) { return values_of(automatic(other), pairs); };
  EXPECT_THAT(scores(graph.with_edges(rows)),
              testing::Pointwise(testing::DoubleNear(1e-3), scores(graph)));
  std::ranges::fill(rows.weights, 2);
  EXPECT_NE(scores(graph.with_edges(rows)), scores(graph));
}

TEST(Auto, FollowsTheSeed) {
  const Graph graph = random_graph(2, 40, 150, false, Weights::unit);
  const auto score = [&](std::uint64_t seed) {
    return values_of(automatic(graph, {.seed = seed}), {{3, 4}});
  };
  EXPECT_EQ(score(1), score(1));
  EXPECT_NE(score(1), score(2));
}

TEST(Auto, ATinyGraphGetsAFormulaAndNoProbability) {
  const Graph web = planted(12, false, [](Node x, Node y) { return (x + y) % 2 == 1 ? 0.6 : 0; });
  const Graph groups =
      planted(14, false, [](Node x, Node y) { return x % 3 == y % 3 ? 0.8 : 0.05; });
  for (const auto& [graph, formula] : {std::pair{web, "lrw"}, {groups, "srw"}}) {
    const Noted noted(graph);
    EXPECT_THAT(noted.notes, HasSubstr(std::string("falls back to ") + formula));
    const std::vector<Pair> pairs = NonEdges(graph).all(one_thread);
    Buffer<double> expected = values_of(Prepared(graph, parse_measure(formula)), pairs);
    for (double& value : expected) value *= static_cast<double>(graph.edges());
    EXPECT_THAT(values_of(noted.prepared, pairs),
                testing::Pointwise(testing::DoubleNear(1e-4), expected));
    const Ranking best = noted.prepared.predict({.count = 1, .overall = true});
    EXPECT_THAT(best.probabilities, testing::Optional(testing::ElementsAre(testing::IsNan())));
  }
}

// With so few edges, the network often learns noise.
TEST(Auto, FallsBackToAFormulaThatBeatsIt) {
  int fallbacks = 0;
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    const Graph graph = random_graph(seed, 30, 60, false, Weights::unit);
    const Noted noted(graph);
    const learned::Model& model =
        dynamic_cast<const learned::LearnedScorer&>(noted.prepared.scorer()).model();
    EXPECT_EQ(noted.notes.find("did not beat") != std::string::npos, model.check.fell_back);
    if (!model.check.fell_back) continue;
    ++fallbacks;
    const std::vector<double> parts =
        learned::contributions(model.network, std::vector<float>(model.features.size(), 1));
    EXPECT_EQ(std::ranges::count_if(parts, [](double part) { return std::abs(part) > 1e-9; }), 1);
    EXPECT_GT(std::ranges::max(parts), 0);
  }
  EXPECT_GT(fallbacks, 0);
}

TEST(Auto, ExplainsInWordsAndThenInPartsOverOneBaseline) {
  const Graph graph = random_graph(4, 40, 200, true, Weights::log_normal);
  const Prepared prepared = automatic(graph);
  std::vector<double> baselines;
  for (const Pair pair : NonEdges(graph).sample(30, Random(1), one_thread)) {
    const Table table = prepared.explain(pair);
    const auto& items = std::get<std::vector<std::string>>(table.columns[1].cells);
    EXPECT_EQ(std::get<std::vector<std::string>>(table.columns[0].cells)[0], "because");
    EXPECT_EQ(items[0] == fmt::format("{} already links to {}", pair.target, pair.source),
              graph.out().contains(pair.target, pair.source));
    const auto baseline = std::ranges::find(items, "baseline") - items.begin();
    baselines.push_back(std::get<Buffer<double>>(table.columns[4].cells).at(baseline));
  }
  EXPECT_THAT(baselines, testing::Each(testing::DoubleNear(baselines[0], 1e-4)));
}

TEST(Auto, ASavedModelGivesTheSameScoresAndRefusesDamage) {
  const Graph graph = random_graph(5, 40, 200, true, Weights::log_normal);
  Measure measure = parse_measure("auto");
  const std::string text = measure.definition->fit(graph, measure.settings, one_thread);
  measure.settings.values[model_setting] = text;
  EXPECT_EQ(bits_of(value_matrix(Prepared(graph, measure, one_thread))),
            bits_of(value_matrix(automatic(graph))));
  Random random(1);
  for (int flip = 0; flip < 400; ++flip) {
    std::string damaged = text;
    // Half of the flips fall on the few bytes around the model.
    const std::size_t place = flip % 2 == 0 ? random.below(text.size())
                                            : (text.size() - 4 + random.below(70)) % text.size();
    damaged[place] = static_cast<char>(damaged[place] ^ (1 << random.below(8)));
    EXPECT_THROW(learned::model_from_text(damaged), Error) << place;
  }
  learned::Model unsound = learned::model_from_text(text);
  unsound.network.hidden.pop_back();
  EXPECT_THROW(learned::model_from_text(learned::model_to_text(unsound)), Error);
}

TEST(Auto, OneMoreEdgeChangesFewLists) {
  const auto chance = [](Node x, Node y) { return x % 20 == y % 20 ? 0.3 : 0.005; };
  const Graph graph = planted(800, false, chance);
  const auto best = [](const Graph& given) {
    std::set<Pair> pairs;
    for (const Result& result : results_of(automatic(given).predict({.count = 1}, one_thread)))
      pairs.insert({result.source, result.target});
    return pairs;
  };
  std::set<Pair> changed = best(graph);
  for (const Pair pair :
       best(without_edges(graph, std::vector<Pair>{{0, graph.out().targets[0]}}, one_thread)))
    changed.erase(pair);
  EXPECT_LT(changed.size(), 40);
}

}  // namespace
}  // namespace nodekin::test
