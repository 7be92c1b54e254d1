// Another program's scores: reading them for a split, and finding out which pairs they cover.
#pragma once

#include <span>
#include <string>

#include "eval/histogram.hpp"
#include "eval/run_split.hpp"

namespace nodekin {

/// Rows for `listed_scorer`, between the judged nodes. Larger values are better.
Adjacency score_list_rows(const ScoreList& list, const RunSplit& split, const Context& context);

/// Whether the rows hold nearly all of these negatives, and far fewer of the other non-edges.
bool scores_only(const Adjacency& rows, const Split& split, std::span<const Pair> positives,
                 std::span<const Pair> negatives);

/// Throws Error, naming `label`, if the scores seem to have seen the held-out edges.
void refuse_signs_of_leaking(const Adjacency& rows, const Graph& training,
                             std::span<const Pair> positives, const std::string& label,
                             const Context& context);

/// Adds the shares of the positives and of the negatives that have a score, and notes them.
void add_coverage(RunResult& result, const RankHistogram& histogram, const std::string& label,
                  const Context& context);

}  // namespace nodekin
