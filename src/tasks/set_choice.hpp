// Which measure suits a set: the one that best finds its own members when they are left out.
//
// A few dozen members give a noisy test, and the best of several measures is often only the
// luckiest. So the first candidate stays unless another beats it by two standard errors.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "tasks/set_ranker.hpp"

namespace nodekin::tasks {

inline constexpr unsigned choice_folds = 5;
inline constexpr std::size_t least_members_to_choose = 10;

/// The measures to choose from, the usual one first. In a two-mode graph, `same_side` says whether
/// the results are on the members' side.
std::vector<Measure> set_measures(const Graph& graph, bool same_side);

/// Whether testing this measure on the set is possible, and quick enough to do unasked.
bool worth_testing(const Graph& graph, const Measure& measure, const Members& members);

struct Choice {
  std::size_t measure = 0;       ///< A place among the candidates.
  std::optional<double> recall;  ///< The mean over the folds, if the set is large enough to test.
};

/// One for each set.
std::vector<Choice> choose_measures(std::span<const Prepared> candidates,
                                    std::span<const Members> sets, const SetQuery& query,
                                    const Context& context);

}  // namespace nodekin::tasks
