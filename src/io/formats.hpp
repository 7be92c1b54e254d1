// The table of graph formats, and reading a graph that is already in memory.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "io/parsed.hpp"

namespace nodekin::io {

struct Format {
  std::string_view name;  ///< As `--from` takes it.
  /// Whether the input is in this format. It is quick on a large file of another.
  bool (*sniff)(const Input&);
  Parsed (*parse)(const Input&);
  bool has_columns = false;  ///< Whether `--columns` applies.
};

/// In the order that they are tried. The last accepts anything.
std::span<const Format> formats();

/// As `read_graph`, for a file called `name` that holds `bytes`.
Graph read_graph_from_memory(std::string_view bytes, const std::string& name,
                             const ReadOptions& options = {}, const Context& context = {});

}  // namespace nodekin::io
