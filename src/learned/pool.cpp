#include "learned/pool.hpp"

#include <algorithm>
#include <bit>
#include <functional>
#include <iterator>

namespace nodekin::learned {
namespace {

// The size of a pool, and the edges that its third step may follow, for each result wanted.
constexpr std::size_t likeliest_per_result = 8;
constexpr std::size_t edges_per_result = 200;
constexpr std::size_t edges_per_probe = 400;

// Keeps the `count` best of its offers in `kept`, in no order. Most offers fail one comparison.
template <class Entry>
class TopK {
 public:
  TopK(std::vector<Entry>& kept, std::size_t count) : kept_(kept), count_(count) { kept_.clear(); }

  [[nodiscard]] bool wants(float value) const { return value > threshold_; }
  void offer(float value, Node node) {
    kept_.emplace_back(value, node);
    if (kept_.size() == 2 * count_) trim();
  }
  void trim() {
    if (kept_.size() <= count_) return;
    const auto last = kept_.begin() + static_cast<std::ptrdiff_t>(count_);
    std::ranges::nth_element(kept_, last, std::greater(), &Entry::first);
    threshold_ = last->first;
    kept_.resize(count_);
  }

 private:
  std::vector<Entry>& kept_;
  std::size_t count_;
  float threshold_ = 0;
};

}  // namespace

CandidatePool::CandidatePool(const Adjacency& rows, std::span<const Node> by_degree,
                             std::span<const float> prior)
    : rows_(rows),
      by_degree_(by_degree),
      prior_(prior),
      probabilities_(by_degree.size(), 0),
      touched_(by_degree.size() + 1) {}

std::span<const Node> CandidatePool::gather(Node source, const Collector& collector,
                                            std::size_t wanted) {
  pool_.clear();
  take_largest(collector, wanted);
  if (pool_.size() < wanted) return pool_;  // No other target is admitted.
  walk(source, edges_per_result * wanted);
  take_likeliest(collector, likeliest_per_result * wanted);
  std::ranges::sort(pool_);
  pool_.erase(std::ranges::unique(pool_).begin(), pool_.end());
  return pool_;
}

std::span<const Node> CandidatePool::probe(Node source, const Collector& collector,
                                           std::size_t largest) {
  pool_.clear();
  walk(source, edges_per_probe);
  take_likeliest(collector, likeliest_per_result);
  take_largest(collector, largest);
  return pool_;
}

std::span<const Node> CandidatePool::largest(const Collector& collector, std::size_t count) {
  pool_.clear();
  take_largest(collector, count);
  return pool_;
}

// Adds `probability` to each neighbour of `from`.
void CandidatePool::add(Node from, float probability) {
  float* const probabilities = probabilities_.data();
  Node* const touched = touched_.data();
  std::size_t count = touched_count_;
  for (const Node node : rows_.neighbours(from)) __builtin_prefetch(probabilities + node);
  for (const Node node : rows_.neighbours(from)) {
    touched[count] = node;
    // Probabilities are positive, and comparing their bits with 0 is quicker.
    count += static_cast<std::size_t>(std::bit_cast<std::uint32_t>(probabilities[node]) == 0);
    probabilities[node] += probability;
  }
  touched_count_ = count;
}

// Probabilities are multiplied by the source's degree, so that each neighbour starts with 1.
void CandidatePool::walk(Node source, std::size_t edges) {
  const auto degree = [&](Node node) { return static_cast<float>(rows_.degree(node)); };
  const auto prefetch = [&](Node node) { __builtin_prefetch(rows_.neighbours(node).data()); };
  const auto step = [&](std::size_t most) {
    std::ranges::for_each(ranked_, prefetch, &Ranked::second);
    std::ranges::sort(ranked_, std::greater());
    std::size_t used = 0;
    for (const auto& [each, node] : ranked_) {
      add(node, each);
      used += rows_.degree(node);
      if (used >= most) break;
    }
  };
  // A step goes in order of falling probability, so the likeliest nodes are touched first, and most
  // others fail the first comparison of a `TopK`.
  ranked_.clear();
  for (const Node node : rows_.neighbours(source)) ranked_.emplace_back(1 / degree(node), node);
  step(rows_.targets.size());
  const std::size_t half_mean_degree = rows_.targets.size() / 2 / rows_.nodes();
  TopK onward(ranked_, (edges / std::max<std::size_t>(4, half_mean_degree)) + 1);
  for (const Node node : std::span(touched_).first(touched_count_)) {
    // Reading a degree may miss the cache, and dividing by it can only lower the probability.
    if (!onward.wants(probabilities_[node])) continue;
    if (const float each = probabilities_[node] / degree(node); onward.wants(each)) {
      onward.offer(each, node);
    }
  }
  onward.trim();
  step(edges);
  add(source, 1);
}

void CandidatePool::take_likeliest(const Collector& collector, std::size_t count) {
  TopK likeliest(ranked_, count);
  for (const Node node : std::span(touched_).first(std::exchange(touched_count_, 0))) {
    const float probability = std::exchange(probabilities_[node], 0);
    if (!likeliest.wants(probability)) continue;
    const float value = probability * prior_[node];
    if (likeliest.wants(value) && collector.admits(node)) likeliest.offer(value, node);
  }
  likeliest.trim();
  std::ranges::transform(ranked_, std::back_inserter(pool_), &Ranked::second);
}

void CandidatePool::take_largest(const Collector& collector, std::size_t count) {
  // With few candidates, each source would otherwise pass over the whole graph to find them.
  const std::span<const std::uint8_t> candidates = collector.filter().candidates;
  if (candidates.data() != candidates_.data() && !candidates.empty()) {
    candidates_ = candidates;
    candidates_by_degree_.clear();
    std::ranges::copy_if(by_degree_, std::back_inserter(candidates_by_degree_),
                         [&](Node node) { return candidates[node] != 0; });
  }
  const std::size_t full = pool_.size() + count;
  for (const Node node : candidates.empty() ? by_degree_ : candidates_by_degree_) {
    if (pool_.size() == full) break;
    if (collector.admits(node)) pool_.push_back(node);
  }
}

}  // namespace nodekin::learned
