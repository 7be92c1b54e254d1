// Dot products and scaled sums of vectors (BLAS's dot and axpy), in SIMD.
//
// Sparse methods use these too, and should not have to load OpenBLAS for them.
#pragma once

#include <array>
#include <cstddef>

namespace nodekin::dense {

double dot(const double* first, const double* second, std::size_t count);

/// to += factor · from.
void add_multiple(double factor, const double* from, double* to, std::size_t count);

/// The same four times over, with one pass over `to`.
void add_multiples(const std::array<double, 4>& factors, const std::array<const double*, 4>& from,
                   double* to, std::size_t count);

}  // namespace nodekin::dense
