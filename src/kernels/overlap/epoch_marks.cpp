#include "kernels/overlap/epoch_marks.hpp"

#include <array>

namespace nodekin::overlap {
namespace {

// Marks below this are epochs. From here up to the shared mark, they are slot numbers.
constexpr Mark first_slot = EpochMarks::capacity + 2;

}  // namespace

EpochMarks::EpochMarks(Node nodes)
    : marks_(nodes, 0),
      repeats_(capacity + 1),
      slot_targets_(capacity + 1),
      slot_sums_(capacity + 1),
      slot_firsts_(capacity + 1) {}

// `each(targets, visit)` visits the wanted targets of a list, and returns how many there were.
template <class Each>
Offset EpochMarks::mark_targets(std::span<const PostingList> lists, const Each& each) {
  if (next_epoch_ + lists.size() >= first_slot) {
    for (Mark& mark : marks_) mark = mark == shared ? shared : 0;
    next_epoch_ = 1;
  }
  const Mark first = first_epoch_ = next_epoch_;
  next_epoch_ += lists.size();
  Mark* const marks = marks_.data();
  Repeat* const repeats = repeats_.data();
  std::size_t count = 0;
  Offset scanned = 0;
  Mark epoch = first;
  for (const PostingList& list : lists) {
    scanned += each(list.targets, [&](Node target) {
      const Mark before = marks[target];
      marks[target] = epoch;
      repeats[count] = {target, before, epoch};
      count += static_cast<std::size_t>(before >= first);
    });
    ++epoch;
  }
  repeat_count_ = count;
  return scanned;
}

Offset EpochMarks::scan(std::span<const PostingList> lists) {
  return mark_targets(lists, [](std::span<const Node> targets, const auto& visit) {
    for (const Node target : targets) visit(target);
    return targets.size();
  });
}

Offset EpochMarks::scan_after(std::span<const PostingList> lists, Node source) {
  return mark_targets(lists, [source](std::span<const Node> targets, const auto& visit) {
    auto next = targets.rbegin();
    for (; *next != source; ++next) visit(*next);
    return next - targets.rbegin();
  });
}

// Whether a repeat is its target's first cannot be predicted, so no loop here branches on it.
SparseRow EpochMarks::sum_repeats(std::span<const PostingList> lists, SharedSums start) {
  Mark* const marks = marks_.data();
  Repeat* const firsts = slot_firsts_.data();
  const std::span repeats(repeats_.data(), repeat_count_);
  std::size_t slots = 0;
  for (Repeat& repeat : repeats) {
    const Repeat seen = repeat;
    const unsigned mark = marks[seen.target];
    const unsigned fresh = mark < first_slot ? 1 : 0;
    const auto slot_mark = static_cast<Mark>(mark + (fresh * (first_slot + slots - mark)));
    firsts[slots] = seen;
    slots += fresh;
    marks[seen.target] = slot_mark;
    repeat.before = slot_mark - first_slot;
  }
  slot_count_ = slots;

  double* const sums = slot_sums_.data();
  const Mark first = first_epoch_;
  for (std::size_t slot = 0; slot < slots; ++slot) {
    const auto [target, before, epoch] = firsts[slot];
    const std::size_t is_shared = before == shared ? 1 : 0;
    const std::array starts = {lists[(before - first) * (1 - is_shared)].term,
                               start.sums != nullptr ? start.sums[target] : start.same};
    slot_targets_[slot] = target;
    sums[slot] = starts[is_shared];
  }
  for (const Repeat& repeat : repeats) sums[repeat.before] += lists[repeat.epoch - first].term;
  return {{slot_targets_.data(), slots}, {sums, slots}};
}

void EpochMarks::finish() {
  for (const Repeat& first : std::span(slot_firsts_).first(slot_count_)) {
    marks_[first.target] =
        static_cast<Mark>(shared * static_cast<unsigned>(first.before == shared));
  }
}

}  // namespace nodekin::overlap
