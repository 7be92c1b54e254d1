// The adjacency matrix of a dense undirected graph as a bit matrix, in n²/8 bytes.
//
// Adding a row of bits to 16-bit sums costs a few cycles for 256 targets, whereas scanning a
// posting list costs more than a cycle for each target. Counts of common neighbours come out exact.
// Other terms must be rounded up to integers, and then give upper bounds.
#pragma once

#include <cstdint>
#include <span>

#include "kernels/overlap/accumulator.hpp"
#include "kernels/overlap/wedges.hpp"

namespace nodekin::overlap {

class BitMatrix {
 public:
  using Word = std::uint16_t;
  /// A block of 256 nodes takes 16 words: node i of a block is bit i / 16 of word i % 16.
  static constexpr std::size_t block = 256;
  /// The most rows that one `add` takes, since it counts them in four bits.
  static constexpr std::size_t group = 15;
  /// A row of bits is faster than a posting list that holds more than one node in this many.
  static constexpr Offset max_sparsity = 64;

  /// Whether the graph is that dense, and so small that no count can overflow.
  static bool suits(const Wedges& wedges);

  BitMatrix(const Adjacency& rows, const Context& context);

  [[nodiscard]] std::size_t nodes() const { return bits_.size() / words_; }
  /// How many sums `add` needs: the nodes, rounded up to a block.
  [[nodiscard]] std::size_t width() const { return 16 * words_; }
  [[nodiscard]] bool contains(Node row, Node node) const {
    return ((bits_[(row * words_) + word_of(node)] >> bit_of(node)) & 1U) != 0;
  }
  /// Adds `weight` to a node's sum for each of `rows` that holds it.
  void add(std::span<const Node> rows, Word weight, std::span<Word> sums) const;

 private:
  static std::size_t word_of(Node node) { return (node / block * 16) + (node % 16); }
  static unsigned bit_of(Node node) { return node / 16 % 16; }

  std::size_t words_;
  Buffer<Word> bits_;
};

/// One thread's scratch for counting common neighbours.
class BitCounter {
 public:
  /// For each target, `term` times how many of `neighbours` it has, if that is above `floor`. Valid
  /// until the next call.
  SparseRow count(const BitMatrix& bits, std::span<const Node> neighbours, double term,
                  double floor = 0);
  /// The same for every node, in order.
  std::span<const double> count_all(const BitMatrix& bits, std::span<const Node> neighbours,
                                    double term);

 private:
  void add(const BitMatrix& bits, std::span<const Node> neighbours);

  Buffer<BitMatrix::Word> counts_;
  Buffer<Node> targets_;
  Buffer<double> values_;
};

}  // namespace nodekin::overlap
