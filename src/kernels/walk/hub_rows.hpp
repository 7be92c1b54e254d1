// Where a walk goes on to from each hub, computed once for all sources.
//
// A hub has a row for each number r of steps that a walk may have left there: its row of
// M (D M)^(r−1), with the targets' scales. On a table of ratings, the items' rows of two steps make
// up the item-item matrix. The rows are trees of maxima, and targets that have the same hubs as
// neighbours lie side by side in them, which makes the maxima tight.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "kernels/walk/max_tree.hpp"
#include "kernels/walk/walk_sum.hpp"

namespace nodekin::walk {

/// The largest hubs, as many as so many sources repay, and largest first. None unless most walks
/// pass through them, and none if the product along a walk could underflow.
std::vector<Node> hubs_worth_rows(const WalkSum& sum, std::size_t sources);

struct HubRow {
  MaxTree cells;
  Offset arcs;  ///< How many a walk would follow to make it.
};

class HubRows {
 public:
  /// Makes the rows of as many hubs as fit into memory linear in the graph. `candidates` flags the
  /// targets that the rows cover; empty for all.
  HubRows(const WalkSum& sum, std::span<const Node> hubs, std::span<const std::uint8_t> candidates,
          const Context& context);

  [[nodiscard]] const TargetTree& tree() const { return tree_; }
  /// Null if the node has no row of so many steps.
  [[nodiscard]] const HubRow* find(Node node, std::size_t steps) const {
    const std::vector<HubRow>& rows = rows_[slots_[node]];
    return steps <= rows.size() ? &rows[steps - 1] : nullptr;
  }

 private:
  TargetTree tree_;
  Buffer<Node> slots_;  // Each node's place in `rows_`. All but the hubs share the empty last one.
  std::vector<std::vector<HubRow>> rows_;
};

}  // namespace nodekin::walk
