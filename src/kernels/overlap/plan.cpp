#include "kernels/overlap/plan.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <utility>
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

// Appends entries to rows that are scattered in memory. Each append takes two dependent cache
// misses, so appends are buffered and prefetched, which lets their misses overlap.
class Appender {
 public:
  Appender(Offset* next, Node* entries) : next_(next), entries_(entries) {}

  void append(Node row, Node entry) {
    __builtin_prefetch(next_ + row);
    batch_[size_++] = {row, entry};
    if (size_ == batch_.size()) flush();
  }

  void flush() {
    for (auto& [position, entry] : std::span(batch_).first(size_)) {
      position = next_[position]++;
      __builtin_prefetch(entries_ + position);
    }
    for (const auto& [position, entry] : std::span(batch_).first(size_)) entries_[position] = entry;
    size_ = 0;
  }

 private:
  Offset* next_;
  Node* entries_;
  // A row, which `flush` turns into an offset, and the entry.
  std::array<std::pair<Offset, Node>, 128> batch_;
  std::size_t size_ = 0;
};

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
    Appender appender(next.data(), sorted.data());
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
      for (; row != column.end() && *row < part.end; ++row) appender.append(*row, node);
    }
    appender.flush();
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

Buffer<Node> neighbours_by_degree(const Wedges& wedges, const Context& context) {
  return sort_rows(wedges.source_rows, wedges.source_columns,
                   by_rising_degree(wedges.neighbour_rows), context);
}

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

// Splits the sources by their neighbour of highest degree, each part by the next such neighbour,
// and so on while a part is large enough to gain. The splits are stable, so degrees rise within a
// group.
void SearchPlan::group(const Context& context) {
  // The best pairs overall are mostly between nodes of high degree, so the top 1/64 of the sources
  // come first, as a group of their own, and raise the threshold early. Nodes of one degree stay
  // together, since ties are settled soonest in node order.
  const auto degree = [&](Node node) { return wedges_.source_rows.degree(node); };
  const Node least = degree(order_[order_.size() - 1 - (order_.size() / 64)]);
  const std::size_t large = order_.end() - std::ranges::upper_bound(order_, least, {}, degree);
  std::ranges::rotate(order_, order_.end() - static_cast<std::ptrdiff_t>(large));
  std::vector<Group> pending = {{std::span(order_).first(large)},
                                {std::span(order_).subspan(large)}};

  const Node none = wedges_.nodes();
  Buffer<Node> positions(std::size_t{none} + 1, 0);
  Buffer<Node> keys(order_.size());
  Buffer<Node> copy;
  std::vector<Node> distinct;
  while (!pending.empty()) {
    check_stop(context);
    const Group group = pending.back();
    pending.pop_back();
    distinct.clear();
    copy.assign(group.sources.begin(), group.sources.end());
    for (std::size_t index = 0; index < copy.size(); ++index) {
      const std::span<const Node> row = neighbours(copy[index]);
      keys[index] = group.depth < row.size() ? row[row.size() - 1 - group.depth] : none;
    }
    for (const Node key : std::span(keys).first(copy.size())) {
      if (positions[key]++ == 0) distinct.push_back(key);
    }

    partition_group(group, distinct, positions, wedges_.posting_lists, pending);
    Node stopped = 0;
    for (std::size_t index = 0; index < copy.size(); ++index) {
      Node& position = positions[keys[index]];
      group.sources[position == none ? stopped++ : position++] = copy[index];
    }
    for (const Node key : distinct) positions[key] = 0;
    for (const Node source : group.sources.first(stopped)) shared_[source] = group.best_depth;
  }
}

void SearchPlan::order_sources(std::span<Node> sources) const {
  std::vector<std::uint8_t> wanted(order_.size());
  for (const Node source : sources) wanted[source] = 1;
  std::ranges::copy_if(order_, sources.begin(), [&](Node node) { return wanted[node] != 0; });
}

}  // namespace nodekin::overlap
