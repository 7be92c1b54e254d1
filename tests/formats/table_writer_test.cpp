#include <fcntl.h>
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <bit>
#include <charconv>
#include <cmath>
#include <random>

#include "formats/scratch.hpp"
#include "io/writers/quoting.hpp"
#include "nodekin/builder.hpp"
#include "nodekin/write.hpp"

namespace nodekin::test {
namespace {

using testing::HasSubstr;
using enum TableFormat;

// Each name once, in order.
NodeColumn named(const std::vector<std::string>& names) {
  NodeSet nodes;
  Buffer<Node> all;
  for (const std::string& name : names) {
    all.push_back(all.size());
    nodes.names.push_back(name);
  }
  return {build_graph(nodes, {}), all};
}

Table sample() {
  return {{{"node", named({"ann", "Zoë", "电脑"})},
           {"rank", Buffer<std::uint32_t>{1, 20, 4294967295}},
           {"score", Buffer<double>{1.0 / 3, NAN, 1234567}},
           {"note", std::vector<std::string>{"a b", "", "c"}}}};
}

class Writing : public Scratch {
 protected:
  std::string text(const std::vector<Table>& batches, TableFormat format, unsigned threads = 1) {
    Output output(path("out"));
    TableWriter writer(output, format, {.threads = threads});
    for (const Table& batch : batches) writer.write(batch);
    writer.finish();
    output.commit();
    return contents(path("out"));
  }

  // A name is spelled alike as a header, a node and a text.
  void expect_cell(TableFormat format, const std::string& name, const std::string& cell) {
    const Table both{{{name, named({name})}, {"x", std::vector{name}}}};
    EXPECT_EQ(text({both}, format),
              format == json
                  ? fmt::format("[\n{{{0}:{0},\"x\":{0}}}\n]\n", cell)
                  : fmt::format("{0}{1}x\n{0}{1}{0}\n", cell, format == csv ? ',' : '\t'));
  }
};

TEST_F(Writing, EachFormat) {
  EXPECT_EQ(text({sample()}, tsv),
            "node\trank\tscore\tnote\nann\t1\t0.3333333333333333\ta b\nZoë\t20\t\t\n"
            "电脑\t4294967295\t1234567\tc\n");
  EXPECT_EQ(text({sample()}, csv),
            "node,rank,score,note\nann,1,0.3333333333333333,a b\nZoë,20,,\n"
            "电脑,4294967295,1234567,c\n");
  EXPECT_EQ(text({sample()}, json), R"([
{"node":"ann","rank":1,"score":0.3333333333333333,"note":"a b"},
{"node":"Zoë","rank":20,"score":null,"note":""},
{"node":"电脑","rank":4294967295,"score":1234567,"note":"c"}
]
)");
  EXPECT_EQ(text({sample()}, table),
            "node        rank     score  note\n"
            "ann            1  0.333333  a b\n"
            "Zoë           20\n"
            "电脑  4294967295   1234567  c\n");
}

TEST_F(Writing, NoRowsStillGiveAHeader) {
  const Table empty{{{"a", Buffer<double>{}}, {"b", Buffer<double>{}}}};
  EXPECT_EQ(text({empty}, csv), "a,b\n");
  EXPECT_EQ(text({empty}, json), "[\n]\n");
  EXPECT_EQ(text({}, json), "[\n]\n");
}

TEST_F(Writing, BatchesMakeOneTable) {
  const auto batch = [](Buffer<double> values) { return Table{{{"x", std::move(values)}}}; };
  for (const TableFormat format : {table, tsv, csv, json}) {
    EXPECT_EQ(text({batch({}), batch({1}), batch({}), batch({2, 3})}, format),
              text({batch({1, 2, 3})}, format));
  }
  EXPECT_THROW(text({batch({1}), sample()}, tsv), UsageError);
}

TEST_F(Writing, TsvQuotesOnlyWhatWouldBeMisread) {
  for (const char* name : {"=1+1", "a,b", "say \"hi\"", " x ", "a\\b"})
    expect_cell(tsv, name, name);
  expect_cell(tsv, "a\tb", "\"a\tb\"");
  expect_cell(tsv, "a\r\n\"b", "\"a\r\n\"\"b\"");
  expect_cell(tsv, "\"a\"", R"("""a""")");
}

TEST_F(Writing, CsvQuotesAndGuardsFormulas) {
  for (const char* name : {"-1", "+2.5e3", "a=b", "007", "'tis"}) expect_cell(csv, name, name);
  for (const std::string name : {"=1+1", "@me", "-x", "+1+1", "'=1"}) {
    expect_cell(csv, name, "'" + name);
  }
  for (const std::string name : {"a,b", "a;=1", "a\nb", " a", "a ", "#a"}) {
    expect_cell(csv, name, '"' + name + '"');
  }
  expect_cell(csv, "=A(\"x\")", "\"'=A(\"\"x\"\")\"");
}

TEST_F(Writing, JsonEscapes) {
  expect_cell(json, "a\"\\\n\x1b\x7f\xc2\x9b\xc2\xa9\xff",
              R"("a\"\\\n\u001b\u007f\u009b\u00a9\ufffd")");
  expect_cell(json, "Zoë", R"("Zoë")");
  EXPECT_THAT(text({{{{"x", Buffer<double>{-HUGE_VAL}}}}}, json), HasSubstr(":-1e999}"));
}

TEST_F(Writing, NoControlCodeReachesATerminal) {
  const int screen = posix_openpt(O_RDWR | O_NOCTTY);
  if (screen < 0) GTEST_SKIP() << "needs a pseudo-terminal";
  std::string device(64, '\0');
  ASSERT_EQ(grantpt(screen) | unlockpt(screen) | ptsname_r(screen, device.data(), 64), 0);
  Output output(device.substr(0, device.find('\0')));
  const std::string name = "\x1b[2J\a\xc2\x9b";
  for (const TableFormat format : {table, tsv, csv, json}) {
    write_table(output, {{{name, named({name})}, {"x", std::vector{name}}}}, format);
  }
  output.write("$");
  std::string shown;
  for (char letter = 0; letter != '$' && read(screen, &letter, 1) == 1;) shown += letter;
  EXPECT_THAT(shown, HasSubstr("\\x1b[2J"));
  EXPECT_EQ(shown.find_first_of("\x1b\a\x9b"), std::string::npos);
  EXPECT_THROW(NpyWriter(output, 1, 1), UsageError);
  close(screen);
}

TEST_F(Writing, NumbersReadBackExactly) {
  Buffer<double> values{0, -0.0, 1, 0.1, 1e-4, 1e-5, 1e15, 1e16, 1e22, 5e-324, HUGE_VAL, -HUGE_VAL};
  std::mt19937_64 random(values.size());
  while (values.size() < 100'000) {
    const auto any = std::bit_cast<double>(random());
    if (!std::isnan(any)) values.push_back(any);
    const auto digits = static_cast<double>(random() >> (random() % 64));
    values.push_back(digits / std::pow(10, random() % 25));
  }
  std::istringstream lines(text({{{{"x", values}}}}, tsv).substr(2));
  for (const double value : values) {
    std::string line;
    std::getline(lines, line);
    double back = NAN;
    std::from_chars(line.data(), line.data() + line.size(), back);
    ASSERT_EQ(std::bit_cast<std::uint64_t>(back), std::bit_cast<std::uint64_t>(value)) << line;
    ASSERT_EQ(line, fmt::format("{}", value));
  }
}

TEST_F(Writing, ManyRowsOfAnyLengthOnAnyThreads) {
  std::vector<std::string> names(5000);
  for (std::size_t node = 0; node < names.size(); ++node) {
    names[node] = std::string(node % 500 == 0 ? 3000 : node % 20, 'n') + std::to_string(node);
  }
  NodeColumn column{named(names).graph, {}};
  Buffer<std::uint32_t> rows;
  std::string expected = "node\trow\n";
  for (std::uint32_t row = 0; row < 150'000; ++row) {
    column.nodes.push_back(std::size_t{row} * 7919 % names.size());
    rows.push_back(row);
    expected += fmt::format("{}\t{}\n", names[column.nodes.back()], row);
  }
  for (const unsigned threads : {1, 2, 7}) {
    EXPECT_TRUE(text({{{{"node", column}, {"row", rows}}}}, tsv, threads) == expected) << threads;
  }
}

TEST_F(Writing, NpyHasItsHeaderAndChecksItsShape) {
  Output output(path("out"));
  NpyWriter writer(output, 2, 1);
  writer.write(std::vector{1.0});
  EXPECT_THROW(writer.finish(), Error);
  writer.write(std::vector{2.0});
  writer.finish();
  output.commit();
  using namespace std::string_literals;
  EXPECT_EQ(contents(path("out")),
            "\x93NUMPY\1\0v\0{'descr': '<f8', 'fortran_order': False, 'shape': (2, 1), }"s +
                std::string(58, ' ') + "\n\0\0\0\0\0\0\xf0\x3f\0\0\0\0\0\0\0\x40"s);
}

TEST_F(Writing, MarkdownAndLatexKeepNamesAsText) {
  const Table batch{
      {{"a_b", std::vector<std::string>{"[x]|<i>", "_5%\\"}}, {"n", Buffer<double>{1.0 / 3, NAN}}}};
  EXPECT_EQ(text({batch}, markdown), R"(| a_b          |        n |
| ------------ | -------: |
| \[x\]\|\<i\> | 0.333333 |
| \_5%\\       |          |
)");
  EXPECT_EQ(text({batch}, latex), R"(\begin{tabular}{lr}
\hline
a\_b                                      &        n \\
\hline
{[}x]\textbar{}\textless{}i\textgreater{} & 0.333333 \\
\_5\%\textbackslash{}                     &          \\
\hline
\end{tabular}
)");
}

TEST_F(Writing, ANameCannotTurnATerminalsTextAround) {
  // The literals are split so that this file does not hold the characters.
  const std::string name = std::string("a\xe2\x80") + "\xae" + "b\xe2\x81" + "\xa6\u2027\u202f";
  const std::string shown = "a\\u202eb\\u2066\u2027\u202f";
  EXPECT_EQ(text({{{{"x", named({name})}}}}, table), "x\n" + shown + "\n");
  for (const TableFormat format : {tsv, csv}) {
    EXPECT_EQ(io::quote_cell(name, format, true), shown);
    EXPECT_EQ(io::quote_cell(name, format, false), name);
  }
  EXPECT_THAT(io::quote_cell(name, json, true), HasSubstr("a\\u202eb\\u2066"));
}

}  // namespace
}  // namespace nodekin::test
