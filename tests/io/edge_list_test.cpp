#include <algorithm>

#include "io/limits.hpp"
#include "io/reading.hpp"

namespace nodekin::test {
namespace {

using testing::HasSubstr;

TEST(EdgeList, AvoidsTheUsualFaults) {
  expect_readings({
      {"a c\nb c\na a", "a-c b-c"},
      {"a x\na x\na y\nb x\nb y", "a-x a-y b-x b-y"},
      {"a b 0\nb c 1", "a b-c:1"},
      {"10 30\n20 30\n20 40", "10-30 20-30 20-40"},
      {"3 1\n2 1", "1-2 1-3"},
      {"4294967297 7\n1 7", "1-7 7-4294967297"},
      {"a x#1\nb x#2", "a-x#1 b-x#2"},
      {"\xef\xbb\xbf"
       "a,c\r\nb,c\r\na,d\r\n",
       "a-c a-d b-c"},
      {"from,to\na,b", "a-b"},
      {"ann,bob\nbob,cy", "ann-bob bob-cy"},
      {"userId,movieId,rating\n1,1,4\n1,2,5\n2,1,3", "1-1':4 1-2':5 2-1':3"},
      {"id,timestamp,sender,receiver,amount\n1,1700000000,a,b,5", "a>b:5"},
      {"protein1 protein2 neighborhood combined_score\np q 0 700\nq p 0 700", "p-q:700"},
  });
  expect_errors({{"a,x,2\nb,x,", "file:2: the weight is missing; --missing-weight skip"}});
  EXPECT_EQ(graph_from("a c\nb c\na a").build_report().self_loops, 1U);
  EXPECT_EQ(graph_from("a x\na x\na y\nb x\nb y").build_report().duplicates, 1U);
}

TEST(EdgeList, GivesOneGraphHoweverItIsSaved) {
  for (const std::string_view text : {
           "a b 1.5\nb c 2\n",
           "  a \t b  1.5 \r\n\r\n b c\t2 # note\r\n",
           "a\t\tb\t\t1.5\nb\t\tc\t\t2",
           "a b 1,5\nb c 2",
           "a\tb\t1.5\nb c 2",
           "a,b,1.5\rb,c,2\r",
           "a, b, 1.5,\n,,,\nb, c, +2e0,\n",
           "a|b|1.5\nb|c|2",
           "a;b;1,5\nb;c;2",
           "sep=;\nsource;target;weight\na;b;1,5\nb;c;2",
           "\"a\",\"b\",\"1,5\"\n\"b\",\"c\",\"2\"",
           "% by hand\n# in May\na b 1.5\n# more\nb c 2",
           "# source target weight\na b 1.5\nb c 2",
           "#node1\tnode2\tfusion\tcombined_score\na\tb\t0\t1.5\nb\tc\t0\t2",
           "WEIGHT,Target ,Source\n1.5,b,a\n2,c,b",
           "strength,target,source\n1.5,b,a\n2,c,b",
           "u,v,w\na,b,1.5\nb,c,2",
           "Source ID,Target ID,Note,Amount (EUR)\na,b,\"x,\ny\",1.5\nb,c,,2",
           "Flows,,\n,,\nsource,target,weight\na,b,1.5\nb,c,2\nTotal,,3.5\n",
           "Flows from here to there\n\nsource target weight\na b 1.5\nb c 2",
           "Flows\nu,v,w\na,b,1.5\nb,c,2",
           "source,target,weight\na,b,1.5\nsource,target,weight\nb,c,2",
           ",source,target,weight\n0,a,b,1.5\n1,b,c,2",
           ",u,v,w\n0,a,b,1.5\n7,b,c,2",
           ",0,1,2\n0,a,b,1.5\n1,b,c,2",
           "0,1,2\na,b,1.5\nb,c,2",
           "\"\",\"V1\",\"V2\",\"V3\"\n\"1\",\"a\",\"b\",1.5\n\"2\",\"b\",\"c\",2",
           "\"from\" \"to\" \"weight\"\n\"1\" \"a\" \"b\" 1.5\n\"2\" \"b\" \"c\" 2",
           "a b {'weight': 1.5, 'colour': 'red'}\nb c {'weight': np.float64(2.0)}",
           "a,b,{'kind': 1, 'weight': 1.5}\nb,c,{'weight': 2}",
           "Source,Target,Type,Id,Label,Weight\na,b,Undirected,0,,1.5\nb,c,Undirected,1,,2",
       }) {
    EXPECT_EQ(reading_of(text), "a-b:1.5 b-c:2") << text;
  }
}

TEST(EdgeList, KeepsNamesAsTheyAre) {
  expect_readings({
      {"007 7\n7 -2\n10 18446744073709551617", "-2-7 007-7 10-18446744073709551617"},
      {"9 10\n9 x", "10-9 9-x"},
      {"NA,null\nZoë,NA", "NA-Zoë NA-null"},
      {"New York\tLos Angeles\nSmith, J\tNew York", "Los Angeles-New York New York-Smith, J"},
      {"Smith, J;Doe, K\nDoe, K;Roe, L", "Doe, K-Roe, L Doe, K-Smith, J"},
      {"\"a \"\"b\"\"\",\"c,d\"\n\"Al\" Y,e", R"("Al" Y-e a "b"-c,d)"},
      {"sp|P1|A sp|P2|B", "sp|P1|A-sp|P2|B"},
      {"#cats #dogs\n# note\n#dogs #pets", "#cats-#dogs #dogs-#pets"},
      {"source,target\n#cats,ann\nann,bob", "#cats-ann ann-bob"},
      {"source,target\n'=1+1,''@a\n'b,-1", "'@a-=1+1 'b--1"},
      {"source\ttarget\n'=1\tb", "'=1-b"},
      {"n1 n2\nn2 n3", "n1-n2 n2-n3"},
      {"nodeA,nodeB\nnodeB,nodeC", "nodeA-nodeB nodeB-nodeC"},
      {"gene_a,gene_b\nTP53,MDM2", "MDM2-TP53"},
      {"go from\nfrom to", "from-go from-to"},
  });
}

TEST(EdgeList, KnowsTheHeadersOfFoodWebsAndTheLike) {
  expect_readings({
      {"predator,prey\nfox,hare\nhare,grass", "fox>hare hare>grass"},
      {"Resource;Consumer;flow\nhare;fox;2\ngrass;hare;3", "grass>hare:3 hare>fox:2"},
      {"site,predator_name,prey_name,count\nA,fox,hare,2", "fox>hare:2"},
      {"plant,pollinator\nrose,bee", "bee-rose"},
      {"from,to,winner,loser\na,b,x,y", "a-b"},
      {"host,winner\nwinner,prey", "host-winner prey-winner"},
  });
  expect_readings({{"predator,prey\nfox,hare", "hare>fox"}}, {.columns = {"prey", "predator"}});
}

TEST(EdgeList, PointsOutWhatMayBeASlip) {
  EXPECT_THAT(graph_from("u,v\na,b").build_report().summary.text(),
              HasSubstr("no header: 'u v' is an edge"));
  EXPECT_THAT(graph_from("ann,Bob\nbob,cy").build_report().summary.text(),
              HasSubstr("alike as 'Bob' and 'bob'"));
  EXPECT_THAT(graph_from("1,2.0\n2,3.5").build_report().summary.text(), HasSubstr("'2' and '2.0'"));
  EXPECT_THAT(graph_from("ann,bob").build_report().summary.text(),
              testing::Not(HasSubstr("alike")));
}

TEST(EdgeList, TakesNoRowNumberForAnEndOrAWeight) {
  expect_readings({
      {"X,V1,V2\n1,a,b\n2,b,c", "a-b b-c"},
      {"from,to,edge_id\na,b,1\nb,c,2", "a-b b-c"},
      {"from,to,year\na,b,2001\nb,c,2005", "a-b b-c"},
      {"from to\n1 a b\n2 b c", "a-b b-c"},
      {"from\tto\tweight\n1\ta\tb\t5\n2\tb\tc\t2", "a-b:5 b-c:2"},
      {"id,friend,weight\n1,2,5\n2,3,2", "1-2:5 2-3:2"},
      {"id,club,visits\n1,a,5\n2,a,2", "1-a:5 2-a:2"},
  });
  expect_readings({{"id,u,v\n1,5,6\n2,6,7", "5-6 6-7"},
                   {"id,who,whom\n1,a,b\n2,b,c", "a-b b-c"},
                   {"w,who,whom\n2.5,a,b\n2,b,c", "a-b:2.5 b-c:2"}});
  expect_errors({{"id,one,two\n1,5,6\n2,6,7", "try: --columns one,two"}});
  expect_errors({{"from to\n1 5 6\n2 6 7", "R's row names"}}, {.columns = {"from", "to"}});
  EXPECT_EQ(io::read_graph_from_memory("1 pp 2\n2 pp 3", "net.sif", {}, {}).nodes(), 3);

  EXPECT_THAT(graph_from("0,1\n5,6").build_report().summary.text(),
              HasSubstr("no header: '0 1' is an edge"));
}

TEST(EdgeList, AsksAboutWhatWouldPassForOne) {
  std::string indexed;
  std::string path;
  for (int row = 0; row < 12; ++row) {
    indexed += fmt::format("{},{},{}\n", row, row / 4, 20 + row);
    path += fmt::format("{},{},{}\n", row, row + 1, 20 + row);
  }
  expect_errors(
      {{indexed, "try: --columns 2,3"},
       {"a,0,1,0,0\nb,1,0,1,0\nc,0,1,0,1\nd,0,0,1,0", "labels on one side only"},
       {"0,1,2,3,4\n0,1,0,0,0\n1,0,1,0,0\n0,1,0,1,0\n0,0,1,0,1\n0,0,0,1,0", "on one side only"},
       {"0 0 1 1 2 3\n1 2 2 3 4 4", "transposed"},
       {"c roads\np sp 3 2\na 1 2 5\na 2 3 4", "DIMACS"}});
  EXPECT_EQ(graph_from(indexed, {.columns = {"1", "2", "3"}}).edges(), 11U);
  EXPECT_EQ(graph_from(path).edges(), 12U);
  EXPECT_THROW(io::read_graph_from_memory("# a\nb 2\n# b\nc 1", "net.lgl", {}, {}), Error);
}

TEST(EdgeList, SkipsRulesAndFooters) {
  for (const std::string_view text : {
           "source\ttarget\n------\t------\na\tb\nb\tc",
           "who whom\n--- ----\na b\nb c",
           "| source | target |\n|---|---|\n| a | b |\n| b | c |",
           " source | target \n--------+--------\n a | b\n b | c\n(2 rows)\n",
           "a b\nb c\n(2 rows)",
           "source,target\r\na,b\r\nb,c\r\n,\r\nExported in May,\r\n",
       }) {
    EXPECT_EQ(reading_of(text), "a-b b-c") << text;
  }
  expect_readings({{"1 2\n2 3\n\nMade today", "1-2 2-3"},
                   {"1 2\n\n2 3", "1-2 2-3"},
                   {"id,from,to\n1,a,b\n2,a,b\n\n,b,c", "a-b b-c"}});
  EXPECT_THAT(graph_from("a,b\nb,c\n\nBy Ann, 2024").build_report().summary.text(),
              HasSubstr("the last row, 'By Ann, 2024', is an edge"));
}

TEST(EdgeList, HeedsEachKnownHeading) {
  expect_readings({
      {"users,items,ratings\n1,1,4", "1-1':4"},
      {"user_id,book_id,rating\n1,1,4", "1-1':4"},
      {"source,target,Edge Weight,colour\na,b,2,red", "a-b:2"},
  });
  expect_readings({{"target,regulator,w\na,b,2", "b>a:2"},
                   {"gene,source,w\na,b,2", "b>a:2"},
                   {"follower,user,w\na,b,2", "a>b:2"}},
                  {.build = {.direction = Direction::directed}});
}

TEST(EdgeList, TakesDirectionAndModesFromTheFile) {
  expect_readings({
      {"% asym posweighted\n% 2 2 2\n1 2 3\n2 1 3", "1>2:3 2>1:3"},
      {"% bip unweighted\n1 1\n2 1\n1 3", "1-1' 1-3 2-1'"},
      {"# Directed graph\n1\t2\n2\t3", "1>2 2>3"},
      {"# Directed graph\n1\t2\n2\t1", "1-2"},
      {"payee,payer\na,b", "b>a"},
      {"Source,Target,Type\na,b,Directed\nb,c,Undirected", "a>b b>c c>b"},
      {"1::1::5::978300760\n1::2::3::978302109", "1-1':5 1-2:3"},
      {"a b {}\nb c {}", "a-b b-c"},
      {"a b {}\nb c {'weight': 3}", "a-b:1 b-c:3"},
      {"source,target,colour\na,b,red", "a-b"},
      {"source\ttarget\trank\tscore\tdivergence\na\tb\t1\t0.5\t2", "a-b:0.5"},
  });
  expect_readings({{"1 1\n1 2", "1-1' 1-2"}}, {.two_mode = true});
  expect_readings({{"user,item\n1,2\n2,3", "1-2 2-3"}}, {.two_mode = false});
}

TEST(EdgeList, ReadsTimes) {
  const Graph log = graph_from(
      "date,from,to\n1970-01-02,a,b\n1970/1/1 01:00,b,a\n2024-02-29T12:00:00.5+05:30,a,b\n7,b,c");
  EXPECT_EQ(spelled_out(log), "a>b:2 b>a:1 b>c:1");
  EXPECT_EQ(log.build_report().events.times, (Buffer<double>{86400, 3600, 1709188200.5, 7}));
  EXPECT_EQ(graph_from("% sym unweighted\n1 2 1 50").build_report().events.times,
            Buffer<double>{50});
  expect_readings({{"a b 5\na b 9", "a-b:2"}}, {.time_column = "3"});

  constexpr std::string_view doubtful = "date,from,to\n01/02/2024,a,b\n02/02/2024,b,a";
  EXPECT_EQ(reading_of(doubtful), "a>b:1 b>a:1");
  EXPECT_TRUE(graph_from(doubtful).build_report().events.times.empty());
  EXPECT_THAT(graph_from(doubtful).build_report().summary.text(), HasSubstr("times not kept"));
  expect_errors({{doubtful, "file:2: the time '01/02/2024'"},
                 {"date,from,to\n2023-02-29,a,b", "file:2: the time"}},
                {.time_column = "date"});
}

TEST(EdgeList, SettlesDecimalMarksFromTheWholeColumn) {
  expect_readings({
      {"a;b;1.234\nb;c;0,5", "a-b:1234 b-c:0.5"},
      {"a;b;1,234\nb;c;12\u00a0345,5", "a-b:1.234 b-c:12345.5"},
      {"a,b,\"1,234\"\nb,c,0.5", "a-b:1234 b-c:0.5"},
  });
  expect_errors({{"a;b;7\nb;c;1,234", "file:2: '1,234' may have a decimal mark"},
                 {"a;b;1,5\nb;c;2.5", "file:2: '2.5' does not have the decimal comma"}});
}

TEST(EdgeList, ObeysTheOptions) {
  expect_readings({{"x,who,whom,n\n1,a,b,5", "a-b:5"}}, {.columns = {"WHO", "3", "n"}});
  expect_readings({{"who,whom\na,b", "a-b"}}, {.columns = {"who", "whom"}});
  expect_readings({{"a pp b", "a-b"}}, {.columns = {"1", "3"}});
  expect_readings({{"a b friend\nb c 0", "a-b b-c"}}, {.build = {.unweighted = true}});
  expect_readings({{"a b NA\nb c 2\nc d", "b-c:2"}}, {.skip_missing_weights = true});
  expect_readings({{"an binh\nchi dung", "an-binh chi-dung"}}, {.encoding = "windows-1258"});
  expect_readings({{"Zo\xeb,b", "Zoë-b"}}, {.encoding = "latin1"});
  expect_readings({{{"\xff\xfe"
                     "a\0\t\0b\0",
                     8},
                    "a-b"}},
                  {.encoding = "utf-16"});
  expect_errors({{"source,target\na,b", "no column 'w'; the columns are 'source', 'target'"}},
                {.columns = {"1", "2", "w"}});
  EXPECT_THROW(graph_from("a b", {.format = "nonsense"}), UsageError);
  EXPECT_THROW(graph_from("a b", {.encoding = "nonsense"}), UsageError);
}

TEST(EdgeList, SaysWhatIsWrongAndWhere) {
  expect_errors({
      {" \n", "file: it is empty"},
      {"# only this", "nothing in it but comments"},
      {"source,target\n", "a header but no edges"},
      {",2\n2,3\n3,1", "file:1: an edge needs two ends"},
      {"a,\na,b\nb,c", "file:1: an edge needs two ends"},
      {"a b\r\nb c\r\nd\r\n", "file:3: an edge needs two ends"},
      {"source,target\na,b\n,c", "file:3: an edge needs two ends"},
      {"source,target\na,b\nSmith, J,c", "file:3: the row has 3 cells but the header has 2"},
      {"a b NaN\nb c 1\nc d 2", "file:1: the weight 'NaN'"},
      {"a b heavy\nb c 1\nc d 2", "file:1: the weight 'heavy'"},
      {"a b 1\nb c 1e999", "file:2: the weight '1e999'"},
      {"from,to,weight\na,b,2024-01-31", "use --time 3"},
      {"a,b\n\"c,d\n", "file:2: a quote is never closed"},
      {"a,b\nZo\xeb,b", "file:2: the name 'Zo\\xeb' is not UTF-8; name the file's encoding"},
      {{"\xff\xfe"
        "a\0\t\0b\0",
        8},
       "--encoding utf-16"},
      {"p,q,r,s\n1,2,a,b", "--columns r,s"},
      {"a -> b", "--columns 1,3"},
      {"(1, 2)\n(2, 3)", "tuples"},
      {"from,to,amount,count\na,b,1,2", "--columns from,to,amount"},
      {"from,to,sender,receiver\na,b,c,d", "which columns are the ends"},
      {"1 2 3 4 5\n2 3\n3 4 5", "--from adjlist"},
      {R"({"rows": []})", "this JSON is not node-link"},
      {"nodedef>name VARCHAR\na", "GDF"},
      {{"MATLAB 5.0 MAT-file\0", 20}, "scipy.io.mmwrite"},
  });
  std::string with_counts = "31 30\n";
  for (int leaf = 1; leaf <= 30; ++leaf) with_counts += fmt::format("0 {}\n", leaf);
  EXPECT_THAT(reading_of(with_counts), is_error("try: --skip-rows 1"));
  EXPECT_THAT(reading_of("a " + std::string(io::limits::name + 1, 'x')), is_error("the limit"));
  EXPECT_THAT(reading_of("a " + std::string(io::limits::line + 1, 'x')), is_error("row is longer"));
}

TEST(EdgeList, SuggestsAColumnPastTheHeaderByItsNumber) {
  EXPECT_THAT(
      reading_of("source,target,weight,count\na,b,1,2,7,8\nb,c,3,4,9,9", {.time_column = "5"}),
      is_error("--time 5"));
}

TEST(EdgeList, HeedsTheStopFlagAndTheMemoryBudget) {
  const std::atomic<bool> stop = true;
  EXPECT_THROW(graph_from("a b", {}, {.stop = &stop}), Interrupted);
  EXPECT_THAT(reading_of("a b\nb c", {}, {.memory = 20}), is_error("--memory"));
}

}  // namespace
}  // namespace nodekin::test
