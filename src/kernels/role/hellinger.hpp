// A lower bound on the Jeffreys divergence by the Hellinger distance, which is Euclidean:
//
//     Σ (p − q) log(p / q) ≥ 4 Σ (√p − √q)²
//
// The two sides are almost equal for near neighbours, and merging positions into blocks can only
// lower the right side (the data processing inequality). So the square roots of a few block sums
// *embed* a signature as a point that a k-d tree can index. A block that is not wholly within a
// signature's support is missing from its embedding. A Euclidean signature is its own embedding.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "kernels/role/signatures.hpp"
#include "kernels/role/wide_tree.hpp"

namespace nodekin::role {

/// Two embeddings that are farther apart than this squared distance have a divergence above
/// `divergence`.
inline double squared_radius_for(const Signatures& signatures, double divergence) {
  const double squared_radius = std::max(divergence, signatures.noise());
  return signatures.comparison() == Comparison::euclidean ? squared_radius
                                                          : squared_radius / (4 * half_bit);
}

/// Maps signatures to their embeddings.
class HellingerEmbedder {
 public:
  /// Padded signatures are padded to `length`, so each length needs its own embedder. Their
  /// embeddings have about `blocks` coordinates.
  explicit HellingerEmbedder(const Signatures& signatures, std::uint32_t length = 0,
                             std::size_t blocks = 0);

  /// The suffix sums of a list, which `write` needs. They are summed from the small end, so that
  /// the difference of two keeps its precision.
  static void sum_tails(const Signature& signature, std::vector<double>& tails);

  [[nodiscard]] std::size_t width() const { return ends_.size(); }
  void write(const Signature& signature, std::span<const double> tails, double* embedding) const;

  [[nodiscard]] WideTree tree(const Signatures& signatures, std::span<const Node> nodes,
                              const Context& context) const;

 private:
  void write_blocks(const Signature& signature, std::span<const double> tails,
                    double* embedding) const;

  Comparison comparison_;
  std::uint32_t length_;
  double uniform_;                   // The square root of a uniform probability.
  std::vector<std::uint32_t> ends_;  // Where each block ends.
};

}  // namespace nodekin::role
