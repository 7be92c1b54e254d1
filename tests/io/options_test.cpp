// The options that overrule a guess, or keep a period.
#include "io/questions.hpp"

namespace nodekin::test {
namespace {

TEST(Options, OverruleEachStage) {
  expect_readings({{"a,b c,d", "a,b-c,d"}}, {.separator = "space"});
  expect_readings({{"a b:c,d", "a b-c,d"}}, {.separator = ":"});
  expect_readings({{"a,b\nb,c", "b-c"}}, {.header = true});
  expect_readings({{"source,target\na,b", "a-b source-target"}}, {.header = false});
  expect_readings({{"x y\n\ny z\nfrom to\na b", "a-b"}}, {.skip_rows = 3});
  expect_errors({{"Title\na b\nb c", "file:1: an edge needs two ends"}}, {.skip_rows = 0});
  expect_errors({{"*Vertices 2\n*Edges\n1 2", "--no-header is for edge lists"}}, {.header = false});
  EXPECT_THROW(graph_from("a b", {.separator = "--"}), UsageError);
}

TEST(Options, TheFilesNameDecidesNothing) {
  for (const char* name : {"u.data", "list.adjlist"}) {
    EXPECT_EQ(spelled_out(io::read_graph_from_memory("1 2 7 9\n2 3 8 9", name)), "1-2:7 2-3:8");
  }
}

TEST(Period, KeepsTheRowsWithinItAndTheirNodes) {
  constexpr std::string_view dates =
      "source,target,date\na,b,2023-12-31\nb,c,2024-01-31T18:00\nc,d,2024-02-01";
  constexpr std::string_view milliseconds =
      "a b 1703980800000\nb c 1706724000000\nc d 1706745600000";
  for (const std::string_view text : {dates, milliseconds}) {
    expect_readings({{text, "b-c:1"}}, {.since = "2024-01-01", .until = "2024-01-31"});
    expect_readings({{text, "b-c:1 c-d:1"}}, {.since = "2024"});
    expect_readings({{text, "a-b:1"}}, {.until = "2024-01-31T17:59"});
    expect_errors({{text, "no row falls in that period"}}, {.since = "2025"});
  }
  constexpr std::string_view years = "source,target,year\na,b,2001\nb,c,2005";
  expect_readings({{years, "b-c:1"}}, {.since = "2005"});
  expect_errors({{years, "give a number"}, {"a b", "Choose one with --time"}},
                {.since = "2005-01-01"});
  EXPECT_THROW(graph_from(dates, {.since = "soon"}), UsageError);
  EXPECT_THROW(graph_from(dates, {.since = "2024", .until = "2023"}), UsageError);

  constexpr std::string_view gaps = "source,target,date\na,b,2024-01-01\nb,c,\nc,d,2024-02-01";
  expect_errors({{gaps, "--missing-time skip"}}, {.since = "2024"});
  EXPECT_EQ(graph_from(gaps, {.skip_missing_times = true}).build_report().events.times.size(), 2U);
}

TEST(Period, IsInTheUnitOfTheTimesOrRefused) {
  for (const std::string_view zeros : {"000000", "000000000"}) {
    const auto text = fmt::format("from,to,time\na,b,1703980800{0}\nb,c,1706724000{0}", zeros);
    expect_readings({{text, "b-c:1"}}, {.since = "2024-01-01"});
  }
  constexpr std::string_view days = "from,to,date\na,b,20230131\nb,c,20250301";
  expect_readings({{days, "b-c:1"}}, {.since = "20240101"});
  expect_readings({{days, "a-b:1 b-c:1"}}, {.since = "0"});
  expect_errors({{days, "another unit"}, {"from,to,date\na,b,45000", "another unit"}},
                {.since = "2025"});
  expect_errors({{"from,to,date\na,b,2023-01-31", "another unit"}}, {.since = "20240201"});
  expect_errors({{"from,to,year\na,b,2025", "another unit"}}, {.until = "20240201"});
  expect_errors({{"from,to,date\na,b,20230131093000", "give a number"},
                 {"from,to,date\na,b,2024-01-01 10:00 AM", "neither a number nor a date"}},
                {.since = "2024-01-01"});
}

}  // namespace
}  // namespace nodekin::test
