#include "formats/reading.hpp"

#include <fmt/format.h>

#include "io/formats.hpp"
#include "nodekin/error.hpp"

namespace nodekin::test {

Graph from_text(std::string_view text, const ReadOptions& options, const std::string& name) {
  return io::read_graph_from_memory(text, name, options, {.memory = 1'000'000'000});
}

std::string described(const Graph& graph) {
  const Names& names = graph.names();
  const auto& sides = graph.node_set().sides;
  std::string nodes;
  std::string edges;
  for (Node node = 0; node < graph.nodes(); ++node) {
    if (node > 0) nodes += graph.two_mode() && sides[node] != sides[node - 1] ? " | " : " ";
    nodes += names[node];
    for (Offset entry = graph.out().offsets[node]; entry < graph.out().offsets[node + 1]; ++entry) {
      const Node target = graph.out().targets[entry];
      if (!graph.directed() && target < node) continue;
      edges += fmt::format(" {}{}{}", names[node], graph.directed() ? '>' : '-', names[target]);
      if (const double weight = graph.out().weight(entry); weight != 1) {
        edges += fmt::format(":{}", weight);
      }
    }
  }
  return nodes + ";" + edges;
}

std::string outcome(std::string_view text, const ReadOptions& options, const std::string& name) {
  try {
    return described(from_text(text, options, name));
  } catch (const Error& error) {
    return error.what();
  }
}

}  // namespace nodekin::test
