// A ranking together with the work that its search reported, so that tests can bound its cost.
#pragma once

#include <cstdint>
#include <vector>

#include "support/results.hpp"

namespace nodekin::test {

struct CountedRanking {
  std::vector<Result> results;
  std::uint64_t work;  ///< In entries read; see `Collector::count_work`.
};

/// `Prepared::similar` and `Prepared::predict`, on one thread.
CountedRanking counted_similar(const Prepared& prepared, const Selection& selection);
CountedRanking counted_predict(const Prepared& prepared, const Selection& selection,
                               const Context& context = one_thread);

}  // namespace nodekin::test
