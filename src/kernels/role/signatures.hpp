// A signature for each node, and the divergence between two of them. For distributions that is the
// Jeffreys divergence (1946), the symmetrised Kullback–Leibler divergence, halved and in bits:
//
//     J(p, q) = ½ Σ (p − q)(log₂ p − log₂ q)
//
// Each value is stored beside its logarithm, so a pair costs one pass with no logarithm, and J is
// symmetric bit for bit.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <limits>
#include <numbers>
#include <span>
#include <string>
#include <vector>

#include "nodekin/graph.hpp"

namespace nodekin::role {

enum class Comparison : std::uint8_t {
  /// Points with a fixed number of coordinates, under the squared Euclidean distance.
  euclidean,
  /// Distributions over d fixed positions. A value is the probability less any constant, and its
  /// log is log(d·p), so that a near-uniform one keeps its precision. A NaN log drops the position;
  /// the dropped ones hold at most 1e-6 in all.
  aligned,
  /// Descending distributions of any length, compared over the positions that both have.
  prefix,
  /// Descending distributions; the shorter is padded with its filler, sorted and rescaled.
  padded,
};

inline constexpr double infinity = std::numeric_limits<double>::infinity();

/// Converts a natural logarithm to ½ log₂.
inline constexpr double half_bit = 0.5 / std::numbers::ln2;

/// A view of one node's signature. SIMD code may safely read up to 8 values or logs past the end.
struct Signature {
  const double* values;
  const double* logs;
  std::uint32_t length;
  std::uint32_t support;  ///< The positions from here on are zero, and are not compared.
  std::uint32_t head;     ///< How many values exceed the filler, and so precede the padding.
  /// The value that pads the list, on the scale of the others; 0 unless padded.
  double filler;
  double log_filler;
};

class Signatures {
 public:
  /// Writes a node's values and logs (one array, if Euclidean). False if it has no signature.
  using FillFixed = std::function<bool(Node, std::span<double> values, std::span<double> logs)>;
  /// Writes a node's list, unsorted and unscaled, and returns its filler.
  using FillList = std::function<double(Node, std::span<double> list)>;

  /// Euclidean or aligned signatures. A divergence below `noise` counts as 0.
  Signatures(Comparison comparison, Node nodes, std::uint32_t length, double noise,
             const FillFixed& fill, const Context& context);
  /// Prefix or padded signatures; a length of 0 is no signature. A list of zeros becomes uniform.
  Signatures(Comparison comparison, Node nodes, const std::function<std::uint32_t(Node)>& length,
             double noise, const FillList& fill, const Context& context);

  [[nodiscard]] Comparison comparison() const { return comparison_; }
  [[nodiscard]] bool fixed() const { return offsets_.empty(); }
  /// The length of every signature, if they are `fixed`.
  [[nodiscard]] std::uint32_t length() const { return length_; }
  [[nodiscard]] double noise() const { return noise_; }
  [[nodiscard]] Node nodes() const { return static_cast<Node>(present_.size()); }
  [[nodiscard]] bool has(Node node) const { return present_[node] != 0; }
  /// The factor that turns a sum of products of differences into the divergence.
  [[nodiscard]] double scale() const { return comparison_ == Comparison::euclidean ? 1 : half_bit; }

  Signature operator[](Node node) const {
    const double* record = start(node);
    if (fixed()) return {record, record + logs_at_, length_, length_, 0, 0, 0};
    const auto length =
        static_cast<std::uint32_t>((offsets_[node + 1] - offsets_[node] - header) / 2);
    return {record + header,
            record + header + length,
            length,
            static_cast<std::uint32_t>(record[0]),
            static_cast<std::uint32_t>(record[1]),
            record[2],
            record[3]};
  }

  /// All that is stored for a node: equal records are equal signatures.
  [[nodiscard]] std::span<const double> record(Node node) const {
    return {start(node), start(node + 1)};
  }

  [[gnu::always_inline]] void prefetch(Node node) const {
    // Always as many lines, so that no branch waits for the record's length.
    const double* first = start(node);
    const double* last = start(node + 1) - 1;
    for (std::size_t line = 0; line < (fixed() ? 2 : 8); ++line)
      __builtin_prefetch(std::min(first + (line * 8), last));
  }

  /// The names of a fixed signature's entries. Empty if the entries belong to landmarks.
  std::vector<std::string> entry_names;

 private:
  // A list's record is its support, head, filler and log filler, then its values, then its logs.
  static constexpr std::size_t header = 4;

  [[nodiscard]] const double* start(Node node) const {
    return data_.data() + (fixed() ? node * stride_ : offsets_[node]);
  }

  Comparison comparison_;
  double noise_;
  std::uint32_t length_ = 0;
  std::size_t logs_at_ = 0;
  std::size_t stride_ = 0;
  Buffer<Offset> offsets_;
  Buffer<double> data_;
  std::vector<std::uint8_t> present_;
};

/// The divergence from `query`, which may belong to another graph, to each of `nodes`. NaN where
/// either has no signature, or they share no position.
void divergences(const Signatures& signatures, const Signature& query, std::span<const Node> nodes,
                 double* results);

}  // namespace nodekin::role
