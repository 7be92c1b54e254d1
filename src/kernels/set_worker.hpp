// Scores every node against a whole set of sources, on one thread's scratch space.
#pragma once

#include <span>

#include "kernels/scorer.hpp"

namespace nodekin {

class SetWorker {
 public:
  virtual ~SetWorker() = default;

  /// The members' rows combined into one, valid until the next call. The values of the members
  /// themselves mean nothing.
  virtual Row combined(std::span<const Node> members) = 0;
  /// How much each member supports each target, larger being more: a row of `values` for each
  /// target. No target is a member.
  virtual void supports(std::span<const Node> members, std::span<const Node> targets,
                        std::span<double> values) = 0;
};

}  // namespace nodekin
