// Every kind of predictor is turned into a scorer, made from the training graph alone. The same
// code then computes the metrics of all of them, on pairs and sources that are drawn once.
#include "eval/link_run.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <iterator>
#include <limits>
#include <optional>

#include "core/parallel.hpp"
#include "eval/all_pairs.hpp"
#include "eval/baselines.hpp"
#include "eval/degree_pairs.hpp"
#include "eval/listed.hpp"
#include "eval/lists.hpp"
#include "eval/protocol.hpp"
#include "eval/sampled_pairs.hpp"
#include "eval/score_list.hpp"
#include "graph/non_edges.hpp"
#include "measures/definition.hpp"

namespace nodekin {
namespace {

constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();
constexpr double fewest_effective_negatives = 100;

void add_precisions(RunResult& result, const RankHistogram& histogram, double sample_weight) {
  result.metrics.push_back({"average_precision", average_precision(histogram, sample_weight)});
  result.metrics.push_back({"precision", top_precision(histogram, sample_weight)});
  result.curve = precision_curve(histogram, sample_weight);
}

void add_degree_corrected(RunResult& result, const RankHistogram& histogram, const Graph& whole) {
  // The weights sum to the square of the entries, which must fit 64 bits.
  const bool fits = whole.out().targets.size() <= std::numeric_limits<std::uint32_t>::max();
  if (!fits || histogram.negative_mass().weight == 0) return;
  result.metrics.push_back({"degree_corrected_auc", auc(histogram, &RankMass::weight)});
}

class RunJudge {
 public:
  RunJudge(const LinkPlan& plan, const LinkProtocol& protocol, const RunSplit& split,
           const Context& context)
      : plan_(plan),
        protocol_(protocol),
        split_(split),
        context_(context),
        quiet_(without_notes(context)),
        lists_(split, protocol, plan.sources, quiet_),
        positives_(draw_positives(split, plan.positives, quiet_)) {
    if (plan.negatives == 0) {
      all_pairs_.emplace(split.judged, positives_, quiet_);
    } else {
      negatives_ = draw_negatives(split, plan.negatives, quiet_);
    }
  }

  RunResult judge(const Predictor& predictor) const {
    RunResult result{plan_.protocol};
    std::visit([&](const auto& kind) { judge(kind, result); }, predictor);
    if (!protocol_.all_nodes) result.metrics.push_back({"left_out", split_.left_out()});
    return result;
  }

 private:
  void judge(Measure measure, RunResult& result) const {
    // Edges that are hidden at random do not lie in the future.
    const Definition& definition = *measure.definition;
    if (protocol_.is_random() && definition.forecast_parameter != nullptr) {
      measure.settings.values[definition.forecast_parameter] = false;
    }
    const Prepared prepared(split_.judged.training, measure, quiet_);
    const Scorer& scorer = prepared.scorer();
    std::optional<RankedPairs> ranked;
    if (all_pairs_) {
      ranked = definition.product_of_degrees && !quiet_.exhaustive
                   ? rank_by_degrees(scorer, *all_pairs_, quiet_)
                   : rank_all_pairs(scorer, 0, *all_pairs_, protocol_.k, quiet_);
    }
    if (is_indicator(measure)) {
      lists_.judge_scores(scorer, 0, result, quiet_);
    } else {
      lists_.judge_predictions(prepared, ranked ? &*ranked : nullptr, result, quiet_);
    }
    if (ranked) {
      add_exact(std::move(*ranked), result);
    } else {
      rank_pairs(scorer, 0, result);
    }
    rank_listed_pairs(scorer, result);
  }

  void judge(const ScoreFunction& function, RunResult& result) const {
    const bool sampled = plan_.negatives != 0;
    const bool with_lists = !sampled || plan_.function_lists;
    std::vector<Pair> pairs;
    const auto add = [&](std::span<const Pair> sorted) {
      std::ranges::inplace_merge(pairs, pairs.insert(pairs.end(), sorted.begin(), sorted.end()));
    };
    add(positives_);
    add(sampled ? negatives_ : draw_negatives(split_, 0, quiet_));
    if (sampled) add(split_.test_negatives);
    if (sampled && with_lists) add(lists_.candidates(quiet_));
    // A repeat would tell the function which kind of pair it is.
    pairs.erase(std::ranges::unique(pairs).begin(), pairs.end());
    const std::vector<double> values = function.score(split_.training, split_.nodes.to_old(pairs));
    const Adjacency rows =
        listed_rows(split_.judged.training, pairs, values, function.label, quiet_);
    const std::unique_ptr<Scorer> scorer = listed_scorer(rows, not_a_number);
    if (with_lists) lists_.judge_scores(*scorer, not_a_number, result, quiet_);
    rank_pairs(*scorer, not_a_number, result);
    rank_listed_pairs(*scorer, result);
  }

  void judge(const ScoreList& list, RunResult& result) const {
    const Adjacency rows = score_list_rows(list, split_, context_);
    const std::unique_ptr<Scorer> scorer = listed_scorer(rows, not_a_number);
    const Split& split = split_.judged;
    if (!protocol_.trust_scores) {
      refuse_signs_of_leaking(rows, split.training, positives_, list.label, quiet_);
    }
    // Scores of the test pairs alone would put every positive above nearly all other non-edges.
    const bool only_sampled =
        protocol_.samples != 0 && scores_only(rows, split, positives_, negatives_);
    const bool only_listed =
        !only_sampled && scores_only(rows, split, positives_, split_.test_negatives);
    if (only_sampled || only_listed) {
      note(context_, fmt::format("{} scores the test pairs and few others, so its lists cannot be "
                                 "judged",
                                 list.label));
    } else {
      lists_.judge_scores(*scorer, not_a_number, result, quiet_);
    }
    if (!only_listed) {
      add_coverage(result, rank_pairs(*scorer, not_a_number, result), list.label, context_);
    }
    rank_listed_pairs(*scorer, result);
  }

  RankHistogram add_exact(RankedPairs ranked, RunResult& result) const {
    RankHistogram& histogram = ranked.histogram;
    const std::vector<PositiveRank>& ranks = ranked.ranks;
    result.metrics.push_back({"auc", auc(histogram)});
    add_degree_corrected(result, histogram, split_.judged.whole);
    add_precisions(result, histogram, 1);
    // Summed by chunks, which are the same at any thread count.
    constexpr std::size_t grain = 4096;
    std::vector<std::array<double, 2>> sums((ranks.size() / grain) + 1);
    parallel_for(quiet_, ranks.size(), grain, [&](Chunk chunk) {
      std::array<double, 2> sum{};
      for (std::size_t index = chunk.begin; index < chunk.end; ++index) {
        sum[0] += reciprocal_rank(ranks[index].counts);
        sum[1] += hits(ranks[index].counts, 10);
      }
      sums[chunk.begin / grain] = sum;
    });
    double reciprocals = 0;
    double found = 0;
    for (const auto& sum : sums) {
      reciprocals += sum[0];
      found += sum[1];
    }
    const auto count = static_cast<double>(ranks.size());
    result.metrics.push_back({"mrr", reciprocals / count});
    result.metrics.push_back({"hits@10", found / count});
    return std::move(histogram);
  }

  // Ranks the positives against all non-edges, or against the sample.
  RankHistogram rank_pairs(const Scorer& scorer, double unlisted, RunResult& result) const {
    const Split& split = split_.judged;
    if (all_pairs_) {
      return add_exact(rank_all_pairs(scorer, unlisted, *all_pairs_, 0, quiet_), result);
    }
    auto [histogram, error, effective] =
        rank_sampled_pairs(scorer, split, positives_, negatives_, quiet_);
    result.metrics.push_back({"auc", auc(histogram)});
    if (std::isfinite(error)) result.metrics.push_back({"auc_standard_error", error});
    if (effective >= fewest_effective_negatives)
      add_degree_corrected(result, histogram, split.whole);
    const double sample_weight =
        static_cast<double>(count_non_edges(split.whole)) / static_cast<double>(plan_.negatives);
    if (positives_.size() == split.positive_count() &&
        sample_weight * fewest_samples_per_top <= static_cast<double>(positives_.size())) {
      add_precisions(result, histogram, sample_weight);
    }
    if (protocol_.samples != 0 && split_.test_negatives.empty()) add_ogb_hits(histogram, result);
    return std::move(histogram);
  }

  // Ranks the positives against the negatives that came with the test pairs, if any did.
  void rank_listed_pairs(const Scorer& scorer, RunResult& result) const {
    if (split_.test_negatives.empty()) return;
    const RankHistogram histogram =
        rank_sampled_pairs(scorer, split_.judged, positives_, split_.test_negatives, quiet_)
            .histogram;
    add_ogb_hits(histogram, result);
    result.metrics.push_back({"listed_auc", auc(histogram)});
  }

  void add_ogb_hits(const RankHistogram& histogram, RunResult& result) const {
    result.metrics.push_back(
        {fmt::format("ogb_hits@{}", protocol_.k), ogb_hits(histogram, protocol_.k)});
  }

  const LinkPlan& plan_;
  const LinkProtocol& protocol_;
  const RunSplit& split_;
  const Context& context_;
  Context quiet_;
  ListTask lists_;
  std::vector<Pair> positives_;
  // The negatives are either all of them or a sample.
  std::optional<AllPairs> all_pairs_;
  std::vector<Pair> negatives_;
};

}  // namespace

const std::string& label_of(const Predictor& predictor) {
  return std::visit([](const auto& kind) -> const std::string& { return kind.label; }, predictor);
}

std::vector<RunResult> run_predictors(std::span<const Predictor> predictors, const LinkPlan& plan,
                                      const LinkProtocol& protocol, const RunSplit& split,
                                      const Context& context) {
  const RunJudge judge(plan, protocol, split, context);
  std::vector<RunResult> results;
  results.reserve(predictors.size());
  for (const Predictor& predictor : predictors) results.push_back(judge.judge(predictor));
  return results;
}

}  // namespace nodekin
