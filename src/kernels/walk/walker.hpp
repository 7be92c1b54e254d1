// Takes the steps of a WalkSum: arc by arc, or for a block of sources.
//
// By Horner's rule the whole sum is one walk. It starts from the source with the coefficient of the
// longest walks, and after each step the source is given the next coefficient.
#pragma once

#include <optional>
#include <span>

#include "kernels/walk/tally.hpp"
#include "kernels/walk/walk_sum.hpp"

namespace nodekin {

class Walker {
 public:
  Walker(const WalkSum& sum, const Context& context);

  /// Sets `front` to where a source's walk starts.
  void start(Node source, Front& front) const;
  /// Takes a step that is not the last, after `taken` others.
  void advance(Node source, std::size_t taken, Front& front);
  /// Starts each source's front and advances them together, short of the last step, while that is
  /// cheaper than a block. Returns the number of steps taken.
  std::size_t advance_while_sparse(std::span<const Node> sources, std::span<Front> fronts);
  /// Whether a step from the fronts follows more arcs than so many passes over the graph would.
  [[nodiscard]] bool exceeds(std::span<const Front> fronts, Offset passes) const;

  /// Takes the steps left after `taken`, and gives `sink` the rows.
  void finish(std::span<const Node> sources, std::span<const Front> fronts, std::size_t taken,
              const RowSink& sink);

  /// Makes `front` the one that `meet` uses, until `release`. Nothing may advance meanwhile.
  void hold(const Front& front);
  void release();
  /// The score of a pair, given the held front of `source` after `taken` steps.
  double meet(Pair pair, std::size_t taken);

 private:
  [[nodiscard]] bool dense(std::span<const Front> fronts) const;
  void pass_through(WalkTally& tally, Front& front) const;
  DoubleDouble last_step(Node target);
  void finish_sparse(Node source, const Front& front, const RowSink& sink);
  void finish_block(std::span<const Node> sources, std::span<const Front> fronts, std::size_t taken,
                    const RowSink& sink);

  const WalkSum& sum_;
  const Context& context_;
  WalkTally ahead_;
  WalkTally behind_;
  const Front* held_ = nullptr;
  Offset pulled_ = 0;  // Arcs into targets that `last_step` has read for the held front.
  std::optional<Offset> ahead_volume_;
  Front returning_;
  Buffer<double> block_;
  Buffer<double> next_block_;
  Buffer<double> values_;
  Buffer<Node> targets_;
};

}  // namespace nodekin
