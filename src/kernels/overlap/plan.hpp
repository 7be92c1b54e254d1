// What a top-k search builds once, in time about linear in the edges: rows and posting lists sorted
// by degree, and an order for the sources.
//
// Most of a source's wedges pass through its few neighbours of highest degree, and many sources
// have the same ones. Sorting the sources by their neighbours, highest degree first (an MSD radix
// sort), brings those sources together, so that a worker scans their shared posting lists once for
// the whole group. Sources with identical neighbours share every list.
#pragma once

#include <span>

#include "kernels/overlap/bit_matrix.hpp"
#include "kernels/overlap/wedges.hpp"

namespace nodekin::overlap {

class SearchPlan {
 public:
  /// `bits` may be null.
  SearchPlan(const Wedges& wedges, const BitMatrix* bits, const Context& context);

  /// A source's neighbours by rising degree, and then in node order.
  [[nodiscard]] std::span<const Node> neighbours(Node source) const {
    return {neighbours_.data() + wedges_.source_rows.offsets[source],
            wedges_.source_rows.degree(source)};
  }
  /// The entries of `Wedges::posting_lists`, with each list by rising degree, and then in node
  /// order.
  [[nodiscard]] const Node* lists() const { return (lists_.empty() ? neighbours_ : lists_).data(); }
  /// How many of a source's longest posting lists are worth sharing with the sources next to it in
  /// the search order.
  [[nodiscard]] const Node& shared(Node source) const { return shared_[source]; }
  /// Null unless the graph is dense.
  [[nodiscard]] const BitMatrix* bits() const { return bits_; }

  /// Puts distinct sources in the order that is fastest.
  void order_sources(std::span<Node> sources) const;

 private:
  class Splitter;

  void group(const Context& context);

  Wedges wedges_;
  const BitMatrix* bits_;
  Buffer<Node> neighbours_;
  Buffer<Node> lists_;  // Empty if they would equal `neighbours_`.
  Buffer<Node> shared_;
  Buffer<Node> order_;
};

}  // namespace nodekin::overlap
