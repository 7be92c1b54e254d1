// Set intersection of two sorted CSR rows, which gives the common neighbours of a pair.
//
// The source's row is scattered into a dense array once, and each target's row is looked up in it,
// so pairs that come grouped by source cost the target's degree each. If one row is far shorter
// than the other, its entries are found by binary search instead.
#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <vector>

#include "kernels/overlap/wedges.hpp"

namespace nodekin::overlap {

class Intersector {
 public:
  /// The position of a common neighbour in the source's row and in the target's.
  struct Common {
    Node in_source;
    Node in_target;
  };

  explicit Intersector(const Wedges& wedges) : wedges_(wedges), positions_(wedges.nodes(), 0) {}

  /// Sets each value to `score(pair, common neighbours in node order)`, or 0 if there are none.
  template <class Score>
  void score_each(std::span<const Pair> pairs, std::span<double> values, const Score& score) {
    const Adjacency& rows = wedges_.target_rows;
    constexpr std::size_t ahead = 6;
    for (std::size_t index = 0; index < pairs.size(); ++index) {
      if (index + (2 * ahead) < pairs.size()) {
        __builtin_prefetch(&rows.offsets[pairs[index + (2 * ahead)].target]);
        const std::span<const Node> row = rows.neighbours(pairs[index + ahead].target);
        __builtin_prefetch(row.data());
        __builtin_prefetch(row.data() + row.size());
      }
      const std::span<const Common> found = common(pairs[index]);
      values[index] = found.empty() ? 0 : score(pairs[index], found);
    }
  }

  /// In node order, and valid until the next call.
  std::span<const Common> common(Pair pair);
  /// About how many entries `common` reads for each further pair of one source.
  [[nodiscard]] Node cost(Pair pair) const {
    return std::min<Offset>(wedges_.target_rows.degree(pair.target),
                            search_cost * wedges_.source_rows.degree(pair.source));
  }

 private:
  // A binary search costs about as much as reading this many entries in order.
  static constexpr std::size_t search_cost = 24;

  void mark(std::span<const Node> row);

  Wedges wedges_;
  Buffer<Node> positions_;  // Each node's position in `marked_` plus 1, or 0 if absent.
  std::span<const Node> marked_;
  std::vector<Common> found_;
};

}  // namespace nodekin::overlap
