// A request checks its values against its command's table, and survives a trip through JSON.
#include "nodekin/request.hpp"

#include <gmock/gmock.h>

#include <cmath>
#include <set>

#include "nodekin/error.hpp"

namespace nodekin::test {
namespace {

TEST(Request, TakesTextAndTypedValuesAlike) {
  Request request("similar");
  request.set("k", "7").set("min-score", 0.1).set("memory", "2GiB").set("duplicates", "MAX");
  EXPECT_EQ(request.get<std::uint64_t>("k"), 7U);
  EXPECT_EQ(request.get<double>("min-score"), 0.1);
  EXPECT_EQ(context_of(request).memory, 2ULL << 30U);
  EXPECT_EQ(read_options(request).build.duplicates, Duplicates::max);
  request.set("k", std::monostate());
  EXPECT_FALSE(request.given("k"));
  EXPECT_EQ(request.get<std::uint64_t>("k"), 10U);
  EXPECT_EQ(Request("score").set("measure", Texts{"aa,redd:d=2..3", "aa"}).get<Texts>("measure"),
            (Texts{"aa", "redd:d=2", "redd:d=3"}));
}

TEST(Request, EachChoiceHasItsMeaning) {
  const auto reading = [](const char* name, const char* choice) {
    return read_options(Request("info").set(name, choice));
  };
  EXPECT_EQ(reading("duplicates", "sum").build.duplicates, Duplicates::sum);
  EXPECT_EQ(reading("duplicates", "first").build.duplicates, Duplicates::first);
  EXPECT_EQ(reading("duplicates", "last").build.duplicates, Duplicates::last);
  EXPECT_EQ(reading("duplicates", "count").build.duplicates, Duplicates::count);
  EXPECT_EQ(reading("negative", "skip").build.negative, Negative::skip);
  EXPECT_EQ(reading("negative", "abs").build.negative, Negative::abs);
  EXPECT_EQ(reading("names", "id").naming, Naming::id);
  EXPECT_EQ(reading("names", "label").naming, Naming::label);
  EXPECT_EQ(reading("directed", "false").build.direction, Direction::undirected);
}

TEST(Request, ARefusalNamesTheOption) {
  const std::vector<std::pair<std::string, OptionValue>> wrong{
      {"k", "0"},         {"k", 2.5},          {"min-score", std::nan("")},
      {"memory", "lots"}, {"measure", "a,b"},  {"min-weight", HUGE_VAL},
      {"columns", "a"},   {"names", "number"}, {"nodes", std::vector<Pair>()},
      {"encoding", ""}};
  for (const auto& [name, value] : wrong) {
    try {
      Request("similar").set(name, value);
      ADD_FAILURE() << name;
    } catch (const UsageError& error) {
      EXPECT_EQ(error.diagnostic().code, Code::bad_usage);
      EXPECT_EQ(error.diagnostic().references().at(0).name, name);
    }
  }
  EXPECT_THROW(Request("simlar"), UsageError);
  EXPECT_THROW(Request("similar").set("kk", 1), UsageError);
  EXPECT_THROW(Request("similar").set("k", 1).set("top", 1).check(), UsageError);
  EXPECT_THROW(Request("matrix").check(), UsageError);
}

TEST(Request, ComesBackFromJson) {
  Request request("similar");
  request.set("graph", "caf\xe9 \"x\".csv").set("node", Texts{"é", "\xff"}).set("directed", false);
  request.set("seed", "18446744073709551615").set("min-score", 0.1 + 0.2);
  request.set("max-divergence", HUGE_VAL).set("columns", Texts{"a,b", "c"});
  const Request again = Request::from_json(request.to_json());
  EXPECT_EQ(again.to_json(), request.to_json());
  EXPECT_EQ(again.get<std::string>("graph"), "caf\xe9 \"x\".csv");
  EXPECT_EQ(again.get<Texts>("node"), (Texts{"é", "\xff"}));
  EXPECT_EQ(again.find<bool>("directed"), false);
  EXPECT_EQ(again.get<std::uint64_t>("seed"), 18446744073709551615U);
  EXPECT_EQ(again.get<double>("min-score"), 0.1 + 0.2);
  EXPECT_EQ(again.get<double>("max-divergence"), HUGE_VAL);
  EXPECT_THROW(Request::from_json(R"({"command": "similar", "options": {"k": 0}})"), UsageError);
  EXPECT_THROW(Request::from_json("[1"), UsageError);
  EXPECT_THROW(static_cast<void>(request.set("nodes", std::vector<Node>{1}).to_json()), UsageError);
}

TEST(Commands, EveryTableIsConsistent) {
  ASSERT_GT(commands().size(), 15U);
  for (const Command* command : commands()) {
    SCOPED_TRACE(command->name);
    std::set<std::string> keywords;
    for (const Option& row : command->options) {
      EXPECT_EQ(command->find(row.name), &row) << row.name;
      if (row.audience != Audience::command_line) {
        EXPECT_TRUE(keywords.insert(row.keyword()).second) << row.name;
      }
      if (row.default_value.index() != 0) {
        const Request request = Request(command->name).set(row.name, row.default_text());
        EXPECT_EQ(request.value(row.name).index(), row.default_value.index()) << row.name;
      }
      for (const std::string& other : row.excludes) EXPECT_NE(command->find(other), nullptr);
    }
    for (const std::string& name : command->arguments) EXPECT_NE(command->find(name), nullptr);
  }
}

}  // namespace
}  // namespace nodekin::test
