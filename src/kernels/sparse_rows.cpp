#include "kernels/sparse_rows.hpp"

#include <numeric>

#include "core/parallel.hpp"

namespace nodekin {

void copy_row(const Adjacency& matrix, Node row, std::vector<SparseEntry>& entries) {
  entries.clear();
  for (Offset entry = matrix.offsets[row]; entry < matrix.offsets[row + 1]; ++entry) {
    entries.push_back({static_cast<float>(matrix.weight(entry)), matrix.targets[entry]});
  }
}

float keep_largest(std::vector<SparseEntry>& entries, std::size_t count) {
  if (entries.size() <= count) return 0;
  const auto cut = entries.begin() + static_cast<std::ptrdiff_t>(count);
  std::ranges::nth_element(entries, cut,
                           [](SparseEntry one, SparseEntry other) { return one.beats(other); });
  const float dropped = cut->value;
  entries.resize(count);
  return dropped;
}

Adjacency truncated_rows(Node rows, std::size_t most, const MakeRow& make, const Context& context) {
  constexpr std::size_t grain = 256;
  std::vector<std::vector<SparseEntry>> chunks((rows / grain) + 1);
  Adjacency matrix;
  matrix.offsets.assign(Offset{rows} + 1, 0);
  parallel_for(context, rows, grain, [&](Chunk chunk) {
    std::vector<SparseEntry> entries;
    for (auto row = static_cast<Node>(chunk.begin); row < chunk.end; ++row) {
      entries.clear();
      make(row, chunk.worker, entries);
      const float dropped = keep_largest(entries, most);
      for (SparseEntry& entry : entries) entry.value -= dropped;
      std::erase_if(entries, [&](SparseEntry entry) { return entry.value <= 1e-5F * dropped; });
      std::ranges::sort(entries, {}, &SparseEntry::index);
      std::vector<SparseEntry>& kept = chunks[chunk.begin / grain];
      kept.insert(kept.end(), entries.begin(), entries.end());
      matrix.offsets[row + 1] = entries.size();
    }
  });
  std::partial_sum(matrix.offsets.begin(), matrix.offsets.end(), matrix.offsets.begin());
  matrix.targets.resize(matrix.offsets.back());
  matrix.weights.resize(matrix.offsets.back());
  parallel_each(context, chunks.size(), 16, [&](std::size_t chunk) {
    Offset place = matrix.offsets[chunk * grain];
    for (const auto [value, index] : std::exchange(chunks[chunk], {})) {
      matrix.targets[place] = index;
      matrix.weights[place++] = value;
    }
  });
  return matrix;
}

}  // namespace nodekin
