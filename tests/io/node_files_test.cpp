#include <map>
#include <random>
#include <set>

#include "io/reading.hpp"
#include "nodekin/node_index.hpp"

namespace nodekin::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

const Graph& people() {
  static const Graph graph = graph_from(
      "source\ttarget\nann\tbob\nbob\tSmith, J\n=sum\tann\n#tag\tann\nNew York\tMargaret\n");
  return graph;
}

std::string name_of(Node node) { return std::string(people().names()[node]); }

template <class Read, class Show>
std::string listed(std::string_view text, const Read& read, const Show& show,
                   const LookupOptions& options = {}) {
  const FileHolding file(text);
  return result_or_error([&] {
    std::string all;
    for (const auto& item : read(file.path, people(), options, {})) all += show(item) + "|";
    return all;
  });
}

std::string nodes_in(std::string_view text) { return listed(text, read_nodes, name_of); }

std::string pairs_in(std::string_view text, const LookupOptions& options = {}) {
  return listed(
      text, read_pairs, [](Pair pair) { return name_of(pair.source) + ">" + name_of(pair.target); },
      options);
}

std::string labels_in(std::string_view text) {
  return listed(text, read_labels,
                [](const NodeLabel& row) { return name_of(row.node) + "=" + row.label; });
}

TEST(NodesFile, ReadsAListOrATable) {
  for (const std::string_view text :
       {"bob\nann", "\xef\xbb\xbf# two\r\n bob \r\n\r\n\"ann\"\r\n", "Node \nbob\nann",
        "bob,\nann,\n,\n", "node,\nbob,\nann,", "age,name\n3,bob\n4,ann", ",node\n0,bob\n1,ann",
        "Chosen\n\nnode\nbob\nann", "sep=,\nbob\nann", "#two\nbob\nann"}) {
    EXPECT_EQ(nodes_in(text), "bob|ann|") << text;
  }
  EXPECT_EQ(nodes_in("Smith, J\nNew York\n'=sum\n#tag"), "Smith, J|New York|=sum|#tag|");
  EXPECT_THAT(nodes_in("ann bob"), is_error("1 unknown node: 'ann bob'"));
  EXPECT_THAT(nodes_in("ann\nZo\xeb"), is_error(":2: the name 'Zo\\xeb' is not UTF-8"));
}

TEST(PairsFile, KeepsTheFilesOrder) {
  for (const std::string_view text :
       {"bob ann\nann ann", "bob;ann;1\rann;ann;0", "Target,Source\nann,bob\nann,ann",
        "source\ttarget\trank\tscore\nbob\tann\t1\t0.5\nann\tann\t2\t0.1",
        "Pairs\n,u,v\n0,bob,ann\n1,ann,ann"}) {
    EXPECT_EQ(pairs_in(text), "bob>ann|ann>ann|") << text;
  }
  EXPECT_EQ(pairs_in("#tag,'=sum\n\"Smith, J\",New York"), "#tag>=sum|Smith, J>New York|");
  EXPECT_THAT(pairs_in("ann\nann bob\nbob ann"), is_error(":1: the row 'ann' lacks a node"));
}

TEST(PairsFile, ListsUnknownNamesWithNearMatches) {
  constexpr std::string_view text = "ann,bob\nANN,Margret\nYork,zzz\nzzz,bob";
  EXPECT_THAT(pairs_in(text),
              is_error("4 unknown nodes: 'ANN' (did you mean 'ann'?), 'Margret' (did you mean "
                       "'Margaret'?), 'York' (did you mean 'New York'?), 'zzz'\n--skip-unknown"));
  EXPECT_EQ(pairs_in(text, {.skip_unknown = true}), "ann>bob|");
}

TEST(PairsFile, TakesNoOtherColumnForAnEnd) {
  EXPECT_EQ(pairs_in("score,u,v\n1,bob,ann"), "bob>ann|");
  for (const std::string_view text :
       {"id,u,v\n1,bob,ann", "p,q,r,s\n1,bob,ann,2", "bob likes ann"}) {
    EXPECT_EQ(pairs_in(text), "bob>ann|") << text;
  }
  const Graph numbers = graph_from("1 5\n5 7");
  EXPECT_THAT(read_pairs(FileHolding("fold,u,v\n1,5,7").path, numbers), ElementsAre(Pair{1, 2}));
  EXPECT_THROW(read_pairs(FileHolding("run,one,two\n1,5,7").path, numbers), Error);
}

TEST(NodeFiles, AreMatchedToTheGraphByItsHeadings) {
  const Graph web = graph_from("predator,prey\nfox,hare\nowl,vole\nfox,vole");
  EXPECT_THAT(read_pairs(FileHolding("prey,predator\nhare,owl").path, web),
              ElementsAre(Pair{2, 1}));
  const Graph trade = graph_from("kunde,laden\na,b\nb,c", {.header = true});
  EXPECT_THAT(read_pairs(FileHolding("kunde,laden\na,c").path, trade), ElementsAre(Pair{0, 2}));
  EXPECT_THAT(read_pairs(FileHolding("Laden,Kunde\nc,a").path, trade), ElementsAre(Pair{0, 2}));
  EXPECT_THAT(read_nodes(FileHolding("kunde\nb").path, trade), ElementsAre(1));
  EXPECT_THAT(read_nodes(FileHolding("id,laden\na,c").path, trade), ElementsAre(2));
  EXPECT_EQ(labels_in("team;who\nx;ann\ny;bob"), "ann=x|bob=y|");
  EXPECT_EQ(labels_in("id,name,group\n1,ann,x\n2,bob,y"), "ann=x|bob=y|");
}

TEST(PairsFile, TakesSidesFromItsHeader) {
  const Graph graph = graph_from("user,item\n1,1\n2,1\n2,3");
  EXPECT_THAT(read_pairs(FileHolding("movieId,userId\n3,1\n1,2").path, graph),
              ElementsAre(Pair{0, 3}, Pair{1, 2}));
  EXPECT_THAT(read_pairs(FileHolding("1,3").path, graph), ElementsAre(Pair{0, 3}));
  EXPECT_THROW(read_pairs(FileHolding("3,1").path, graph), Error);
}

TEST(NodesFile, MayHaveAHeadingThatStartsWithABracket) {
  const Graph graph = graph_from("user,item\n1,1\n2,1\n2,3");
  EXPECT_THAT(read_nodes(FileHolding("user,(note)_a\n2,x").path, graph), ElementsAre(1));
}

TEST(LinksFile, LeavesOutWhatIsMarkedAsNoLink) {
  const auto count = [](std::string_view text) {
    return read_links(FileHolding(text).path, people()).size();
  };
  EXPECT_EQ(count("source,target,label\nann,bob,1\nbob,ann,-1"), 1U);
  EXPECT_EQ(count("source,target,is_edge\nann,bob,1\nbob,ann,0"), 1U);
  EXPECT_EQ(count("source,target,linked\nann,bob,Yes\nbob,ann,No"), 1U);
  EXPECT_EQ(count("source,target,weight\nann,bob,1\nbob,ann,-1"), 2U);
  EXPECT_EQ(count("source,target,time\nann,bob,1\nbob,ann,0"), 2U);
}

TEST(LabelsFile, PointsOutWhatMayBeASlip) {
  const auto notes_on = [](std::string_view text) {
    std::string notes;
    read_labels(FileHolding(text).path, people(), {},
                {.on_note = [&](const Diagnostic& note) { notes += note.text(); }});
    return notes;
  };
  EXPECT_THAT(notes_on("ann red\nbob Red"), HasSubstr("'red' and 'Red'"));
  EXPECT_THAT(notes_on("ann red\nbob NA"), HasSubstr("1 row left out, since 'NA' is no label"));
  EXPECT_EQ(notes_on("ann red\nbob red"), "");
}

TEST(LabelsFile, TakesNaAsALabelOnlyAmongCodes) {
  const auto count = [](std::string_view text) {
    return read_labels(FileHolding(text).path, people()).size();
  };
  EXPECT_EQ(count("ann red\nbob NA"), 1U);
  EXPECT_EQ(count("ann 1\nbob #N/A"), 1U);
  EXPECT_EQ(count("ann EU\nbob NA"), 2U);
  EXPECT_EQ(count("ann +\nbob -"), 2U);
}

TEST(LabelsFile, ReadsWithOrWithoutAHeader) {
  for (const std::string_view text :
       {"ann x\nbob y", "node label\nann x\nbob y", "Label,Age,Node\nx,1,ann\ny,2,bob\n,3,Margaret",
        "person;team\nann;x\nbob;y"}) {
    EXPECT_EQ(labels_in(text), "ann=x|bob=y|") << text;
  }
  EXPECT_EQ(labels_in("ann x\nbob 1"), "ann=x|bob=1|");
  EXPECT_THAT(labels_in("anne x\nbob x"), is_error("unknown node: 'anne'"));
  EXPECT_THAT(labels_in("ann x y\nbob y z"), is_error("a node and its label"));
}

TEST(ScoredPairsFile, FindsTheValues) {
  const auto read = [](std::string_view text) {
    return result_or_error([&] {
      const ScoredPairs scored = read_scored_pairs(FileHolding(text).path, people());
      return fmt::format("{} {} {}", scored.pairs.size(), scored.heading, scored.values);
    });
  };
  EXPECT_EQ(read("ann;bob;0,5\nbob;ann;"), "2  [0.5, nan]");
  EXPECT_EQ(read("source,target,rank,score,divergence\nann,bob,1,0.5,2"), "1 divergence [2]");
  EXPECT_EQ(read("source,target,redd,redd.divergence\nann,bob,0.5,2"), "1 redd.divergence [2]");
  EXPECT_EQ(read("source,target,mine\nann,bob,3"), "1 mine [3]");
  EXPECT_THAT(read("source,target,aa,cn\nann,bob,1,2"), is_error("which column holds the scores"));
  EXPECT_THAT(read("ann bob 1\nbob ann high"), is_error(":2: the score 'high'"));
  EXPECT_THAT(read("ann bob"), is_error("two nodes and a score"));
}

TEST(TableFile, PadsRowsToTheHeader) {
  const TextTable table =
      read_table(FileHolding("Name\tFile\tOptions\nA\ta b.csv\t--columns 1,2\nB\tb.csv\n").path);
  EXPECT_THAT(table.header, ElementsAre("name", "file", "options"));
  EXPECT_THAT(table.rows, ElementsAre(ElementsAre("A", "a b.csv", "--columns 1,2"),
                                      ElementsAre("B", "b.csv", "")));
}

TEST(Names, AreLabelsOnlyWhereThoseAreUnique) {
  constexpr std::string_view unique = "*Vertices 2\n1 \"x\"\n2 \"y\"\n*Edges\n1 2";
  constexpr std::string_view repeated = "*Vertices 2\n1 \"x\"\n2 \"x\"\n*Edges\n1 2";
  EXPECT_EQ(reading_of(unique), "x-y");
  EXPECT_EQ(reading_of(unique, {.naming = Naming::id}), "1-2");
  EXPECT_EQ(reading_of(repeated), "1-2");
  EXPECT_THAT(reading_of(repeated, {.naming = Naming::label}), is_error("'x' repeats"));
  EXPECT_THROW(find_nodes(graph_from(repeated), std::array<std::string, 1>{"x"}), Error);
}

TEST(Names, ThatAreALabelAndAnotherIdGetAWarning) {
  const Graph graph = graph_from("*Vertices 3\n1 \"2\"\n2 \"y\"\n3 \"z \"\n*Edges\n1 2");
  std::string notes;
  const Context context{.on_note = [&](const Diagnostic& note) { notes += note.text(); }};
  EXPECT_THAT(find_nodes(graph, std::array<std::string, 3>{"y", "1", "z"}, {}, context),
              ElementsAre(1, 0, 2));
  EXPECT_EQ(notes, "");
  EXPECT_THAT(find_nodes(graph, std::array<std::string, 1>{"2"}, {}, context), ElementsAre(0));
  EXPECT_THAT(notes, HasSubstr("--names"));
}

TEST(Names, AreFoundOnTheirOwnSideOnly) {
  std::mt19937 random(1);
  for (int round = 0; round < 100; ++round) {
    // In odd rounds the items' ids start above the users', so the sides share none.
    std::string text = "user,item\n";
    for (int row = 0; row < 6; ++row) {
      const auto user = random() % 8;
      text += fmt::format("{},{}\n", user, (random() % 8) + (round % 2 == 0 ? 0 : 8));
    }
    const Graph graph = graph_from(text);
    std::map<std::pair<int, std::string>, Node> nodes;
    std::set<std::string> names;
    for (Node node = 0; node < graph.nodes(); ++node) {
      nodes[{graph.node_set().sides[node], std::string(graph.names()[node])}] = node;
      names.emplace(graph.names()[node]);
    }
    const NodeIndex index(graph);
    for (const Scope scope : {Scope{0, false}, {1, false}, {0, true}, {1, true}}) {
      for (int id = 0; id < 16; ++id) {
        const std::string name = std::to_string(id);
        auto found = nodes.find({scope.side, name});
        if (found == nodes.end() && !scope.stated && names.size() == graph.nodes()) {
          found = nodes.find({1 - scope.side, name});
        }
        EXPECT_EQ(index.find(name, scope),
                  found == nodes.end() ? std::nullopt : std::optional(found->second))
            << text << name;
      }
    }
  }
}

}  // namespace
}  // namespace nodekin::test
