// The sentence that tells the user what graph was built, and what was changed on the way.
#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "nodekin/builder.hpp"

namespace nodekin {

/// What the builder decided and found, beyond what its report keeps.
struct BuildFacts {
  bool symmetric = false;
  bool assumed_undirected = false;
  bool both_ways = false;
  Duplicates rule = Duplicates::automatic;
  std::uint64_t mirrored_pairs = 0;
  std::uint64_t negatives = 0;
  std::uint64_t below_minimum = 0;
};

/// `remarks` come between the graph's size and the changes.
std::string build_summary(const Graph& graph, const BuildFacts& facts,
                          std::span<const std::string> remarks);

}  // namespace nodekin
