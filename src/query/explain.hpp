// An explanation together with the nodes that it names.
#pragma once

#include <optional>
#include <vector>

#include "nodekin/query.hpp"

namespace nodekin {

struct ExplainedPair {
  Table table;                             ///< As `Prepared::explain` gives it.
  std::vector<std::optional<Node>> items;  ///< For each row, the node that is its item.
};

ExplainedPair explain_pair(const Prepared& prepared, Pair pair, const Context& context);

}  // namespace nodekin
