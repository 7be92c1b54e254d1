// Candidate generation: the targets worth scoring for one source, when scoring all of them would
// take too long.
//
// They are those where a short random walk most likely ends, and the nodes of highest degree. The
// walk's first two steps are exact. The third is a beam search: it is taken only from the nodes
// with the most probability for each edge, until a fixed number of edges is used up.
#pragma once

#include <span>
#include <utility>
#include <vector>

#include "kernels/collector.hpp"

namespace nodekin::learned {

class CandidatePool {
 public:
  /// The walks follow `rows`. `by_degree` has every node, from the highest in-degree down. A node's
  /// probability is multiplied by its `prior`, which is at most 1.
  CandidatePool(const Adjacency& rows, std::span<const Node> by_degree,
                std::span<const float> prior);

  /// Distinct targets that `collector`, which has begun `source`, admits. There are at least
  /// `wanted`, unless it admits fewer. The span lasts until the next call, as do those below.
  std::span<const Node> gather(Node source, const Collector& collector, std::size_t wanted);
  /// A much smaller pool: the likeliest few targets after a short third step, and the `largest`
  /// targets of highest degree, which may repeat them.
  std::span<const Node> probe(Node source, const Collector& collector, std::size_t largest);
  /// The `count` targets of highest degree.
  std::span<const Node> largest(const Collector& collector, std::size_t count);

 private:
  using Ranked = std::pair<float, Node>;

  void add(Node from, float probability);
  void walk(Node source, std::size_t edges);
  void take_likeliest(const Collector& collector, std::size_t count);
  void take_largest(const Collector& collector, std::size_t count);

  const Adjacency& rows_;
  std::span<const Node> by_degree_;
  std::span<const float> prior_;
  std::span<const std::uint8_t> candidates_;
  std::vector<Node> candidates_by_degree_;
  Buffer<float> probabilities_;
  Buffer<Node> touched_;
  std::size_t touched_count_ = 0;
  std::vector<Ranked> ranked_;
  std::vector<Node> pool_;
};

}  // namespace nodekin::learned
