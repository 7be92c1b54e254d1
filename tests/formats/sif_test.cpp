// Cytoscape's simple interaction format.
#include "formats/reading.hpp"

namespace nodekin::test {
namespace {

using testing::HasSubstr;

TEST(Sif, ReadsItsVariations) {
  expect_graphs(
      {
          {"a pp b c\nb pd c\nd\n", "a b c d; a-b a-c b-c"},
          {"a x\tbinds to\tb y\t\t\r\n\r\nc z\r\n", "a x b y c z; a x-b y"},
          {"a  pp  b\t\nb pp a\na pp b", "a b; a-b"},
          {"\"a x\" \"pp\" \"b\"\n", "a x b; a x-b"},
          {"# made by hand\n#a pp b\n", "#a b; #a-b"},
          {"node1 xx node2\n", "node1 node2; node1-node2"},
          {"1 1 2\n2 -1 3\n", "1 2 3; 1-2 2-3"},
      },
      "in.sif");
  EXPECT_EQ(outcome("a -1 b", {.format = "sif", .build = {.direction = Direction::directed}}),
            "a b; a>b");
  EXPECT_THAT(summary_of(from_text("a pp b\nb pd c", {}, "in.sif")),
              HasSubstr("2 relations pooled"));
}

TEST(Sif, NeverTakesAnotherLayoutForItsOwn) {
  expect_errors(
      {
          {"a pp b\nb c\n", "in.sif:2: a SIF line needs"},
          {"a pp b 0.5\n", "'0.5' would be a node"},
          {"a b 1\nb c 2\nc a 1\n", "this one holds nodes"},
          {"a\tpp\tb\nb pp c\n", "in.sif:2: this line is not separated by tabs"},
          {"a pp b\nb\u00a0pp\u00a0c\n", "in.sif:2: this line is not separated by plain spaces"},
          {"a,pp,b\n", "no line has a source"},
      },
      "in.sif");
  EXPECT_EQ(outcome("a pp b 0.5", {.columns = {"1", "3", "4"}}, "in.sif"), "a b; a-b:0.5");
  EXPECT_EQ(outcome("a pp b 0.5", {.format = "sif"}), "a b 0.5; a-b a-0.5");
  EXPECT_EQ(outcome("TF\tEffect\tGene\na\tup\tb\nb\tup\tc\n", {}, "in.sif"), "a b c; a-b b-c");
  EXPECT_EQ(outcome("source\tinteraction\ttarget\na\tpp\tb\n", {}, "in.sif"), "a b; a-b");
}

}  // namespace
}  // namespace nodekin::test
