// A sparse accumulator that sums only the targets that several posting lists reach.
//
// On a sparse graph most targets are reached once. So a scan just marks each target with its list's
// epoch, without a branch, and records the few that the same source has marked already; only those
// get a sum. Epochs rise from source to source, so the marks need no clearing in between. The cost
// is linear in the length of the lists.
#pragma once

#include <cstdint>
#include <span>

#include "kernels/overlap/accumulator.hpp"

namespace nodekin::overlap {

/// A target's epoch, the slot of its sum, or `shared`. Two bytes keep a large graph's marks in
/// cache.
using Mark = std::uint16_t;

/// The targets adjacent to one of the source's neighbours, and the term that it adds to each.
struct PostingList {
  std::span<const Node> targets;
  double term;
};

inline Offset total_length(std::span<const PostingList> lists) {
  Offset length = 0;
  for (const PostingList& list : lists) length += list.targets.size();
  return length;
}

class EpochMarks {
 public:
  /// The most entries, and the most lists, that one scan can take.
  static constexpr Offset capacity = 0x7ffe;
  /// Marks a target of the shared lists, which has a sum before a scan starts. It outlasts scans.
  static constexpr Mark shared = 0xffff;
  /// That sum is `sums[target]`, or else `same`.
  struct SharedSums {
    const double* sums = nullptr;
    double same = 0;
  };

  explicit EpochMarks(Node nodes);

  [[nodiscard]] std::span<Mark> marks() { return marks_; }

  /// Marks every target of `lists`. Each kind of scan returns the number of entries that it read.
  Offset scan(std::span<const PostingList> lists);
  /// Marks only the targets that come after `source`, which every list must hold.
  Offset scan_after(std::span<const PostingList> lists, Node source);
  /// How often the last scan reached a target that it had marked already, or a shared one.
  [[nodiscard]] std::size_t repeats() const { return repeat_count_; }
  /// After a scan of `lists`, the sum of each target that it reached twice or found shared.
  SparseRow sum_repeats(std::span<const PostingList> lists, SharedSums start);
  /// After summing, the mark of a target that only this list reached.
  [[nodiscard]] Mark epoch_of(std::size_t list) const { return first_epoch_ + list; }
  /// Ends a source, and gives shared targets their mark back.
  void finish();

 private:
  /// A target reached again, with its previous mark and the epoch of the list that reached it.
  struct Repeat {
    Node target;
    Mark before;
    Mark epoch;
  };

  template <class Each>
  Offset mark_targets(std::span<const PostingList> lists, const Each& each);

  Buffer<Mark> marks_;
  Mark first_epoch_ = 1;  // Lower marks are stale.
  Mark next_epoch_ = 1;
  Buffer<Repeat> repeats_;
  std::size_t repeat_count_ = 0;
  // A slot for each target that was reached again.
  Buffer<Node> slot_targets_;
  Buffer<double> slot_sums_;
  Buffer<Repeat> slot_firsts_;
  std::size_t slot_count_ = 0;
};

}  // namespace nodekin::overlap
