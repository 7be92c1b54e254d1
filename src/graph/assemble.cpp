// COO to CSR by a two-level radix sort, in O(n + m) time.
//
// Writing each record straight to its row would miss the cache every time. So, as in propagation
// blocking (Beamer, Asanović and Patterson, 2017), the entries are first partitioned into a few
// hundred blocks of consecutive rows, inside the final arrays. Each block then fits in the cache,
// where an LSD radix sort orders it by row and target.
//
// Every pass is stable, so the rules `first` and `last` see repeats in the input's order. Repeats
// are summed from the smallest up, so that a sum does not depend on that order.
#include "graph/assemble.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>
#include <span>
#include <utility>
#include <vector>

#include "core/memory.hpp"
#include "core/parallel.hpp"
#include "graph/placing.hpp"

namespace nodekin {
namespace {

constexpr std::size_t partition_grain = std::size_t{1} << 18U;
constexpr std::uint64_t entries_per_block = 16384;
constexpr std::uint64_t max_blocks = 512;
constexpr unsigned max_digit_bits = 11;

// An entry's row within its block, and a low bit that is set if the entry reverses its record.
using Tag = std::uint16_t;
constexpr unsigned max_row_bits = 15;

// Thrown to stop every thread of a sort that must not meet a pair both ways.
struct ReciprocalPair {};

struct Blocks {
  unsigned row_bits = 0;
  std::vector<Offset> starts;
  Buffer<Tag> tags;

  [[nodiscard]] std::size_t size() const { return starts.size() - 1; }
};

// The first level of the sort: a parallel counting sort of the entries by block.
Blocks partition_into_blocks(Node nodes, const Records& records, bool symmetrise, Duplicates rule,
                             Adjacency& rows, const Context& context) {
  const std::size_t count = records.sources.size();
  const bool weighted = rule != Duplicates::automatic;
  const double bytes_per_record =
      (weighted ? 16 : 8) + ((weighted ? 14 : 6) * (symmetrise ? 2 : 1));
  require_memory(context, (bytes_per_record * static_cast<double>(count)) + (8.0 * nodes),
                 "building the graph");
  rows.offsets.resize(Offset{nodes} + 1);
  const std::uint64_t wanted =
      std::clamp<std::uint64_t>(count * (symmetrise ? 2 : 1) / entries_per_block, 1, max_blocks);
  const unsigned bits = std::min<unsigned>(std::bit_width(nodes / wanted), max_row_bits);
  const std::size_t width = (nodes >> bits) + 1;
  const Node* sources = records.sources.data();
  const Node* targets = records.targets.data();

  // A histogram of blocks for each chunk of records, which a prefix sum turns into write cursors.
  std::vector<Offset> cursors(((count / partition_grain) + 1) * width);
  parallel_for(context, count, partition_grain, [&](Chunk chunk) {
    Offset* counts = &cursors[chunk.begin / partition_grain * width];
    for (std::size_t index = chunk.begin; index < chunk.end; ++index) {
      if (sources[index] == targets[index]) continue;
      ++counts[sources[index] >> bits];
      if (symmetrise) ++counts[targets[index] >> bits];
    }
  });
  Blocks blocks{bits, {0}};
  Offset total = 0;
  for (std::size_t block = 0; block < width; ++block) {
    for (std::size_t place = block; place < cursors.size(); place += width) {
      total += std::exchange(cursors[place], total);
    }
    blocks.starts.push_back(total);
  }

  blocks.tags.resize(total);
  rows.targets.resize(total);
  if (weighted) rows.weights.resize(total);
  parallel_for(context, count, partition_grain, [&](Chunk chunk) {
    Offset* next = &cursors[chunk.begin / partition_grain * width];
    const double* weights = weighted && !records.weights.empty() ? records.weights.data() : nullptr;
    const auto enter = [=, tags = blocks.tags.data(), row_targets = rows.targets.data(),
                        row_weights = rows.weights.data()](Node row, Node target, unsigned reversed,
                                                           std::size_t index) {
      const Offset place = next[row >> bits]++;
      // The hardware prefetcher cannot track this many streams of writes.
      const Offset ahead = std::min(place + 16, total);
      __builtin_prefetch(tags + ahead, 1);
      __builtin_prefetch(row_targets + ahead, 1);
      tags[place] = static_cast<Tag>(((row & ((1U << bits) - 1)) << 1U) | reversed);
      row_targets[place] = target;
      if (weights == nullptr) return;
      __builtin_prefetch(row_weights + ahead, 1);
      row_weights[place] = weights[index];
    };
    for (std::size_t index = chunk.begin; index < chunk.end; ++index) {
      const Node source = sources[index];
      const Node target = targets[index];
      if (source == target) continue;
      enter(source, target, 0, index);
      if (symmetrise) enter(target, source, 1, index);
    }
  });
  return blocks;
}

// The second level of the sort. Each thread has its own, with its scratch space and counts.
class alignas(64) BlockSorter {
 public:
  BlockSorter(Adjacency& rows, const Blocks& blocks, Duplicates rule, bool one_way,
              const Context& context)
      : rows_(&rows), blocks_(&blocks), rule_(rule), one_way_(one_way), context_(&context) {}

  // Sorts a block and merges its repeats. Returns the range of the merged entries, which starts
  // where the block does. Row r's degree is left in offsets[r + 1], ready for a prefix sum.
  Stretch sort_and_merge(std::size_t block) {
    const Offset start = blocks_->starts[block];
    const std::size_t size = blocks_->starts[block + 1] - start;
    const Offset first_row = Offset{block} << blocks_->row_bits;
    const Offset row_count =
        std::min(Offset{1} << blocks_->row_bits, Offset{rows_->nodes()} - first_row);
    tags_ = blocks_->tags.data() + start;
    Node* targets = rows_->targets.data() + start;
    double* weights = rule_ == Duplicates::automatic ? nullptr : rows_->weights.data() + start;
    if (rule_ == Duplicates::count) {
      weights_.assign(size, 1);
    } else if (weights != nullptr) {
      weights_.resize(size);
      std::copy_n(weights, size, weights_.data());
    }
    sort({targets, size}, row_count);

    Offset kept = 0;
    const Entry* entry = entries_.data();
    for (Offset row = 0; row < row_count; ++row) {
      const Offset row_start = kept;
      const Entry* row_end = entries_.data() + row_ends_[row];
      while (entry < row_end) {
        const Entry* first = entry++;
        while (entry < row_end && entry->target == first->target) ++entry;
        double weight = weights == nullptr ? 1 : weights_[first->index];
        if (entry - first > 1) {
          weight = merge({first, entry});
          if (weight == 0) continue;
        }
        if (weights != nullptr) weights[kept] = weight;
        targets[kept++] = first->target;
      }
      rows_->offsets[first_row + row + 1] = kept - row_start;
    }
    return {start, kept};
  }

  void add_counts_to(Assembly& assembly) const {
    assembly.mirrored += mirrored_;
    assembly.cancelled += cancelled_;
  }

 private:
  struct Entry {
    Node target;
    std::uint32_t index;  // Within the block.
  };

  // One stable counting sort of `entries_`. `ends` comes with each key's count, and is left with
  // the end of each key's run.
  template <class Key>
  void counting_pass(std::span<std::uint32_t> ends, const Key& key) {
    check_stop(*context_);
    std::exclusive_scan(ends.begin(), ends.end(), ends.begin(), std::uint32_t{0});
    const Entry* entries = entries_.data();
    Entry* sorted = scratch_.data();
    scatter(
        0, entries_.size(), ends.data(), [=](std::size_t index) { return key(entries[index]); },
        [=](std::size_t index, std::uint32_t place) { sorted[place] = entries[index]; });
    entries_.swap(scratch_);
  }

  void sort(std::span<const Node> targets, Offset row_count) {
    const unsigned target_bits = std::bit_width(rows_->nodes() | 1U);
    const unsigned passes = (target_bits + max_digit_bits - 1) / max_digit_bits;
    const unsigned digit_bits = (target_bits + passes - 1) / passes;
    const std::size_t digits = std::size_t{1} << digit_bits;
    const auto mask = static_cast<Node>(digits - 1);
    entries_.resize(targets.size());
    scratch_.resize(targets.size());
    row_ends_.assign(row_count, 0);
    digit_ends_.assign(passes * digits, 0);
    for (std::uint32_t index = 0; index < targets.size(); ++index) {
      const Node target = targets[index];
      entries_[index] = {target, index};
      ++row_ends_[tags_[index] >> 1U];
      ++digit_ends_[target & mask];
      if (passes > 1) ++digit_ends_[digits + ((target >> digit_bits) & mask)];
      if (passes > 2) ++digit_ends_[(2 * digits) + (target >> (2 * digit_bits))];
    }
    for (unsigned pass = 0; pass < passes; ++pass) {
      counting_pass(std::span(digit_ends_).subspan(pass * digits, digits),
                    [mask, shift = pass * digit_bits](Entry entry) {
                      return (entry.target >> shift) & mask;
                    });
    }
    counting_pass(row_ends_, [tags = tags_](Entry entry) { return tags[entry.index] >> 1U; });
  }

  // The weight of a run of entries that have the same row and target.
  double merge(std::span<const Entry> run) {
    const auto opposed = [&](Entry entry) { return tags_[entry.index] != tags_[run[0].index]; };
    mirrored_ += std::ranges::any_of(run, opposed) ? 1 : 0;
    if (one_way_ && mirrored_ != 0) throw ReciprocalPair();
    if (rule_ == Duplicates::automatic) return 1;
    if (rule_ == Duplicates::first) return weights_[run.front().index];
    if (rule_ == Duplicates::last) return weights_[run.back().index];
    terms_.clear();
    for (const Entry entry : run) terms_.push_back(weights_[entry.index]);
    if (rule_ == Duplicates::max) return std::ranges::max(terms_);
    std::ranges::sort(terms_);
    const double sum = std::accumulate(terms_.begin(), terms_.end(), 0.0);
    if (!std::isfinite(sum)) {
      throw Error("the weights of a repeated edge sum past 1.8e308; use " +
                  option("duplicates", "max"));
    }
    cancelled_ += sum == 0 ? 1 : 0;
    return sum;
  }

  Adjacency* rows_;
  const Blocks* blocks_;
  Duplicates rule_;
  bool one_way_;
  const Context* context_;
  const Tag* tags_ = nullptr;
  Buffer<Entry> entries_;
  Buffer<Entry> scratch_;
  Buffer<double> weights_;
  std::vector<double> terms_;
  std::vector<std::uint32_t> row_ends_;
  std::vector<std::uint32_t> digit_ends_;
  std::uint64_t mirrored_ = 0;
  std::uint64_t cancelled_ = 0;
};

void sort_blocks(const Blocks& blocks, Duplicates rule, bool one_way, Assembly& assembly,
                 const Context& context) {
  Adjacency& rows = assembly.rows;
  std::vector<Stretch> kept(blocks.size());
  std::vector sorters(thread_count(context), BlockSorter(rows, blocks, rule, one_way, context));
  parallel_for(context, blocks.size(), 1, [&](Chunk chunk) {
    kept[chunk.begin] = sorters[chunk.worker].sort_and_merge(chunk.begin);
  });
  for (const BlockSorter& sorter : sorters) sorter.add_counts_to(assembly);
  std::partial_sum(rows.offsets.begin(), rows.offsets.end(), rows.offsets.begin());
  close_gaps(rows.targets, kept, context);
  close_gaps(rows.weights, kept, context);
}

}  // namespace

Assembly assemble(Node nodes, Records records, bool symmetrise, Duplicates rule,
                  const Context& context) {
  Assembly assembly;
  const Blocks blocks =
      partition_into_blocks(nodes, records, symmetrise, rule, assembly.rows, context);
  records = {};
  sort_blocks(blocks, rule, false, assembly, context);
  return assembly;
}

std::optional<Assembly> assemble_unless_reciprocal(Node nodes, const Records& records,
                                                   Duplicates rule, const Context& context) {
  Assembly assembly;
  const Blocks blocks = partition_into_blocks(nodes, records, true, rule, assembly.rows, context);
  try {
    sort_blocks(blocks, rule, true, assembly, context);
  } catch (const ReciprocalPair&) {
    return std::nullopt;
  }
  return assembly;
}

}  // namespace nodekin
