// Counts the walks of one, two and three steps between two nodes: plain, normalised, weighted and
// by direction, all at once.
//
// A source's two-step walks are accumulated once, at the cost of its neighbours' degrees. A
// target's three-step walks are then a sum over its own neighbours. If there are few targets, only
// the walks that end next to one are kept, and each of the others costs one test of a bit. Steps
// are fixed-point numbers, so sums are exact, and (x, y) always has the same bits as (y, x).
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "nodekin/graph.hpp"

namespace nodekin::learned {

/// The weights as exp(z), where z is the standard score of their logarithm, clamped to ±4. That
/// does not depend on their unit, and keeps a few heavy edges from dominating. Empty if the rows
/// have no weights.
Buffer<double> tempered_weights(const Adjacency& rows, const Context& context);

/// The symmetrically normalised adjacency matrix of the undirected view: each edge is divided by
/// the geometric mean of its ends' degrees, or of their strengths. No entry of a power of such a
/// matrix exceeds 1, which bounds the fixed-point sums.
struct StepGraph {
  struct Step {
    std::uint32_t normalised;
    std::uint32_t weighted;
  };
  static constexpr double unit = 0x1p30;
  static constexpr std::uint8_t along = 1;
  static constexpr std::uint8_t against = 2;

  StepGraph(Graph walked, const Context& context);

  /// A short row takes longer to arrive from memory than to read, so prefetch many before reading
  /// any.
  void prefetch(Node node) const {
    __builtin_prefetch(rows->targets.data() + rows->offsets[node]);
    __builtin_prefetch(steps.data() + rows->offsets[node]);
    if (!arrows.empty()) __builtin_prefetch(arrows.data() + rows->offsets[node]);
  }

  Graph graph;
  const Adjacency* rows;
  Buffer<Step> steps;
  Buffer<std::uint8_t> arrows;  ///< Which arcs each entry stands for; empty unless directed.
  Buffer<double> strengths;     ///< Of the tempered weights.
  double mean_degree = 1;
  double mean_normalised = 1;
  double mean_weighted = 1;
};

/// Sums over the walks of one length, of the products of their steps.
struct WalkTotals {
  double count = 0;
  double normalised = 0;
  double weighted = 0;
  /// Sums of normalised steps, where the first two go along (→) or against (←) the arcs: →→, →←, ←→
  /// and ←←. A third step goes along them.
  std::array<double, 4> directed{};
};

struct PairWalks {
  bool adjacent = false;
  WalkTotals two;
  WalkTotals three;
};

/// One thread's scratch space.
class WalkCounter {
 public:
  explicit WalkCounter(const StepGraph& graph);

  /// Makes `walks_to` ready for any target.
  void start_from(Node source);
  /// Makes it ready for these only.
  void start_from(Node source, std::span<const Node> targets);
  [[nodiscard]] PairWalks walks_to(Node target) const;

  /// Calls `visit(index, walks)` for each pair. Those of one source should be adjacent.
  template <class Visit>
  void count(std::span<const Pair> pairs, const Visit& visit) {
    for (std::size_t index = 0; index < pairs.size();) {
      const Node source = pairs[index].source;
      targets_.clear();
      for (const Pair pair : pairs.subspan(index)) {
        if (pair.source != source) break;
        targets_.push_back(pair.target);
      }
      start_from(source, targets_);
      for (const Node target : targets_) visit(index++, walks_to(target));
    }
  }

 private:
  /// The two-step walks to one node.
  struct End {
    Node node = 0;
    Node count = 0;
    std::uint64_t normalised = 0;
    std::uint64_t weighted = 0;
  };

  [[nodiscard]] bool reached(Node node) const {
    return ((reached_[node / 64] >> (node % 64)) & 1U) != 0;
  }
  template <class Visit>
  void each_reached(Node node, const Visit& visit) const;
  void make_room(std::size_t more);
  void enter(std::span<const Node> nodes);
  void restart(Node source);
  void expand(void (WalkCounter::*onward)(Offset));
  void expand_all(Offset first);
  void expand_to_entered(Offset first);
  void add_directed(Offset first, Offset second, Node position);

  const StepGraph& graph_;
  Node source_ = 0;
  // A bitmap, which stays in cache while a hub's neighbours are tested against it.
  Buffer<std::uint64_t> reached_;
  Buffer<Node> positions_;
  std::size_t size_ = 0;
  std::vector<End> ends_;  // The source's neighbours first, and zeros from `size_` on.
  std::vector<std::array<std::uint64_t, 4>> directed_;  // Parallel to `ends_`, if directed.
  std::vector<Node> targets_;
};

}  // namespace nodekin::learned
