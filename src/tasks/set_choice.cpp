#include "tasks/set_choice.hpp"

#include <algorithm>
#include <cmath>
#include <string>

#include "nodekin/builder.hpp"

namespace nodekin::tasks {
namespace {

// A role measure compares each member with every node, at some nanoseconds a pair.
constexpr double most_role_pairs = 3e7;

// The folds of one set under one measure.
struct Trial {
  double recall = 0;
  std::vector<double> gains;
};

// The mean of the differences in gain less two standard errors.
double sure_lead(const Trial& challenger, const Trial& usual) {
  const auto count = static_cast<double>(usual.gains.size());
  double sum = 0;
  double squares = 0;
  for (std::size_t member = 0; member < usual.gains.size(); ++member) {
    const double difference = challenger.gains[member] - usual.gains[member];
    sum += difference;
    squares += difference * difference;
  }
  const double variance = std::max(0.0, squares - (sum * sum / count)) / (count - 1);
  return (sum / count) - (2 * std::sqrt(variance / count));
}

// A trial is empty for a set that is not worth testing.
std::vector<Trial> run_trials(const Prepared& prepared, std::span<const Members> sets,
                              const SetQuery& query, const Context& context) {
  std::vector<FoldScore> scores(sets.size() * choice_folds);
  const auto test = [&](SetRanker& ranker, std::size_t index) {
    const Members& members = sets[index / choice_folds];
    if (!worth_testing(prepared.graph(), prepared.measure(), members)) return;
    scores[index] = ranker.test(Fold(members, index % choice_folds, choice_folds, context.seed));
  };
  with_rankers(prepared, query, scores.size(), test, context);
  std::vector<Trial> trials(sets.size());
  for (std::size_t index = 0; index < scores.size(); ++index) {
    Trial& trial = trials[index / choice_folds];
    trial.recall += scores[index].recall / choice_folds;
    trial.gains.insert(trial.gains.end(), scores[index].gains.begin(), scores[index].gains.end());
  }
  return trials;
}

}  // namespace

std::vector<Measure> set_measures(const Graph& graph, bool same_side) {
  const bool has_signs = graph.build_report().negative_weights != 0;
  std::string walk = graph.directed() ? "diffusion:direction=any" : "diffusion";
  // A third step would only lead back across the sides.
  if (graph.two_mode() && same_side) walk += ":steps=2";
  std::string names = graph.weighted() && !has_signs ? walk + ":weighted=true," + walk : walk;
  if (graph.two_mode() && !same_side) return parse_measures(names);
  const std::string cosine = has_signs ? "wcosine" : "cosine";
  const std::string cosines =
      graph.directed() ? cosine + ":direction=in," + cosine + ":direction=out" : cosine;
  // A walk would take a member's enemies for its friends.
  if (has_signs) return parse_measures(cosines + "," + names);
  // On baskets, testing the cosine as well doubles the time and finds no more.
  return parse_measures(graph.two_mode() ? names : names + "," + cosines + ",profile");
}

bool worth_testing(const Graph& graph, const Measure& measure, const Members& members) {
  return members.size() >= least_members_to_choose &&
         (measure.info().family != Family::role ||
          static_cast<double>(members.size()) * graph.nodes() <= most_role_pairs);
}

std::vector<Choice> choose_measures(std::span<const Prepared> candidates,
                                    std::span<const Members> sets, const SetQuery& query,
                                    const Context& context) {
  const std::vector<Trial> usual = run_trials(candidates[0], sets, query, context);
  std::vector<Choice> choices(sets.size());
  for (std::size_t set = 0; set < sets.size(); ++set) {
    if (!usual[set].gains.empty()) choices[set].recall = usual[set].recall;
  }
  std::vector<double> leads(sets.size(), 0);
  for (std::size_t measure = 1; measure < candidates.size(); ++measure) {
    const std::vector<Trial> trials = run_trials(candidates[measure], sets, query, context);
    for (std::size_t set = 0; set < sets.size(); ++set) {
      if (trials[set].gains.empty()) continue;
      const double lead = sure_lead(trials[set], usual[set]);
      if (lead <= leads[set]) continue;
      leads[set] = lead;
      choices[set] = {measure, trials[set].recall};
    }
  }
  return choices;
}

}  // namespace nodekin::tasks
