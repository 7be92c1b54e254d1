// Files that other people's programs wrote.
#include <fstream>
#include <set>

#include "formats/reading.hpp"
#include "support/shared.hpp"

namespace nodekin::test {
namespace {

using Samples = SharedData;

TEST_F(Samples, GiveTheirExpectedSizes) {
  const std::set<std::string> formats{"pajek", "gml", "graphml", "gexf", "matrixmarket", "metis"};
  std::set<std::string> seen;
  std::ifstream expected(shared("data/formats/expected.tsv"));
  for (std::string line; std::getline(expected, line);) {
    std::vector<std::string> cells;
    std::istringstream row(line);
    for (std::string cell; std::getline(row, cell, '\t');) cells.push_back(cell);
    if (!formats.contains(cells.at(1))) continue;
    SCOPED_TRACE(line);
    seen.insert(cells[1]);
    const Graph graph = read_graph(shared("data/formats/" + cells[0]));
    EXPECT_EQ(graph.directed(), !cells[2].starts_with("undirected"));
    EXPECT_EQ(graph.two_mode(), cells[2].ends_with("two-mode"));
    EXPECT_EQ(graph.nodes(), std::stoul(cells[3]));
    EXPECT_EQ(graph.build_report().self_loops, std::stoul(cells[4]));
    const Graph simple =
        read_graph(shared("data/formats/" + cells[0]),
                   {.build = {.direction = Direction::undirected, .unweighted = true}});
    EXPECT_EQ(simple.edges(), std::stoul(cells[5]));
  }
  EXPECT_EQ(seen, formats);
}

TEST_F(Samples, RealNetworksHaveTheirPublishedSizes) {
  struct Network {
    std::string path;
    Node nodes;
    std::uint64_t records;
    bool directed;
    std::string second_name;
  };
  for (const Network& network :
       std::vector<Network>{{"paper/USAI.net", 332, 2126, false, "Deadhorse"},
                            {"paper/FWFW.paj", 128, 2106, true, "Synedococcus"},
                            {"paper/LESM.gml", 77, 254, false, "Napoleon"},
                            {"paper/CELE.gml", 297, 2359, true, "51"},
                            {"large/NDwww.zip", 325'729, 1'497'135, true, "2"},
                            {"large/eatRS.zip", 23'219, 325'624, true, "!"},
                            {"large/hep-th.gml", 8361, 15'751, false, "ANDRADE, MAD"}}) {
    SCOPED_TRACE(network.path);
    const Graph graph = read_graph(shared("data/" + network.path));
    EXPECT_EQ(graph.nodes(), network.nodes);
    EXPECT_EQ(graph.build_report().records, network.records);
    EXPECT_EQ(graph.directed(), network.directed);
    EXPECT_EQ(graph.names()[1], network.second_name);
  }
}

}  // namespace
}  // namespace nodekin::test
