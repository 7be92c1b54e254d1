// Seeded random tables are read rightly or asked about.
#include <numeric>
#include <set>

#include "core/random.hpp"
#include "io/questions.hpp"

namespace nodekin::test {
namespace {

// A random graph, written with some further columns, in any order, with or without a header.
struct WrittenGraph {
  std::string text;
  std::set<std::pair<std::string, std::string>> edges;

  explicit WrittenGraph(std::uint64_t seed) {
    Random random(seed);
    const std::uint64_t nodes = 20 + random.below(seed % 10 == 0 ? 3000 : 150);
    const std::string prefix = random.below(2) == 0 ? "" : "n";
    const std::uint64_t first = std::array{0, 1, 500}.at(random.below(3));
    std::vector<std::vector<std::string>> columns(2);
    std::vector<std::pair<std::string, std::string>> rows;
    while (edges.size() < 3 * nodes) {
      const std::string source = prefix + std::to_string(first + random.below(nodes));
      const std::string target = prefix + std::to_string(first + random.below(nodes));
      if (source != target && edges.insert(std::minmax(source, target)).second)
        rows.emplace_back(source, target);
    }
    if (random.below(2) == 0) std::ranges::sort(rows);
    for (const auto& [source, target] : rows) {
      columns[0].push_back(source);
      columns[1].push_back(target);
    }
    std::vector<std::string> header = random.below(2) == 0
                                          ? std::vector<std::string>{"source", "target"}
                                          : std::vector<std::string>{"knoten", "nachbar"};
    const auto add = [&](const char* heading, const auto& cell) {
      if (random.below(2) == 0) return;
      header.emplace_back(heading);
      columns.emplace_back();
      for (std::size_t row = 0; row < edges.size(); ++row) columns.back().push_back(cell(row));
    };
    add("zeit", [&](std::size_t row) {
      return seed % 2 == 0 ? std::to_string(1'600'000'000 + (20 * row))
                           : fmt::format("2024-01-{:02}", 1 + random.below(28));
    });
    add("art", [&](std::size_t) { return std::to_string(random.below(4)); });
    add("menge", [&](std::size_t) { return std::to_string(1 + random.below(9)); });
    add("wort",
        [&](std::size_t) { return std::array{"red", "green", "blue"}.at(random.below(3)); });
    add("notiz", [&](std::size_t row) { return fmt::format("note{}", row); });
    add("mass", [&](std::size_t) { return fmt::format("{:.3f}", 0.1 + random.real()); });

    std::vector<std::size_t> order(columns.size());
    std::iota(order.begin(), order.end(), 0);
    random.shuffle(order);
    const char separator = std::array{',', '\t', ' '}.at(random.below(3));
    const auto write = [&](const auto& cell) {
      for (const std::size_t column : order) text += cell(column) + separator;
      text.back() = '\n';
    };
    if (random.below(2) == 0) write([&](std::size_t column) { return header[column]; });
    for (std::size_t row = 0; row < edges.size(); ++row)
      write([&](std::size_t column) { return columns[column][row]; });
  }

  [[nodiscard]] bool is(const Graph& graph) const {
    std::set<std::pair<std::string, std::string>> found;
    const Adjacency& rows = graph.out();
    for (Node node = 0; node < graph.nodes(); ++node) {
      if (rows.degree(node) == 0) return false;
      for (Offset entry = rows.offsets[node]; entry < rows.offsets[node + 1]; ++entry) {
        found.insert(std::minmax(std::string(graph.names()[node]),
                                 std::string(graph.names()[rows.targets[entry]])));
      }
    }
    return found == edges;
  }
};

TEST(Guessing, OpensOrdinaryWeightedListsWithoutAQuestion) {
  constexpr int cases = 1000;
  int asked = 0;
  for (int seed = 0; seed < cases; ++seed) {
    Random random(seed);
    const std::uint64_t nodes = 4 + random.below(seed % 2 == 0 ? 12 : 200);
    const std::uint64_t heaviest = std::array{3, 5, 10, 100}.at(random.below(4));
    std::set<std::pair<std::uint64_t, std::uint64_t>> edges;
    for (std::uint64_t count = nodes * (1 + random.below(5)); count != 0; --count) {
      const std::uint64_t source = random.below(nodes - 1);
      edges.emplace(source, source + 1 + random.below(nodes - 1 - source));
    }
    std::vector rows(edges.begin(), edges.end());
    if (random.below(2) == 0) random.shuffle(rows);
    std::string text;
    for (const auto& [source, target] : rows)
      text += fmt::format("{} {} {}\n", source, target, 1 + random.below(heaviest));
    if (offered_graphs(text)) {
      ++asked;
    } else {
      EXPECT_EQ(reading_of(text), reading_of(text, {.columns = {"1", "2", "3"}}));
    }
  }
  EXPECT_LE(asked, cases / 100);
}

TEST(Guessing, ReadsAGraphRightlyOrAsksWhateverItsColumns) {
  constexpr int cases = 600;
  int read = 0;
  for (int seed = 0; seed < cases; ++seed) {
    const WrittenGraph written(seed);
    SCOPED_TRACE(fmt::format("seed {}:\n{}", seed, written.text.substr(0, 150)));
    if (const auto offered = offered_graphs(written.text)) {
      EXPECT_TRUE(std::ranges::any_of(*offered, [&](const Graph& graph) {
        return written.is(graph);
      })) << reading_of(written.text);
    } else {
      ++read;
      EXPECT_TRUE(written.is(graph_from(written.text)))
          << graph_from(written.text).build_report().summary.text();
    }
  }
  EXPECT_GT(read, cases / 3);
}

}  // namespace
}  // namespace nodekin::test
