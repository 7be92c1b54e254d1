// Builds a symmetric matrix from eigenpairs, Σ λ·v·vᵀ, in n³ operations.
#pragma once

#include "kernels/dense/backend.hpp"

namespace nodekin::dense {

/// sum += Σ value · v vᵀ, in the lower triangle; `mirror_lower` completes it.
void add_outer_products(const Eigenpairs& pairs, Matrix& sum, const Context& context);

/// Zeroes the entries that are only the rounding error of eigenvectors, so that they tie.
void drop_noise(Matrix& matrix);

}  // namespace nodekin::dense
