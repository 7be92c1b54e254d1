// Graphviz's DOT.
#include "formats/reading.hpp"

namespace nodekin::test {
namespace {

using testing::HasSubstr;

TEST(Dot, FollowsTheGrammar) {
  expect_graphs({
      {"digraph{a->b->c;d}", "a b c d; a>b b>c"},
      {"/* x */ Strict Graph \"g\" {\n# 1 \"f\"\n a--b // c--d\n rankdir=LR; graph [x=1] }",
       "a b; a-b"},
      {"digraph {\n graph [bb=\"0,0\"];\n node [label=\"\\N\"];\n a:p:n -> b:s }", "a b; a>b"},
      {"graph { {a b} -- subgraph s {c; {d}} }", "a b c d; a-c a-d b-c b-d"},
      {"graph { subgraph s {a} b -- subgraph s {c} }", "a b c; a-b b-c"},
      {"digraph { a, b -> c [weight=2][color=red;] }", "a b c; a>c:2 b>c:2"},
      {"graph { 1--2 -- -3.5 -- .5 [weight=1e-05] }",
       "1 2 -3.5 .5; 1-2:1e-05 2--3.5:1e-05 -3.5-.5:1e-05"},
      {"graph { \"a\\\"b\" -- \"c\" + \"d\" -- \"e\\\nf\" -- \"g\\\\\" }",
       "a\"b cd ef g\\\\; a\"b-cd cd-ef ef-g\\\\"},
      {"graph { a -- \"node\" -- <x<b>y</b>> -- Zoë; \"a\" }",
       "a node x<b>y</b> Zoë; a-node node-x<b>y</b> x<b>y</b>-Zoë"},
      {"graph { 0 [label=\"&eacute;\"] 1 [label=b] 0 -- 1 };\n", "é b; é-b"},
      {"graph { a [label=<<b>x</b>>] b [label=\"<f0> y|z\"] a -- b }", "a b; a-b"},
  });
}

TEST(Dot, DefaultsApplyToWhatFollowsInTheirScope) {
  const Graph graph = from_text(R"(graph { a -- b; edge [weight=2]; node [size=1]; b -- c
      { edge [weight=3]; node [size=5]; c -- d } d -- e; e -- a [weight=""]; c [size=9] })");
  EXPECT_EQ(described(graph), "a b c d e; a-b a-e b-c:2 c-d:3 d-e:2");
  EXPECT_EQ(attributes_of(graph), "size: nan nan 9 5 1");
}

TEST(Dot, ARepeatedEdgeIsANewOneUnlessTheGraphIsStrictOrItsKeyIsTheSame) {
  expect_graphs(
      {{"graph { a -- b [weight=2]; b -- a [weight=3] }", "a b; a-b:5"},
       {"strict graph { a -- b [weight=2]; b -- a [weight=3]; a -- b }", "a b; a-b:3"},
       {"strict digraph { a -> b [weight=2]; b -> a [weight=3] }", "a b; a>b:2 b>a:3"},
       {"graph { a -- b [key=0 weight=2] a -- b [key=1 weight=4] a -- b [key=0 weight=3] }",
        "a b; a-b:7"}});
}

TEST(Dot, ChoosesAmongGraphsAndSaysWhatItIgnores) {
  const std::string two = "graph x { a -- b } digraph y { c -> d [dir=back] }";
  EXPECT_THAT(outcome(two), HasSubstr("2 graphs: 1 'x', 2 'y'"));
  EXPECT_EQ(outcome(two, {.member = "y"}), "c d; c>d");
  EXPECT_THAT(summary_of(from_text(two, {.member = "2"})), HasSubstr("'dir' ignored"));
  EXPECT_THAT(summary_of(from_text("graph { a -- b [weight=0] }")), HasSubstr("--unweighted"));
  EXPECT_EQ(outcome("graph theory\ntheory graph2\n"),
            "graph graph2 theory; graph-theory graph2-theory");
}

TEST(Dot, NamesEachFault) {
  std::string many = "{";
  for (int node = 0; node < 50'000; ++node) many += " " + std::to_string(node);
  expect_errors({
      {"graph {\n a -> b }", "in:2: a digraph's edges are written ->"},
      {"digraph {\n a -> b", "cut short"},
      {"digraph {\n a-b -> c }", "in:2: expected a name, but found '-'"},
      {"digraph {\n \"a -> b }", "in:2: the string or comment"},
      {"digraph { a /* b }", "does not end"},
      {"digraph { a -> b\n [weight=x] }", "in:2: the weight 'x'"},
      {"digraph { a -> b } c", "expected 'graph'"},
      {"digraph " + std::string(50'000, '{'), "deeper than the limit of 100"},
      {"digraph {" + many + "} -> " + many + "}}", "more than the limit"},
  });
}

}  // namespace
}  // namespace nodekin::test
