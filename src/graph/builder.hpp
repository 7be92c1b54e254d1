// Building a graph whose summary also says where it came from.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "nodekin/builder.hpp"

namespace nodekin {

/// A record may become two CSR entries, and the sort in `assemble` indexes entries with 32 bits.
constexpr std::uint64_t most_records = 2'000'000'000;

/// As the public `build_graph`. The summary starts with `preface`, and `remarks` follow the size.
/// Under `directed_if_reciprocal`, records that state no direction are directed if some pair that
/// is kept comes both ways, unless every record has a mirror.
Graph build_graph(NodeSet nodes, Records records, const BuildOptions& options,
                  const Context& context, std::string_view preface,
                  std::span<const std::string> remarks, bool directed_if_reciprocal);

}  // namespace nodekin
