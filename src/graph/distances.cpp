// The mean shortest-path length, by bit-parallel multi-source BFS (MS-BFS; Then and others, 2014).
//
// A batch searches from 64 sources at once. Each node holds a bit for each source that has reached
// it, so one scan of its row serves all the sources that visit at the same level. A batch costs
// about one BFS in a small world, and up to 64 on a long path. The work of the first batch
// therefore decides how many more batches fit the budget, and the sources are a random sample if
// not all do.
#include "graph/distances.hpp"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <limits>
#include <span>
#include <utility>
#include <vector>

#include "core/memory.hpp"
#include "core/parallel.hpp"
#include "core/random.hpp"

namespace nodekin {
namespace {

constexpr std::size_t batch_size = 64;
constexpr std::uint64_t work_budget = 200'000'000;

struct PathTotals {
  std::uint64_t pairs = 0;
  double steps = 0;
  std::uint64_t work = 0;
};

class MultiSourceBfs {
 public:
  PathTotals from(std::span<const Node> sources, const Adjacency& rows, const Context& context) {
    seen_.assign(rows.nodes(), 0);
    arriving_.assign(rows.nodes(), 0);
    frontier_.clear();
    for (std::size_t bit = 0; bit < sources.size(); ++bit) {
      seen_[sources[bit]] = std::uint64_t{1} << bit;
      frontier_.emplace_back(sources[bit], seen_[sources[bit]]);
    }
    PathTotals totals{.work = rows.nodes()};
    for (std::uint64_t step = 1; !frontier_.empty(); ++step) {
      const std::uint64_t work = expand(rows, context);
      totals.work += work;
      previous_.swap(frontier_);
      frontier_.clear();
      // To find the next frontier, sweep all nodes if many were reached, and else rescan the rows.
      if (work > rows.nodes() / 4) {
        for (Node node = 0; node < rows.nodes(); ++node) visit(node);
      } else {
        for (const auto& [node, bits] : previous_) {
          for (const Node target : rows.neighbours(node)) visit(target);
        }
      }
      std::uint64_t pairs = 0;
      for (const auto& [node, bits] : frontier_) pairs += std::popcount(bits);
      totals.pairs += pairs;
      totals.steps += static_cast<double>(pairs * step);
    }
    return totals;
  }

 private:
  // ORs each frontier node's bits into its neighbours. Returns how many nodes and entries it
  // scanned.
  std::uint64_t expand(const Adjacency& rows, const Context& context) {
    std::uint64_t work = 0;
    std::uint64_t* arriving = arriving_.data();
    for (std::size_t index = 0; index < frontier_.size(); ++index) {
      check_stop(context);
      // Prefetch in two stages, since a row's address is known only once its offset has arrived.
      if (index + 16 < frontier_.size()) {
        __builtin_prefetch(&rows.offsets[frontier_[index + 16].first]);
        __builtin_prefetch(rows.targets.data() + rows.offsets[frontier_[index + 8].first]);
      }
      const auto [node, bits] = frontier_[index];
      for (const Node target : rows.neighbours(node)) arriving[target] |= bits;
      work += 1 + rows.degree(node);
    }
    return work;
  }

  void visit(Node node) {
    const std::uint64_t fresh = arriving_[node] & ~seen_[node];
    if (fresh == 0) return;
    seen_[node] |= fresh;
    frontier_.emplace_back(node, fresh);
  }

  Buffer<std::uint64_t> seen_;
  Buffer<std::uint64_t> arriving_;  // Never cleared, because `seen_` masks the old bits.
  std::vector<std::pair<Node, std::uint64_t>> frontier_;
  std::vector<std::pair<Node, std::uint64_t>> previous_;
};

}  // namespace

MeanDistance mean_distance(const Adjacency& rows, const Context& context) {
  std::vector<Node> sources;
  for (Node node = 0; node < rows.nodes(); ++node) {
    if (rows.degree(node) > 0) sources.push_back(node);
  }
  if (sources.empty()) return {std::numeric_limits<double>::quiet_NaN(), 0, false};
  Random(context.seed).shuffle(sources);

  const auto require_searches = [&](std::size_t count) {
    require_memory(context, 40.0 * rows.nodes() * static_cast<double>(count), "the mean distance");
  };
  std::vector<MultiSourceBfs> searches(thread_count(context));
  const auto search_batch = [&](std::size_t batch, unsigned worker) {
    const std::span<const Node> rest = std::span(sources).subspan(batch * batch_size);
    return searches[worker].from(rest.first(std::min(batch_size, rest.size())), rows, context);
  };
  require_searches(1);
  std::vector<PathTotals> batches{search_batch(0, 0)};
  const std::size_t every = (sources.size() + batch_size - 1) / batch_size;
  const std::size_t affordable = std::max<std::size_t>(work_budget / batches[0].work, 1);
  batches.resize(context.exhaustive ? every : std::min(every, affordable));
  require_searches(std::min(searches.size(), batches.size()));
  parallel_for(
      context, batches.size() - 1, 1,
      [&](Chunk chunk) { batches[chunk.end] = search_batch(chunk.end, chunk.worker); },
      "measuring distances");

  PathTotals total;
  for (const PathTotals& batch : batches) {
    total.pairs += batch.pairs;
    total.steps += batch.steps;
  }
  return {total.steps / static_cast<double>(total.pairs),
          static_cast<Node>(std::min(sources.size(), batches.size() * batch_size)),
          batches.size() < every};
}

}  // namespace nodekin
