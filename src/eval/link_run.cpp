// Every kind of predictor is turned into a scorer, made from the training graph alone. The same
// code then computes the metrics of all of them.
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

struct RankedRun {
  RunResult run_result;
  RankHistogram histogram;
};

void add_precisions(RunResult& run_result, const RankHistogram& histogram, double sample_weight) {
  run_result.metrics.push_back({"average_precision", average_precision(histogram, sample_weight)});
  run_result.metrics.push_back({"precision", top_precision(histogram, sample_weight)});
  run_result.curve = precision_curve(histogram, sample_weight);
}

void add_degree_corrected(RunResult& run_result, const RankHistogram& histogram,
                          const Graph& whole) {
  // The weights sum to the square of the entries, which must fit 64 bits.
  const bool fits = whole.out().targets.size() <= std::numeric_limits<std::uint32_t>::max();
  if (!fits || histogram.negative_mass().weight == 0) return;
  run_result.metrics.push_back({"degree_corrected_auc", auc(histogram, &RankMass::weight)});
}

RankedRun judge_exactly(AllPairs ranked, const Split& split) {
  auto& [histogram, standings] = ranked;
  RunResult run_result{.metrics = {{"auc", auc(histogram)}}};
  add_degree_corrected(run_result, histogram, split.whole);
  add_precisions(run_result, histogram, 1);
  double reciprocals = 0;
  double found = 0;
  for (const RankCounts standing : standings) {
    reciprocals += reciprocal_rank(standing);
    found += hits(standing, 10);
  }
  const auto count = static_cast<double>(standings.size());
  run_result.metrics.push_back({"mrr", reciprocals / count});
  run_result.metrics.push_back({"hits@10", found / count});
  return {std::move(run_result), std::move(histogram)};
}

RankedRun judge_by_sample(const Scorer& scorer, const LinkPlan& plan, const Split& split,
                          unsigned run, const Context& context) {
  const std::vector<Pair> positives = draw_positives(split, plan.positives, run, context);
  auto [histogram, error, effective] = rank_sampled_pairs(
      scorer, split, positives, draw_negatives(split, plan.negatives, run, context), context);
  RunResult run_result{.metrics = {{"auc", auc(histogram)}}};
  if (std::isfinite(error)) run_result.metrics.push_back({"auc_standard_error", error});
  if (effective >= fewest_effective_negatives)
    add_degree_corrected(run_result, histogram, split.whole);
  const double sample_weight =
      static_cast<double>(NonEdges(split.whole).size()) / static_cast<double>(plan.negatives);
  if (positives.size() == split.positive_count() &&
      sample_weight * fewest_samples_per_top <= static_cast<double>(positives.size())) {
    add_precisions(run_result, histogram, sample_weight);
  }
  return {std::move(run_result), std::move(histogram)};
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
  // Only sampled negatives can repeat, so a repeat would tell the function which pairs they are.
  pairs.erase(std::ranges::unique(pairs).begin(), pairs.end());
  return listed_rows(split.training, pairs, function.score(split.training, pairs), function.label,
                     context);
}

void add_coverage(RankedRun& judged, const std::string& label, const Context& context) {
  const std::uint64_t positives = judged.histogram.positive_count();
  const std::uint64_t negatives = judged.histogram.negative_mass().count;
  const std::uint64_t scored_positives = positives - judged.histogram.buckets.positives()[0];
  const std::uint64_t scored_negatives = negatives - judged.histogram.negatives[0].count;
  judged.run_result.metrics.push_back({"positive_coverage", static_cast<double>(scored_positives) /
                                                                static_cast<double>(positives)});
  judged.run_result.metrics.push_back({"negative_coverage", static_cast<double>(scored_negatives) /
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
  const auto with_protocol = [&](RankedRun judged) {
    judged.run_result.protocol = plan.protocol;
    return std::move(judged.run_result);
  };
  if (const auto* measure = std::get_if<Measure>(&predictor)) {
    const bool by_degrees = plan.by_degrees && plan.negatives == 0;
    return with_protocol(by_degrees ? judge_exactly(rank_by_degrees(split, inner), split)
                                    : judge(Prepared(split.training, *measure, inner).scorer(), 0));
  }
  const auto* list = std::get_if<ScoreList>(&predictor);
  const Adjacency rows = list != nullptr ? rows_of_list(*list, split.training, run, context)
                                         : rows_of_function(std::get<ScoreFunction>(predictor),
                                                            plan, split, run, inner);
  RankedRun judged = judge(*listed_scorer(rows, not_a_number), not_a_number);
  if (list != nullptr) add_coverage(judged, list->label, context);
  return with_protocol(std::move(judged));
}

}  // namespace nodekin
