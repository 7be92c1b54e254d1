#include "io/reading.hpp"
#include "support/shared.hpp"

namespace nodekin::test {
namespace {

using RealFiles = SharedData;

TEST_F(RealFiles, EverySampleHasItsExpectedCounts) {
  const TextTable samples = read_table(shared("data/formats/expected.tsv"));
  ASSERT_GE(samples.rows.size(), 32U);
  for (const auto& row : samples.rows) {
    SCOPED_TRACE(row[0]);
    const std::string path = shared("data/formats/" + row[0]);
    if (row[1] == "matlab-v5") {
      EXPECT_THAT(result_or_error([&] { return spelled_out(read_graph(path)); }),
                  is_error("MATLAB"));
      continue;
    }
    const Graph graph = read_graph(path);
    EXPECT_EQ(graph.directed(), row[2] == "directed" || row[2] == "mixed");
    EXPECT_EQ(graph.two_mode(), row[2].ends_with("two-mode"));
    EXPECT_EQ(graph.nodes(), std::stoul(row[3]));
    EXPECT_EQ(graph.build_report().self_loops, std::stoul(row[4]));
    EXPECT_EQ(graph.undirected({}).targets.size() / 2, std::stoul(row[5]));
  }
}

TEST_F(RealFiles, TheLargeOnesHaveTheirPublishedCounts) {
  for (const auto& [file, nodes, records, directed] : {
           std::tuple{"NDwww.zip", 325'729U, 1'497'135U, true},
           {"email-Enron.txt.gz", 36'692, 367'662, false},
           {"eatRS.zip", 23'219, 325'624, true},
           {"hep-th.gml", 8'361, 15'751, false},
           {"wiki-Vote.txt", 7'115, 103'689, true},
           {"soc-sign-bitcoinotc.csv.gz", 5'881, 35'592, false},
       }) {
    const Graph graph = read_graph(shared("data/large/") + file);
    EXPECT_EQ(std::tuple(graph.nodes(), graph.build_report().records, graph.directed()),
              std::tuple(nodes, records, directed))
        << file;
  }
}

TEST_F(RealFiles, TheTwelveNetworksHaveThePapersSizes) {
  const TextTable manifest = read_table(shared("data/paper/manifest.tsv"));
  const TextTable sizes = read_table(shared("expected/table3-statistics.tsv"));
  ASSERT_EQ(manifest.rows.size(), 12U);
  for (const auto& row : manifest.rows) {
    SCOPED_TRACE(row[0]);
    const std::string path = shared("data/paper/" + row[1]);
    EXPECT_EQ(read_graph(path).directed(), row[2] == "directed");
    const Graph graph = read_graph(path, {.build = {.direction = Direction::undirected}});
    const auto size = std::ranges::find(sizes.rows, row[0], [](auto& cells) { return cells[0]; });
    ASSERT_NE(size, sizes.rows.end());
    EXPECT_EQ(graph.nodes(), std::stoul(size->at(1)));
    EXPECT_EQ(graph.edges(), std::stoul(size->at(2)));
  }
}

}  // namespace
}  // namespace nodekin::test
