// UCINET's data language.
#include "formats/reading.hpp"

namespace nodekin::test {
namespace {

using testing::HasSubstr;

TEST(Dl, ReadsMatrices) {
  expect_graphs({
      {"DL N = 3\nData:\n0 1 0\n0 0\n2 0 0 0", "1 2 3; 1>2 2>3:2"},
      {"dl n=2 format=fullmatrix labels:a,\"b c\" data: 0 2 2 0", "a b c; a-b c:2"},
      {"DL\r\nN=2\r\nFORMAT = FULLMATRIX DIAGONAL PRESENT\r\nROW LABELS:\r\n\"DATA\"\r\nROW\r\n"
       "COLUMN LABELS:\r\nDATA\r\nROW\r\nDATA:\r\n 0 1\r\n 0 0\r\n",
       "DATA ROW; DATA>ROW"},
      {"dl n=2 labels embedded data:\n a b\na 0 1\nb 0 0", "a b; a>b"},
      {"dl n=3 diagonal=absent data: 1 0 0 2 0 0", "1 2 3; 1>2 2>3:2"},
      {"dl n=3 format=lowerhalf data: 0 1 0 0 2 0", "1 2 3; 1-2 2-3:2"},
      {"dl n=3 format=uh diagonal absent data: 1 0 2", "1 2 3; 1-2 2-3:2"},
      {"dl nr=1, nc=2 row labels: a col labels: x y data: 0 3", "a | x y; a-y:3"},
      {"dl n=2 row labels: a b column labels: x y data: 1 0 1 1", "a b | x y; a-x b-x b-y"},
      {"dl nr=2 nc=2 row labels: a b column labels: a b data: 0 1 0 0", "a b; a>b"},
      {"dl n=3 format=nodelist1b data:\n2 2 3\n0\n1 2", "1 2 3; 1>2 1>3 3>2"},
  });
}

TEST(Dl, ReadsLists) {
  expect_graphs({
      {"dl\nN=3\nformat=edgelist1\ndata:\n1 2 4\n2,3\n", "1 2 3; 1>2:4 2>3"},
      {"dl n=3 format=el1 labels: a b c data:\n1 2\n2 1", "a b c; a-b"},
      {"dl n=9 format=edgelist1\nlabels embedded:\ndata:\n\"a x\" b 2\n7 b",
       "a x b 7; a x>b:2 7>b"},
      {"dl n=3 format=nodelist1 labels: c b a labels embedded data:\na b c\nb", "c b a; a>c a>b"},
      {"dl nr=2 nc=2 format=edgelist2 labels embedded data:\na x\nb x\nb y 2",
       "a b | x y; a-x b-x b-y:2"},
      {"dl nr=2 nc=3 format=nodelist2 row labels embedded col labels: x y z data:\na 1 3\nb 2",
       "a b | x y z; a-x a-z b-y"},
      {"DL ann\nann bob\n", "DL ann bob; DL-ann ann-bob"},
  });
}

TEST(Dl, ReadsOneOfSeveralMatrices) {
  for (const char* data : {"data: 0 1 0 0  0 0 5 0", "format=edgelist1 data:\n1 2\n!\n2 1 5\n!"}) {
    const std::string text = std::string("dl n=2 nm=2 level labels: likes owes ") + data;
    EXPECT_THAT(outcome(text), HasSubstr("2 graphs: 1 'likes', 2 'owes'"));
    EXPECT_EQ(outcome(text, {.member = "1"}), "1 2; 1>2");
    EXPECT_EQ(outcome(text, {.member = "owes"}), "1 2; 2>1:5");
  }
}

TEST(Dl, NamesEachFault) {
  expect_errors({
      {"dl n=2 data:\n0 1\n1", "cut short"},
      {"dl n=2 data:\n0 1\n1 0\n1", "in:4: there is more data"},
      {"dl n=2 data:\n0 1E+38\n1 0", "in:2: the weight is missing"},
      {"dl n=2 labels: a b c data: 0 1 1 0", "3 labels for 2 nodes"},
      {"dl n=2 row labels: a b col labels: b a data: 0 1 0 0", "share labels"},
      {"dl n=2 format=edgelist1 data:\na b", "LABELS EMBEDDED"},
      {"dl n=2 format=edgelist1 data:\n1 3", "in:2: expected a number from 1 to 2"},
      {"dl n=2 format=edgelist1 data:\n1 2 1 1", "a tie is two nodes"},
      {"dl n=2 format=edgelist1 data:\n1 2\n!\n2 1", "more matrices"},
      {"dl n=2 format=edgelist1 labels embedded data:\na b\nb c", "in:3: 'c' is one label more"},
      {"dl n=2 format=blockmatrix data:", "found 'blockmatrix'"},
      {"dl n=2 datafile = other.txt", "found 'datafile'"},
      {"dl format=edgelist1 data:", "must give the size"},
      {"dl n=9999999999999 data:", "more than the limit"},
  });
}

}  // namespace
}  // namespace nodekin::test
