// All that a file of test pairs holds, of which `read_links` returns the links.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "nodekin/read.hpp"

namespace nodekin::io {

struct LinkRows {
  std::vector<Pair> links;
  std::vector<Pair> non_links;  ///< The rows marked 0 or false.
  std::uint64_t unknown = 0;    ///< The links that were skipped for an unknown node.
};

LinkRows read_link_rows(const std::string& path, const Graph& graph, const LookupOptions& options,
                        const Context& context);

}  // namespace nodekin::io
