// Top-k search for the overlap measures whose terms differ from pair to pair, such as the weighted
// ones, so that sources cannot share their sums.
//
// The targets of a source's short posting lists are scored pair by pair. Those that only its hubs
// reach are found by branch and bound in a `HubTree`, best child first. A leaf of a star visits
// O(log n) nodes. Where the bounds rule out nothing, all wedges are still followed, but 16 to a
// step; if whole rows prove cheaper than that, the search goes back to them.
#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "core/lazy.hpp"
#include "kernels/overlap/accumulator.hpp"
#include "kernels/overlap/hub_bounds.hpp"
#include "kernels/overlap/intersector.hpp"
#include "kernels/scorer.hpp"

namespace nodekin::overlap {

class HubWorker : public Worker {
 public:
  HubWorker(const Wedges& wedges, const Context& context) : wedges_(wedges), context_(context) {}

  void search(std::span<const Node> sources, Collector& collector) final;

 protected:
  /// As `bound_children`. The bound of a leaf is its score, if only hubs reach it.
  virtual unsigned bound(Node source, const Children& children, double threshold,
                         Bounds& bounds) = 0;
  /// The value of a source's edge, for `Cursor::side`.
  [[nodiscard]] virtual double source_side(Node /*source*/, double /*weight*/) const { return 0; }
  [[nodiscard]] virtual HubTree::Values target_values() const { return {}; }

  [[nodiscard]] const Wedges& wedges() const { return wedges_; }
  [[nodiscard]] const Context& context() const { return context_; }
  SparseAccumulator& accumulator() {
    return accumulator_ ? *accumulator_ : accumulator_.emplace(wedges_.nodes(), context_);
  }
  Intersector& intersector() {
    return intersector_ ? *intersector_ : intersector_.emplace(wedges_);
  }

 private:
  friend class HubScorer;

  // A node of the tree, with the source's hubs that reach it or, until it is entered, its parent.
  struct Visit {
    Collector::Entry best;  // No leaf below it beats this.
    Node node;
    std::span<const Cursor> cursors;
  };
  // The nodes of one level that are being visited.
  struct Frame {
    Buffer<Visit> visits;
    Buffer<Cursor> cursors;
  };

  void search_tree(Node source, Collector& collector);
  void offer_pairs(Collector& collector);
  void descend(std::size_t level, std::span<const Visit> parents, Collector& collector);
  std::span<Visit> expand(std::size_t level, std::span<const Visit> parents, Collector& collector);
  std::span<const Cursor> enter(std::size_t level, const Visit& visit, Cursor* room) const;

  const Wedges& wedges_;
  const Context& context_;
  const HubTree* tree_ = nullptr;
  std::optional<SparseAccumulator> accumulator_;
  std::optional<Intersector> intersector_;
  std::int64_t saved_ = 0;  // What the tree has lately saved over whole rows.
  // For the current source:
  Node source_ = 0;
  std::int64_t cost_ = 0;
  Collector::Entry lost_{};  // The best offer that was too low.
  std::vector<Pair> pairs_;
  std::vector<double> values_;
  std::vector<bool> is_paired_;
  std::size_t visited_ = 0;
  std::vector<Frame> frames_;  // For each level.
};

class HubScorer final : public Scorer {
 public:
  using MakeWorker = std::function<std::unique_ptr<HubWorker>(const Wedges&, const Context&)>;

  HubScorer(const Wedges& wedges, MakeWorker make) : wedges_(wedges), make_(std::move(make)) {}

  [[nodiscard]] std::unique_ptr<Worker> worker(const Context& context) const override;
  [[nodiscard]] bool symmetric() const override { return wedges_.symmetric(); }
  [[nodiscard]] std::unique_ptr<Scorer> among(std::span<const std::uint8_t> candidates,
                                              const Context& context) const override;
  /// Builds the tree, if these sources have enough wedges to repay it.
  void plan_search(std::span<Node> sources, const Context& context) const override;

 private:
  Wedges wedges_;
  MakeWorker make_;
  Lazy<HubTree> tree_;
  mutable std::atomic<const HubTree*> ready_ = nullptr;
};

}  // namespace nodekin::overlap
