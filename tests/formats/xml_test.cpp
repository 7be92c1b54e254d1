#include "io/graph_formats/xml.hpp"

#include <fmt/format.h>

#include "formats/reading.hpp"

namespace nodekin::test {
namespace {

using testing::HasSubstr;

// An undirected graph of the nodes a, b and c, with the rest from line 2.
std::string graphml(const std::string& rest, const std::string& keys = {}) {
  return fmt::format(
      "<graphml>{}<graph edgedefault='undirected'><node id='a'/><node id='b'/>"
      "<node id='c'/>\n{}</graph></graphml>",
      keys, rest);
}

TEST(GraphMl, UsesAKeysDefault) {
  EXPECT_EQ(
      outcome(graphml("<edge source='a' target='b'/>"
                      "<edge source='b' target='c'><data key='d'> 4\n</data></edge>",
                      "<key id='d' for='edge' attr.name='weight'><default>2.5</default></key>")),
      "a b c; a-b:2.5 b-c:4");
}

TEST(GraphMl, JoinsKeysOfOneNameAndIgnoresOtherScopes) {
  EXPECT_EQ(outcome(graphml(
                "<edge source='a' target='b'><data key='d0'>2</data></edge>"
                "<edge source='b' target='c'><data key='d1'>.<!-- -->5</data></edge>"
                "<edge source='a' target='c'/>",
                "<key id='d0' for='edge' attr.name='weight'/><key id='d1' attr.name='Weight'/>"
                "<key id='d2' for='node' attr.name='weight'><default>9</default></key>")),
            "a b c; a-b:2 a-c b-c:0.5");
}

TEST(GraphMl, FlattensNestedGraphsAndMixesDirections) {
  EXPECT_EQ(
      outcome(graphml("<edge source='a' target='e'/><edge source='b' target='c' directed='true'/>"
                      "<node id='d'><graph edgedefault='directed'><node id='e'/>"
                      "<edge source='d' target='e'/></graph></node>")),
      "a b c d e; a>e b>c d>e e>a");
}

TEST(GraphMl, FindsLabelsUnderAnyPrefix) {
  EXPECT_EQ(outcome(R"(<?xml version="1.0"?><!-- <x> --><!DOCTYPE graphml SYSTEM "absent.dtd">
    <g:graphml xmlns:g="g"><g:key id="k" for="node" attr.name="label"/><g:graph>
    <g:node id="n0"><g:data key="k">R&amp;<![CDATA[<D>]]></g:data></g:node>
    <g:node id="n1"><g:data key="y"><y:ShapeNode><y:NodeLabel>Zo&#235;<y:LabelModel/>
    </y:NodeLabel></y:ShapeNode></g:data></g:node>
    <g:edge source="n0" target="n1"/></g:graph></g:graphml>)"),
            "R&<D> Zoë; R&<D>-Zoë");
}

TEST(GraphMl, BelievesItsDeclaredEncodingOrTheOption) {
  const std::string text = "<?xml version='1.0' encoding='ISO-8859-1'?>" +
                           graphml("<node id='\xe9'/><edge source='a' target='\xe9'/>");
  EXPECT_EQ(outcome(text), "a b c é; a-é");
  EXPECT_EQ(outcome(text, {.encoding = "latin1"}), "a b c é; a-é");
}

TEST(GraphMl, ChoosesAmongGraphs) {
  const std::string text =
      graphml("</graph><graph id='two'><node id='x'/><node id='y'/><edge source='x' target='y'/>");
  EXPECT_THAT(outcome(text), HasSubstr("2 graphs"));
  EXPECT_EQ(outcome(text, {.member = "two"}), "x y; x-y");
}

TEST(GraphMl, ReadsADocumentLongEnoughToBeParsedAside) {
  EXPECT_EQ(outcome(graphml("<!--" + std::string(io::Xml::longest_direct_parse, ' ') +
                            "--><edge source='a' target='b'/>")),
            "a b c; a-b");
}

TEST(GraphMl, NamesEachFault) {
  std::string deep;
  for (int level = 0; level < 50'000; ++level) deep += "<a>";
  for (int level = 0; level < 50'000; ++level) deep += "</a>";
  for (const auto& [text, message] : std::vector<std::pair<std::string, std::string>>{
           {graphml("<edge source='a' target='z'/>"), "in:2: the edge ends at 'z'"},
           {graphml("<edge source='a' target='b' directed='maybe'/>"), "in:2: directed must be"},
           {graphml("<edge source='a' target='b'><data key='weight'/></edge>"),
            "in:2: the weight is missing"},
           {graphml("<hyperedge/>"), "in:2: hyperedges"},
           {graphml("<locator href='other.graphml'/>"), "in:2: a locator is not followed"},
           {graphml("<node id='d'>"), "in:2: the XML is not well formed"},
           {graphml("").substr(0, 60), "cut short"},
           {graphml("") + graphml(""), "in:2: a second XML document"},
           {graphml(deep), "in:2: elements nest deeper"},
           {"<graphml/>", "holds no graph"},
           {"<!DOCTYPE graphml [<!ENTITY e SYSTEM 'other.txt'>]>" + graphml("<node id='&e;'/>"),
            "in:1: declared XML entities are not expanded"}}) {
    EXPECT_THAT(outcome(text), HasSubstr(message));
  }
  EXPECT_THAT(outcome(graphml(""), {.format = "gexf"}), HasSubstr("expected <gexf>"));
}

std::string gexf(const std::string& start, const std::string& edges) {
  return fmt::format(
      "<gexf>{}<nodes><node id='1' label='a'/><node id='2' label='b'><nodes>"
      "<node id='3' label='c'/></nodes></node></nodes><edges>{}</edges></graph></gexf>",
      start, edges);
}

TEST(Gexf, IsUndirectedUnlessItSays) {
  const std::string edges =
      "<edge source='2' target='1' weight='2.0'/><edge source='2' target='3' type='mutual'/>";
  EXPECT_EQ(outcome(gexf("<graph>", edges)), "a b c; a-b:2 b-c");
  EXPECT_EQ(outcome(gexf("<graph defaultedgetype='directed'>", edges)), "a b c; b>a:2 b>c c>b");
}

TEST(Gexf, ReadsWeightsFromAttributesAndPeriodsAsRepeats) {
  const std::string text = gexf(
      "<graph mode='dynamic'><attributes class='edge'><attribute id='0' title='Weight'>"
      "<default>7</default></attribute></attributes>",
      "<edge source='1' target='2' weight='1'><attvalues><attvalue for='0' value='2' start='1'/>"
      "<attvalue for='0' value='3' start='2'/></attvalues></edge><edge source='2' target='3'/>");
  EXPECT_EQ(outcome(text), "a b c; a-b:5 b-c:7");
  EXPECT_EQ(outcome(text, {.build = {.duplicates = Duplicates::last}}), "a b c; a-b:3 b-c:7");
}

}  // namespace
}  // namespace nodekin::test
