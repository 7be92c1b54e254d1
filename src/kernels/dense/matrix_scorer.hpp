// A scorer that looks its scores up in a matrix.
#pragma once

#include <memory>

#include "kernels/dense/matrix.hpp"
#include "kernels/scorer.hpp"

namespace nodekin::dense {

/// If `symmetric`, only the lower triangle is read. If the scores depend on nothing but some arcs,
/// pass those: twins, which are nodes with the same neighbours, then tie exactly despite rounding.
std::unique_ptr<Scorer> make_matrix_scorer(Matrix scores, bool symmetric, const TwoWayArcs* arcs,
                                           const Context& context);

}  // namespace nodekin::dense
