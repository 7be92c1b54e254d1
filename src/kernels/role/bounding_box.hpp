// The bounding box of some signatures of one shape: the lowest and highest value at each position.
//
// A term of the divergence is largest where its two values are furthest apart, so two boxes give an
// upper bound on every pair between them, in time linear in the length. Padding is monotone in each
// value and in the filler, so a box can be padded like a list.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "kernels/role/signatures.hpp"

namespace nodekin::role {

class BoundingBox {
 public:
  struct Coordinate {
    double value;
    double log;
  };
  struct Range {
    Coordinate low;
    Coordinate high;
  };

  /// Where a box is best split.
  struct Cut {
    double width;          ///< The largest term between two of its own signatures.
    std::size_t position;  ///< Where that term is; past the last position for the filler.
    double log;

    [[nodiscard]] bool above(const Signature& signature) const {
      return (position < signature.support ? signature.logs[position] : signature.log_filler) >=
             log;
    }
  };

  /// An empty box for signatures with the length and support of `shape`, and a filler if it has
  /// one.
  BoundingBox(Comparison comparison, const Signature& shape);

  /// The signatures should be few enough to stay in the cache.
  void add(std::span<const Signature> signatures);
  void add(const BoundingBox& other);

  /// An upper bound on the sum of the terms of any pair between the two boxes. A looser, cheaper
  /// one is returned if it is already at most `sum`.
  [[nodiscard]] double bound(const BoundingBox& other, double sum) const;

  [[nodiscard]] Cut cut() const;

 private:
  class Padded;

  std::uint32_t length_;
  Comparison comparison_;
  std::vector<Range> ranges_;  // Empty, with low above high, where no signature has the position.
  Range filler_;
};

}  // namespace nodekin::role
