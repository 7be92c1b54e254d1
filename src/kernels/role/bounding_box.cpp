#include "kernels/role/bounding_box.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <span>

namespace nodekin::role {
namespace {

using Coordinate = BoundingBox::Coordinate;
using Range = BoundingBox::Range;

constexpr Range empty_range{{infinity, infinity}, {-infinity, -infinity}};

Coordinate lower(Coordinate first, Coordinate second) {
  return {std::min(first.value, second.value), std::min(first.log, second.log)};
}
Coordinate higher(Coordinate first, Coordinate second) {
  return {std::max(first.value, second.value), std::max(first.log, second.log)};
}
Coordinate times(Coordinate coordinate, Coordinate scale) {
  return {coordinate.value * scale.value, coordinate.log + scale.log};
}

// The term between two values, or 0 unless `high` is above `low`. An empty range therefore gives 0.
double largest_term(Coordinate high, Coordinate low) {
  return std::max(high.value - low.value, 0.0) * std::max(high.log - low.log, 0.0);
}

// The NaN log of a dropped position fails both comparisons, and so leaves the range as it is.
void widen(Range& range, Coordinate low, Coordinate high) {
  range = {lower(range.low, low), higher(range.high, high)};
}

}  // namespace

// A box padded to a partner's length. Position i of a padded list holds the median of its own value
// i, the filler, and its own value i − run.
class BoundingBox::Padded {
 public:
  Padded(const BoundingBox& box, std::uint32_t length)
      : ranges_(box.ranges_), run_(box.filler_.low.value > 0 ? length - box.length_ : 0) {
    if (run_ == 0) return;
    const auto scale = [&](Coordinate filler) {
      const double mass = 1 + (static_cast<double>(run_) * filler.value);
      return Coordinate{1 / mass, -std::log(mass)};
    };
    scale_ = {scale(box.filler_.high), scale(box.filler_.low)};
    filler_ = {times(box.filler_.low, scale_.high), times(box.filler_.high, scale_.low)};
  }

  [[nodiscard]] std::size_t support() const { return ranges_.size() + run_; }

  [[nodiscard]] Coordinate at(std::size_t index, Coordinate Range::* side) const {
    if (run_ == 0) return ranges_[index].*side;
    Coordinate coordinate = filler_.*side;
    if (index >= run_)
      coordinate = lower(coordinate, times(ranges_[index - run_].*side, scale_.*side));
    if (index < ranges_.size())
      coordinate = higher(coordinate, times(ranges_[index].*side, scale_.*side));
    return coordinate;
  }

 private:
  std::span<const Range> ranges_;
  std::size_t run_;
  Range scale_{};
  Range filler_{};
};

BoundingBox::BoundingBox(Comparison comparison, const Signature& shape)
    : length_(shape.length),
      comparison_(comparison),
      ranges_(shape.support, empty_range),
      filler_(empty_range) {}

// Two positions at a time, whose ranges stay in registers.
void BoundingBox::add(std::span<const Signature> signatures) {
  for (std::size_t position = 0; position < ranges_.size(); position += 2) {
    std::array found{empty_range, empty_range};
    for (const Signature& signature : signatures) {
      for (std::size_t step = 0; step < found.size(); ++step) {
        const Coordinate coordinate{signature.values[position + step],
                                    signature.logs[position + step]};
        widen(found[step], coordinate, coordinate);
      }
    }
    for (std::size_t step = 0; step < std::min(found.size(), ranges_.size() - position); ++step)
      widen(ranges_[position + step], found[step].low, found[step].high);
  }
  for (const Signature& signature : signatures) {
    const Coordinate filler{signature.filler, signature.log_filler};
    widen(filler_, filler, filler);
  }
}

void BoundingBox::add(const BoundingBox& other) {
  for (std::size_t position = 0; position < ranges_.size(); ++position)
    widen(ranges_[position], other.ranges_[position].low, other.ranges_[position].high);
  widen(filler_, other.filler_.low, other.filler_.high);
}

double BoundingBox::bound(const BoundingBox& other, double sum) const {
  const std::uint32_t length = std::max(length_, other.length_);
  const Padded first(*this, length);
  const Padded second(other, length);
  const std::size_t support = std::min(first.support(), second.support());
  // In a descending list a block's first and last values bound all of it, so long lists are first
  // bounded in a few blocks.
  const auto in_blocks = [&](const auto& size_at) {
    double total = 0;
    double first_above = 0;
    double second_above = 0;
    for (std::size_t begin = 0, size = 0; begin < support; begin += size) {
      size = size_at(begin);
      const Coordinate first_high = first.at(begin, &Range::high);
      const Coordinate first_low = first.at(begin + size - 1, &Range::low);
      const Coordinate second_high = second.at(begin, &Range::high);
      const Coordinate second_low = second.at(begin + size - 1, &Range::low);
      total += static_cast<double>(size) *
               std::max(largest_term(first_high, second_low), largest_term(second_high, first_low));
      first_above = std::max(first_above, first_high.log - second_low.log);
      second_above = std::max(second_above, second_high.log - first_low.log);
    }
    // The positive parts of p − q sum to at most 1, and so do the negative parts. So the sum is
    // also at most the largest log ratio in each direction, added together.
    return comparison_ == Comparison::euclidean ? total
                                                : std::min(total, first_above + second_above);
  };
  const bool sorted = comparison_ == Comparison::prefix || comparison_ == Comparison::padded;
  if (sorted && support > 64) {
    const double rough = in_blocks(
        [&](std::size_t begin) { return 1 + std::min(begin, (support - begin) * 3 / 4); });
    if (rough <= sum) return rough;
  }
  return in_blocks([](std::size_t) { return 1; });
}

BoundingBox::Cut BoundingBox::cut() const {
  // The filler stands for a run about as long as the list.
  Cut cut{largest_term(filler_.high, filler_.low) * length_, ranges_.size()};
  for (std::size_t position = 0; position < ranges_.size(); ++position) {
    const double width = largest_term(ranges_[position].high, ranges_[position].low);
    if (width > cut.width) cut = {width, position};
  }
  const Range range = cut.position < ranges_.size() ? ranges_[cut.position] : filler_;
  // Split at the midpoint rather than the median, so that the outliers that make a box wide are
  // separated first. For probabilities, the midpoint of their square roots leaves the two halves
  // about equally wide.
  const double half = (range.high.log - range.low.log) / 2;
  const bool euclidean = comparison_ == Comparison::euclidean;
  cut.log = range.low.log + (euclidean ? half : 2 * std::log1p(std::expm1(half) / 2));
  return cut;
}

}  // namespace nodekin::role
