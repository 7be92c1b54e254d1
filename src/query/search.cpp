// Sources are searched in the order that the scorer prefers, each into a slot of its own, and the
// results are then put together in node order. Time and memory are linear in the results found,
// however many were asked for.
#include "query/search.hpp"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <iterator>
#include <numeric>

#include "core/memory.hpp"
#include "query/workers.hpp"

namespace nodekin {
namespace {

// The most results that a slot holds, unless every slot is sure to be filled.
constexpr std::size_t widest_slot = 32;
// The memory of one result, here and later in its table.
constexpr double bytes_per_result = 28;

// Searches those of the pass's sources that are among `wanted`. Each thread gets a collector from
// `make`.
template <class Make>
std::vector<std::unique_ptr<Collector>> run_pass(const Scorer& scorer, const Pass& pass,
                                                 Filter filter, std::span<const Node> wanted,
                                                 const Make& make, const Context& context) {
  filter.candidates = pass.candidates;
  std::span<const Node> order = pass.sources;
  Buffer<Node> some;
  if (wanted.size() != filter.source_count) {
    some.reserve(wanted.size());
    std::ranges::copy_if(order, std::back_inserter(some), [&](Node source) {
      return !wanted.empty() && source - wanted.front() <= wanted.back() - wanted.front();
    });
    order = some;
  }
  Workers workers(pass.masked ? *pass.masked : scorer, context);
  std::vector<std::unique_ptr<Collector>> collectors(thread_count(context));
  const auto search = [&](Chunk chunk) {
    std::unique_ptr<Collector>& collector = collectors[chunk.worker];
    if (!collector) collector = make(filter);
    const auto batch = order.subspan(chunk.begin, chunk.end - chunk.begin);
    if (context.exhaustive) {
      workers[chunk].scan(batch, *collector);
    } else {
      workers[chunk].search(batch, *collector);
    }
  };
  parallel_for(context, order.size(), workers.grain(order.size()), search, "searching");
  std::erase(collectors, nullptr);
  return collectors;
}

// How many results the budget holds, if each is held `copies` times.
std::size_t max_results(unsigned copies, const Context& context) {
  return static_cast<std::size_t>(
      std::min(memory_budget(context) / (bytes_per_result * copies), 1e18));
}

void require_result_memory(double results, const Context& context) {
  require_memory(context, results * bytes_per_result, "holding the results",
                 "ask for fewer, or for some of the nodes at a time");
}

// Each source's results while a search runs. A list that is too long for its slot is kept apart.
class Slots {
 public:
  Slots(Ranking& ranking, std::size_t count, std::size_t width)
      : ranking_(ranking), width_(width), long_lists_(width < count ? ranking.sources.size() : 0) {
    // Until `gather`, an offset holds twice its source's count, plus 1 for a tie.
    ranking.offsets.assign(ranking.sources.size() + 1, 0);
    ranking.targets.resize(ranking.sources.size() * width);
    ranking.values.resize(ranking.targets.size());
  }

  void store(Node source, std::span<const Collector::Entry> best, bool tied) {
    const std::span<const Node> sources = ranking_.sources;
    const bool gapless = sources.back() - sources[0] == sources.size() - 1;
    const std::size_t index =
        gapless ? source - sources[0] : std::ranges::lower_bound(sources, source) - sources.begin();
    ranking_.offsets[index + 1] = (2 * best.size()) + (tied ? 1 : 0);
    if (best.size() > width_) {
      long_lists_[index].assign(best.begin(), best.end());
      return;
    }
    for (std::size_t position = index * width_; const Collector::Entry& entry : best) {
      ranking_.targets[position] = entry.target;
      ranking_.values[position++] = entry.value;
    }
  }

  // Leaves the ranking complete.
  Shortfall gather(const Context& context) {
    Shortfall shortfall;
    bool all_full = true;
    for (Offset total = 0; Offset & offset : std::span(ranking_.offsets).subspan(1)) {
      const Offset found = offset / 2;
      shortfall.tied += offset % 2;
      shortfall.empty += found == 0 ? 1 : 0;
      all_full = all_full && found == width_;
      offset = total += found;
    }
    if (!all_full) {
      pack(ranking_.targets, &Collector::Entry::target, context);
      pack(ranking_.values, &Collector::Entry::value, context);
    }
    return shortfall;
  }

 private:
  template <class Cell>
  void pack(Buffer<Cell>& cells, Cell Collector::Entry::* member, const Context& context) const {
    const std::span<const Offset> offsets = ranking_.offsets;
    Buffer<Cell> packed(offsets.back());
    parallel_each(context, ranking_.sources.size(), 4096, [&](std::size_t index) {
      Cell* const start = packed.data() + offsets[index];
      if (const Offset found = offsets[index + 1] - offsets[index]; found > width_) {
        std::ranges::transform(long_lists_[index], start, member);
      } else {
        std::copy_n(cells.data() + (index * width_), found, start);
      }
    });
    cells = std::move(packed);
  }

  Ranking& ranking_;
  std::size_t width_;
  std::vector<std::vector<Collector::Entry>> long_lists_;
};

}  // namespace

void plan_pass(const Scorer& scorer, Pass& pass, const Context& context) {
  if (context.exhaustive || pass.sources.empty()) return;
  if (!pass.candidates.empty()) pass.masked = scorer.among(pass.candidates, context);
  (pass.masked ? *pass.masked : scorer).plan_search(pass.sources, context);
}

Shortfall search_each(const Scorer& scorer, std::span<const Pass> passes, const Filter& filter,
                      std::size_t count, Ranking& ranking, const Context& context) {
  const std::size_t sources = ranking.sources.size();
  // Without a floor every slot will be filled, so the memory can be checked at once.
  const bool fills = std::isinf(filter.floor);
  if (fills) {
    require_result_memory(static_cast<double>(sources) * static_cast<double>(count), context);
  }
  const std::size_t limit = max_results(1, context);
  const std::size_t width = fills ? count : std::min({count, widest_slot, limit / (sources + 1)});
  Slots slots(ranking, count, width);
  std::atomic<std::size_t> searched = 0;
  std::atomic<std::size_t> found = 0;
  const auto store = [&](Node source, std::span<const Collector::Entry> best, bool tied) {
    slots.store(source, best, tied);
    if (width == count) return;
    // Refuse only once the results so far exceed the limit, but report the likely total.
    const double share = static_cast<double>(++searched) / static_cast<double>(sources);
    if (const std::size_t so_far = found += best.size(); so_far > limit) {
      require_result_memory(static_cast<double>(so_far) / share, context);
    }
  };
  for (std::size_t pass = 0; pass < passes.size(); ++pass) {
    run_pass(
        scorer, passes[pass], filter, ranking.sources,
        [&](const Filter& masked) { return std::make_unique<Collector>(masked, count, store); },
        part_of(context, pass, passes.size()));
  }
  return slots.gather(context);
}

void search_overall(const Scorer& scorer, std::span<const Pass> passes, const Filter& filter,
                    std::size_t count, std::atomic<double>& shared_threshold, Ranking& ranking,
                    const Context& context) {
  // Each thread's collector may fill up.
  const double most = static_cast<double>(count) * thread_count(context);
  if (std::isinf(filter.floor)) require_result_memory(most, context);
  // With a floor there may be far fewer, so the search is refused only once it finds too many.
  const std::size_t limit = max_results(thread_count(context), context);
  count = std::min(count, limit + 1);
  std::vector<Collector::Entry> best;
  for (std::size_t pass = 0; pass < passes.size(); ++pass) {
    const auto collectors = run_pass(
        scorer, passes[pass], filter, ranking.sources,
        [&](const Filter& masked) {
          return std::make_unique<Collector>(masked, count, shared_threshold);
        },
        part_of(context, pass, passes.size()));
    for (const auto& collector : collectors) {
      const auto kept = collector->sorted();
      const auto added = best.insert(best.end(), kept.begin(), kept.end());
      std::ranges::inplace_merge(best, added, &Collector::Entry::beats);
      best.resize(std::min(best.size(), count));
      check_stop(context);
    }
    if (best.size() > limit) require_result_memory(most, context);
  }
  ranking.sources.clear();
  for (const Collector::Entry& entry : best) {
    ranking.sources.push_back(entry.source);
    ranking.targets.push_back(entry.target);
    ranking.values.push_back(entry.value);
  }
  ranking.offsets.resize(best.size() + 1);
  std::iota(ranking.offsets.begin(), ranking.offsets.end(), 0);
}

}  // namespace nodekin
