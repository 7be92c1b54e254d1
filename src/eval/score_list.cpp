#include "eval/score_list.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/parallel.hpp"
#include "core/wording.hpp"
#include "eval/listed.hpp"
#include "graph/non_edges.hpp"

namespace nodekin {
namespace {

// How many of the pairs have a score in `rows`.
std::uint64_t count_scored(const Adjacency& rows, std::span<const Pair> pairs) {
  return std::ranges::count_if(pairs,
                               [&](Pair pair) { return rows.contains(pair.source, pair.target); });
}

}  // namespace

Adjacency score_list_rows(const ScoreList& list, const RunSplit& split, const Context& context) {
  ScoredPairs scored = list.scores(split.run);
  const std::string heading = lower_case(scored.heading);
  if (heading.ends_with("distance") || heading.ends_with("divergence") || heading == "rank") {
    for (double& value : scored.values) value = -value;
    note(context, fmt::format("{} has a column {}, so smaller values rank first", list.label,
                              in_quotes(scored.heading)));
  }
  return split.nodes.restricted(
      listed_rows(split.training, scored.pairs, scored.values, list.label, context));
}

bool scores_only(const Adjacency& rows, const Split& split, std::span<const Pair> positives,
                 std::span<const Pair> negatives) {
  const std::uint64_t scored = rows.targets.size() / (split.training.directed() ? 1 : 2);
  const std::uint64_t covered = count_scored(rows, negatives);
  const std::uint64_t given = std::min(scored, covered + count_scored(rows, positives));
  const std::uint64_t non_edges = count_non_edges(split.whole);
  return 10 * covered > 9 * negatives.size() && 2 * (scored - given) < non_edges &&
         scored < non_edges;
}

// The held-out edges of another split are mostly training edges of this one. And a file of the
// positives alone would rank them all above the pairs that it lacks.
void refuse_signs_of_leaking(const Adjacency& rows, const Graph& training,
                             std::span<const Pair> positives, const std::string& label,
                             const Context& context) {
  const std::uint64_t known =
      count_scored(rows, edge_list(training.out(), training.directed(), context));
  if (known != 0) {
    throw Error(
        fmt::format("{} scores {}, as scores made on another split would; if it was made "
                    "from this split's training graph, add {}",
                    label, counted(known, "training edge"), option("trust-scores")));
  }
  const std::uint64_t scored = rows.targets.size() / (training.directed() ? 1 : 2);
  const std::uint64_t found = count_scored(rows, positives);
  if (found >= 10 && 10 * found > 9 * positives.size() && 10 * found > 9 * scored) {
    throw Error(
        fmt::format("{} scores the held-out edges and hardly any other pair, so it "
                    "cannot be wrong; score non-edges too, or add {}",
                    label, option("trust-scores")));
  }
}

void add_coverage(RunResult& result, const RankHistogram& histogram, const std::string& label,
                  const Context& context) {
  const std::uint64_t positives = histogram.positive_count();
  const std::uint64_t negatives = histogram.negative_mass().count;
  const std::uint64_t scored_positives = positives - histogram.buckets.positives()[0];
  const std::uint64_t scored_negatives = negatives - histogram.negatives[0].count;
  result.metrics.push_back({"positive_coverage", static_cast<double>(scored_positives) /
                                                     static_cast<double>(positives)});
  result.metrics.push_back({"negative_coverage", static_cast<double>(scored_negatives) /
                                                     static_cast<double>(negatives)});
  note(context,
       fmt::format("{} covers {} of {} and {} of {}{}", label, scored_positives,
                   counted(positives, "positive"), scored_negatives, counted(negatives, "negative"),
                   scored_negatives == negatives
                       ? ""
                       : "; the rest rank last, which is fair only if the program chose "
                         "its pairs without seeing the held-out ones"));
}

}  // namespace nodekin
