// The interface between a prepared measure and the queries. Its virtual calls are made once for a
// batch of sources, never for a pair.
//
// A *value* is a number to rank by, larger first: a proximity measure's score, or a role measure's
// divergence negated. NaN is no score. What a scorer gives for a node with itself is ignored.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <span>

#include "kernels/collector.hpp"
#include "nodekin/graph.hpp"

namespace nodekin {

/// One source's values, valid during the call that receives them.
struct Row {
  /// Whether there is a value for each node, in node order. Otherwise `values` belong to `targets`,
  /// which come in any order, and every other node has 0.
  bool dense;
  std::span<const double> values;
  std::span<const Node> targets;

  [[nodiscard]] Node target(std::size_t index) const {
    return dense ? static_cast<Node>(index) : targets[index];
  }
};

/// Offers the whole of one source's row.
void offer_row(Node source, const Row& row, Collector& collector);

using RowSink = std::function<void(Node source, const Row& row)>;

/// Computes a scorer's values on one thread, and owns that thread's scratch space. A value depends
/// neither on the batch that it was asked in nor on what was asked before.
class Worker {
 public:
  virtual ~Worker() = default;

  /// Gives `sink` the row of each source, in the order of `sources`.
  virtual void rows(std::span<const Node> sources, const RowSink& sink) = 0;
  /// The value of each pair. They come grouped by source. The default picks them out of `rows`.
  virtual void pairs(std::span<const Pair> pairs, std::span<double> values);
  /// Top-k search: offers each source's targets to the collector, and may skip any whose value is
  /// below its threshold. The default is `scan`.
  virtual void search(std::span<const Node> sources, Collector& collector);

  /// Offers the whole of each row, without pruning. An exhaustive query runs this.
  void scan(std::span<const Node> sources, Collector& collector);
};

class Scorer {
 public:
  virtual ~Scorer() = default;

  /// `context` outlives the worker, which reads its stop flag if one batch can take long.
  [[nodiscard]] virtual std::unique_ptr<Worker> worker(const Context& context) const = 0;

  /// Whether (x, y) always has the value of (y, x).
  [[nodiscard]] virtual bool symmetric() const { return true; }
  /// The number of sources that a worker handles best in one call.
  [[nodiscard]] virtual std::size_t batch_size() const { return 64; }
  /// A scorer that searches among these candidates faster, or null if this one is as good. It may
  /// refer to this one. `candidates` flags each node.
  [[nodiscard]] virtual std::unique_ptr<Scorer> among(std::span<const std::uint8_t> /*candidates*/,
                                                      const Context& /*context*/) const {
    return nullptr;
  }
  /// For a measure that can compare two graphs: a scorer from this graph's nodes to those of
  /// `other`, which the same measure prepared.
  [[nodiscard]] virtual std::unique_ptr<Scorer> against(const Scorer& /*other*/) const {
    return nullptr;
  }
  /// Called before searching: builds what a search needs, and may put the sources in the order
  /// that is fastest.
  virtual void plan_search(std::span<Node> /*sources*/, const Context& /*context*/) const {}
  /// Called before an overall ranking of `count` pairs. A scorer whose lists are not exact may drop
  /// the sources that are unlikely to have one of them, and then returns true.
  virtual bool shortlist(Buffer<Node>& /*sources*/, std::uint64_t /*count*/,
                         const Context& /*context*/) const {
    return false;
  }
  /// For a measure that predicts links: the chance that a pair of this value is one, or NaN if it
  /// cannot tell.
  [[nodiscard]] virtual std::optional<double> probability(double /*value*/) const {
    return std::nullopt;
  }
  /// For a role measure, the largest divergence of any pair, Jmax.
  [[nodiscard]] virtual std::optional<double> largest_divergence(const Context& /*context*/) const {
    return std::nullopt;
  }
};

}  // namespace nodekin
