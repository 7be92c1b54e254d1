// Node-link JSON, Cytoscape.js and CX.
#include "formats/reading.hpp"

namespace nodekin::test {
namespace {

using testing::HasSubstr;

TEST(NodeLink, ReadsItsVariations) {
  expect_graphs({
      {R"({"directed":true,"multigraph":false,"graph":{},"nodes":[{"id":1},{"id":0},{"id":7}],
           "edges":[{"weight":2.5,"source":1,"target":0}]})",
       "1 0 7; 1>0:2.5"},
      {R"({"links":[{"source":"a","target":"b","value":2}],"nodes":[{"id":"a"},{"id":"b"}]})",
       "a b; a-b:2"},
      {R"({"nodes":[{"id":[0,0]},{"id":[0,1]}],"links":[{"source":[0,0],"target":[0,1]}]})",
       "(0, 0) (0, 1); (0, 0)-(0, 1)"},
      // By position, as in D3 3 and NetworkX 1.
      {R"({"nodes":[{"name":"a"},{"name":"b"},{"name":"c"}],"links":[{"source":0,"target":2}]})",
       "a b c; a-c"},
      {R"({"nodes":[{"name":"1"},{"name":"2"},{"name":"0"}],"links":[{"source":0,"target":1}]})",
       "1 2 0; 1-2"},
      {R"({"nodes":[{"id":"a"},{"id":"b"}],"links":[{"source":1,"target":0}]})", "a b; a-b"},
      {R"({"nodes":[{"name":"a"},{"name":"a"},{}],"links":[{"source":1,"target":2}]})",
       "0 1 2; 1-2"},
      {R"({"nodes":[{"id":5,"name":"a"},{"id":6,"name":"b"}],"links":[{"source":"a","target":"b"}]})",
       "a b; a-b"},
      // Ids under another key are no positions, although they would fit as such.
      {R"({"nodes":[{"ID":1},{"ID":2},{"ID":3}],"links":[{"source":1,"target":2}]})", "1 2 3; 1-2"},
      {R"({"nodes":[{"node_id":1,"name":"a"},{"node_id":2,"name":"b"},{"node_id":3,"name":"c"}],
           "links":[{"source":1,"target":2}]})",
       "a b c; a-b"},
      // After a simulation, D3 holds the nodes themselves in the links.
      {R"({"nodes":[{"id":"a"},{"id":"b"}],"links":[{"source":{"id":"a","x":1},"target":{"id":"b"}}]})",
       "a b; a-b"},
      {R"({"nodes":["a","b"],"edges":[{"from":"a","to":"b"}]})", "a b; a-b"},
      {R"([{"source":"a","target":"b"},{"source":"c","target":"a","weight":"3"}])",
       "a b c; a-b a-c:3"},
      {R"({"options":{"type":"mixed"},"nodes":[{"key":"a"},{"key":"b"},{"key":"c"}],"edges":[
           {"source":"a","target":"b","attributes":{"weight":2}},{"source":"b","target":"c","undirected":true}]})",
       "a b c; a>b:2 b>c c>b"},
      {R"({"graph":{"directed":true,"nodes":{"1":{"label":"a"},"2":{"label":"b"}},
           "edges":[{"source":"1","target":"2"}]}})",
       "a b; a>b"},
      {R"({"nodes":[{"id":"\u00e9"}],"links":[]})", "é;"},
  });
}

TEST(NodeLink, ReadsPythonsConstantsButNotInsideStrings) {
  const Graph graph = from_text(
      R"({"nodes":[{"id":"NaN \" NaN","x":NaN},{"id":"b","x":2,"y":-Infinity}],"links":[]})");
  EXPECT_EQ(described(graph), "NaN \" NaN b;");
  EXPECT_EQ(attributes_of(graph), "x: nan 2; y: '' '-inf'");
}

TEST(Json, IsNeverTakenForAnEdgeList) {
  const std::string links = R"([{"source": "a", "target": "b"}])";
  EXPECT_EQ(outcome("// saved\n" + links), "a b; a-b");
  EXPECT_EQ(outcome("/* saved */" + links, {}, "in.json"), "a b; a-b");
  expect_errors({{"links = " + links, "in.json:1: the JSON is not well formed"}}, "in.json");
}

TEST(Json, NamesEachFault) {
  const std::string nodes = R"({"nodes":[{"id":"a"},{"id":"b"}],)";
  expect_errors({
      {nodes + "\n\"links\":[{\"source\":\"a\",\"target\":\"z\"}]}", "in:2: the edge ends at 'z'"},
      {nodes + R"("links":[{"source":"a"}]})", "has no target"},
      {nodes + R"("links":[{"source":0,"target":2}]})", "no node has that id"},
      {nodes + R"("links":[{"source":"a","target":"b","weight":null}]})", "the weight is missing"},
      {nodes + R"("links":[{"source":"a","target":"b","weight":NaN}]})", "the weight is missing"},
      {nodes + R"("directed":"maybe","links":[]})", "'directed' must be"},
      {nodes + R"("adjacency":[[{"id":"b"}],[]]})", "not node-link"},
      {nodes + R"("edges":[["a","b"]]})", "not node-link"},
      {nodes + "\n\"links\":[", "in:2: the JSON is not well formed"},
      {nodes + "\"links\":[", "cut short"},
      {nodes + "\"links\":[]}\n{}", "in:2: the JSON is not well formed"},
      {nodes + "\"links\":[],\"x\":\"\xe9\"}", "--encoding"},
      {R"({"nodes":[{"id":1},{"id":"1"}],"links":[]})", "declared twice"},
      {R"({"nodes":[{"id":"1"},{"id":"2"},{"id":"0"}],"links":[{"source":0,"target":1}]})",
       "ids or their positions"},
      {std::string(50'000, '['), "deeper than the limit of 100"},
  });
}

TEST(CytoscapeJs, ReadsItsVariations) {
  expect_graphs({
      {R"({"format_version":"1.0","data":{"name":"n"},"elements":{"nodes":[
           {"data":{"id":"61","SUID":61,"name":"a"},"position":{"x":1}},{"data":{"id":"62","name":"b","source":"x"}}],
           "edges":[{"data":{"id":"63","source":"61","target":"62","weight":2}}]}})",
       "a b; a-b:2"},
      {R"([{"data":{"id":"e","source":"a","target":"b"}},{"data":{"id":"a"}},
           {"group":"nodes","data":{"id":"b","source":"x","target":"y"}}])",
       "a b; a-b"},
      {R"({"elements":[{"data":{"id":"a"}},{"data":{"id":"b"}},{"data":{"source":"a","target":"b"}}]})",
       "a b; a-b"},
      {R"({"nodes":[{"data":{"id":"a"}},{"data":{"id":"b"}}],"edges":[{"data":{"source":"a","target":"b"}}]})",
       "a b; a-b"},
      // NetworkX takes `id` from an attribute of that name, but its edges still give the node.
      {R"({"data":[],"directed":true,"multigraph":false,"elements":{"nodes":[
           {"data":{"id":1,"value":0,"name":"a"}},{"data":{"id":0,"value":1,"name":"b"}}],
           "edges":[{"data":{"source":0,"target":1}}]}})",
       "a b; a>b"},
  });
}

TEST(Cx, JoinsFragmentsAndAttributes) {
  const Graph graph = from_text(R"([{"numberVerification":[{"longNumber":281474976710655}]},
      {"edgeAttributes":[{"po":[5,6],"n":"weight","v":"2.5","d":"double"},{"po":6,"n":"directed","v":"true","d":"boolean"}]},
      {"edges":[{"@id":5,"s":0,"t":1,"i":"binds"}]},{"nodes":[{"@id":0,"n":"a","r":"x:1"}]},
      {"nodeAttributes":[{"po":1,"n":"size","v":"3","d":"integer"},{"po":1,"n":"code","v":"3"},{"po":1,"n":"all","v":["p"]}]},
      {"nodes":[{"@id":1,"n":"b"},{"@id":2,"n":"c"}]},{"edges":[{"@id":6,"s":1,"t":2}]},
      {"status":[{"error":"","success":true}]}])");
  EXPECT_EQ(described(graph), "a b c; a>b:2.5 b>a:2.5 b>c:2.5");
  EXPECT_EQ(attributes_of(graph),
            "name: 'a' 'b' 'c'; represents: 'x:1' '' ''; size: nan 3 nan; code: '' '3' ''");
}

TEST(Cx, ResolvesTheAliasesAndDefaultsOfVersion2) {
  const Graph graph =
      from_text(R"([{"CXVersion":"2.0","hasFragments":false},{"attributeDeclarations":[{
      "nodes":{"name":{"d":"string","a":"n"},"size":{"d":"integer","v":7}},"edges":{"weight":{"d":"double","a":"w","v":4}}}]},
      {"nodes":[{"id":0,"x":1,"v":{"n":"a"}},{"id":1,"v":{"n":"b","size":1}},{"id":2,"v":{"n":"c"}}]},
      {"edges":[{"id":0,"s":0,"t":1,"v":{"w":2}},{"id":1,"s":1,"t":2}]}])",
                {.format = "cx2"});
  EXPECT_EQ(described(graph), "a b c; a-b:2 b-c:4");
  EXPECT_EQ(attributes_of(graph), "size: 7 1 7; name: 'a' 'b' 'c'");
}

TEST(Cx, ReadsOneNetworkOfACollection) {
  const std::string text = R"([{"nodes":[{"@id":0,"n":"a"},{"@id":1,"n":"b"},{"@id":2,"n":"c"}]},
      {"edges":[{"@id":3,"s":0,"t":1},{"@id":4,"s":1,"t":2}]},
      {"edgeAttributes":[{"po":4,"n":"weight","v":"2","s":8},{"po":4,"n":"weight","v":"3","s":9}]},
      {"cyNetworkRelations":[{"c":8,"name":"whole"},{"c":9,"name":"part"}]},
      {"cySubNetworks":[{"@id":8,"nodes":"all","edges":"all"},{"@id":9,"nodes":[1,2],"edges":[4]}]}])";
  EXPECT_THAT(outcome(text), HasSubstr("2 graphs: 1 'whole', 2 'part'"));
  EXPECT_EQ(outcome(text, {.member = "1"}), "a b c; a-b b-c:2");
  EXPECT_EQ(outcome(text, {.member = "part"}), "b c; b-c:3");
  expect_errors({{R"([{"nodes":[]},{"status":[{"success":false,"error":"timeout"}]}])",
                  "failed: 'timeout'"}});
}

}  // namespace
}  // namespace nodekin::test
