#include "kernels/overlap/plan.hpp"

#include <algorithm>
#include <optional>
#include <vector>

#include "core/parallel.hpp"

namespace nodekin::overlap {
namespace {

// The cost of sharing posting lists, in scans of them. One list is only marked, but several are
// summed and ranked.
constexpr double cost_of_one = 2;
constexpr double cost_of_several = 8;
// Sharing several lists must save each source this many wedges to be worth its bookkeeping.
constexpr Offset min_saving = 16;

// The entries of `rows`, with each row sorted as in `order`. Transposing the columns in that order
// sorts every row at once, in linear time.
Buffer<Node> sort_rows(const Adjacency& rows, const Adjacency& columns, std::span<const Node> order,
                       const Context& context) {
  Buffer<Node> sorted(rows.targets.size());
  Buffer<Offset> next = rows.offsets;
  // Each part fills its own rows but visits every column, so few parts are best.
  const Node parts = std::min(thread_count(context), 8U);
  parallel_for(context, rows.nodes(), (rows.nodes() / parts) + 1, [&](Chunk part) {
    constexpr std::size_t ahead = 6;
    for (std::size_t index = 0; index < order.size(); ++index) {
      check_stop(context);
      if (index + (2 * ahead) < order.size()) {
        __builtin_prefetch(&columns.offsets[order[index + (2 * ahead)]]);
        const std::span<const Node> soon = columns.neighbours(order[index + ahead]);
        __builtin_prefetch(soon.data());
        __builtin_prefetch(soon.data() + soon.size());
      }
      const Node node = order[index];
      const std::span<const Node> column = columns.neighbours(node);
      auto row = part.begin == 0 ? column.begin() : std::ranges::lower_bound(column, part.begin);
      for (; row != column.end() && *row < part.end; ++row) sorted[next[*row]++] = node;
    }
  });
  return sorted;
}

// Sources that have the same `depth` neighbours of highest degree, whose posting lists hold
// `length` entries. `best_depth` is the number of those lists whose sharing saves most.
struct Group {
  std::span<Node> sources;
  Node depth = 0;
  Offset length = 0;
  Node best_depth = 0;
  double best_saving = 0;

  [[nodiscard]] Group subgroup(std::span<Node> some, Offset list_length) const {
    Group inner{some, depth + 1, length + list_length, best_depth, best_saving};
    const double cost = depth == 0 ? cost_of_one : cost_of_several;
    const double saving = inner.length * (1 - (cost / some.size()));
    if (saving > best_saving + (depth == 0 ? 0 : min_saving)) {
      inner.best_depth = inner.depth;
      inner.best_saving = saving;
    }
    return inner;
  }
};

// One step of the radix sort. `positions` holds the size of each key's bucket; this turns it into
// the bucket's start, and queues the bucket for further splitting. A bucket too small to gain from
// sharing gets `none` instead. The sources of such buckets come first, together, since they share
// only the lists of `group`.
void partition_group(const Group& group, std::span<const Node> keys, Buffer<Node>& positions,
                     const Adjacency& lists, std::vector<Group>& pending) {
  const Node none = lists.nodes();
  const double least = group.depth == 0 ? cost_of_one : cost_of_several;
  const auto goes_on = [&](Node key) { return key != none && positions[key] > least; };
  Node start = 0;
  for (const Node key : keys) start += goes_on(key) ? 0 : positions[key];
  for (const Node key : keys) {
    const Node size = goes_on(key) ? positions[key] : 0;
    positions[key] = size == 0 ? none : start;
    if (size == 0) continue;
    pending.push_back(group.subgroup(group.sources.subspan(start, size), lists.degree(key)));
    start += size;
  }
}

}  // namespace

SearchPlan::SearchPlan(const Wedges& wedges, const BitMatrix* bits, const Context& context)
    : wedges_(wedges),
      bits_(bits),
      shared_(wedges.nodes()),
      order_(by_rising_degree(wedges.neighbour_rows)) {
  neighbours_ = sort_rows(wedges.source_rows, wedges.source_columns, order_, context);
  if (&wedges.posting_lists != &wedges.source_rows ||
      &wedges.target_rows != &wedges.neighbour_rows) {
    order_ = by_rising_degree(wedges.target_rows);
    if (!wedges.candidates.empty()) {
      std::erase_if(order_, [&](Node node) { return wedges.candidates[node] == 0; });
    }
    lists_ = sort_rows(wedges.posting_lists, wedges.target_rows, order_, context);
    order_ = by_rising_degree(wedges.source_rows);
  }
  group(context);
}

// One thread's scratch for splitting groups.
class SearchPlan::Splitter {
 public:
  explicit Splitter(SearchPlan& plan)
      : plan_(plan), none_(plan.wedges_.nodes()), positions_(std::size_t{none_} + 1, 0) {}

  // Splits the group by each source's next neighbour, and adds the parts that go on to `pending`.
  void split(const Group& group, std::vector<Group>& pending, const Context& context) {
    copy_.assign(group.sources.begin(), group.sources.end());
    keys_.resize(copy_.size());
    parallel_each(context, copy_.size(), 8192, [&](std::size_t index) {
      const std::span<const Node> row = plan_.neighbours(copy_[index]);
      keys_[index] = group.depth < row.size() ? row[row.size() - 1 - group.depth] : none_;
    });
    distinct_.clear();
    for (const Node key : keys_) {
      if (positions_[key]++ == 0) distinct_.push_back(key);
    }

    partition_group(group, distinct_, positions_, plan_.wedges_.posting_lists, pending);
    Node stopped = 0;
    for (std::size_t index = 0; index < copy_.size(); ++index) {
      Node& position = positions_[keys_[index]];
      group.sources[position == none_ ? stopped++ : position++] = copy_[index];
    }
    for (const Node key : distinct_) positions_[key] = 0;
    for (const Node source : group.sources.first(stopped)) plan_.shared_[source] = group.best_depth;
  }

 private:
  SearchPlan& plan_;
  Node none_;
  Buffer<Node> positions_;
  Buffer<Node> keys_;
  Buffer<Node> copy_;
  std::vector<Node> distinct_;
};

// Splits the sources by their neighbour of highest degree, each part by the next such neighbour,
// and so on while a part is large enough to gain. The splits are stable, so degrees rise within a
// group.
void SearchPlan::group(const Context& context) {
  std::vector<std::optional<Splitter>> splitters(thread_count(context));
  // The best pairs overall are mostly between nodes of high degree, so the top 1/64 of the sources
  // come first, as a group of their own, and raise the threshold early. Nodes of one degree stay
  // together, since ties are settled soonest in node order.
  const auto degree = [&](Node node) { return wedges_.source_rows.degree(node); };
  const Node least = degree(order_[order_.size() - 1 - (order_.size() / 64)]);
  const std::size_t large = order_.end() - std::ranges::upper_bound(order_, least, {}, degree);
  std::ranges::rotate(order_, order_.end() - static_cast<std::ptrdiff_t>(large));
  std::vector<Group> parts{{std::span(order_).first(large)}};
  splitters[0].emplace(*this).split({std::span(order_).subspan(large)}, parts, context);
  const Context inner = serial(context);
  parallel_for(context, parts.size(), 16, [&](Chunk chunk) {
    std::optional<Splitter>& splitter = splitters[chunk.worker];
    if (!splitter) splitter.emplace(*this);
    std::vector<Group> pending(parts.data() + chunk.begin, parts.data() + chunk.end);
    while (!pending.empty()) {
      const Group group = pending.back();
      pending.pop_back();
      splitter->split(group, pending, inner);
    }
  });
}

void SearchPlan::order_sources(std::span<Node> sources) const { sort_as_in(order_, sources); }

}  // namespace nodekin::overlap
