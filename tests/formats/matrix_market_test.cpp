#include <fmt/format.h>

#include "formats/reading.hpp"
#include "io/delimited/plain_row.hpp"

namespace nodekin::test {
namespace {

using testing::HasSubstr;

std::string matrix(const std::string& rest, const ReadOptions& options = {}) {
  return outcome("%%MatrixMarket matrix " + rest, options);
}

TEST(MatrixMarket, GeneralIsDirected) {
  EXPECT_EQ(
      matrix("Coordinate REAL general\r\n% c\r\n\r\n 3 3 2\r\n 1\t2  1.5E0 \r\n\r\n% d\r\n3 1 -2"),
      "1 2 3; 1>2:1.5 3>1:-2");
}

TEST(MatrixMarket, SymmetricIsUndirectedOrArcsBothWays) {
  const std::string text = "coordinate pattern symmetric\n3 3 2\n2 1\n3 3\n";
  EXPECT_EQ(matrix(text), "1 2 3; 1-2");
  EXPECT_EQ(matrix(text, {.build = {.direction = Direction::directed}}), "1 2 3; 1>2 2>1");
  EXPECT_EQ(matrix("coordinate integer skew-symmetric\n2 2 1\n2 1 3"), "1 2; 1>2:-3 2>1:3");
}

TEST(MatrixMarket, OblongIsTwoMode) {
  EXPECT_EQ(matrix("coordinate pattern general\n1 2 2\n1 1\n1 2"), "1 | 1 2; 1-1 1-2");
}

TEST(MatrixMarket, ArraysGoByColumn) {
  EXPECT_EQ(matrix("array real general\n2 2\n0\n2\n3\n0"), "1 2; 1>2:3 2>1:2");
  EXPECT_EQ(matrix("array real symmetric\n3 3\n0\n2\n0\n0\n4\n0"), "1 2 3; 1-2:2 2-3:4");
  EXPECT_EQ(matrix("array real skew-symmetric\n3 3\n0\n0\n4"), "1 2 3; 2>3:-4 3>2:4");
}

TEST(MatrixMarket, ValuesThatAreNoWeightsNeedUnweighted) {
  for (const char* text :
       {"coordinate complex hermitian\n2 2 1\n2 1 1 1",
        "coordinate pattern symmetric\n2 2 1\n2 1 5", "coordinate real symmetric\n2 2 1\n2 1"}) {
    EXPECT_THAT(matrix(text), HasSubstr("--unweighted"));
    EXPECT_EQ(matrix(text, {.build = {.unweighted = true}}), "1 2; 1-2");
  }
}

TEST(MatrixMarket, TheSizeLineIsNeverAnEdge) {
  EXPECT_EQ(outcome("%MatrixMarket matrix coordinate pattern symmetric\n3 3 1\n2 1"), "1 2 3; 1-2");
  EXPECT_THAT(outcome("3 3 1\n2 1 1", {}, "in.mtx"), HasSubstr("no %%MatrixMarket banner"));
}

// Padding turns the fast path off.
TEST(MatrixMarket, TheFastPathAgreesWithTheGeneralOne) {
  const auto entries = [](const std::string& gap, const std::string& middle) {
    std::string text = "coordinate real general\n30 40 401\n";
    for (int entry = 0; entry < 400; ++entry) {
      text += fmt::format("{}{}{} {}\n{}", entry % 30 + 1, gap, entry * 7 % 40 + 1, entry / 7.0,
                          entry == 200 ? middle + "\n" : "");
    }
    return matrix(text);
  };
  const auto takes_fast_path = [](const std::string& row) {
    const std::string text = row + std::string(1000, '\n');
    io::PlainRow read;
    return io::PlainRowReader(' ', true, text.data() + text.size()).read(text.data(), read) !=
           nullptr;
  };
  ASSERT_TRUE(takes_fast_path("1 2 0.5"));
  ASSERT_FALSE(takes_fast_path("1  2 0.5"));
  EXPECT_THAT(entries(" ", "30 40 2.5"), HasSubstr("30-40:"));
  for (const char* middle : {"30 40 2.5", "31 1 1", "1 41 1", "0 1 1", "a 1 1", "1 1 nan", "1 1"}) {
    EXPECT_EQ(entries(" ", middle), entries("  ", middle));
  }
}

TEST(MatrixMarket, NamesEachFault) {
  for (const auto& [text, message] : std::vector<std::pair<std::string, std::string>>{
           {"coordinate pattern general\n2 2 2\n1 2",
            "in:2: the size line declares 2 entries, but the file has 1; is it cut short?"},
           {"coordinate pattern general\n2 2 1\n1 2\n2 1", "but the file has 2"},
           {"coordinate pattern general\n2 2 1\n1\n2", "in:3: expected a node number"},
           {"coordinate pattern general\n2 3 1\n3 1", "from 1 to 2, but found '3'"},
           {"coordinate pattern symmetric\n2 3 0", "must be square"},
           {"coordinate pattern general\n2 2", "the number of entries"},
           {"coordinate pattern general\n2 2 1000000000", "of memory"},
           {"coordinate pattern general\n18446744073709551615 2 0", "more than the limit"},
           {"array real general\n1000000 1000000\n1", "cut short"},
           {"array real general\n1 1\n1 1", "but the file has 2"},
           {"sparse real general", "expected coordinate or array"}}) {
    EXPECT_THAT(matrix(text), HasSubstr(message));
  }
}

}  // namespace
}  // namespace nodekin::test
