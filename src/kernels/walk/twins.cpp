// A node's hash is a sum over its arcs. Twins that are not adjacent have equal hashes. Adjacent
// twins have equal hashes once each is given a loop with the weight of the arcs between them.
#include "kernels/walk/twins.hpp"

#include <algorithm>
#include <bit>

#include "core/parallel.hpp"
#include "core/random.hpp"

namespace nodekin {
namespace {

constexpr std::size_t rows_per_chunk = 4096;

std::uint64_t hash_arc(Node other_end, double weight, bool incoming) {
  return mix_bits(mix_bits(std::bit_cast<std::uint64_t>(weight)) + (std::uint64_t{other_end} * 2) +
                  (incoming ? 1 : 0));
}

// Whether exchanging two nodes turns the row of one into the row of the other.
bool rows_match(const Arcs& arcs, Node one, Node other) {
  if (arcs.rows->degree(one) != arcs.rows->degree(other)) return false;
  const std::span<const Node> row = arcs.rows->neighbours(other);
  for (Offset entry = arcs.begin(one); entry < arcs.end(one); ++entry) {
    const Node wanted = arcs.target(entry) == other ? one : arcs.target(entry);
    const auto found = std::ranges::lower_bound(row, wanted);
    if (found == row.end() || *found != wanted ||
        arcs.weight(arcs.begin(other) + (found - row.begin())) != arcs.weight(entry)) {
      return false;
    }
  }
  return true;
}

}  // namespace

Twins::Twins(const TwoWayArcs& arcs, const Context& context)
    : first_(arcs.nodes()), second_(arcs.nodes()) {
  const Node nodes = arcs.nodes();
  std::vector<std::pair<std::uint64_t, Node>> hashes(nodes);
  parallel_each(context, nodes, rows_per_chunk, [&](Node node) {
    hashes[node].second = first_[node] = second_[node] = node;
    for (const bool incoming : {false, true}) {
      const Arcs& side = incoming ? arcs.in : arcs.out;
      for (Offset entry = side.begin(node); entry < side.end(node); ++entry) {
        hashes[node].first += hash_arc(side.target(entry), side.weight(entry), incoming);
      }
    }
  });
  const auto are_twins = [&](Node one, Node other) {
    return rows_match(arcs.out, one, other) && rows_match(arcs.in, one, other);
  };

  parallel_each(context, nodes, rows_per_chunk, [&](Node node) {
    for (Offset entry = arcs.out.begin(node); entry < arcs.out.end(node); ++entry) {
      const Node other = arcs.out.target(entry);
      if (other > node) break;
      const auto with_loop = [&, weight = arcs.out.weight(entry)](Node end) {
        return hashes[end].first + hash_arc(end, weight, false) + hash_arc(end, weight, true);
      };
      if (with_loop(node) != with_loop(other) || !are_twins(node, other)) continue;
      first_[node] = other;
      break;
    }
  });
  std::ranges::sort(hashes);
  parallel_each(serial(context), nodes, rows_per_chunk, [&](Node position) {
    if (position == 0 || hashes[position].first != hashes[position - 1].first) return;
    const Node node = hashes[position].second;
    const Node other = hashes[position - 1].second;
    if (are_twins(node, other)) first_[node] = first_[other];
  });
  for (Node node = nodes; node-- > 0;) {
    if (first_[node] != node) second_[first_[node]] = node;
  }
}

}  // namespace nodekin
