// Sums over the walks of one, two and three steps from a source, under many weightings of the edges
// at once. `cn`, `ra`, `l3` and `lrw` are four such weightings, and one traversal serves them all.
//
// A source's two-step walks are accumulated once, at the cost of its neighbours' degrees. A
// target's walks are then a sum over its own neighbours.
//
// Hubs would make both halves slow. So the middle edge of a three-step walk may be sampled: one at
// a node of degree k over the cap is kept with probability cap/k and counts k/cap times, which
// leaves every sum unbiased. And the last step into a hub is pushed from the few nodes that were
// reached. Walks of one and two steps are always exact.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "nodekin/graph.hpp"

namespace nodekin::walk {

/// What a step counts for, given the row that it starts in and its entry there.
using Weighting = std::function<float(Node node, Offset entry)>;

/// The weightings of a walk's steps, by their indices. A walk of two steps has no middle one. The
/// last step is weighted as seen from the target, backwards.
struct Channel {
  std::uint32_t first = 0;
  std::uint32_t middle = 0;
  std::uint32_t last = 0;
  bool operator==(const Channel&) const = default;
};

/// The edges of an undirected view, with their values under each weighting.
class StepTable {
 public:
  /// A node with more than `cap` edges is a hub. `keys` has a random number for each node, which
  /// decides the sample.
  StepTable(const Adjacency& rows, std::span<const Weighting> weightings,
            std::vector<Channel> channels, Node cap, std::span<const std::uint64_t> keys,
            const Context& context);

 private:
  friend class ShortWalks;

  // Some of the entries, with `width_` values each.
  struct Subset {
    Adjacency rows;
    Buffer<float> values;
  };

  const Adjacency& rows_;
  std::size_t width_;
  Node cap_;
  std::vector<Channel> channels_;  // Padded to a multiple of four.
  Buffer<float> values_;
  Subset sample_;     // The middle edges. Both subsets have no rows if there is no hub.
  Subset into_hubs_;  // Each node's edges to hubs, with the values of the hub's own row.
};

/// One thread's scratch space.
class ShortWalks {
 public:
  explicit ShortWalks(const StepTable& table);

  void start_from(Node source);
  /// The source's neighbours, and then the other nodes that are two steps away.
  [[nodiscard]] std::span<const Node> reached() const { return {reached_.data(), size_}; }
  /// The sum over the first and middle steps that end at `reached()[position]`.
  [[nodiscard]] double partial_sum(std::size_t position, std::size_t channel) const {
    return partial_sums_[(position * channels_) + channel];
  }

  /// Sums the walks to each of these distinct targets.
  void finish_at(std::span<const Node> targets);
  /// For each of those targets. A sum is rounded to 18 bits. That hides the order of its terms, and
  /// so which end was the source, in all but about one sum in 10¹⁰.
  [[nodiscard]] const float* sums(std::size_t channel, int steps) const {
    return &sums_[((channel * 3) + steps - 1) * targets_];
  }

 private:
  // A last step: the position of the reached node that it leaves, and its values.
  struct LastStep {
    Node position;
    const float* values;
  };

  [[nodiscard]] bool is_reached(Node node) const {
    return ((bitmap_[node / 64] >> (node % 64)) & 1U) != 0;
  }
  void enter(std::span<const Node> nodes);
  std::span<const LastStep> pull(Node target);
  void push_into_hubs(std::span<const Node> targets);
  void add_up(std::span<const LastStep> steps, std::size_t index);

  const StepTable& table_;
  std::size_t channels_;
  Node source_ = 0;
  std::size_t size_ = 0;
  std::size_t targets_ = 0;
  Buffer<std::uint64_t> bitmap_;  // It stays in cache while a target's neighbours are tested.
  Buffer<Node> positions_;
  Buffer<Node> reached_;
  std::vector<double> partial_sums_;  // Zeros past those of the reached nodes.
  std::vector<Node> entered_;
  std::vector<LastStep> last_steps_;
  Buffer<Node> hub_slots_;  // For a hub among the targets, 1 more than its index; otherwise 0.
  std::vector<std::vector<LastStep>> pushed_;
  Buffer<float> sums_;
};

}  // namespace nodekin::walk
