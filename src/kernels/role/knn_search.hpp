// Exact k-nearest-neighbour search by signature, which all role measures and queries share.
//
// It is a filter-and-refine search: the index yields the nodes whose lower bound is within the
// collector's threshold, and the true divergence is computed for those. The index holds one
// representative of each group of equal signatures, and sources with equal signatures share one
// search.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "kernels/collector.hpp"
#include "kernels/role/groups.hpp"
#include "kernels/role/index.hpp"

namespace nodekin::role {

/// For one thread.
class KnnSearch {
 public:
  /// `index` holds the representatives of `groups`, or is null if there are none.
  KnnSearch(const Signatures& sources, const Signatures& targets, const Groups& groups,
            const Index* index, const Context& context);
  ~KnnSearch();

  /// `collector` must last until the final search.
  void search(std::span<const Node> sources, Collector& collector);

 private:
  class SourceRun;

  const Signatures& sources_;
  const Signatures& targets_;
  std::span<const Node> next_;
  const Context& context_;
  std::unique_ptr<Searcher> searcher_;
  std::vector<SourceRun> runs_;
  std::vector<Collector> spare_collectors_;
  const Collector* copied_ = nullptr;  // The collector that the spare ones copy.
  std::vector<Query> queries_;
};

}  // namespace nodekin::role
