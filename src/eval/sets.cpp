#include "eval/sets.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "core/parallel.hpp"
#include "core/wording.hpp"
#include "eval/protocol.hpp"
#include "eval/statistics.hpp"
#include "query/checks.hpp"
#include "tasks/set_choice.hpp"

namespace nodekin {
namespace {

using FoldScores = std::vector<tasks::FoldScore>;  // Fold after fold, one for each set.

EvaluationResult mean_by_fold(std::string label, const FoldScores& scores, unsigned folds,
                              const tasks::SetQuery& query, const Context& context) {
  const std::size_t sets = scores.size() / folds;
  EvaluationResult result{std::move(label)};
  for (unsigned fold = 0; fold < folds; ++fold) {
    std::vector<double> recalls;
    std::vector<double> aucs;
    for (const tasks::FoldScore& score : std::span(scores).subspan(fold * sets, sets)) {
      recalls.push_back(score.recall);
      if (!std::isnan(score.auc)) aucs.push_back(score.auc);
    }
    RunResult run{protocol_text(fmt::format("folds={} sets={}", folds, sets), context),
                  {{fmt::format("recall@{}", query.count), mean_of(recalls)}}};
    if (!aucs.empty()) run.metrics.push_back({"auc", mean_of(aucs)});
    result.runs.push_back(std::move(run));
  }
  return result;
}

}  // namespace

LabelledSets group_by_label(const Graph& graph, std::span<const NodeLabel> rows) {
  std::map<std::string_view, tasks::Members> by_label;
  for (const auto& [node, label] : rows) {
    check_node(graph, node);
    by_label[label].push_back(node);
  }
  LabelledSets sets;
  for (auto& [label, members] : by_label) {
    std::ranges::sort(members);
    members.erase(std::ranges::unique(members).begin(), members.end());
    sets.labels.emplace_back(label);
    sets.members.push_back(std::move(members));
  }
  return sets;
}

std::vector<EvaluationResult> evaluate_sets(std::span<const Prepared> measures,
                                            std::vector<tasks::Members> sets,
                                            const tasks::SetQuery& query, unsigned folds,
                                            bool choose, const Context& context) {
  const std::size_t small =
      std::erase_if(sets, [&](const tasks::Members& members) { return members.size() < folds; });
  if (sets.empty()) {
    throw Error(
        fmt::format("no set has {} members, one for each fold; give larger sets, or fewer {}",
                    folds, option("folds")));
  }
  if (small != 0) {
    note(context,
         fmt::format("left out {} with fewer than {} members", counted(small, "set"), folds));
  }
  const auto fold_at = [&](std::size_t index) {
    return tasks::Fold(sets[index % sets.size()], index / sets.size(), folds, context.seed);
  };
  const std::size_t tests = folds * sets.size();
  std::vector<FoldScores> scores(measures.size(), FoldScores(tests));
  std::vector<EvaluationResult> results;
  for (std::size_t measure = 0; measure < measures.size(); ++measure) {
    const auto test = [&](tasks::SetRanker& ranker, std::size_t index) {
      scores[measure][index] = ranker.test(fold_at(index));
    };
    tasks::warn_of_sets(measures[measure], sets, folds, context);
    tasks::with_rankers(measures[measure], query, tests, test, context);
    results.push_back(
        mean_by_fold(measures[measure].measure().label, scores[measure], folds, query, context));
  }
  if (!choose) return results;
  std::vector<tasks::Members> training(tests);
  for (std::size_t index = 0; index < tests; ++index) training[index] = fold_at(index).training;
  FoldScores chosen;
  for (const tasks::Choice& choice : tasks::choose_measures(measures, training, query, context)) {
    chosen.push_back(scores[choice.measure][chosen.size()]);
  }
  results.insert(results.begin(), mean_by_fold("default", chosen, folds, query, context));
  return results;
}

}  // namespace nodekin
