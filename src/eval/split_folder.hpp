// Splits written for another program, in a folder that describes itself.
//
// `split.json` holds the format's version, the protocol, the seed, and checksums of the graph and
// of each split. Reading it gives back the protocol, after checking that it makes the same splits
// of the graph at hand. It is written last, so a folder that has it is complete.
#pragma once

#include <cstdint>
#include <filesystem>

#include "nodekin/evaluate.hpp"

namespace nodekin {

/// Changes no existing file. Throws UsageError if the folder has a file named like one of a
/// split's, unless it holds these very splits.
void write_split_folder(const std::filesystem::path& folder, const Graph& graph,
                        const LinkProtocol& protocol, const Context& context);

struct StoredSplits {
  LinkProtocol protocol;  ///< Only what decides the splits and their negatives.
  std::uint64_t seed;
};

/// Throws Error unless the folder holds splits of this graph.
StoredSplits read_split_folder(const std::filesystem::path& folder, const Graph& graph,
                               const Context& context);

bool is_split_folder(const std::filesystem::path& folder);

/// The columns `source` and `target`, with an undirected two-mode pair from the left.
Table pair_table(const Graph& graph, std::span<const Pair> pairs);

}  // namespace nodekin
