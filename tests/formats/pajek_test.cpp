#include <fmt/format.h>

#include "formats/reading.hpp"
#include "io/formats.hpp"

namespace nodekin::test {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

TEST(Pajek, NeedsNoVertexLines) {
  EXPECT_EQ(outcome("*Vertices 4\n*Edges\n1 2\n2 3"), "1 2 3 4; 1-2 2-3");
}

TEST(Pajek, PoolsRelations) {
  const Graph graph = from_text("*Vertices 3\n*Arcs :1 \"x\"\n1 2\n*Arcs :2 \"y\"\n2 3");
  EXPECT_EQ(described(graph), "1 2 3; 1>2 2>3");
  EXPECT_THAT(graph.build_report().summary.text(), HasSubstr("2 relations pooled"));
  EXPECT_EQ(outcome("*Vertices 3\n*Arcs\n1: 1 2 5\n2:2 3"), "1 2 3; 1>2:5 2>3");
}

TEST(Pajek, AnEmptySectionStatesNoDirection) {
  EXPECT_EQ(outcome("*Vertices 2\n*Arcs\n*Edges\n1 2"), "1 2; 1-2");
  EXPECT_EQ(outcome("*Vertices 2\n*Arcs\n1 2\n*Edges"), "1 2; 1>2");
}

TEST(Pajek, MixesArcsAndEdgesWithoutDoubling) {
  const std::string text = "*Vertices 3\n*Arcs\n1 2 2\n*Edges\n2 3 5";
  EXPECT_EQ(outcome(text), "1 2 3; 1>2:2 2>3:5 3>2:5");
  EXPECT_EQ(outcome(text, {.build = {.direction = Direction::undirected}}), "1 2 3; 1-2:2 2-3:5");
}

TEST(Pajek, ReadsLabelsInAnyOrderAndSpelling) {
  EXPECT_EQ(outcome("*Vertices 4\n3 \"5\"x\" 0.1\n1 \"a b\" ic Red\n2 c 0 0\n4 \"&#34;&#381;&\"\n"
                    "*Edges\n1 2"),
            "a b c 5\"x \"Ž&; a b-c");
  EXPECT_EQ(outcome("*Vertices 2\n1 \"a \"b\" c\" font \"d\"\n2 \"\"\n*Edges\n1 1"),
            R"(a "b" c "";)");
  EXPECT_EQ(outcome("*Vertices 2\n1 a\n2 a\n*Edges\n1 2"), "1 2; 1-2");
}

TEST(Pajek, ToleratesTitlesCommentsCaseAndLineEnds) {
  EXPECT_EQ(outcome("My * title\r\r *VERTICES\t2 % two\r% *Arcs\r*edges\r\r\t1\t2\t3 \r"),
            "1 2; 1-2:3");
}

TEST(Pajek, TellsAWeightFromWhatElseMayFollow) {
  EXPECT_EQ(outcome("*Vertices 5\n*Arcs\n1 2 c Red\n1 3 [5-9]\n1 4 2 [1-*]\n1 5 % note"),
            "1 2 3 4 5; 1>2 1>3 1>4:2 1>5");
  for (const std::string weight : {"NaN c Red", "heavy", "1e999", "2x"}) {
    const std::string text = "*Vertices 3\n*Arcs\n1 2 2\n2 3 " + weight;
    EXPECT_THAT(outcome(text), StartsWith("in:4: the weight"));
    EXPECT_EQ(outcome(text, {.skip_missing_weights = true}), "1 2 3; 1>2:2");
  }
}

TEST(Pajek, ReadsLists) {
  EXPECT_EQ(outcome("*Vertices 4\n*Arcslist\n1 2 -3\n4\n*Edgeslist\n4 1"),
            "1 2 3 4; 1>2 1>3 1>4 4>1");
}

TEST(Pajek, ReadsMatrices) {
  const std::string text = "*Vertices 3\n*Matrix\n0 1\n2.5\n0.0 0 0\n1 0 0";
  EXPECT_EQ(outcome(text), "1 2 3; 1>2 1>3:2.5 3>1");
  EXPECT_EQ(outcome(text, {.build = {.unweighted = true}}), "1 2 3; 1>2 1>3 3>1");
  EXPECT_THAT(outcome(text + " 0"), StartsWith("in:6: the matrix has more"));
  EXPECT_THAT(outcome("*Vertices 2\n*Matrix\n0 1 1"), StartsWith("in:2: the matrix has less"));
}

TEST(Pajek, ReadsTwoModes) {
  EXPECT_EQ(outcome("*Vertices 5 2\n*Matrix\n1 0 2\n0 1 0"), "1 2 | 3 4 5; 1-3 1-5:2 2-4");
  const std::string within = "*Vertices 3 2\n*Edges\n3 1\n1 2";
  EXPECT_THAT(outcome(within), StartsWith("in:4: vertices 1 and 2 are in the same mode"));
  EXPECT_EQ(outcome(within, {.two_mode = false}), "1 2 3; 1-2 1-3");
}

TEST(Pajek, ChoosesAmongAProjectsNetworks) {
  const std::string text =
      "*Partition p\n*Vertices 2\n1\n1\n*Network first one\n*Vertices 2\n*Arcs\n1 2\n"
      "*Cluster c\n1\n*Network second\n*Vertices 3\n*Edges\n2 3\n*Vector v\n*Vertices "
      "3\n.1\n.2\n.3";
  EXPECT_THAT(outcome(text), HasSubstr("2 graphs: 1 'first one', 2 'second'; choose"));
  EXPECT_EQ(outcome(text, {.member = "first one"}), "1 2; 1>2");
  EXPECT_EQ(outcome(text, {.member = "2"}), "1 2 3; 2-3");
  EXPECT_THAT(outcome(text, {.member = "3"}), HasSubstr("--member"));
}

TEST(Pajek, NamesEachFault) {
  for (const auto& [text, message] : std::vector<std::pair<std::string, std::string>>{
           {"*Vertices 2\n*Arcs\n1 3", "in:3: expected a node number from 1 to 2, but found '3'"},
           {"*Vertices 2\n*Arcs\n0 1", "in:3: expected a node number"},
           {"*Vertices 2\n*Arcs\n1 18446744073709551617", "in:3: expected a node number"},
           {"*Vertices 2\n*Arcs\n1", "found the end of the line"},
           {"*Vertices 2\n1 \"a", "in:2: the label has no closing quote"},
           {"*Vertices 2\n1 a\n1 b", "in:3: vertex 1 is listed twice"},
           {"*Vertices 2\n*Events\nAE 1 2", "in:2: '*Events' is not supported"},
           {"*Vertices many", "in:1: expected the number of vertices"},
           {"*Vertices 2 3", "the first mode is larger"},
           {"*Network n\n*Arcs\n1 2", "in:2: links come here without"},
           {"*Partition p\n*Vertices 1\n1", "holds no graph"},
           {"*Vertices 99999999999", "more than the limit"},
           {"*Vertices 1000000000", "of memory"}}) {
    EXPECT_THAT(outcome(text), HasSubstr(message));
  }
}

// Long enough to be cut into pieces, of which only a later one has a weight.
TEST(Pajek, PiecesGiveOneResultAndTheFirstErrorOnAnyThreads) {
  constexpr Node nodes = 100'000;
  std::string text = fmt::format("*Vertices {}\r\n*Arcs\r\n", nodes);
  for (Node node = 1; node < nodes; ++node) {
    text += fmt::format("{} {}{}\r\n", node, node + 1, node == 50'000 ? " 7" : "");
  }
  for (const unsigned threads : {1, 3}) {
    const Graph graph = io::read_graph_from_memory(text, "in", {}, {.threads = threads});
    ASSERT_EQ(graph.edges(), nodes - 1);
    for (Node node = 0; node + 1 < nodes; ++node) {
      ASSERT_EQ(graph.out().targets[node], node + 1);
      ASSERT_EQ(graph.out().weight(node), node == 49'999 ? 7 : 1);
    }
  }
  for (Node line = 0; line < nodes; ++line) text += "bad line\r\n";
  EXPECT_THAT(outcome(text), StartsWith("in:100002: "));
}

}  // namespace
}  // namespace nodekin::test
