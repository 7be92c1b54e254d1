// Reading from strings, and showing the result as one.
#pragma once

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <string>
#include <vector>

#include "io/formats.hpp"
#include "nodekin/error.hpp"

namespace nodekin::test {

inline Graph graph_from(std::string_view text, const ReadOptions& options = {},
                        const Context& context = {}) {
  return io::read_graph_from_memory(text, "file", options, context);
}

/// A node on the right whose name the left side also has gets a prime, as in 1'.
inline std::string spelled_out(const Graph& graph, Node node) {
  const auto& sides = graph.node_set().sides;
  std::string name(graph.names()[node]);
  for (Node other = 0; graph.two_mode() && sides[node] == 1 && other < graph.nodes(); ++other) {
    if (sides[other] == 0 && graph.names()[other] == name) return name + "'";
  }
  return name;
}

/// Such as "a-b:2 a-c:1", or "a>b" for an unweighted arc. A node without edges stands alone.
inline std::string spelled_out(const Graph& graph) {
  const Adjacency& rows = graph.out();
  std::vector<std::string> parts;
  for (Node node = 0; node < graph.nodes(); ++node) {
    if (graph.undirected({}).degree(node) == 0) parts.push_back(spelled_out(graph, node));
    for (Offset entry = rows.offsets[node]; entry < rows.offsets[node + 1]; ++entry) {
      if (!graph.directed() && rows.targets[entry] < node) continue;
      parts.push_back(fmt::format("{}{}{}{}", spelled_out(graph, node),
                                  graph.directed() ? '>' : '-',
                                  spelled_out(graph, rows.targets[entry]),
                                  graph.weighted() ? fmt::format(":{}", rows.weights[entry]) : ""));
    }
  }
  return fmt::format("{}", fmt::join(parts, " "));
}

/// What `work` returns, or "error: " and the message that it throws.
template <class Work>
std::string result_or_error(const Work& work) {
  try {
    return work();
  } catch (const Error& error) {
    return std::string("error: ") + error.what();
  }
}

inline std::string reading_of(std::string_view text, const ReadOptions& options = {},
                              const Context& context = {}) {
  return result_or_error([&] { return spelled_out(graph_from(text, options, context)); });
}

inline auto is_error(const std::string& part) {
  return testing::AllOf(testing::StartsWith("error: "), testing::HasSubstr(part));
}

using Cases = std::initializer_list<std::pair<std::string_view, std::string_view>>;

inline void expect_readings(Cases cases, const ReadOptions& options = {}) {
  for (const auto& [text, graph] : cases) EXPECT_EQ(reading_of(text, options), graph) << text;
}

inline void expect_errors(Cases cases, const ReadOptions& options = {}) {
  for (const auto& [text, part] : cases) {
    EXPECT_THAT(reading_of(text, options), is_error(std::string(part))) << text;
  }
}

/// A file that lasts as long as this object. One exists at a time.
class FileHolding {
 public:
  explicit FileHolding(std::string_view text) { std::ofstream(path, std::ios::binary) << text; }
  ~FileHolding() { std::filesystem::remove(path); }
  FileHolding(const FileHolding&) = delete;
  FileHolding& operator=(const FileHolding&) = delete;

  std::string path = fmt::format("{}nodekin-reading-{}", testing::TempDir(), getpid());
};

}  // namespace nodekin::test
