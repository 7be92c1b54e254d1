// A graph with its predicted links, as GraphML.
#include "formats/reading.hpp"
#include "formats/scratch.hpp"
#include "nodekin/write.hpp"

namespace nodekin::test {
namespace {

using testing::HasSubstr;

class GraphmlWriting : public Scratch {
 protected:
  std::string written(const Table& links) {
    Output output(path("out"));
    write_graphml(output, links);
    output.commit();
    return contents(path("out"));
  }
};

Table links_of(const Graph& graph, Buffer<Node> sources, Buffer<Node> targets) {
  return {{{"source", NodeColumn{graph, std::move(sources)}},
           {"target", NodeColumn{graph, std::move(targets)}}}};
}

TEST_F(GraphmlWriting, ReadsBackWithItsAttributesAndEachLinkOnce) {
  const Graph graph = from_text(R"(graph { "<a&\"" [size=0.1 kind="x
y"] b c "<a&\"" -- b [weight=2.5] b -- c })");
  Table links = links_of(graph, {0, 2}, {2, 0});
  links.columns.push_back({"rank", Buffer<std::uint32_t>{2, 1}});
  links.columns.push_back({"score", Buffer<double>{0.25, 0.75}});
  const std::string text = written(links);
  const Graph back = from_text(text);
  EXPECT_EQ(described(back), R"(<a&" b c; <a&"-b:2.5 <a&"-c b-c)");
  EXPECT_EQ(attributes_of(back), "label: '<a&\"' 'b' 'c'; " + attributes_of(graph));
  EXPECT_EQ(outcome(text, {.columns = {"source", "target", "score"}}),
            R"(<a&" b c; <a&"-b <a&"-c:0.75 b-c)");
  EXPECT_THAT(text, HasSubstr(R"(<edge source="b" target="c"><data key="predicted">false</data>)"));
  EXPECT_THAT(
      text,
      HasSubstr(R"(<edge source="c" target="&#60;a&#38;&#34;"><data key="predicted">true</data>)"));
}

TEST_F(GraphmlWriting, KeepsBothArcsOfADirectedPair) {
  EXPECT_EQ(outcome(written(links_of(from_text("digraph { a -> b; c }"), {0, 2}, {2, 0}))),
            "a b c; a>b a>c c>a");
}

TEST_F(GraphmlWriting, NumbersTheNodesWhereTheSidesShareNames) {
  NodeSet nodes{.sides = {0, 0, 1}};
  for (const char* name : {"1", "2\x01", "1"}) nodes.names.push_back(name);
  const Graph graph = build_graph(nodes, {.sources = {0}, .targets = {2}});
  const Graph back =
      from_text(written(links_of(graph, {1}, {2})), {.two_mode = true, .naming = Naming::id});
  EXPECT_EQ(described(back), "n0 n1 | n2; n0-n2 n1-n2");
  EXPECT_EQ(attributes_of(back), "label: '1' '2\\x01' '1'; bipartite: 0 0 1");
}

TEST_F(GraphmlWriting, RefusesATableThatIsNoListOfLinks) {
  EXPECT_THROW(written({{{"score", Buffer<double>{1}}}}), UsageError);
}

}  // namespace
}  // namespace nodekin::test
