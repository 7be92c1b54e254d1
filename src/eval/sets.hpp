// Labelled sets, and how well each measure finds their members in k-fold cross-validation.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "nodekin/evaluate.hpp"
#include "tasks/set_ranker.hpp"

namespace nodekin {

struct LabelledSets {
  std::vector<std::string> labels;  ///< In the order of their bytes.
  std::vector<tasks::Members> members;
};

/// A node may be in several sets.
LabelledSets group_by_label(const Graph& graph, std::span<const NodeLabel> rows);

/// A run is a fold, and its `recall@k` and `auc` are means over the sets. With `choose`, a first
/// result `default` picks one of the measures for each set, from the training members alone.
std::vector<EvaluationResult> evaluate_sets(std::span<const Prepared> measures,
                                            std::vector<tasks::Members> sets,
                                            const tasks::SetQuery& query, unsigned folds,
                                            bool choose, const Context& context);

}  // namespace nodekin
