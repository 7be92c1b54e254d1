// Answering the reader's questions with each of the options that it offers.
#pragma once

#include <optional>
#include <sstream>

#include "io/reading.hpp"

namespace nodekin::test {

/// The options of a line "try: ...", as a shell would pass them.
inline ReadOptions options_of(const std::string& line, ReadOptions options) {
  std::istringstream words(line.substr(4));
  for (std::string flag, value; words >> flag;) {
    if (flag == "--columns" && words >> value) {
      std::istringstream columns(value);
      for (std::string column; std::getline(columns, column, ',');)
        options.columns.push_back(column);
    }
    if (flag == "--time") words >> options.time_column;
    if (flag == "--from") words >> options.format;
    if (flag == "--skip-rows") words >> options.skip_rows.emplace();
    if (flag == "--negative" && words >> value) options.build.negative = Negative::skip;
    if (flag == "--missing-node" && words >> value)
      options.missing_node = value == "skip" ? MissingNode::skip : MissingNode::keep;
    if (flag == "--directed") options.build.direction = Direction::directed;
    if (flag.ends_with("header")) options.header = flag == "--header";
    if (flag.ends_with("-mode")) options.two_mode = flag == "--two-mode";
  }
  return options;
}

/// The graphs that a question's offers give. Nothing if the text is read without one.
inline std::optional<std::vector<Graph>> offered_graphs(std::string_view text,
                                                        const ReadOptions& options = {}) {
  try {
    graph_from(text, options);
    return std::nullopt;
  } catch (const Error& error) {
    EXPECT_EQ(error.diagnostic().code, Code::ambiguous_input) << error.what();
    std::vector<Graph> graphs;
    std::istringstream lines(error.what());
    for (std::string line; std::getline(lines, line);) {
      if (line.starts_with("try:")) graphs.push_back(graph_from(text, options_of(line, options)));
    }
    EXPECT_LE(graphs.size(), 3U);
    return graphs;
  }
}

inline std::vector<std::string> offers(std::string_view text, const ReadOptions& options = {}) {
  const auto graphs = offered_graphs(text, options);
  if (!graphs) return {"no question"};
  std::vector<std::string> spelled;
  for (const Graph& graph : *graphs) spelled.push_back(spelled_out(graph));
  return spelled;
}

}  // namespace nodekin::test
