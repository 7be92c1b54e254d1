// Weights on a scale that suits learning.
#pragma once

#include "nodekin/graph.hpp"

namespace nodekin::learned {

/// The weights as exp(z), where z is the standard score of the logarithm of their size, clamped to
/// ±4. That does not depend on their unit, and keeps a few heavy edges from dominating. They are
/// all 1 if the rows have none.
Buffer<double> tempered_weights(const Adjacency& rows, const Context& context);

}  // namespace nodekin::learned
