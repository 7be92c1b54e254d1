// The engine prepares a measure once, and a request's parts make up its whole result.
#include "nodekin/engine.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <atomic>
#include <bit>
#include <random>
#include <thread>

#include "measures/definition.hpp"
#include "support/graphs.hpp"

namespace nodekin::test {
namespace {

Graph sample_graph() { return random_graph(3, 40, 150, false, Weights::small_integers); }

TEST(Engine, ThreadsThatWantOneMeasurePrepareItOnce) {
  Measure measure = parse_measure("aa");
  std::atomic<int> preparations = 0;
  Definition counting = *measure.definition;
  counting.prepare = [&, usual = counting.prepare](const auto&... arguments) {
    ++preparations;
    return usual(arguments...);
  };
  measure.definition = &counting;
  const Engine engine(sample_graph());
  {
    std::vector<std::jthread> threads(8);
    for (auto& thread : threads) thread = std::jthread([&] { engine.prepare({&measure, 1}); });
  }
  EXPECT_EQ(preparations, 1);
  engine.prepare({&measure, 1}, {.seed = 2});
  EXPECT_EQ(preparations, 2);
  engine.forget();
  engine.prepare({&measure, 1});
  EXPECT_EQ(preparations, 3);
  const Engine forgetful(sample_graph(), 0);
  for (int turn = 0; turn < 2; ++turn) forgetful.prepare({&measure, 1});
  EXPECT_EQ(preparations, 5);
}

TEST(Engine, AResultHoldsItsNotes) {
  const Engine engine(sample_graph());
  std::vector<Code> heard;
  const Context context{.on_note = [&](const Diagnostic& note) { heard.push_back(note.code); }};
  const Result result = engine.run(Request("similar").set("node", "3").set("k", 2), context);
  EXPECT_EQ(result.table.rows(), 2U);
  ASSERT_EQ(result.diagnostics.size(), heard.size());
  EXPECT_EQ(result.diagnostics.at(0).code, Code::default_measure);
  EXPECT_THROW(static_cast<void>(Engine().run(Request("similar"))), UsageError);
  EXPECT_THROW(static_cast<void>(engine.plan(Request("info"))), UsageError);
  const Request outside = Request("embed").set("nodes", std::vector<Node>{40});
  EXPECT_THROW(static_cast<void>(engine.run(outside)), Error);
}

// Every cell as text that keeps every bit.
Texts cells_of(const Table& table) {
  Texts cells;
  for (const Column& column : table.columns) {
    cells.push_back(column.name);
    const auto add = [&]<class Cells>(const Cells& all) {
      for (std::size_t row = 0; row < all.size(); ++row) {
        if constexpr (std::is_same_v<Cells, Texts>) {
          cells.push_back(all[row]);
        } else if constexpr (std::is_same_v<Cells, NodeColumn>) {
          cells.push_back(std::to_string(all.nodes[row]));
        } else {
          cells.push_back(std::to_string(std::bit_cast<std::uint64_t>(1.0 * all[row])));
        }
      }
    };
    std::visit(add, column.cells);
  }
  return cells;
}

// Random cuts, made by two engines that share nothing, and in a random order if they are merged.
Result in_random_parts(const Request& request, std::uint64_t seed) {
  std::mt19937_64 random(seed);
  const Plan plan = Engine(sample_graph()).plan(request);
  std::vector<std::pair<std::size_t, std::size_t>> ranges;
  for (std::size_t begin = 0; begin < plan.work.size(); begin = ranges.back().second) {
    ranges.emplace_back(begin, std::min(plan.work.size(), begin + 1 + (random() % 9)));
  }
  EXPECT_GT(ranges.size(), 1U);
  if (needs_merging(request)) std::ranges::shuffle(ranges, random);
  const std::array jobs{Engine(sample_graph()).start(plan.request),
                        Engine(sample_graph()).start(plan.request)};
  Part merged;
  for (const auto& [begin, end] : ranges) {
    merge(plan.request, merged, jobs.at(random() % 2)->part(begin, end, {}));
  }
  return finish(plan.request, std::move(merged));
}

TEST(Engine, PartsMakeUpTheWhole) {
  std::vector<Pair> pairs;
  for (Node node = 0; node < 40; ++node) pairs.push_back({node, node * 7 % 40});
  const std::vector<Request> requests{
      Request("similar").set("measure", "redd").set("k", 3),
      Request("similar").set("measure", "lre").set("top", 25),
      Request("predict").set("measure", "cn"),
      Request("score").set("measure", "aa,redd").set("pairs", pairs),
      Request("evaluate links").set("measure", "aa,l3").set("runs", 6)};
  for (const Request& request : requests) {
    SCOPED_TRACE(request.command().name);
    const Result whole = Engine(sample_graph()).run(request);
    ASSERT_GT(whole.table.rows(), 10U);
    for (std::uint64_t seed = 0; seed < 3; ++seed) {
      const Result joined = in_random_parts(request, seed);
      EXPECT_EQ(cells_of(joined.table), cells_of(whole.table));
      for (const auto& [name, detail] : whole.details) {
        EXPECT_EQ(cells_of(joined.details.at(name)), cells_of(detail)) << name;
      }
    }
  }
}

}  // namespace
}  // namespace nodekin::test
