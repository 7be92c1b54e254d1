// Edge lists long enough to be cut into pieces and to take the fast path.
#include <cmath>
#include <map>

#include "core/random.hpp"
#include "io/reading.hpp"

namespace nodekin::test {
namespace {

// Names of every kind, so that rows alternate between the fast and the general reader.
std::vector<std::string> mixed_rows(char separator, std::string_view quote) {
  Random random(1);
  const auto name = [&] {
    const std::uint64_t number = random.below(3000);
    const std::array forms{fmt::format("{}", number),
                           fmt::format("0{}", number),
                           fmt::format("{}", number * 3331),
                           fmt::format("{}", number << 40U),
                           fmt::format("{}é{}", number, number),
                           fmt::format("a_long_name_{}", number)};
    return fmt::format("{0}{1}{0}", quote, forms.at(random.below(forms.size())));
  };
  std::vector<std::string> rows(20'000);
  for (std::string& row : rows) {
    const std::string source = name();
    const std::string target = name();
    row = fmt::format("{1}{0}{2}{0}{3}", separator, source, target, std::exp(9 * random.normal()));
  }
  return rows;
}

TEST(EdgeList, IsTheSameOnEveryPathOrderAndThreadCount) {
  const std::string expected =
      reading_of(fmt::format("{}", fmt::join(mixed_rows(',', "\""), "\n")));
  ASSERT_GT(expected.size(), 500'000U);
  for (const auto& [separator, end, threads] :
       {std::tuple{',', "\n", 1U}, {'\t', "\r\n", 2U}, {' ', "\n\n", 7U}, {';', "\r", 3U}}) {
    auto rows = mixed_rows(separator, "");
    Random(threads).shuffle(rows);
    EXPECT_TRUE(reading_of(fmt::format("{}", fmt::join(rows, end)), {}, {.threads = threads}) ==
                expected)
        << threads;
  }
}

TEST(EdgeList, HasTheEdgesThatSplittingEachRowGives) {
  const auto rows = mixed_rows(',', "");
  std::map<std::pair<std::string, std::string>, double> expected;
  for (const std::string& row : rows) {
    const std::size_t first = row.find(',');
    const std::size_t second = row.rfind(',');
    const std::pair ends(row.substr(0, first), row.substr(first + 1, second - first - 1));
    if (ends.first != ends.second) expected[ends] += std::stod(row.substr(second + 1));
  }
  const Graph graph = graph_from(fmt::format("{}", fmt::join(rows, "\n")),
                                 {.build = {.direction = Direction::directed}});
  ASSERT_EQ(graph.edges(), expected.size());
  const Adjacency& arcs = graph.out();
  for (Node node = 0; node < graph.nodes(); ++node) {
    for (Offset entry = arcs.offsets[node]; entry < arcs.offsets[node + 1]; ++entry) {
      ASSERT_DOUBLE_EQ(arcs.weights[entry],
                       expected.at({std::string(graph.names()[node]),
                                    std::string(graph.names()[arcs.targets[entry]])}));
    }
  }
}

TEST(EdgeList, CutsOutsideQuotesAndReportsTheFirstError) {
  std::string text = "source,target,note,weight\n";
  const std::string row = "a,b,\"" + std::string(500, '\n') + "x,y,z,1\",1\n";
  for (int count = 0; count < 2000; ++count) text += row;
  EXPECT_EQ(reading_of(text, {}, {.threads = 7}), "a-b:2000");

  text.clear();
  for (int line = 1; line <= 200'000; ++line) text += line < 43'000 ? "1 2 3\n" : "1 2 x\n";
  EXPECT_THAT(reading_of(text, {}, {.threads = 7}), is_error("file:43000:"));
}

}  // namespace
}  // namespace nodekin::test
