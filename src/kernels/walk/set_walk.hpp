// The sum of a set's rows under a measure that counts walks. Walks add up, so one walk that starts
// at all the members gives it, at a cost that does not grow with their number.
//
// A member's support for a target comes from a walk backwards from that target, whose last step
// visits only the members.
#pragma once

#include <memory>

#include "kernels/set_worker.hpp"
#include "kernels/walk/walk_sum.hpp"

namespace nodekin::walk {

/// For a scorer that `make_walk_scorer` made. Null for a double cover.
std::unique_ptr<SetWorker> sum_set_worker(const Scorer& scorer, const Context& context);

/// For a scorer that `make_series_scorer` made. The sum is right to about 1e-9 of its largest
/// value. Supports count only the walks of up to three steps or, for a target farther from the set,
/// the shortest walks.
std::unique_ptr<SetWorker> series_set_worker(const Scorer& scorer, const Context& context);

}  // namespace nodekin::walk
