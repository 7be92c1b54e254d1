#include "overlap/searches.hpp"

#include <gtest/gtest.h>

#include "support/counted.hpp"
#include "support/work.hpp"

namespace nodekin::test {
namespace {

struct Outcome {
  Buffer<Node> sources;
  Buffer<Offset> offsets;
  Buffer<Node> targets;
  Buffer<double> values;
  std::vector<std::string> notes;  // They count the sources with a tie in the last place.
  bool operator==(const Outcome&) const = default;
};

Outcome outcome(const Prepared& prepared, const Selection& selection, bool predicts,
                Context context) {
  std::vector<std::string> notes;
  context.on_note = [&](auto note) {
    if (note.code == Code::no_result || note.code == Code::tie) notes.push_back(note.text());
  };
  const Ranking ranking =
      predicts ? prepared.predict(selection, context) : prepared.similar(selection, context);
  return {ranking.sources, ranking.offsets, ranking.targets, ranking.values, notes};
}

}  // namespace

std::vector<Node> every(Node step, Node nodes) {
  std::vector<Node> some;
  for (Node node = 1; node < nodes; node += step) some.push_back(node);
  return some;
}

std::vector<Selection> varied_selections(const Graph& graph, const std::string& measure) {
  const Ranking best = Prepared(graph, parse_measure(measure)).similar({.count = 3});
  return {{.count = 5},
          {.count = 60, .sources = every(3, graph.nodes())},
          {.count = 40, .overall = true},
          {.count = 700, .overall = true},
          {.count = 4, .candidates = every(23, graph.nodes())},
          {.count = 9, .min_score = best.values[best.values.size() / 2]},
          {.count = 30,
           .overall = true,
           .sources = every(2, graph.nodes()),
           .candidates = every(3, graph.nodes())}};
}

void expect_exact(const Graph& graph, const std::string& measure,
                  const std::vector<Selection>& selections, std::optional<Strategy> strategy) {
  const Prepared prepared(graph, parse_measure(measure));
  for (std::size_t index = 0; index < selections.size(); ++index) {
    SCOPED_TRACE(measure + ", selection " + std::to_string(index));
    const Selection& selection = selections[index];
    const bool predicts = index % 2 == 0;
    const Outcome expected =
        outcome(prepared, selection, predicts, {.threads = 1, .exhaustive = true});
    EXPECT_FALSE(expected.targets.empty());
    const Counted run;
    EXPECT_TRUE(outcome(prepared, selection, predicts, run.context()) == expected);
    EXPECT_TRUE(!strategy || selection.candidates || run.work(*strategy) > 0);
  }
}

double share_of_work(Strategy strategy, const Graph& graph, const char* measure,
                     const Selection& selection) {
  SCOPED_TRACE(strategy_names.at(static_cast<std::size_t>(strategy)));
  const Counted with;
  const Counted without(strategy);
  const auto ask = [&](const Counted& run) {
    return counted_predict(Prepared(graph, parse_measure(measure)), selection, run.context());
  };
  const CountedRanking fast = ask(with);
  const CountedRanking slow = ask(without);
  EXPECT_EQ(fast.results, slow.results);
  EXPECT_GT(with.work(strategy), 0);
  EXPECT_EQ(without.work(strategy), 0);
  return static_cast<double>(fast.work) / static_cast<double>(slow.work);
}

}  // namespace nodekin::test
