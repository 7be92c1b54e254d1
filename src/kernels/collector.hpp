// Top-k selection: keeps the k best results that a kernel offers, and exposes the k-th best value
// as a threshold by which the kernel may prune. An offer below the threshold costs one comparison,
// and an accepted one an insertion into a sorted array or, for a large k, a binary heap.
//
// Larger values are better; a role measure offers its divergence negated. Ties go by node order, so
// what is kept does not depend on the order of the offers.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <limits>
#include <span>
#include <vector>

#include "nodekin/graph.hpp"

namespace nodekin {

/// Which pairs may be results.
struct Filter {
  double floor = -std::numeric_limits<double>::infinity();  ///< The lowest value wanted.
  std::span<const std::uint8_t> candidates;  ///< A flag for each node; empty for all of them.
  const Adjacency* excluded = nullptr;       ///< Pairs that are never results.
  bool two_graphs = false;                   ///< Whether a target may have its source's number.
  /// Whether (x, y) and (y, x) are one result, to be listed from the lower node that may be a
  /// source.
  bool unordered = false;
  /// With `unordered`, a flag for each node that is both a source and a candidate; empty for all.
  std::span<const std::uint8_t> reversible;
  std::size_t source_count = 1;  ///< How many sources the whole query has.
  /// If not null, the search adds its work to this; see `Collector::count_work`.
  std::atomic<std::uint64_t>* work = nullptr;
};

class Collector {
 public:
  struct Entry {
    double value;
    Node source;
    Node target;

    [[nodiscard]] bool beats(const Entry& other) const {
      if (value != other.value) return value > other.value;
      return Pair{source, target} < Pair{other.source, other.target};
    }
  };
  /// Given a source's results, best first, and whether one left out ties with the last.
  using Sink = std::function<void(Node source, std::span<const Entry> best, bool tied)>;

  /// Keeps `capacity` results for each source, and hands them to `sink` as the source ends.
  Collector(const Filter& filter, std::size_t capacity, Sink sink);
  /// Keeps `capacity` results over all sources. The collectors of one query share
  /// `shared_threshold`, the highest threshold that any of them has reached.
  Collector(const Filter& filter, std::size_t capacity, std::atomic<double>& shared_threshold);

  /// By default an unordered pair is accepted from its lower-numbered end. If the query ranks every
  /// unordered pair, this makes it the end of lower degree in `rows` (and of lower number, if the
  /// degrees are equal), and returns true. All collectors of a query must call it, or none.
  bool take_from_lower_degree(const Adjacency& rows);

  /// A kernel calls `begin` before a source's offers and `end` after them.
  void begin(Node source);
  void end();

  /// A value below this cannot be kept, so a kernel may skip it. An equal one must be offered.
  [[nodiscard]] double threshold() const { return threshold_; }
  /// No target below this can be kept for the current source.
  [[nodiscard]] Node first_target() const { return first_target_; }
  [[nodiscard]] const Filter& filter() const { return filter_; }
  [[nodiscard]] std::size_t capacity() const { return capacity_; }
  [[nodiscard]] bool overall() const { return shared_threshold_ != nullptr; }

  /// Whether this target may be a result of the current source.
  [[nodiscard]] bool admits(Node target) const;

  /// Offer a target at most once for a source; the source itself and NaN are ignored. Returns false
  /// if the value is too low to be kept, in which case the same value would also lose for any
  /// higher-numbered target.
  bool offer(Node target, double value) { return value >= threshold_ && consider(target, value); }

  /// Reports work done for the current source, in entries read: of a posting list, a row or an
  /// index. An offer that reaches the threshold counts itself. Tests bound a search's cost by the
  /// total, which on one thread is deterministic.
  void count_work(std::uint64_t entries) { work_ += entries; }

  /// What is kept, best first. Nothing may be offered afterwards without `begin`.
  std::span<const Entry> sorted();

 private:
  void flag_excluded(bool flag);
  bool consider(Node target, double value);
  [[nodiscard]] const Entry& worst() const;
  void keep(const Entry& entry);

  Filter filter_;
  std::size_t capacity_;
  Sink sink_;
  std::atomic<double>* shared_threshold_ = nullptr;
  const Adjacency* by_degree_ = nullptr;
  // A bitmap of the current source's excluded targets. An overall ranking has none and searches the
  // source's row instead, because few of its offers pass the threshold.
  std::vector<bool> excluded_;
  std::vector<Entry> kept_;
  double threshold_;
  double best_lost_ = 0;
  std::uint64_t work_ = 0;
  Node source_ = 0;
  Node first_target_ = 0;
};

}  // namespace nodekin
