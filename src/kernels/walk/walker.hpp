// Takes the steps of a WalkSum, by pushing a sparse frontier or by pulling a dense block of
// sources. It switches as direction-optimising breadth-first search does (Beamer, Asanović and
// Patterson, 2012).
//
// By Horner's rule the whole sum is one walk. It starts from the source with the coefficient of the
// longest walks, and after each step the next coefficient is added at the source.
#pragma once

#include <span>

#include "kernels/walk/frontier.hpp"
#include "kernels/walk/walk_sum.hpp"

namespace nodekin::walk {

class Walker {
 public:
  Walker(const WalkSum& sum, const Context& context);

  /// Sets `frontier` to the start of a source's walk.
  void start(Node source, Frontier& frontier) const;
  /// Takes a step that is not the last, after `taken` others.
  void advance(Node source, std::size_t taken, Frontier& frontier);
  /// Starts each source's frontier, and advances them together while that is cheaper than a block,
  /// but never takes the last step. Returns the number of steps taken.
  std::size_t advance_while_sparse(std::span<const Node> sources, std::span<Frontier> frontiers);
  /// Whether a step from the frontiers follows more arcs than this many passes over the graph.
  [[nodiscard]] bool exceeds(std::span<const Frontier> frontiers, Offset passes) const;

  /// Takes the last step, and calls `visit(target, score)` for each target that it reaches.
  template <class Visit>
  void take_last_step(const Frontier& frontier, const Visit& visit) {
    forward_.add_step(frontier, sum_.arcs.out);
    forward_.drain(
        [&](Node node, DoubleDouble value) { visit(node, sum_.ending_at(node, value)); });
  }
  /// Takes the steps left after `taken`, and gives `sink` the rows.
  void finish(std::span<const Node> sources, std::span<const Frontier> frontiers, std::size_t taken,
              const RowSink& sink);

  /// Makes `frontier` the one that `score_pair` uses, until `release`. Nothing may advance
  /// meanwhile.
  void hold(const Frontier& frontier);
  void release();
  /// The score of a pair, given the source's held frontier after `taken` steps. The remaining steps
  /// are taken backwards from the target.
  double score_pair(Pair pair, std::size_t taken);

 private:
  [[nodiscard]] bool dense(std::span<const Frontier> frontiers) const;
  DoubleDouble unscaled_score(Pair pair, std::size_t taken);
  void pass_through(SparseAccumulator& accumulator, Frontier& frontier) const;

  void finish_sparse(Node source, const Frontier& frontier, const RowSink& sink);
  void finish_block(std::span<const Node> sources, std::span<const Frontier> frontiers,
                    std::size_t taken, const RowSink& sink);

  const WalkSum& sum_;
  const Context& context_;
  SparseAccumulator forward_;
  SparseAccumulator backward_;
  const Frontier* held_ = nullptr;
  Frontier backward_frontier_;
  Buffer<double> block_;
  Buffer<double> next_block_;
  Buffer<double> values_;
  Buffer<Node> targets_;
};

}  // namespace nodekin::walk
