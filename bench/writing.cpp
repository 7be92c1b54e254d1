// Times writing rows of `source target rank score`, ten for each of NODES nodes, on one thread.
//
//     bench_writing NODES FORMAT PATH
//
// Prints the rows and the processor seconds that writing took, the kernel's share included.
#include <fmt/format.h>

#include <ctime>
#include <exception>
#include <random>
#include <string>
#include <vector>

#include "nodekin/builder.hpp"
#include "nodekin/write.hpp"

namespace {

using namespace nodekin;

// Targets are scattered and no two scores are equal, which is the worst case for both.
Table neighbour_table(Node count) {
  constexpr std::uint32_t ranks = 10;
  NodeSet nodes;
  for (Node node = 0; node < count; ++node) nodes.names.push_back(std::to_string(node));
  Adjacency no_edges;
  no_edges.offsets.assign(count + 1, 0);
  const Graph graph(std::move(no_edges), false, std::make_shared<NodeSet>(std::move(nodes)),
                    std::make_shared<BuildReport>());
  NodeColumn sources{graph, {}};
  NodeColumn targets{graph, {}};
  Buffer<std::uint32_t> places;
  Buffer<double> scores;
  std::mt19937_64 random(count);
  for (std::size_t row = 0; row < std::size_t{count} * ranks; ++row) {
    sources.nodes.push_back(row / ranks);
    targets.nodes.push_back(random() % count);
    places.push_back(row % ranks + 1);
    scores.push_back(std::uniform_real_distribution(0.0, 3.0)(random));
  }
  Table table;
  table.columns.push_back({"source", std::move(sources)});
  table.columns.push_back({"target", std::move(targets)});
  table.columns.push_back({"rank", std::move(places)});
  table.columns.push_back({"score", std::move(scores)});
  return table;
}

}  // namespace

int main(int count, char** values) try {
  const std::vector<std::string> arguments(values, values + count);
  const auto format = count == 4 ? find_table_format(arguments[2]) : std::nullopt;
  if (!format) throw UsageError("usage: bench_writing NODES FORMAT PATH");
  const Table table = neighbour_table(std::stoul(arguments[1]));
  const std::clock_t start = std::clock();
  Output output(arguments[3]);
  write_table(output, table, *format, {.threads = 1});
  output.commit();
  fmt::print("{} {}\n", table.rows(), static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC);
  return 0;
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return 1;
}
