// The spectral radius of a sparse non-negative matrix, by power iteration with Collatz–Wielandt
// bounds. An iteration costs one pass over the arcs.
//
// For any positive vector v, the least and the largest of the ratios (M v)/v enclose the radius,
// and power iteration narrows that interval. It converges within a strongly connected component, so
// the arcs between components are left out; an acyclic graph then has none, and gives exactly 0. A
// symmetric matrix that converges slowly switches to Lanczos iteration.
#pragma once

#include "kernels/walk/arcs.hpp"

namespace nodekin::walk {

struct Interval {
  double lower;
  double upper;

  [[nodiscard]] bool closed() const { return lower >= upper * (1 - 1e-11); }
};

/// Narrows the interval until it is closed or `upper` is at most `enough`. It gives up, leaving the
/// interval open, on a directed graph that mixes so slowly that about a minute's work would not
/// close it.
Interval spectral_radius(const TwoWayArcs& arcs, double enough, const Context& context);

}  // namespace nodekin::walk
