// Checks of a search against whole rows.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "kernels/strategies.hpp"
#include "nodekin/query.hpp"

namespace nodekin::test {

/// The nodes 1, 1 + `step`, and so on.
std::vector<Node> every(Node step, Node nodes);

/// Short and long lists, for each node and overall, with a floor, and among some nodes.
std::vector<Selection> varied_selections(const Graph& graph, const std::string& measure);

/// The selections go in turn to `predict` and `similar`, which must give the same results and notes
/// as an exhaustive query. If `strategy` is set, it must run unless there are candidates.
void expect_exact(const Graph& graph, const std::string& measure,
                  const std::vector<Selection>& selections, std::optional<Strategy> strategy = {});

/// The entries that a search reads with a strategy, as a share of those without it. The strategy
/// must run, and must change no bit.
double share_of_work(Strategy strategy, const Graph& graph, const char* measure,
                     const Selection& selection);

}  // namespace nodekin::test
