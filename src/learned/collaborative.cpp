#include "learned/collaborative.hpp"

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "core/parallel.hpp"
#include "kernels/dense/backend.hpp"
#include "kernels/dense/vectors.hpp"
#include "learned/families.hpp"
#include "learned/weights.hpp"

namespace nodekin::learned {
namespace {

using dense::Matrix;
using dense::Triangles;

// glibc returns a large freed block to the system, so each fold would fault its pages in again.
// Once it has freed one block of a size up to 32 MB, it keeps such blocks; see M_MMAP_THRESHOLD in
// mallopt(3).
void keep_freed_memory(std::size_t bytes) {
  ::operator delete(::operator new(std::min(bytes, std::size_t{24} << 20U)));
}

// Sets the entries of `to`, which may be `from`, to `formula(entry, row, column)`.
template <class Formula>
void map_entries(const Matrix& from, Matrix& to, Triangles wanted, const Formula& formula,
                 const Context& context) {
  parallel_each(from.context_for(context), from.size(), 64, [&](std::size_t row) {
    const double* const entries = from[row];
    double* const results = to[row];
    const std::size_t end = wanted == Triangles::lower ? row + 1 : from.size();
    for (std::size_t column = 0; column < end; ++column) {
      results[column] = formula(entries[column], row, column);
    }
  });
}

Matrix scaled_columns(Matrix matrix, const std::vector<double>& factors, const Context& context) {
  const auto scaled = [&](double entry, std::size_t, std::size_t column) {
    return entry * factors[column];
  };
  map_entries(matrix, matrix, Triangles::both, scaled, context);
  return matrix;
}

// The Gram matrix: the dot product of every two rows.
Matrix gram(const Arcs& out, const Arcs& in, const Context& context) {
  Matrix products(out.nodes(), context);
  parallel_each(products.context_for(context), out.nodes(), 16, [&](Node node) {
    double* const row = products[node];
    for (Offset first = out.begin(node); first < out.end(node); ++first) {
      const Node middle = out.target(first);
      const double weight = out.weight(first);
      for (Offset second = in.begin(middle); second < in.end(middle) && in.target(second) <= node;
           ++second) {
        row[in.target(second)] += weight * in.weight(second);
      }
    }
  });
  dense::mirror_lower(products, context);
  return products;
}

// The cosine similarities that follow from a Gram matrix, raised to a power.
template <int power>
void find_cosines(const Matrix& products, Matrix& cosines, Triangles wanted,
                  const Context& context) {
  std::vector<double> scales(products.size());
  for (std::size_t node = 0; node < scales.size(); ++node) {
    if (products[node][node] != 0) scales[node] = 1 / std::sqrt(products[node][node]);
  }
  const auto raised = [&](double product, std::size_t row, std::size_t column) {
    const double cosine = product * (scales[row] * scales[column]);
    double result = cosine;
    for (int done = 1; done < power; ++done) result *= cosine;
    return result;
  };
  map_entries(products, cosines, wanted, raised, context);
}

// The Gaussian kernel. The squared distance of two rows is an integer, the number of links that
// only one has, so the exponentials come from a table.
void find_gaussians(const Matrix& shared, const Adjacency& out, double variance, Matrix& gaussians,
                    const Context& context) {
  std::vector<double> table(out.nodes() + 1);
  for (std::size_t distance = 0; distance < table.size(); ++distance) {
    table[distance] = std::exp(static_cast<double>(distance) / (-2 * variance));
  }
  const auto looked_up = [&](double common, std::size_t row, std::size_t column) {
    return table[out.degree(row) + out.degree(column) - (2 * static_cast<Node>(common))];
  };
  map_entries(shared, gaussians, Triangles::lower, looked_up, context);
}

// The leave-one-out ridge regression. It reads the lower triangle of `kernel`, and overwrites it.
Matrix regress(Matrix& kernel, double ridge, const Adjacency& in, const Context& context) {
  for (Node node = 0; node < in.nodes(); ++node) kernel[node][node] += ridge;
  dense::backend().invert(kernel, context);
  std::vector<double> factors(in.nodes());
  for (Node node = 0; node < in.nodes(); ++node) factors[node] = -1 / kernel[node][node];
  Matrix fit = scaled_columns(dense::sparse_product({&in, {}}, kernel, context), factors, context);
  for (Node target = 0; target < in.nodes(); ++target) {
    for (const Node source : in.neighbours(target)) fit[target][source] += 1;
  }
  return fit;
}

// The similarity-weighted mean of the other rows. `similarities` is symmetric, and its diagonal is
// set to 0.
Matrix vote(Matrix& similarities, const Adjacency& in, const Context& context) {
  std::vector<double> factors(in.nodes(), 1e-3);
  for (Node node = 0; node < in.nodes(); ++node) {
    similarities[node][node] = 0;
    dense::add_multiple(1, similarities[node], factors.data(), in.nodes());
  }
  for (double& factor : factors) factor = 1 / factor;
  return scaled_columns(dense::sparse_product({&in, {}}, similarities, context), factors, context);
}

}  // namespace

CollaborativeFeatures CollaborativeFeatures::of(const Adjacency& out, const Adjacency& in,
                                                const Context& context) {
  keep_freed_memory(12 * sizeof(double) * out.nodes() * out.nodes());
  const double degree = std::max(1.0, static_cast<double>(out.targets.size()) / out.nodes());
  const bool weighted = !out.weights.empty();
  Matrix shared = gram({&out, {}}, {&in, {}}, context);
  Matrix cosines = weighted ? gram({&out, tempered_weights(out, context)},
                                   {&in, tempered_weights(in, context)}, context)
                            : Matrix(0, context);
  // One matrix holds each kernel in turn, since fresh pages cost as much as filling them.
  Matrix kernel(out.nodes(), context);
  find_cosines<4>(weighted ? cosines : shared, kernel, Triangles::both, context);
  Matrix votes = vote(kernel, in, context);
  find_cosines<3>(shared, kernel, Triangles::lower, context);
  Matrix cubed = regress(kernel, 0.6, in, context);
  find_gaussians(shared, out, degree, kernel, context);
  Matrix gaussian = regress(kernel, 0.3, in, context);
  find_cosines<1>(cosines, cosines, Triangles::both, context);
  return {{regress(shared, degree, in, context), std::move(cubed), std::move(gaussian),
           std::move(votes)},
          std::move(cosines)};
}

void add_kernel_regressions(FeatureSet& set, const Context& context) {
  const auto unless_weights = [&](const Adjacency& arcs) -> const Adjacency& {
    return set.plan.design.weights ? arcs : pattern_of(set, arcs);
  };
  const Adjacency& successors = unless_weights(set.graph.out());
  const Adjacency& predecessors = unless_weights(set.in);
  const auto& out = set.keep(CollaborativeFeatures::of(successors, predecessors, context));
  const auto& in = set.graph.directed()
                       ? set.keep(CollaborativeFeatures::of(predecessors, successors, context))
                       : out;
  // A matrix's entries at [target][source], and another's at [source][target].
  const auto add = [&](Group group, const char* name, const Matrix& first, const Matrix& second) {
    set.add({{group, name}, {group, name}}, [&](const Batch& batch, Describer&) {
      for (std::size_t index = 0; const Node target : batch.targets) {
        const bool empty = first.size() == 0;
        batch[0][index] = empty ? 0 : static_cast<float>(first[target][batch.source]);
        batch[1][index++] = empty ? 0 : static_cast<float>(second[batch.source][target]);
      }
    });
    set.pair_up();
  };
  constexpr std::array names{"linear regression on similar nodes",
                             "cosine regression on similar nodes",
                             "Gaussian regression on similar nodes", "vote of all similar nodes"};
  for (std::size_t kind = 0; kind < CollaborativeFeatures::kinds; ++kind) {
    add(Group::collaborative, names.at(kind), out.links.at(kind), in.links.at(kind));
  }
  if (set.plan.design.weights && !set.graph.two_mode()) {
    add(Group::weights, "weighted cosine", out.cosines, in.cosines);
  }
}

}  // namespace nodekin::learned
