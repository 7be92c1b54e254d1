// Sources are searched in the order that the scorer prefers, each into a fixed-size slot of its
// own, and the slots are then compacted in node order. So memory is linear in the results.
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

// Slots are filled this many at a time, which bounds the waste when few sources fill theirs.
constexpr std::size_t slots_per_round = std::size_t{1} << 25U;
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

}  // namespace

void plan_pass(const Scorer& scorer, Pass& pass, const Context& context) {
  if (context.exhaustive || pass.sources.empty()) return;
  if (!pass.candidates.empty()) pass.masked = scorer.among(pass.candidates, context);
  (pass.masked ? *pass.masked : scorer).plan_search(pass.sources, context);
}

Shortfall search_each(const Scorer& scorer, std::span<const Pass> passes, const Filter& filter,
                      std::size_t count, Ranking& ranking, const Context& context) {
  const std::span<const Node> sources = ranking.sources;
  // Without a floor every slot will be filled, so the memory can be checked at once.
  if (std::isinf(filter.floor)) {
    require_result_memory(static_cast<double>(sources.size()) * static_cast<double>(count),
                          context);
  }
  ranking.offsets.assign(sources.size() + 1, 0);
  const bool gapless = !sources.empty() && sources.back() - sources[0] == sources.size() - 1;
  const std::size_t limit = max_results(1, context);
  const std::size_t per_round =
      std::max<std::size_t>(std::min(slots_per_round, limit) / count, thread_count(context));
  const std::size_t rounds = (sources.size() + per_round - 1) / per_round;
  Shortfall shortfall;
  for (std::size_t round = 0; round < rounds; ++round) {
    const std::size_t begin = round * per_round;
    const std::size_t end = std::min(sources.size(), begin + per_round);
    const std::size_t used = ranking.targets.size();
    ranking.targets.resize(used + ((end - begin) * count));
    ranking.values.resize(ranking.targets.size());
    const auto slot = [&](std::size_t index) { return used + ((index - begin) * count); };

    // Until the slots are compacted, an offset holds twice its source's count, plus 1 for a tie.
    const auto store = [&](Node source, std::span<const Collector::Entry> best, bool tied) {
      const std::size_t index = gapless
                                    ? source - sources[0]
                                    : std::ranges::lower_bound(sources, source) - sources.begin();
      for (std::size_t position = slot(index); const Collector::Entry& entry : best) {
        ranking.targets[position] = entry.target;
        ranking.values[position++] = entry.value;
      }
      ranking.offsets[index + 1] = (2 * best.size()) + (tied ? 1 : 0);
    };
    for (std::size_t pass = 0; pass < passes.size(); ++pass) {
      run_pass(
          scorer, passes[pass], filter, sources.subspan(begin, end - begin),
          [&](const Filter& masked) { return std::make_unique<Collector>(masked, count, store); },
          part_of(context, (round * passes.size()) + pass, rounds * passes.size()));
    }

    for (std::size_t index = begin; index < end; ++index) {
      const std::size_t found = ranking.offsets[index + 1] / 2;
      const Offset start = ranking.offsets[index];
      shortfall.tied += ranking.offsets[index + 1] % 2;
      shortfall.empty += found == 0 ? 1 : 0;
      ranking.offsets[index + 1] = start + found;
      if (start == slot(index)) continue;
      std::copy_n(ranking.targets.data() + slot(index), found, ranking.targets.data() + start);
      std::copy_n(ranking.values.data() + slot(index), found, ranking.values.data() + start);
    }
    ranking.targets.resize(ranking.offsets[end]);
    ranking.values.resize(ranking.offsets[end]);
    // Refuse only once the results so far exceed the limit, but report the likely total.
    if (ranking.targets.size() > limit) {
      require_result_memory(static_cast<double>(ranking.targets.size()) *
                                static_cast<double>(sources.size()) / static_cast<double>(end),
                            context);
    }
  }
  return shortfall;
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
  list_overall(best, ranking);
}

void list_overall(std::span<const Collector::Entry> best, Ranking& ranking) {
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
