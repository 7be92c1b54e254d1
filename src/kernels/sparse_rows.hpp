// Sparse matrices that keep only each row's largest entries, and the accumulator that makes a row.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <functional>
#include <span>
#include <utility>
#include <vector>

#include "nodekin/graph.hpp"

namespace nodekin {

struct SparseEntry {
  float value;
  Node index;

  /// Larger values first, and ties by index.
  [[nodiscard]] bool beats(const SparseEntry& other) const {
    return value != other.value ? value > other.value : index < other.index;
  }
};

/// Replaces `entries` by those of a row.
void copy_row(const Adjacency& matrix, Node row, std::vector<SparseEntry>& entries);

/// Keeps the `count` largest entries, in no order. Returns the largest value dropped, or 0.
float keep_largest(std::vector<SparseEntry>& entries, std::size_t count);

/// A sparse accumulator of positive terms.
class PositiveSums {
 public:
  explicit PositiveSums(std::size_t size) : sums_(size, 0), touched_(size + 1) {}

  [[nodiscard]] float operator[](Node index) const { return sums_[index]; }
  void prefetch(Node index) const { __builtin_prefetch(&sums_[index]); }
  /// `term` must be above 0.
  void add(Node index, float term) {
    touched_[count_] = index;
    count_ += static_cast<std::size_t>(std::bit_cast<std::uint32_t>(sums_[index]) == 0);
    sums_[index] += term;
  }
  /// Replaces `entries` by the sums, and starts afresh.
  void drain(std::vector<SparseEntry>& entries) {
    entries.resize(std::exchange(count_, 0));
    for (std::size_t place = 0; place < entries.size(); ++place) {
      entries[place] = {std::exchange(sums_[touched_[place]], 0), touched_[place]};
    }
  }

 private:
  Buffer<float> sums_;
  Buffer<Node> touched_;
  std::size_t count_ = 0;
};

/// Fills the entries of one row. `worker` is below the number of threads, and indexes scratch
/// space.
using MakeRow = std::function<void(Node row, unsigned worker, std::vector<SparseEntry>& entries)>;

/// A matrix whose rows have at most `most` entries. Where a row is cut, the largest value dropped
/// is taken off the others, so that an entry fades out as it nears the cut. Ties at the cut all go.
Adjacency truncated_rows(Node rows, std::size_t most, const MakeRow& make, const Context& context);

}  // namespace nodekin
