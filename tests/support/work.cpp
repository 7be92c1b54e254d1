#include "support/work.hpp"

#include <gtest/gtest.h>

#include <atomic>
#include <utility>

#include "query/ranker.hpp"

namespace nodekin::test {
namespace {

CountedRanking rank_and_count(const Prepared& prepared, Eligible eligible,
                              const Selection& selection, const Context& context) {
  std::atomic<std::uint64_t> work = 0;
  eligible.filter.work = &work;
  Ranker ranker(prepared, std::move(eligible), selection, context);
  std::vector<Result> results = results_of(ranker.part(0, ranker.sources(), context).ranking);
  // A counter that counted nothing would meet every bound.
  EXPECT_GE(work, results.size());
  return {std::move(results), work};
}

}  // namespace

CountedRanking counted_similar(const Prepared& prepared, const Selection& selection) {
  return rank_and_count(prepared, similar_pairs(prepared), selection, one_thread);
}

CountedRanking counted_predict(const Prepared& prepared, const Selection& selection,
                               const Context& context) {
  return rank_and_count(prepared, missing_links(prepared, context), selection, context);
}

}  // namespace nodekin::test
