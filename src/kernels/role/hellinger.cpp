#include "kernels/role/hellinger.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <numeric>

#include "core/parallel.hpp"

namespace nodekin::role {
namespace {

// The ends of the blocks of a prefix list. Degrees fall off steeply, so two lists differ mostly at
// their heads, and the blocks there are short.
constexpr std::array<std::uint32_t, 20> prefix_ends{1,  2,  3,  4,  5,  6,  7,   8,   10,  13,
                                                    17, 23, 32, 45, 64, 96, 160, 300, 700, 2000};

// The ends of the blocks of a padded list. They are short at the head, where the values are largest
// and fall fastest. No block is longer than all those before it together, so that a list with a
// short support still covers some blocks.
std::vector<std::uint32_t> padded_ends(std::uint32_t length, std::size_t blocks) {
  std::vector<std::uint32_t> ends{1};
  for (std::size_t block = 2; block <= blocks && ends.back() < length; ++block) {
    const double share = static_cast<double>(block) / static_cast<double>(blocks);
    const auto end =
        std::max(ends.back() + 1, static_cast<std::uint32_t>(length * share * std::sqrt(share)));
    while (end / 2 > ends.back()) ends.push_back(2 * ends.back());
    ends.push_back(end);
  }
  return ends;
}

}  // namespace

HellingerEmbedder::HellingerEmbedder(const Signatures& signatures, std::uint32_t length,
                                     std::size_t blocks)
    : comparison_(signatures.comparison()),
      length_(signatures.fixed() ? signatures.length() : length),
      uniform_(1 / std::sqrt(std::max(length_, 1U))) {
  if (signatures.fixed()) {
    ends_.resize(std::min<std::size_t>(length_, max_dimensions));
    std::iota(ends_.begin(), ends_.end(), 1);
  } else if (comparison_ == Comparison::prefix) {
    ends_.assign(prefix_ends.begin(), prefix_ends.end());
  } else {
    ends_ = padded_ends(length, blocks);
  }
}

void HellingerEmbedder::sum_tails(const Signature& signature, std::vector<double>& tails) {
  tails.resize(std::size_t{signature.support} + 1);
  double sum = tails.back() = 0;
  for (std::size_t index = signature.support; index-- > 0;)
    tails[index] = sum += signature.values[index];
}

void HellingerEmbedder::write(const Signature& signature, std::span<const double> tails,
                              double* embedding) const {
  if (comparison_ == Comparison::euclidean) {
    std::copy_n(signature.values, ends_.size(), embedding);
  } else if (comparison_ == Comparison::aligned) {
    // √p − √(1/d), which keeps the digits in which near-uniform signatures differ.
    for (std::size_t index = 0; index < ends_.size(); ++index) {
      const double half = signature.logs[index] / 2;
      embedding[index] =
          uniform_ * (std::abs(half) < 1e-4
                          ? half * (1 + (half * (0.5 + (half * (1.0 / 6 + (half / 24))))))
                          : std::expm1(half));
    }
  } else {
    write_blocks(signature, tails, embedding);
  }
}

void HellingerEmbedder::write_blocks(const Signature& signature, std::span<const double> tails,
                                     double* embedding) const {
  const std::uint32_t run = signature.filler > 0 ? length_ - signature.length : 0;
  const double scale = 1 / (1 + (run * signature.filler));
  // Of the positions before the current block's end: how many hold the filler, and how many do not.
  std::uint32_t fillers = 0;
  std::uint32_t own = 0;
  std::size_t block = 0;
  for (; block < ends_.size() && ends_[block] <= signature.support + run; ++block) {
    const std::uint32_t end = ends_[block];
    const std::uint32_t now = std::min(end - std::min(end, signature.head), run);
    const double sum = (tails[own] - tails[end - now]) + ((now - fillers) * signature.filler);
    embedding[block] = sum * scale;
    fillers = now;
    own = end - now;
  }
  // A separate loop, so that the compiler vectorises the square roots.
  std::transform(embedding, embedding + block, embedding,
                 [](double sum) { return std::sqrt(sum); });
  std::fill(embedding + block, embedding + ends_.size(), std::numeric_limits<double>::quiet_NaN());
}

WideTree HellingerEmbedder::tree(const Signatures& signatures, std::span<const Node> nodes,
                                 const Context& context) const {
  const std::size_t width = ends_.size();
  Embeddings embeddings{Buffer<double>(nodes.size() * width), width,
                        signatures.fixed() ? 0 : 1e-13 + (2e-16 * ends_.back())};
  embeddings.whole = signatures.fixed() && width == length_;
  parallel_for(context, nodes.size(), 2048, [&](Chunk chunk) {
    std::vector<double> tails;
    for (std::size_t index = chunk.begin; index < chunk.end; ++index) {
      // One loop for several nodes, so that the misses on their offsets overlap.
      for (std::size_t ahead = index + 16;
           index % 16 == 0 && ahead < std::min(chunk.end, index + 32); ++ahead)
        signatures.prefetch(nodes[ahead]);
      const Signature signature = signatures[nodes[index]];
      if (!signatures.fixed()) sum_tails(signature, tails);
      write(signature, tails, &embeddings.coordinates[index * width]);
    }
  });
  return {nodes, embeddings, context};
}

}  // namespace nodekin::role
