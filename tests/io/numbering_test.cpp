#include "io/numbering.hpp"

#include <gtest/gtest.h>

#include <map>
#include <set>
#include <string>

#include "core/random.hpp"
#include "io/naming.hpp"

namespace nodekin::test {
namespace {

// Of every length up to 40, and alike but for a byte or two in any place.
std::vector<std::string> similar_names() {
  Random random(1);
  std::vector<std::string> names(30'000);
  for (std::string& name : names) {
    name.assign(1 + random.below(40), 'a');
    for (const char letter : {'\0', '\xe9'}) {
      if (random.below(4) != 0) name[random.below(name.size())] = letter;
    }
  }
  return names;
}

TEST(Interner, NumbersAsAMapDoes) {
  io::Interner interner;
  std::map<std::string, Node> numbers;
  for (const std::string& name : similar_names()) {
    ASSERT_EQ(interner.find(name).has_value(), numbers.contains(name));
    const Node expected = numbers.try_emplace(name, numbers.size()).first->second;
    ASSERT_EQ(interner.intern(name), expected);
    ASSERT_EQ(interner.names()[expected], name);
  }
  EXPECT_FALSE(interner.find(""));
  EXPECT_EQ(interner.intern(""), numbers.size());
  EXPECT_EQ(interner.find(""), numbers.size());
}

TEST(Numbering, SortsNamesByTheirBytes) {
  const std::vector<std::string> names = similar_names();
  const std::set distinct(names.begin(), names.end());
  for (const unsigned threads : {1U, 3U}) {
    const Context context{.threads = threads};
    io::Numbering numbering(0, context);
    io::Numbering::Batch batch(numbering);
    Records records{.sources = Buffer<Node>(names.size())};
    for (std::size_t row = 0; row < names.size(); ++row)
      batch.add(names[row], records.sources[row]);
    batch.flush();
    const Names sorted = numbering.finish(records, context);
    ASSERT_EQ(sorted.size(), distinct.size());
    for (Node node = 0; const std::string& name : distinct) ASSERT_EQ(sorted[node++], name);
    for (std::size_t row = 0; row < names.size(); ++row) {
      ASSERT_EQ(sorted[records.sources[row]], names[row]);
    }
  }
}

TEST(Naming, KnowsUtf8) {
  for (const char* valid : {"é", "\ud7ff", "\ue000", "\ufeff", "\U0010ffff"}) {
    EXPECT_TRUE(io::is_utf8(valid)) << valid;
  }
  for (const char* invalid : {"\x80", "\xc3", "\xc3z", "\xc0\x80", "\xe0\x80\x80", "\xed\xa0\x80",
                              "\xed\xbf\xbf", "\xf4\x90\x80\x80", "\xff"}) {
    EXPECT_FALSE(io::is_utf8(invalid)) << invalid;
  }
}

}  // namespace
}  // namespace nodekin::test
