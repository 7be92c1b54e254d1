#include "formats/reading.hpp"

namespace nodekin::test {
namespace {

using testing::HasSubstr;

// A graph of the nodes 1, 2 and 3, with the rest from line 2.
std::string with(const std::string& rest) {
  return "graph [ node [ id 1 ] node [ id 2 ] node [ id 3 ]\n" + rest + " ]";
}

TEST(Gml, NeedsNoLabelsAndAllowsRepeats) {
  EXPECT_EQ(outcome("graph [ node [ id 1 ] node [ id 2 ] edge [ source 1 target 2 ] "
                    "edge [ source 1 target 2 ] ]"),
            "1 2; 1-2");
}

TEST(Gml, KeepsTheDeclaredOrderWhereverThingsStand) {
  EXPECT_EQ(outcome("Creator \"x [ y\" # ]\rGraph[edge[target \"b\" source -7]node[id b "
                    "graphics[id 5 label \"no\" line[x 1]]]Node[ID -7]directed 1]"),
            "b -7; -7>b");
}

TEST(Gml, DecodesLabels) {
  EXPECT_EQ(outcome(R"(graph [ node [ id 1 label "Z&ouml;&#235;&#x1F600; &quot;#&amp;lt;" ]
                               node [ id 2 label "R&D; &#xd800;&yuml;" ] edge [ source 1 target 1 ] ])"),
            "Zöë😀 \"#&lt; R&D; &#xd800;ÿ;");
}

TEST(Gml, TakesNamesWhereLabelsRepeat) {
  const auto labelled = [](const std::string& second) {
    return outcome(R"(graph [ node [ id 1 name "a" label "x" ] node [ id 2 name "b" label )" +
                   second + " ] edge [ source 1 target 2 ] ]");
  };
  EXPECT_EQ(labelled("y"), "x y; x-y");
  EXPECT_EQ(labelled("x"), "a b; a-b");
}

TEST(Gml, ChoosesOneWeightForTheWholeGraph) {
  EXPECT_EQ(outcome(with("edge [ source 1 target 2 value 4 ]")), "1 2 3; 1-2:4");
  EXPECT_EQ(outcome(with("edge [ source 1 target 2 value \"friend\" ]")), "1 2 3; 1-2");
  const Graph both = from_text(
      with("edge [ source 1 target 2 value 4 ] edge [ source 2 target 3 value 5 weight +2.E1 ]"));
  EXPECT_EQ(described(both), "1 2 3; 1-2 2-3:20");
  EXPECT_THAT(both.build_report().summary.text(), HasSubstr("1 edge without a weight taken as 1"));
}

TEST(Gml, OffersAnotherAttributeAsTheWeight) {
  const std::string text = with("edge [ id 9 source 1 target 2 Flow 4 ]");
  EXPECT_THAT(from_text(text).build_report().summary.text(),
              HasSubstr("--columns source,target,Flow"));
  EXPECT_EQ(outcome(text, {.columns = {"source", "target", "Flow"}}), "1 2 3; 1-2:4");
  EXPECT_THAT(outcome(text, {.columns = {"source", "target", "x"}}), HasSubstr("no edge has"));
}

TEST(Gml, SkipsABadWeightOnlyIfAsked) {
  const std::string text = with(
      "edge [ source 1 target 3 weight NAN ] edge [ source 1 target 2 directed 1 weight 2 ] "
      "edge [ source 2 target 3 weight 3 ]");
  EXPECT_THAT(outcome(text), HasSubstr("in:2: the weight 'NAN'"));
  EXPECT_EQ(outcome(text, {.skip_missing_weights = true}), "1 2 3; 1>2:2 2>3:3 3>2:3");
  EXPECT_EQ(outcome(text, {.build = {.unweighted = true}}), "1 2 3; 1>2 1>3 2>3 3>1 3>2");
}

TEST(Gml, TakesSidesFromNodesOrElseFromEnds) {
  const std::string edges = "edge [ source 1 target 2 ] edge [ source 2 target 3 ]";
  const std::string sided =
      "graph [ node [ id 1 bipartite 0 ] node [ id 3 type 0 ] node [ id 2 type 1 ] ";
  EXPECT_EQ(outcome(sided + edges + "]"), "1 3 2; 1-2 3-2");
  EXPECT_EQ(outcome(sided + edges + "]", {.two_mode = true}), "1 3 | 2; 1-2 3-2");
  EXPECT_EQ(outcome(with("edge [ source 1 target 3 ]"), {.two_mode = true}), "1 2 | 3; 1-3");
  EXPECT_THAT(outcome(with(edges), {.two_mode = true}), HasSubstr("'2' and '3' are linked"));
}

TEST(Gml, ChoosesAmongGraphs) {
  const std::string text =
      with("edge [ source 1 target 2 ]") + with("name b edge [ source 2 target 3 ]");
  EXPECT_THAT(outcome(text), HasSubstr("2 graphs: 1 (no name), 2 'b'"));
  EXPECT_EQ(outcome(text, {.member = "b"}), "1 2 3; 2-3");
}

TEST(Gml, NamesEachFault) {
  std::string deep;
  for (int level = 0; level < 1000; ++level) deep += "a [ ";
  for (const auto& [rest, message] : std::vector<std::pair<std::string, std::string>>{
           {"edge [ source 1 target 4 ]", "in:2: the edge ends at '4', but no node has that id"},
           {"edge [ source 1 ]", "in:2: the edge has no target"},
           {"edge [ source 1 source 2 target 3 ]", "in:2: 'source' is given twice"},
           {"node [ label \"x\" ]", "in:2: the node has no id"},
           {"node [ id 2 ]", "in:2: node '2' is declared twice"},
           {"node [ id 4", "cut short"},
           {"node [ id ]", "in:2: 'id' has no value"},
           {"node [ id 4 label \"x ]", "in:2: the string has no closing quote"},
           {R"(node [ id 4 label "a \"b\"" ])", "in:2: expected a key"},
           {"directed 2", "in:2: 'directed' must be 0 or 1"},
           {"]", "in:2: expected a key, but found ']'"},
           {deep, "in:2: lists nest deeper"}}) {
    EXPECT_THAT(outcome(with(rest)), HasSubstr(message));
  }
}

TEST(Gml, AnEdgeListMaySpeakOfAGraph) {
  EXPECT_EQ(outcome("% graph [ draft ]\ngraph tree\ntree path"),
            "graph path tree; graph-tree path-tree");
}

}  // namespace
}  // namespace nodekin::test
