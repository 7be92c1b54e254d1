// A ranking made in parts, by rankers that know nothing of each other, is the ranking made whole.
#include <gtest/gtest.h>

#include <algorithm>
#include <numeric>

#include "api/command.hpp"
#include "conformance/cases.hpp"
#include "query/ranker.hpp"
#include "query/work.hpp"

namespace nodekin::test {
namespace {

// Three parts, the last first. Two of them share a ranker, as those on one worker do.
std::vector<Result> in_parts(const Prepared& prepared, const Selection& selection, bool links) {
  const Eligible eligible = links ? missing_links(prepared, one_thread) : similar_pairs(prepared);
  Ranker outer(prepared, eligible, selection, one_thread);
  Ranker inner(prepared, eligible, selection, one_thread);
  const std::size_t size = outer.sources();
  const Ranking last = outer.part(2 * size / 3, size, one_thread).ranking;
  const Ranking middle = inner.part(size / 3, 2 * size / 3, one_thread).ranking;
  const Ranking first = outer.part(0, size / 3, one_thread).ranking;
  std::vector<Result> results;
  for (const Ranking* part : {&first, &middle, &last}) {
    std::ranges::copy(results_of(*part), std::back_inserter(results));
  }
  if (!selection.overall) return results;
  Table rows;
  for (const Ranking* part : {&last, &first, &middle}) append_rows(rows, to_table(*part));
  keep_best(rows, selection.count);
  const auto ends = [&](int place) {
    return std::get<NodeColumn>(rows.columns[place].cells).nodes;
  };
  Ranking merged{prepared.graph(),
                 prepared.graph(),
                 true,
                 ends(0),
                 Buffer<Offset>(rows.rows() + 1),
                 ends(1),
                 std::get<Buffer<double>>(rows.columns[outer.largest_divergence() ? 4 : 3].cells),
                 outer.largest_divergence()};
  std::iota(merged.offsets.begin(), merged.offsets.end(), 0);
  return results_of(merged);
}

TEST(Parts, MakeUpTheWhole) {
  for (const Measure& measure : all_measures()) {
    for (const auto& [name, graph] : conformance_graphs()) {
      SCOPED_TRACE(measure.label + " on " + name);
      const Prepared prepared(graph, measure, one_thread);
      for (const Selection& selection : selections(graph.nodes())) {
        for (const bool links : {false, true}) {
          if (is_refused(prepared, links)) continue;
          ASSERT_EQ(in_parts(prepared, selection, links),
                    results_of(ranking_of(prepared, selection, links)));
        }
      }
    }
  }
}

TEST(Parts, WorkHasAMeanOfOne) {
  for (const Measure& measure : all_measures()) {
    for (const auto& [name, graph] : conformance_graphs()) {
      const Buffer<double> work = source_work(graph, measure, one_thread);
      EXPECT_NEAR(std::accumulate(work.begin(), work.end(), 0.0), graph.nodes(), 1e-9) << name;
    }
  }
}

}  // namespace
}  // namespace nodekin::test
