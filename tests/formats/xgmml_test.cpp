// XGMML, as Cytoscape writes it.
#include "formats/reading.hpp"

namespace nodekin::test {
namespace {

using testing::HasSubstr;

TEST(Xgmml, ReadsWhatCytoscapeWrites) {
  const Graph graph = from_text(R"(<?xml version="1.0" encoding="UTF-8" standalone="yes"?>
      <graph id="1" directed="1" xmlns:cy="http://www.cytoscape.org" xmlns="http://www.cs.rpi.edu/XGMML">
      <att name="networkMetadata"><rdf:RDF/></att><graphics><att name="name" value="x"/></graphics>
      <node id="7" label="a"><att name="size" value="2.5" type="real"/><att name="code" value="3" type="string"/>
        <att name="all" type="list"><att name="all" value="p"/></att><graphics><att name="z" value="1"/></graphics></node>
      <node id="8" label="group"><att><graph><node xlink:href="#7"/><node id="9" label="c"/>
        <edge source="7" target="9" cy:directed="0"/></graph></att></node>
      <edge source="7" target="8" cy:directed="1"><att name="Weight" value="4" type="integer"/></edge></graph>)");
  EXPECT_EQ(described(graph), "a group c; a>group:4 a>c c>a");
  EXPECT_EQ(attributes_of(graph), "label: 'a' 'group' 'c'; size: 2.5 nan nan; code: '3' '' ''");
  EXPECT_THAT(summary_of(graph), HasSubstr("(xgmml)"));
}

TEST(Xgmml, FollowsTheSpecificationsDefaults) {
  expect_graphs({{"<graph><node id='1' name='a'/><node id='2' name='b'/><edge source='1' "
                  "target='2' weight='3'/></graph>",
                  "a b; a-b:3"},
                 {"<graph><node label='a'/><node label='b'/><edge source='a' target='b'/></graph>",
                  "a b; a-b"}});
  expect_errors({{"<graph edgedefault='directed'><node id='a'/></graph>", "not XGMML"},
                 {"<graph><nodes><node id='a'/></nodes></graph>", "not XGMML"},
                 {"<graph><node id='a'/>\n<edge source='a' target='b'/></graph>",
                  "in:2: the edge ends at 'b'"}});
}

}  // namespace
}  // namespace nodekin::test
