#include "graph/four_cycles.hpp"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <utility>
#include <vector>

#include "core/parallel.hpp"

namespace nodekin {
namespace {

constexpr double cycle_unit = 0x1p-32;

}  // namespace

FourCycles::FourCycles(const Adjacency& rows, std::span<const double> factors,
                       const Context& context)
    : rows_(rows), sums_(rows.targets.size(), 0) {
  const auto add = [&](Offset entry, double term) {
    std::atomic_ref(sums_[entry])
        .fetch_add(static_cast<std::uint64_t>(std::ceil(term / cycle_unit)),
                   std::memory_order_relaxed);
  };
  const auto rank = [&](Node node) { return std::pair(rows.degree(node), node); };
  // For each node, the sum of the factors of its lower common neighbours with the top node.
  std::vector<Buffer<double>> scratch(thread_count(context));
  const auto from_tops = [&](Chunk chunk) {
    Buffer<double>& between = scratch[chunk.worker];
    between.resize(rows.nodes(), 0);
    for (auto top = static_cast<Node>(chunk.begin); top < chunk.end; ++top) {
      check_stop(context);
      // Visits the paths top–middle–far through a lower middle, with their two entries.
      const auto each_path = [&](const auto& visit) {
        for (Offset first = rows.offsets[top]; first < rows.offsets[top + 1]; ++first) {
          const Node middle = rows.targets[first];
          if (rank(middle) > rank(top)) continue;
          const double factor = factors[middle];
          for (Offset second = rows.offsets[middle], end = rows.offsets[middle + 1]; second < end;
               ++second) {
            visit(first, factor, second, rows.targets[second]);
          }
        }
      };
      each_path([&](Offset, double factor, Offset, Node far) { between[far] += factor; });
      each_path([&](Offset first, double factor, Offset second, Node far) {
        const double others = between[far] - factor;
        if (others == 0 || rank(far) >= rank(top)) return;
        add(first, factors[far] * others);
        add(second, factors[top] * others);
      });
      each_path([&](Offset, double, Offset, Node far) { between[far] = 0; });
    }
  };
  parallel_for(context, rows.nodes(), 64, from_tops, "counting cycles");
}

double FourCycles::through(Pair edge) const {
  const auto half = [&](Node source, Node target) {
    const std::span<const Node> row = rows_.neighbours(source);
    return sums_[rows_.offsets[source] + (std::ranges::lower_bound(row, target) - row.begin())];
  };
  return cycle_unit *
         static_cast<double>(half(edge.source, edge.target) + half(edge.target, edge.source));
}

}  // namespace nodekin
