// The two usual values of `Definition::reach`. On a two-mode graph, each step changes sides.
#pragma once

#include "measures/definition.hpp"

namespace nodekin::measures {

/// For a score that counts only walks of odd lengths.
inline Reach odd_walks(const Settings& /*settings*/) { return {.same_side = false}; }
/// For a score that counts only walks of even lengths, such as those through a common neighbour.
inline Reach even_walks(const Settings& /*settings*/) { return {.across = false}; }

}  // namespace nodekin::measures
