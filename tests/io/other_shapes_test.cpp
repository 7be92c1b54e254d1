// Delimited text that is no edge list.
#include "io/questions.hpp"

namespace nodekin::test {
namespace {

TEST(Matrix, ReadsLabelledAndBareOnes) {
  expect_readings({
      {",b,a,c\nb,0,2,0\na,2,0,1\nc,0,1,0", "b-a:2 a-c:1"},
      {"name;a;b\nb;0;0\na;NA;0,5", "a>b:0.5"},
      {"\"a\" \"b\"\n\"a\" 0 1\n\"b\" 1 0", "a-b"},
      {",0,1,2\n0,,1,\n1,,,1\n2,,,", "0>1 1>2"},
      {"name,a,b,Total\na,0,2,2\nb,2,0,2\nTotal,2,2,4", "a-b:2"},
      {",x,y,z\nann,1,0,1\nbob,0,0,1", "ann-x ann-z bob-z y"},
      {"0 1 0 0\n1 0 1 0\n0 1 0 0\n0 0 0 0", "1-2 2-3 4"},
  });
  expect_readings({{",1,2,3\n1,0,2,0\n2,1,0,0", "1-2':2 2-1':1 3"}}, {.format = "matrix"});
  expect_errors({{"0 1 1\n1 0 1\n1 1 0", "try: --from matrix\ntry: --from edgelist"},
                 {",A,B\na,0,1\nb,1,0", "spelled differently"},
                 {",a,b\na,0,1\nb,1", "file:3: the row has 1 value"},
                 {",a,b\na,0,1\nb,x,0", "file:3: the cell 'x'"}});
}

TEST(Matrix, ReadsACrossTableThatLacksSomeRowsAndColumns) {
  expect_readings({{"prey,fox,hare\ngrass,0,3\nhare,2,0", "hare>fox:2 grass>hare:3"},
                   {"prey,fox,hare\ngrass,,3\nhare,2,", "hare>fox:2 grass>hare:3"}});
  constexpr std::string_view visits = "species,w,x,y,z\na,1,,,1\nb,,1,1,";
  expect_errors({{visits, "--from matrix"}});
  expect_readings({{visits, "a-w a-z b-x b-y"}}, {.format = "matrix"});
}

TEST(Matrix, NamesRowsWithoutLabelsAsItsColumns) {
  expect_readings({
      {"ann,bo,cy\n0,1,0\n0,0,1\n1,0,0", "ann>bo bo>cy cy>ann"},
      {"V1;V2;V3\n1;0,5;0\n0,5;1;2\n0;2;1", "V1-V2:0.5 V2-V3:2"},
      {"x1,x2,c,d,e\n0,1,0,0,0\n1,0,0,0,0\n0,0,0,0,0\n0,0,0,0,1\n0,0,0,1,0", "x1-x2 c d-e"},
      {"source,target,weight\n0,1,2\n1,0,3\n2,3,0", "0-1:5 2 3"},
  });
  expect_errors({{",a,b,c,Note\na,0,1,0,seen\nb,1,0,1,seen\nc,0,1,0,seen", "the cell 'seen'"},
                 {",a,b,c\na,,x,x\nb,x,,x\nc,x,x,", "the cell 'x'"}});
  EXPECT_EQ(
      reading_of("a,b,c\nFalse,True,False\nFalse,False,True\nTrue,False,False", {.header = true}),
      "a>b b>c c>a");

  // A row that is lost below the sampled ones would give every later row another's name.
  std::string text = "n0";
  for (int node = 1; node < 500; ++node) text += fmt::format(",n{}", node);
  const std::string row = fmt::format("\n{}", fmt::join(std::vector(500, 0), ","));
  for (int node = 1; node < 500; ++node) text += row;
  EXPECT_THAT(reading_of(text), is_error("500 columns but 499 rows"));
  EXPECT_EQ(graph_from(text + row).nodes(), 500U);
}

TEST(Matrix, WithNumberedRowsIsNoEdgeList) {
  constexpr std::string_view square = ",V1,V2,V3\n1,0,1,1\n2,1,0,0\n3,1,0,0";
  expect_readings(
      {{square, "V1-V2 V1-V3"}, {",V1,V2,V3\n1,1,2,5\n2,2,3,6\n3,3,4,7", "1-2:5 2-3:6 3-4:7"}});
  expect_readings({{",V1,V2,V3\n1,1,2,3\n2,2,3,1\n3,3,1,2", "1-2:3 1-3:2 2-3:1"},
                   {"user,1,2,3\n1,0,1,1\n2,1,0,0\n3,1,0,0", "1-2 1-3"}});
  EXPECT_EQ(offers("user,1,2\n1,5,0\n2,4,3").front(), "1-1':5 2-1':4 2-2':3");
  expect_readings({{square, "1-V2 1-V3 2-V1 3-V1"}}, {.two_mode = true});
  for (const std::string corner : {"user", ""}) {
    EXPECT_THAT(offers(corner + ",7,8,9\n1,5,0,3\n2,4,0,0\n3,0,1,0"),
                testing::ElementsAre("1-7:5 1-9:3 2-7:4 3-8:1"));
  }
  EXPECT_THAT(offers("user,7,8,9\na,5,0,3\nb,4,0,0\nc,0,1,0"),
              testing::ElementsAre("a-7:5 a-9:3 b-7:4 c-8:1"));
  EXPECT_THAT(offers(",x,y,z\n1,1,0,0\n2,1,1,0\n3,0,0,1\n4,0,0,1"),
              testing::ElementsAre("1-x 2-x 2-y 3-z 4-z"));
}

TEST(AdjacencyList, TakesAColonAfterTheNode) {
  expect_readings({
      {"a: b c\nb: c d\nc: d e", "a-b a-c b-c b-d c-d c-e"},
      {"a:b,c\nb:c\nc:d,e,a", "a>b a>c b>c c>a c>d c>e"},
      {"x:1,a,b,c\ny:2,b\nz:3", "x:1>a x:1>b x:1>c y:2>b z:3"},
      {"GO:1,a\nGO:2,a\nGO:3,b", "GO:1-a GO:2-a GO:3-b"},
  });
}

TEST(AdjacencyList, ReadsGephisAndNetworkXs) {
  expect_readings(
      {{"a;b\nb;c;d\ne", "a>b b>c b>d e"},
       {"#-c\n# GMT Mon Jan  1 00:00:00 2024\n# \n0 1 2\n1 2\n2\n10", "0-1 0-2 1-2 10"}});
  expect_readings({{"1 2 3\n2 3", "1-2 1-3 2-3"}}, {.format = "adjlist"});
}

}  // namespace
}  // namespace nodekin::test
