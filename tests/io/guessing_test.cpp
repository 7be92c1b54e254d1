// What is guessed about a table, and what is asked.
#include <map>
#include <set>

#include "core/random.hpp"
#include "io/questions.hpp"

namespace nodekin::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

TEST(Question, ShowsTheFirstRowsAndThenTheOptions) {
  EXPECT_EQ(reading_of("from,to,amount,count\nann,bo,1,2\nbo,é,3,4"),
            "error: file: 'amount', 'count' could each be the weight\n"
            "  1     2   3       4\n"
            "  from  to  amount  count\n"
            "  ann   bo  1       2\n"
            "  bo    é   3       4\n"
            "try: --columns from,to,amount\n"
            "try: --columns from,to,count\n"
            "try: --columns from,to");
}

TEST(Question, OffersOnlyReadingsThatWorkAndAreWhole) {
  EXPECT_THAT(offers("from,to,amount,count\na,b,1,2\nb,c,x,4\nc,d,5,6"),
              ElementsAre("a-b:2 b-c:4 c-d:6", "a-b b-c c-d"));
  EXPECT_THAT(reading_of("paper,author,amount,count\n1,1,2,3\n2,1,4,5"),
              HasSubstr("try: --columns paper,author,amount --two-mode\n"));
  EXPECT_THAT(offers("ash grove elm\nelm row\nfir elm"), IsEmpty());
}

TEST(Ends, AreTheColumnsThatShareTheirValues) {
  expect_readings({
      {"1700000020 7 8\n1700000020 7 9\n1700000040 8 9\n1700000060 7 8", "7-8:2 7-9:1 8-9:1"},
      {"2024-01-31,ann,bo\n2024-02-01,cy,di", "ann-bo:1 cy-di:1"},
      {"ash\tshades\telm\nelm\tshades\tfir\noak\tfeeds\tfir", "ash-elm elm-fir fir-oak"},
      {"51 in 52\n53 in 52\n52 near 54\n54 near 55", "51-52 52-53 52-54 54-55"},
      {"a 1.5 b\nb 2 c", "a-b:1.5 b-c:2"},
      {"a b friend\nb c enemy", "a-b b-c"},
      {"0704.0001 0704.0002 3\n0704.0002 0704.0003 1",
       "0704.0001-0704.0002:3 0704.0002-0704.0003:1"},
      {"p,q,r,s\n1.5,2.5,a,b\n3.5,1.25,b,c", "a-b b-c"},
  });
  EXPECT_THAT(offers("20 31 34\n40 31 35\n60 34 35\n80 35 36"),
              Contains("31-34 31-35 34-35 35-36"));
  EXPECT_THAT(offers("Q,91,AA,11,BB,12\nQ,91,BB,12,CC,13\nR,92,AA,11,CC,13\nR,92,CC,13,DD,14"),
              testing::IsSupersetOf({"AA-BB AA-CC BB-CC CC-DD", "11-12 11-13 12-13 13-14"}));
  EXPECT_THAT(offers("aspirin treats pain\ninsulin treats diabetes\nzinc treats cold"),
              Contains("aspirin-pain cold-zinc diabetes-insulin"));
  EXPECT_THAT(offers("drug,target,source\nD1,P1,web\nD2,P1,web"), Contains("D1-P1 D2-P1"));
  EXPECT_THAT(offers("a -> b\nb -> c"), ElementsAre("a>b b>c"));
}

TEST(Ends, GoByTheirHeadingsInAnyOrder) {
  expect_readings({
      {"followee,follower\na,b", "b>a"},
      {"prey,predator\nhare,fox", "fox>hare"},
      {"post_root_id,syn_count,pre_root_id,region\n1,7,2,R", "2>1:7"},
      {"id,node_to,node_from,value\n9,a,b,2", "a-b:2"},
      {"head_id:token\trelation_id:token\ttail_id:token\na\tr\tb", "a-b"},
      {":START_ID,:END_ID,:TYPE\na,b,NEAR", "a>b"},
      {":START_ID(Member),:END_ID(Topic),weight:int\n1,1,4", "1-1':4"},
      {"t,i,j\n20,5,6\n40,5,6", "5-6:2"},
      {"start_time,end_time,start_station,end_station\nx,y,a,b", "a-b"},
      {"user_id,item_id,timestamp,features\n1,1,0,0.1,0.2,0.3", "1-1':1"},
  });
}

TEST(Ends, AreAskedAboutWhereTheValuesContestTheHeadings) {
  for (const std::string_view period : {"2001,2005", "2001,9999", "2001-01-31,2005-06-30"}) {
    EXPECT_THAT(offers(fmt::format("who,firm,from,to\nann,x,{0}\nbo,x,{0}\nann,y,{0}", period)),
                Contains("ann-x ann-y bo-x"));
  }
  EXPECT_THAT(offers("who,firm,from,to,source\nann,x,2001,2005,A\nbo,x,2002,2004,A"),
              Contains("ann-x bo-x"));
  EXPECT_THAT(offers("user_id,item_id,source,destination\na,x,web,cart\nb,x,app,cart"),
              ElementsAre("a-x b-x", "app-cart cart-web"));
  EXPECT_THAT(offers("TF,Target,Source\na,b,P\nb,c,Q\na,c,R"), Contains("a-b a-c b-c"));
  EXPECT_THAT(offers("Source,TF,Target\nP,a,b\nQ,b,c\nR,a,c"), Contains("a-b a-c b-c"));
  expect_readings({
      {"from,to,weight\n2001,2005,3", "2001-2005:3"},
      {"from,to,dept,office\n2001,2005,a,x\n2005,2003,b,y", "2001-2005 2003-2005"},
      {"source,target,dept,office\n2001,2005,a,x\n2003,2005,b,y", "2001-2005 2003-2005"},
      {"source,target,user_id,item_id\na,b,u,x\nb,c,u,y", "a-b b-c"},
      {"source,target,note\na,x,new\nb,x,old", "a-x b-x"},
  });
}

TEST(Weights, AreAskedAboutUnderTheHeadingOfACode) {
  EXPECT_THAT(offers("src,dst,port\na,b,443\nb,c,22"), ElementsAre("a-b b-c", "a-b:443 b-c:22"));
  expect_readings({{"src,dst,km\na,b,443", "a-b"}});
}

TEST(Weights, WithPaddedDecimalsBesideWholeNumbersMayHaveThousands) {
  expect_errors({{"a;b;1.200\nb;c;950", "a thousands separator"}});
  expect_readings({
      {"a;b;1.200\nb;c;950\nc;d;1.000.000", "a-b:1200 b-c:950 c-d:1000000"},
      {"a;b;1.200\nb;c;950\nc;d;0.5", "a-b:1.2 b-c:950 c-d:0.5"},
      {"a;b;1.200\nb;c;2.000", "a-b:1.2 b-c:2"},
      {"a,b,1.200\nb,c,2", "a-b:1.2 b-c:2"},
      {"a;b;1.125\nb;c;2", "a-b:1.125 b-c:2"},
  });
}

TEST(Header, BelowATitleAsWideAsTheTableIsAskedAbout) {
  EXPECT_EQ(offers("Exported, 3 March\nsender,receiver\na,b\nb,c").front(), "a>b b>c");
  EXPECT_EQ(offers("Friendship survey\nsource target\nann bo\nbo cy").front(), "ann-bo bo-cy");
  EXPECT_EQ(offers("Report:,Friends\nBy:,Di\n\ngene1,gene2\nx,y\ny,z").front(), "x-y y-z");
  EXPECT_THAT(offers("cat,dog\nwinner,loser\nhot,cold\ncold,ice"),
              Contains("cat-dog cold-hot cold-ice loser-winner"));
  EXPECT_EQ(offers("Table S2, pairs\nV1,V2\na,b\nb,c").front(), "a-b b-c");
  EXPECT_EQ(offers("Exported by,a\nsource,target\na,b\nb,c").front(), "a-b b-c");
  expect_readings({{"source,target\na,b\npredator,prey\nc,d", "a-b c-d predator-prey"},
                   {"bait,prey\nA,B\nCDK1,CDK2\nC,D", "A-B C-D CDK1-CDK2"}});
}

TEST(Modes, AreNotMergedUnderInitials) {
  expect_readings({{"uid,iid\n1,1\n2,1", "1-1' 2-1'"},
                   {"uid,uid2\n1,2\n2,3", "1-2 2-3"},
                   {"uid,follow_uid\n1,2\n2,3", "1-2 2-3"},
                   {"x,y\n1,2\n2,3", "1-2 2-3"},
                   {"u_id,v_id\n1,2\n2,3", "1-2 2-3"}});
  for (const std::string header : {"u,i", "uid,vid", "pid,aid"})
    EXPECT_THAT(reading_of(header + "\n1,1\n2,1"), is_error("try: --two-mode")) << header;
}

TEST(Shape, WithNamesOfSeveralWordsBetweenBlanksIsRefused) {
  expect_errors({{"Ann Lee -> Bo Wu\nBo Wu -> Cy Li", "the names hold spaces"},
                 {"Ann Lee - Bo Wu\nBo Wu - Cy Li", "the names hold spaces"},
                 {"Ann Lee  Bo Wu\nBo Wu    Cy Li", "the names hold spaces"}});
}

TEST(Weights, AreNotGuessedWhereThatWouldDropAnEdge) {
  EXPECT_THAT(offers("1 2 0\n2 3 0\n3 4 2\n4 5 1"),
              ElementsAre("1-2 2-3 3-4 4-5", "1 2 3-4:2 4-5:1"));
  EXPECT_THAT(offers("user,item,rating\na,x,0\na,y,5\nb,x,0\nb,y,1"), Contains("a-x a-y b-x b-y"));
  EXPECT_THAT(offers("a b 1999\nb c 2004"),
              ElementsAre("a-b:1 b-c:1", "a-b:1999 b-c:2004", "a-b b-c"));
  EXPECT_THAT(offers("a b 202312\nb c 202401"),
              ElementsAre("a-b:1 b-c:1", "a-b:202312 b-c:202401", "a-b b-c"));
  std::string late_zero;
  for (int row = 0; row < 3000; ++row)
    late_zero += fmt::format("n{} n{} {}\n", row, row + 1, row == 2999 ? 0 : 1 + (row % 3));
  EXPECT_THAT(reading_of(late_zero), is_error("it would drop 1 row"));
  expect_readings({
      {"source,target,weight\na,b,0\nb,c,0\nc,d,1\nd,a,1", "a-d:1 b c-d:1"},
      {"source,target,pvalue\na,b,0.001", "a-b"},
      {"source,target,distance_km,p-value\na,b,7,0.1", "a-b"},
      {"source,target,score\na,b,-\nb,c,0.8\nc,d,-", "a-b b-c c-d"},
      {"a b 1700000001\na b 1700000050\nb c 1700000090", "a-b:2 b-c:1"},
      {"a b 1700000001 5\nb c 1700000050 2", "a-b:5 b-c:2"},
      {"src,dst,ts\na,b,5\na,b,9", "a-b:2"},
  });
}

TEST(Weights, StayThirdOfFourNumbersWithARemark) {
  constexpr std::string_view text = "1 2 1700000001 1\n1 2 1700000002 1";
  EXPECT_EQ(reading_of(text), "1-2:3400000003");
  EXPECT_THAT(graph_from(text).build_report().summary.text(),
              HasSubstr("Unix times (see --time 3)"));
  EXPECT_EQ(reading_of(text, {.time_column = "3"}), "1-2:2");
}

TEST(Weights, MayMarkRowsAsNoLinks) {
  EXPECT_THAT(offers("source,target,label\na,b,1\na,c,0"), ElementsAre("a-b:1 c", "a-b a-c"));
  EXPECT_THAT(offers("source,target,class\na,b,1\na,c,-1"), ElementsAre("a-b:1 c", "a-b a-c"));
  EXPECT_THAT(offers("source,target,is_edge\na,b,True\na,c,False"),
              ElementsAre("a-b:1 c", "a-b a-c"));
  expect_readings({{"source,target,label\na,b,1\na,c,1", "a-b a-c"},
                   {"source,target,label\na,b,0\na,c,7", "a-b a-c"}});
}

TEST(Header, IsTakenOnEvidenceOrAskedAbout) {
  expect_readings({
      {"drug,target\nD1,P1", "D1-P1"},
      {"Stoff;Enzym\nC1;E1\nC2;E1\nC3;E2", "C1-E1 C2-E1 C3-E2"},
      {"person,friend\nAsh,Elm", "Ash-Elm"},
      {"u,v\nash,elm", "ash-elm"},
      {"ash,elm\nelm,fir\nfir,ash", "ash-elm ash-fir elm-fir"},
      {"gene,word\nword,term\nterm,gene", "gene-term gene-word term-word"},
      {"a b\nc d\nd e", "a-b c-d d-e"},
  });
  EXPECT_THAT(offers("wer,wen\nAsche,Ulme\nUlme,Tanne"),
              ElementsAre("Asche-Ulme Tanne-Ulme", "Asche-Ulme Tanne-Ulme wen-wer"));
  EXPECT_THAT(offers("6 5\n0 1\n1 2\n2 3\n3 4\n4 5"), Contains("0-1 1-2 2-3 3-4 4-5"));
  EXPECT_THAT(offers("# sizes\n3 2\n1 2 5\n2 3 6"), ElementsAre("1-2:5 2-3:6"));
}

TEST(Modes, FollowTheHeadingsOrAreAskedAbout) {
  expect_readings({
      {"userID,artistID,weight\n1,1,4", "1-1':4"},
      {"user_id,song_id,plays\n1,2,3\n2,1,5", "1-2':3 2-1':5"},
      {"user,friend\n1,2\n2,3", "1-2 2-3"},
      {"paper,author\n1,7\n2,7", "1-7 2-7"},
      {"paper,author\nx,y\ny,z", "x-y y-z"},
  });
  EXPECT_THAT(offers("paper,author\n1,2\n2,1"), ElementsAre("1-2' 2-1'", "1-2"));
  EXPECT_THAT(offers("0 1 2 3\n1 0 2\n2 3 4 0 1").at(0), HasSubstr("0-1' "));
  EXPECT_THAT(offers("d1 p1\np1 d2\nd2 p2\np2 d1", {.two_mode = true}),
              ElementsAre("d1-p1 d1-p2 d2-p1 d2-p2"));
  expect_readings({{"a b\nb a", "a-b' b-a'"}}, {.two_mode = true, .columns = {"1", "2"}});
}

TEST(Modes, ShowInRatingsThatAreNumberedBySide) {
  std::string pairs;
  std::string ratings;
  for (int row = 0; row < 200; ++row) {
    pairs += fmt::format("{}\t{}\n", 1 + (row % 23), 1 + (row % 41));
    ratings += fmt::format("{}\t{}\t{}\t{}\n", 1 + (row % 23), 1 + (row % 41), 5 - (row % 4),
                           880000000 + (row * row % 977));
  }
  EXPECT_EQ(graph_from(ratings).nodes(), 23U + 41U);
  EXPECT_EQ(offered_graphs(pairs).value().at(0).nodes(), 23U + 41U);
}

TEST(Modes, AreOneInRatingsThatAvoidWhatChanceGives) {
  Random random(1);
  std::string trust;
  std::string with_loops;
  for (int count = 0; count < 300; ++count) {
    const std::uint64_t source = random.below(40);
    const std::uint64_t target = random.below(40);
    const std::string row = fmt::format("{} {} {} {}\n", source, target, 5 - (count % 4),
                                        880000000 + random.below(999));
    with_loops += row;
    if (source != target) trust += row;
  }
  EXPECT_EQ(graph_from(trust).nodes(), 40U);
  EXPECT_EQ(offered_graphs(with_loops).value().at(0).nodes(), 80U);
  std::string ascending;
  for (int node = 0; node < 200; ++node) {
    ascending += fmt::format("{} {} {} {}\n", node, node + 1 + random.below(200), 5 - (node % 4),
                             880000000 + random.below(999));
  }
  EXPECT_FALSE(graph_from(ascending).two_mode());
  // So few rows would lack a loop by chance.
  EXPECT_EQ(offers("1 2 5 880000009\n1 3 4 880000002\n2 7 3 880000005\n3 9 4 880000001").size(),
            2U);
}

TEST(Direction, UnderFromAndToNeedsAPairBothWays) {
  expect_readings({
      {"from,to,amount\na,b,100\nb,a,5\nb,c,7", "a>b:100 b>a:5 b>c:7"},
      {"origin,destination\na,b\nb,a\nc,a", "a>b b>a c>a"},
      {"from,to\na,b\nc,b\nb,b", "a-b b-c"},
      {"from,to,amount\na,b,5\nb,a,5", "a-b:5"},
      {"from,to,amount\na,b,5\nb,a,0\nb,c,1", "a>b:5 b>c:1"},
      {"source,target\na,b\nb,a\nb,c", "a-b b-c"},
  });
}

TEST(Direction, FindsAReciprocalPairAsASetWould) {
  std::map<bool, int> outcomes;
  for (std::uint64_t seed = 0; seed < 300; ++seed) {
    Random random(seed);
    const std::uint64_t nodes = 2 + random.below(400);
    // The first two rows have no mirror, and every tenth list has rows that are dropped.
    std::string text = "from,to,weight\n1000,1001,1\n1001,1002,1\n";
    std::set<std::pair<Node, Node>> seen;
    bool expected = false;
    for (std::uint64_t count = random.below(2 * nodes); count != 0; --count) {
      const auto source = static_cast<Node>(random.below(nodes));
      const auto target = static_cast<Node>(random.below(nodes));
      text += fmt::format("{},{},{}\n", source, target, seed % 10 == 0 ? random.below(2) : 1);
      seen.emplace(source, target);
      expected = expected || (source != target && seen.contains({target, source}));
    }
    EXPECT_EQ(graph_from(text).directed(), expected) << seed;
    ++outcomes[expected];
  }
  EXPECT_GT(std::min(outcomes[false], outcomes[true]), 50);
}

TEST(MissingNodes, AreAskedAboutUnlessTheyMayWellBeNames) {
  EXPECT_THAT(offers("source,target\na,b\na,NULL\nc,NULL"),
              ElementsAre("a-b", "NULL-a NULL-c a-b"));
  EXPECT_THAT(offers("1,2,5\n2,NA,6\n-,3,7"), ElementsAre("1-2:5", "--3:7 1-2:5 2-NA:6"));
  EXPECT_EQ(offers("1 2\n2 NA\n2 3").at(0), "1-2 2-3");
  EXPECT_THAT(graph_from("ZA,NA\nNA,BW").build_report().summary.text(),
              HasSubstr("'NA' is a node"));
  const ReadOptions skip{.missing_node = MissingNode::skip};
  expect_readings({{"from,to,weight\na,Nan,2\na,,\nNA,b,1\nb,#N/A,1", "Nan-a:2"}}, skip);
  expect_errors({{"source,target\na,NA", "no row has two ends"}}, skip);
}

TEST(Shape, OfSeveralNodesInARowOrACellIsNoEdgeList) {
  const auto survey = "name,friend1,friend2\nann,bo,cy\nbo,cy,ann\ncy,ann,di\ndi,bo,";
  EXPECT_THAT(offers(survey), ElementsAre("ann>bo ann>cy bo>ann bo>cy cy>ann cy>di di>bo"));
  const auto lists = "person,friends\nann,bo; cy\nbo,cy;ann\ncy,ann";
  expect_errors({{lists, "lists several nodes in a cell, such as 'bo; cy'"},
                 {"interaction,name,selected\npp,a (pp) b,false\npp,b (pp) c,false", "Cytoscape"}});
  EXPECT_EQ(graph_from(lists, {.columns = {"1", "2"}}).nodes(), 5U);
}

TEST(Ends, AreKnownInAStackedFrameAndOfferedWithoutGapsFirst) {
  expect_readings({{"level_0,level_1,0\na,b,0.5\nb,c,2", "a-b:0.5 b-c:2"}});
  EXPECT_EQ(
      offers("Entrez A,Entrez B,Taxon A,Taxon B,Symbol A,Symbol B\n7,-,1,1,x,y\n-,9,1,1,y,z").at(0),
      "x-y y-z");
}

TEST(Konect, HeedsItsKindAndItsSize) {
  for (const bool unweighted : {false, true}) {
    expect_readings({{"% sym dynamic\n1 2 1\n1 2 -1", "1 2"},
                     {"% sym dynamic\n1 2 1 9\n2 1 -1 5\n1 2 1 3\n2 3 1 1\n3 2 -1 2",
                      unweighted ? "1-2 3" : "1-2:1 3"}},
                    {.build = {.unweighted = unweighted}});
  }
  expect_errors({{"% sym unweighted\n% 50 20 20\n1 2\n2 3", "promises 50 rows, but it has 2"}});
}

TEST(Tables, ThatAreNoGraphAreRefused) {
  expect_errors({
      {"Id,Label\nAsh-Grove,Ash Grove\nFir,Fir", "--attributes"},
      {"id,name,age,city\n1,Ann,30,Rome\n2,Bo,41,Oslo", "--attributes"},
      {"target,weight,date\na,2,2024-01-31", "a column for each of its two ends"},
      {"\"Source,Target\"\n\"ash,elm\"", "one quoted cell"},
      {"Ash Grove Elm Row {}\nElm Row Fir Lane {}", "names hold spaces"},
      {"(0, 0) (1, 0) (0, 1)\n(0, 1) (1, 1)", "tuples that hold spaces"},
  });
}

}  // namespace
}  // namespace nodekin::test
