// The top-k search behind `similar`, `predict` and `match`: it hands batches of sources to the
// workers, and merges their collectors' results.
#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "kernels/scorer.hpp"
#include "nodekin/query.hpp"

namespace nodekin {

/// Sources that share their candidates. A two-mode graph has a pass for each side.
struct Pass {
  Buffer<Node> sources;
  std::vector<std::uint8_t> candidates;  ///< A flag for each node; empty for all.
  std::unique_ptr<Scorer> masked;        ///< A scorer for those candidates, if one is faster.
};

/// Builds what searching the pass needs, and puts its sources in the order that is fastest.
void plan_pass(const Scorer& scorer, Pass& pass, const Context& context);

/// How many sources had no result, and how many a tie at the last place.
struct Shortfall {
  std::uint64_t empty = 0;
  std::uint64_t tied = 0;
};

/// Fills in the best `count` results of each of `ranking.sources`, which are consecutive among
/// those of the planned passes.
Shortfall search_each(const Scorer& scorer, std::span<const Pass> passes, const Filter& filter,
                      std::size_t count, Ranking& ranking, const Context& context);

/// Fills in the best `count` results over all of those sources together. It leaves out values below
/// `shared_threshold`, and raises that as it finds better ones.
void search_overall(const Scorer& scorer, std::span<const Pass> passes, const Filter& filter,
                    std::size_t count, std::atomic<double>& shared_threshold, Ranking& ranking,
                    const Context& context);

}  // namespace nodekin
