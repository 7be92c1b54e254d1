// The attributes of nodes, and what else holds for all the formats that declare their nodes.
#include <fmt/format.h>

#include <array>
#include <cmath>

#include "core/random.hpp"
#include "formats/reading.hpp"

namespace nodekin::test {
namespace {

using testing::HasSubstr;

TEST(Attributes, KeepTheirDeclaredTypes) {
  const std::string expected = "age: 7 3; code: '12' ''";
  EXPECT_EQ(attributes_of(from_text(R"(<graphml>
      <key id="a" for="node" attr.name="age" attr.type="int"><default>7</default></key>
      <key id="b" for="node" attr.name="code" attr.type="string"/><key id="c" for="node" attr.name="unused"/>
      <graph><node id="x"><data key="b">12</data></node><node id="y"><data key="a">3</data></node></graph></graphml>)")),
            expected);
  EXPECT_EQ(attributes_of(from_text(R"(<gexf><graph><attributes class="node">
      <attribute id="0" title="age" type="float"><default>7</default></attribute><attribute id="1" title="code" type="string"/>
      </attributes><nodes><node id="x"><attvalues><attvalue for="1" value="12"/></attvalues></node>
      <node id="y"><attvalues><attvalue for="0" value="3"/></attvalues></node></nodes></graph></gexf>)")),
            expected);
  EXPECT_EQ(
      attributes_of(from_text(
          R"(graph [ node [ id 1 age 7 code "12" graphics [ x 1 ] ] node [ age NP.INT64(3) id 2 ] ])")),
      expected);
  EXPECT_EQ(
      attributes_of(from_text(
          R"({"nodes":[{"id":1,"age":7,"code":"12"},{"id":2,"age":3.0,"code":null,"x":[1]}],"links":[]})")),
      expected);
}

TEST(Attributes, AreTextIfANumberWouldLoseSomething) {
  EXPECT_EQ(
      attributes_of(from_text(
          "graph { a [p=007 q=9007199254740993 r=1 s=NaN t=\"\xe9\"] b [p=1 q=1 r=x s=0.5] }")),
      "p: '007' '1'; q: '9007199254740993' '1'; r: '1' 'x'; s: nan 0.5; t: '\\xe9' ''");
}

TEST(Attributes, CannotMakeASmallFileQuadratic) {
  std::string text = "graph {";
  for (int node = 0; node < 3000; ++node) text += fmt::format(" {0} [a{0}=1]", node);
  const Graph graph = from_text(text + "}");
  EXPECT_EQ(graph.node_set().attributes.size(), 100);
  EXPECT_THAT(summary_of(graph), HasSubstr("2,900 node attributes left out"));
}

TEST(DeclaredEdges, AreArcsBothWaysUnderDirected) {
  for (const char* text :
       {"*Vertices 3\n*Edges\n1 2\n3 2", "graph { 1 -- 2; 3 -- 2 }",
        "<graphml><graph edgedefault='undirected'><node id='1'/><node id='2'/><node id='3'/>"
        "<edge source='1' target='2'/><edge source='3' target='2'/></graph></graphml>",
        "%%MatrixMarket matrix coordinate pattern symmetric\n3 3 2\n2 1\n3 2"}) {
    EXPECT_EQ(outcome(text, {.build = {.direction = Direction::directed}}),
              "1 2 3; 1>2 2>1 2>3 3>2")
        << text;
  }
}

TEST(DeclaredEdges, ASymmetricGeneralMatrixIsUndirected) {
  const std::string start = "%%MatrixMarket matrix coordinate real general\n2 2 2\n1 2 2\n2 1 ";
  EXPECT_EQ(outcome(start + "2"), "1 2; 1-2:2");
  EXPECT_EQ(outcome(start + "3"), "1 2; 1>2:2 2>1:3");
}

// Each format is its opening, a line for a node {0}, what follows the nodes, a line for an arc from
// {0} to {1} of weight {2}, and its end.
TEST(DeclaredEdges, EveryFormatGivesTheSameRandomGraph) {
  const std::vector<std::array<std::string, 5>> layouts{
      {"digraph {", "{0};", "", "{0} -> {1} [weight={2}];", "}"},
      {"<graph directed='1'>", "<node id='{0}'/>", "",
       "<edge source='{0}' target='{1}' weight='{2}'/>", "</graph>"},
      {"dl n=20 format=edgelist1 data:\n", "", "", "{0} {1} {2}\n", ""},
      {R"({"directed":true,"nodes":[)", R"({{"id":{0}}},)", R"(],"links":[)",
       R"({{"source":{0},"target":{1},"weight":{2}}},)", "]}"},
      {R"({"directed":true,"elements":{"nodes":[)", R"({{"data":{{"id":"{0}"}}}},)",
       R"(],"edges":[)", R"({{"data":{{"source":{0},"target":{1},"weight":{2}}}}},)", "]}}"},
      {R"([{"nodes":[)", R"({{"id":{0}}},)", R"(]},{"edges":[)",
       R"({{"s":{0},"t":{1},"v":{{"weight":{2},"directed":true}}}},)", "]}]"},
  };
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    const auto written = [&](const std::array<std::string, 5>& layout) {
      std::string text = layout[0];
      for (int node = 1; node <= 20; ++node) text += fmt::format(fmt::runtime(layout[1]), node);
      if (text.ends_with(',')) text.pop_back();
      text += layout[2];
      Random random(seed);
      for (int arc = 0; arc < 100; ++arc) {
        const std::array ends{1 + random.below(20), 1 + random.below(20)};
        text +=
            fmt::format(fmt::runtime(layout[3]), ends[0], ends[1], std::exp(9 * random.normal()));
      }
      if (text.ends_with(',')) text.pop_back();
      return text + layout[4];
    };
    const std::string expected =
        described(from_text(written({"*Vertices 20\n*Arcs\n", "", "", "{0} {1} {2}\n", ""})));
    for (const auto& layout : layouts) EXPECT_EQ(outcome(written(layout)), expected) << layout[0];
  }
}

TEST(OtherFormats, AreNamedWithAWayToConvertThem) {
  expect_errors({
      {"*Node data\nID kind\na x\n*Tie data\nfrom to\na b\n", "VNA; open it in Gephi"},
      {"nodedef>name VARCHAR\na\nedgedef>node1,node2\n", "GDF; open it in Gephi"},
      {"c a comment\np edge 2 1\ne 1 2\n", "DIMACS; keep only its edges"},
      {"LEDA.GRAPH\nstring\nint\n", "read_leda"},
      {"<?xml version='1.0'?>\n<gxl><graph/></gxl>", "gxl2gv"},
      {"<?xml version='1.0'?>\n<other/>", "XML, but not GraphML"},
      {"<!DOCTYPE html>\n<html>", "a web page"},
      {"version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 1\n", "git lfs pull"},
  });
  expect_errors({{"# a\nb\n", "Read_Lgl"}}, "in.lgl");
  expect_graphs({{"c p\np edge\n", "c edge p; c-p edge-p"}});
}

}  // namespace
}  // namespace nodekin::test
