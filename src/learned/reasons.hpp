// Why `auto` gave a pair its score: first in words about the graph, and then in parts that add up.
#pragma once

#include "learned/scorer.hpp"
#include "measures/explanation.hpp"

namespace nodekin::learned {

void explain(const LearnedScorer& scorer, Pair pair, Explanation& explanation,
             const Context& context);

}  // namespace nodekin::learned
