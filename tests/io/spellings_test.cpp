// Ids that look different and are one node, and ids that look alike and may be several.
#include "io/reading.hpp"

namespace nodekin::test {
namespace {

TEST(Spellings, OfOneNameAreOneNode) {
  expect_readings({
      {"source,target,weight\nZo\u00eb,a,1\nZoe\u0308,a,2\nZoe\u0308,Zog,4",
       "Zog-Zo\u00eb:4 Zo\u00eb-a:3"},
      {"source,target\nZoe\u0308,a", "Zoe\u0308-a"},
      {"source,target\n\u1112\u1161\u11ab,a\n\ud55c,b", "a-\ud55c b-\ud55c"},
      {"user,item\ne\u0301,\u00e9\n\u00e9,x", "\u00e9-x \u00e9-\u00e9'"},
      {"source,target\nx\u00b2,x2", "x2-x\u00b2"},
  });
}

TEST(Spellings, FindTheNodeEitherWay) {
  const Graph graph = graph_from("source,target\nZoe\u0308,Ren\u00e9e");
  const std::vector<std::string> names{"Rene\u0301e", "Zo\u00eb", "Zoe\u0308"};
  EXPECT_THAT(find_nodes(graph, names), testing::ElementsAre(0, 1, 1));
}

TEST(Ids, InTwoNotationsAreOneIfAllAreIntegers) {
  expect_readings({
      {"source,target\n1,2.0\n2,10.0", "1-2 2-10"},
      {"100000,5\n6,1e+05", "5-100000 6-100000"},
      {"source,target\n1.0,2.0", "1.0-2.0"},
      {"source,target\n1,1.0\n1,1.5", "1-1.0 1-1.5"},
      {"user,item\n1,1.0", "1-1.0"},
  });
}

TEST(RoundedIds, AreRefusedUnlessKept) {
  expect_errors({{"source,target\n1,2\n1.23457E+11,2", "file:3: the id '1.23457E+11' has been"},
                 {"user,item\n-1.23456789012346e+18,a", "rounded"},
                 {"source,target\n1.2345678901234568E18,a", "rounded"}});
  expect_readings({{"source,target\n2310009E13,1e+12", "1e+12-2310009E13"}});
  expect_readings({{"source,target\n2E+19,a", "2E+19-a"}}, {.missing_node = MissingNode::keep});
}

}  // namespace
}  // namespace nodekin::test
