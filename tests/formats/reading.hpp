// Reading a graph from a string, and a graph as a string.
#pragma once

#include <gmock/gmock.h>

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "nodekin/read.hpp"

namespace nodekin::test {

/// The format is told from the content. The file is called "in" unless `name` is given.
Graph from_text(std::string_view text, const ReadOptions& options = {},
                const std::string& name = "in");

/// The nodes, with a bar before the right side, then the edges: "a b c; a-b b>c:2.5".
std::string described(const Graph& graph);

/// The described graph, or the message of the error that reading it throws.
std::string outcome(std::string_view text, const ReadOptions& options = {},
                    const std::string& name = "in");

/// The nodes' attributes, with text in quotes and a missing number as nan: "age: 3 nan; city: 'a'
/// ''".
std::string attributes_of(const Graph& graph);

/// The summary of how the graph was read.
std::string summary_of(const Graph& graph);

/// Expects each text to give the described graph, or an error whose message has the given part.
using Cases = std::vector<std::pair<std::string, std::string>>;
void expect_graphs(const Cases& cases, const std::string& name = "in");
void expect_errors(const Cases& cases, const std::string& name = "in");

}  // namespace nodekin::test
