// Matching the columns of a file or frame of pairs to a graph.
#pragma once

#include <functional>
#include <optional>
#include <string_view>

#include "io/delimited/headings.hpp"
#include "io/delimited/sniffer.hpp"

namespace nodekin::io {

using IsNode = std::function<bool(std::string_view name)>;

/// 0 if the graph's own table had this heading above its sources, and 1 if above its targets.
std::optional<int> side_headed(const Graph& graph, std::string_view heading);

/// Whether most of the column's first cells name nodes.
bool holds_nodes(const Sniffed& sniffed, std::size_t column, const IsNode& is_node);

/// By the graph's own headings, else by known ones, else by which columns hold nodes. Throws Error
/// where that leaves a choice.
Ends find_pair_columns(const Input& input, const Sniffed& sniffed, const Graph& graph,
                       const IsNode& is_node);

}  // namespace nodekin::io
