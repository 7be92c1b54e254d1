// The mean shortest-path length, by bit-parallel multi-source BFS (MS-BFS; Then and others, 2014).
//
// A batch searches from 64 sources at once. Each node holds a bit for each source that has reached
// it, so one scan of its row serves all the sources that visit at the same level. A batch costs
// about one BFS in a small world, and up to 64 on a long path. The work of the first batch
// therefore decides how many more batches fit the budget, and the sources are a random sample if
// not all do.
//
// A large frontier is not pushed along its arcs. Each node pulls from its predecessors instead, as
// in direction-optimising BFS (Beamer and others, 2012), which the threads can share without locks.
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
constexpr std::size_t nodes_a_chunk = 8192;
constexpr std::uint64_t work_budget = 200'000'000;

struct PathTotals {
  std::uint64_t pairs = 0;
  double steps = 0;
  std::uint64_t work = 0;
};

class MultiSourceBfs {
 public:
  MultiSourceBfs(const Adjacency& out, const Adjacency& in) : out_(&out), in_(&in) {}

  PathTotals from(std::span<const Node> sources, const Context& context) {
    const Node nodes = out_->nodes();
    seen_.assign(nodes, 0);
    arriving_.assign(nodes, 0);
    Level level;
    for (std::size_t bit = 0; bit < sources.size(); ++bit) {
      arriving_[sources[bit]] = std::uint64_t{1} << bit;
      visit(sources[bit], level);
    }
    all_ = ~std::uint64_t{0} >> (batch_size - sources.size());
    PathTotals totals{.work = nodes};
    const Offset pull_work = (nodes + out_->targets.size()) / (2 * Offset{thread_count(context)});
    for (std::uint64_t step = 1; !level.frontier.empty(); ++step) {
      totals.work += level.work;
      level = level.work > pull_work ? pull(context) : push(level, context);
      totals.pairs += level.pairs;
      totals.steps += static_cast<double>(level.pairs * step);
    }
    return totals;
  }

 private:
  // The nodes that some source has just reached.
  struct Level {
    std::vector<Node> frontier;
    std::uint64_t pairs = 0;  // Of a source and a node that it has just reached.
    std::uint64_t work = 0;   // The frontier's nodes and arcs.
  };

  Level push(const Level& level, const Context& context) {
    const std::span<const Node> frontier = level.frontier;
    std::uint64_t* arriving = arriving_.data();
    for (std::size_t index = 0; index < frontier.size(); ++index) {
      check_stop(context);
      // Prefetch in two stages, since a row's address is known only once its offset has arrived.
      if (index + 16 < frontier.size()) {
        __builtin_prefetch(&out_->offsets[frontier[index + 16]]);
        __builtin_prefetch(out_->targets.data() + out_->offsets[frontier[index + 8]]);
      }
      const std::uint64_t bits = seen_[frontier[index]];
      for (const Node target : out_->neighbours(frontier[index])) arriving[target] |= bits;
    }
    Level next;
    next.frontier.reserve(frontier.size());
    // To find the next frontier, sweep all nodes if many were reached, and else rescan the rows.
    if (level.work > out_->nodes() / 4) {
      for (Node node = 0; node < out_->nodes(); ++node) visit(node, next);
      return next;
    }
    for (const Node node : frontier) {
      for (const Node target : out_->neighbours(node)) visit(target, next);
    }
    return next;
  }

  Level pull(const Context& context) {
    parallel_each(context, out_->nodes(), nodes_a_chunk, [&](Node node) {
      if (seen_[node] == all_) return;
      std::uint64_t bits = 0;
      for (const Node before : in_->neighbours(node)) bits |= seen_[before];
      arriving_[node] = bits;
    });
    std::vector<Level> parts((out_->nodes() / nodes_a_chunk) + 1);
    parallel_for(context, out_->nodes(), nodes_a_chunk, [&](Chunk chunk) {
      Level part;
      for (auto node = static_cast<Node>(chunk.begin); node < chunk.end; ++node) visit(node, part);
      parts[chunk.begin / nodes_a_chunk] = std::move(part);
    });
    Level next;
    for (const Level& part : parts) {
      next.frontier.insert(next.frontier.end(), part.frontier.begin(), part.frontier.end());
      next.pairs += part.pairs;
      next.work += part.work;
    }
    return next;
  }

  void visit(Node node, Level& level) {
    const std::uint64_t fresh = arriving_[node] & ~seen_[node];
    if (fresh == 0) return;
    seen_[node] |= fresh;
    level.frontier.push_back(node);
    level.pairs += std::popcount(fresh);
    level.work += 1 + out_->degree(node);
  }

  const Adjacency* out_;
  const Adjacency* in_;
  std::uint64_t all_ = 0;  // A bit for each source of the batch.
  Buffer<std::uint64_t> seen_;
  Buffer<std::uint64_t> arriving_;  // Never cleared, because `seen_` masks the old bits.
};

}  // namespace

MeanDistance mean_distance(const Graph& graph, const Context& context) {
  const Adjacency& rows = graph.out();
  std::vector<Node> sources;
  for (Node node = 0; node < rows.nodes(); ++node) {
    if (rows.degree(node) > 0) sources.push_back(node);
  }
  if (sources.empty()) return {std::numeric_limits<double>::quiet_NaN(), 0, false};
  Random(context.seed).shuffle(sources);

  const auto require_searches = [&](std::size_t count) {
    require_memory(context, 40.0 * rows.nodes() * static_cast<double>(count), "the mean distance");
  };
  std::vector searches(thread_count(context), MultiSourceBfs(rows, graph.in(context)));
  Context inner = context;
  const auto search_batch = [&](std::size_t batch, unsigned worker) {
    const std::span<const Node> rest = std::span(sources).subspan(batch * batch_size);
    return searches[worker].from(rest.first(std::min(batch_size, rest.size())), inner);
  };
  require_searches(1);
  std::vector<PathTotals> batches{search_batch(0, 0)};
  const std::size_t every = (sources.size() + batch_size - 1) / batch_size;
  const std::size_t affordable = std::max<std::size_t>(work_budget / batches[0].work, 1);
  batches.resize(context.exhaustive ? every : std::min(every, affordable));
  require_searches(std::min(searches.size(), batches.size()));
  // The threads that get no batch of their own help with the others'.
  inner.threads = static_cast<unsigned>(
      std::max<std::size_t>(1, searches.size() / std::max<std::size_t>(1, batches.size() - 1)));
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
