#include "kernels/overlap/bit_matrix.hpp"

#include <algorithm>
#include <array>
#include <limits>

#include "core/parallel.hpp"
#include "kernels/overlap/select.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/overlap/bit_matrix.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace nodekin::overlap::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Word = BitMatrix::Word;

constexpr hn::CappedTag<Word, 16> lanes;
using Words = hn::Vec<hn::CappedTag<Word, 16>>;

// Each lane of `counts` packs four 4-bit counters, one for every fourth bit of a word.
HWY_INLINE void add_counts(Words counts, Words weight, Word* sums) {
  for (std::size_t position = 0; position < BitMatrix::block; position += 64) {
    const Words count = hn::And(counts, hn::Set(lanes, 15));
    hn::StoreU(hn::Add(hn::LoadU(lanes, sums + position), hn::Mul(count, weight)), lanes,
               sums + position);
    counts = hn::ShiftRight<4>(counts);
  }
}

void add_rows_simd(std::span<const Word* const> rows, Word weight, std::span<Word> sums) {
  const Words fourths = hn::Set(lanes, 0x1111);
  const Words weights = hn::Set(lanes, weight);
  const std::size_t words = sums.size() / 16;
  for (std::size_t word = 0; word < words; word += hn::Lanes(lanes)) {
    Words first = hn::Zero(lanes);
    Words second = first;
    Words third = first;
    Words fourth = first;
    for (const Word* const row : rows) {
      const Words bits = hn::LoadU(lanes, row + word);
      first = hn::Add(first, hn::And(bits, fourths));
      second = hn::Add(second, hn::And(hn::ShiftRight<1>(bits), fourths));
      third = hn::Add(third, hn::And(hn::ShiftRight<2>(bits), fourths));
      fourth = hn::Add(fourth, hn::And(hn::ShiftRight<3>(bits), fourths));
    }
    Word* const start = sums.data() + (word / 16 * BitMatrix::block) + (word % 16);
    add_counts(first, weights, start);
    add_counts(second, weights, start + 16);
    add_counts(third, weights, start + 32);
    add_counts(fourth, weights, start + 48);
  }
}

// The compiler vectorises this loop for each SIMD level.
void scale_counts(const Word* counts, double term, std::span<double> values) {
  for (std::size_t index = 0; index < values.size(); ++index) values[index] = term * counts[index];
}

}  // namespace
}  // namespace nodekin::overlap::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace nodekin::overlap {

HWY_EXPORT(add_rows_simd);
HWY_EXPORT(scale_counts);

bool BitMatrix::suits(const Wedges& wedges) {
  const Offset nodes = wedges.nodes();
  return &wedges.posting_lists == &wedges.target_rows &&
         nodes <= std::numeric_limits<Word>::max() &&
         nodes * nodes <= max_sparsity * wedges.posting_lists.targets.size();
}

BitMatrix::BitMatrix(const Adjacency& rows, const Context& context)
    : words_((rows.nodes() + block - 1) / block * 16), bits_(words_ * rows.nodes()) {
  parallel_each(context, rows.nodes(), 512, [&](Node row) {
    Word* const words = &bits_[row * words_];
    std::fill_n(words, words_, 0);
    for (const Node node : rows.neighbours(row)) words[word_of(node)] |= 1U << bit_of(node);
  });
}

void BitMatrix::add(std::span<const Node> rows, Word weight, std::span<Word> sums) const {
  std::array<const Word*, group> starts{};
  std::ranges::transform(rows, starts.begin(), [&](Node row) { return &bits_[row * words_]; });
  HWY_DYNAMIC_DISPATCH(add_rows_simd)({starts.data(), rows.size()}, weight, sums);
}

void BitCounter::add(const BitMatrix& bits, std::span<const Node> neighbours) {
  counts_.assign(bits.width(), 0);
  targets_.resize(bits.width());
  values_.resize(bits.width());
  for (std::size_t first = 0; first < neighbours.size(); first += BitMatrix::group) {
    bits.add(neighbours.subspan(first, std::min(BitMatrix::group, neighbours.size() - first)), 1,
             counts_);
  }
}

std::span<const double> BitCounter::count_all(const BitMatrix& bits,
                                              std::span<const Node> neighbours, double term) {
  add(bits, neighbours);
  const std::span values(values_.data(), bits.nodes());
  HWY_DYNAMIC_DISPATCH(scale_counts)(counts_.data(), term, values);
  return values;
}

SparseRow BitCounter::count(const BitMatrix& bits, std::span<const Node> neighbours, double term,
                            double floor) {
  add(bits, neighbours);
  const std::size_t kept =
      select_above(counts_, static_cast<BitMatrix::Word>(floor / term), targets_.data());
  for (std::size_t index = 0; index < kept; ++index)
    values_[index] = term * counts_[targets_[index]];
  return {{targets_.data(), kept}, {values_.data(), kept}};
}

}  // namespace nodekin::overlap
#endif
