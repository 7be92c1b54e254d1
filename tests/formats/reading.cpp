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

std::string attributes_of(const Graph& graph) {
  std::string text;
  for (const Attribute& attribute : graph.node_set().attributes) {
    text += (text.empty() ? "" : "; ") + attribute.name + ":";
    const auto* numbers = std::get_if<Buffer<double>>(&attribute.values);
    EXPECT_EQ(std::visit([](const auto& values) { return values.size(); }, attribute.values),
              graph.nodes());
    for (Node node = 0; node < graph.nodes(); ++node) {
      text += numbers != nullptr ? fmt::format(" {}", (*numbers)[node])
                                 : fmt::format(" '{}'", std::get<Names>(attribute.values)[node]);
    }
  }
  return text;
}

std::string summary_of(const Graph& graph) { return graph.build_report().summary.text(); }

void expect_graphs(const Cases& cases, const std::string& name) {
  for (const auto& [text, graph] : cases) EXPECT_EQ(outcome(text, {}, name), graph) << text;
}

void expect_errors(const Cases& cases, const std::string& name) {
  for (const auto& each : cases) {
    const std::string& text = each.first;
    EXPECT_THAT([&] { from_text(text, {}, name); },
                testing::ThrowsMessage<Error>(testing::HasSubstr(each.second)))
        << text.substr(0, 200);
  }
}

}  // namespace nodekin::test
