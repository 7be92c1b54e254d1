// A file of pairs across two graphs.
#pragma once

#include <string>
#include <vector>

#include "nodekin/read.hpp"

namespace nodekin::io {

/// Each row has a node of `graph` and its partner in `other`, which is on the same side.
std::vector<Pair> read_partners(const std::string& path, const Graph& graph, const Graph& other,
                                const LookupOptions& options, const Context& context);

}  // namespace nodekin::io
