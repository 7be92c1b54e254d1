// Every kind of predictor becomes a scorer, made from the training graph alone, and then takes the
// same road to its metrics.
#include "eval/link_run.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/parallel.hpp"
#include "core/wording.hpp"
#include "eval/all_pairs.hpp"
#include "eval/degree_pairs.hpp"
#include "eval/listed.hpp"
#include "eval/protocol.hpp"
#include "eval/sampled_pairs.hpp"
#include "graph/non_edges.hpp"
#include "nodekin/query.hpp"

namespace nodekin {
namespace {

constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();
constexpr double fewest_effective_negatives = 100;

struct Judged {
  RunResult outcome;
  RankTally tally;
};

void add_precisions(RunResult& outcome, const RankTally& tally, double stands_for) {
  outcome.metrics.push_back({"average_precision", average_precision(tally, stands_for)});
  outcome.metrics.push_back({"precision", top_precision(tally, stands_for)});
  outcome.curve = precision_curve(tally, stands_for);
}

void add_degree_corrected(RunResult& outcome, const RankTally& tally, const Graph& whole) {
  // The weights sum to the square of the entries, which must fit 64 bits.
  const bool fits = whole.out().targets.size() <= std::numeric_limits<std::uint32_t>::max();
  if (!fits || tally.negative_mass().weight == 0) return;
  outcome.metrics.push_back({"degree_corrected_auc", auc(tally, &RankMass::weight)});
}

Judged judge_exactly(AllPairs ranked, const Split& split) {
  auto& [tally, standings] = ranked;
  RunResult outcome{.metrics = {{"auc", auc(tally)}}};
  add_degree_corrected(outcome, tally, split.whole);
  add_precisions(outcome, tally, 1);
  double reciprocals = 0;
  double found = 0;
  for (const Standing standing : standings) {
    reciprocals += reciprocal_rank(standing);
    found += hits(standing, 10);
  }
  const auto count = static_cast<double>(standings.size());
  outcome.metrics.push_back({"mrr", reciprocals / count});
  outcome.metrics.push_back({"hits@10", found / count});
  return {std::move(outcome), std::move(tally)};
}

Judged judge_by_sample(const Scorer& scorer, const LinkPlan& plan, const Split& split, unsigned run,
                       const Context& context) {
  const std::vector<Pair> positives = draw_positives(split, plan.positives, run, context);
  auto [tally, error, effective] = rank_sampled_pairs(
      scorer, split, positives, draw_negatives(split, plan.negatives, run, context), context);
  RunResult outcome{.metrics = {{"auc", auc(tally)}}};
  if (std::isfinite(error)) outcome.metrics.push_back({"auc_standard_error", error});
  if (effective >= fewest_effective_negatives) add_degree_corrected(outcome, tally, split.whole);
  const double stands_for =
      static_cast<double>(NonEdges(split.whole).size()) / static_cast<double>(plan.negatives);
  if (positives.size() == split.positive_count() &&
      stands_for * fewest_samples_per_top <= static_cast<double>(positives.size())) {
    add_precisions(outcome, tally, stands_for);
  }
  return {std::move(outcome), std::move(tally)};
}

Adjacency rows_of_list(const ScoreList& list, const Graph& graph, unsigned run,
                       const Context& context) {
  ScoredPairs scored = list.scores(run);
  const std::string heading = lower_case(scored.heading);
  if (heading.ends_with("distance") || heading.ends_with("divergence") || heading == "rank") {
    for (double& value : scored.values) value = -value;
    note(context, fmt::format("{} has a column {}, so smaller values rank first", list.label,
                              in_quotes(scored.heading)));
  }
  return listed_rows(graph, scored.pairs, scored.values, list.label, context);
}

Adjacency rows_of_function(const ScoreFunction& function, const LinkPlan& plan, const Split& split,
                           unsigned run, const Context& context) {
  std::vector<Pair> pairs;
  std::ranges::merge(draw_positives(split, plan.positives, run, context),
                     draw_negatives(split, plan.negatives, run, context),
                     std::back_inserter(pairs));
  // Only negatives can repeat, which would give them away.
  pairs.erase(std::ranges::unique(pairs).begin(), pairs.end());
  return listed_rows(split.training, pairs, function.score(split.training, pairs), function.label,
                     context);
}

void add_coverage(Judged& judged, const std::string& label, const Context& context) {
  const std::uint64_t positives = judged.tally.positive_count();
  const std::uint64_t negatives = judged.tally.negative_mass().count;
  const std::uint64_t scored_positives = positives - judged.tally.buckets.positives()[0];
  const std::uint64_t scored_negatives = negatives - judged.tally.negatives[0].count;
  judged.outcome.metrics.push_back({"positive_coverage", static_cast<double>(scored_positives) /
                                                             static_cast<double>(positives)});
  judged.outcome.metrics.push_back({"negative_coverage", static_cast<double>(scored_negatives) /
                                                             static_cast<double>(negatives)});
  note(context,
       fmt::format("{} covers {} of {} and {} of {}{}", label, scored_positives,
                   counted(positives, "positive"), scored_negatives, counted(negatives, "negative"),
                   scored_negatives == negatives
                       ? ""
                       : "; the rest rank last, which is fair only if the program chose "
                         "its pairs without seeing the held-out ones"));
}

}  // namespace

const std::string& label_of(const Predictor& predictor) {
  return std::visit([](const auto& kind) -> const std::string& { return kind.label; }, predictor);
}

RunResult run_predictor(const Predictor& predictor, const LinkPlan& plan, const Split& split,
                        unsigned run, const Context& context) {
  const Context inner = without_notes(context);
  const auto judge = [&](const Scorer& scorer, double unlisted) {
    return plan.negatives == 0
               ? judge_exactly(rank_all_pairs(scorer, unlisted, split, inner), split)
               : judge_by_sample(scorer, plan, split, run, inner);
  };
  const auto outcome_of = [&](Judged judged) {
    judged.outcome.protocol = plan.protocol;
    return std::move(judged.outcome);
  };
  if (const auto* measure = std::get_if<Measure>(&predictor)) {
    const bool by_degrees = plan.by_degrees && plan.negatives == 0;
    return outcome_of(by_degrees ? judge_exactly(rank_by_degrees(split, inner), split)
                                 : judge(Prepared(split.training, *measure, inner).scorer(), 0));
  }
  const auto* list = std::get_if<ScoreList>(&predictor);
  const Adjacency rows = list != nullptr ? rows_of_list(*list, split.training, run, context)
                                         : rows_of_function(std::get<ScoreFunction>(predictor),
                                                            plan, split, run, inner);
  Judged judged = judge(*listed_scorer(rows, not_a_number), not_a_number);
  if (list != nullptr) add_coverage(judged, list->label, context);
  return outcome_of(std::move(judged));
}

}  // namespace nodekin
