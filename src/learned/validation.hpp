// How well some scores rank the hidden edges among all non-edges, estimated from the examples.
#pragma once

#include <span>

#include "learned/examples.hpp"

namespace nodekin::learned {

struct Accuracy {
  double list = 0;  ///< The average precision of a fold's pairs, over the folds.
  double node = 0;  ///< The mean of 1/log₂(1 + rank) of a hidden edge in its source's list.
  double top = 0;   ///< The share of hidden edges among each fold's first `listed` pairs.
  double listed = 0;
};

/// `scores` has a value for each example. An undirected pair is two examples.
Accuracy accuracy_of(const Examples& examples, std::span<const float> scores, bool directed);

}  // namespace nodekin::learned
