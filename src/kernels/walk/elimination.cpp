#include "kernels/walk/elimination.hpp"

#include <algorithm>
#include <numeric>
#include <utility>
#include <vector>

#include "core/parallel.hpp"
#include "graph/adjacency.hpp"
#include "kernels/strategies.hpp"

namespace nodekin::walk {
namespace {

// A node costs a sweep as much as this many arcs, so it may be replaced by that many more.
constexpr Offset arcs_per_node = 24;
// A round must save a sweep one part in this many.
constexpr Offset min_saving = 16;

void append_row(Adjacency& to, const Arcs& from, Node row, bool weighted) {
  const std::span<const Node> targets = from.rows->neighbours(row);
  to.targets.insert(to.targets.end(), targets.begin(), targets.end());
  for (Offset entry = from.begin(row); weighted && entry < from.end(row); ++entry) {
    to.weights.push_back(from.weight(entry));
  }
  to.offsets.push_back(to.targets.size());
}

// The nodes to eliminate next, cheapest first. Empty if a round would not pay.
std::vector<Node> choose_round(const TwoWayArcs& arcs, std::span<const Node> left) {
  std::vector<std::pair<Offset, Node>> cheap;
  for (const Node node : left) {
    const Offset in = arcs.in.rows->degree(node);
    const Offset out = arcs.out.rows->degree(node);
    if (in * out <= in + out + arcs_per_node) cheap.emplace_back(in * out, node);
  }
  std::ranges::sort(cheap);
  std::vector<Node> chosen;
  std::vector<bool> blocked(arcs.nodes());
  Offset saved = 0;
  for (const auto& [added, node] : cheap) {
    if (blocked[node]) continue;
    chosen.push_back(node);
    saved += arcs_per_node;
    for (const Arcs& side : {arcs.in, arcs.out}) {
      saved += side.rows->degree(node);
      for (const Node other : side.rows->neighbours(node)) blocked[other] = true;
    }
    saved -= added;
  }
  if (saved * min_saving < arcs.in.size() + arcs.nodes()) chosen.clear();
  return chosen;
}

// The Schur complement: the arcs into each node that stays, once walks skip the nodes that are
// `gone`. A walk that returns to its node raises that node's damping instead.
Adjacency bypass(const Arcs& in, const std::vector<bool>& gone, Buffer<double>& damping,
                 const Context& context) {
  Adjacency next;
  next.targets.reserve(in.size());
  next.weights.reserve(in.size());
  // One past the place in `next` of the latest arc from each node.
  Buffer<Offset> ends(in.nodes(), 0);
  for (Node node = 0; node < in.nodes(); ++node) {
    check_stop(context);
    double returning = 0;
    const auto add = [&](Node from, double weight) {
      if (from == node) {
        returning += weight;
      } else if (ends[from] > next.offsets.back()) {
        next.weights[ends[from] - 1] += weight;
      } else {
        next.targets.push_back(from);
        next.weights.push_back(weight);
        ends[from] = next.targets.size();
      }
    };
    for (Offset entry = in.begin(node); !gone[node] && entry < in.end(node); ++entry) {
      const Node middle = in.target(entry);
      if (!gone[middle]) {
        add(middle, in.weight(entry));
        continue;
      }
      for (Offset earlier = in.begin(middle); earlier < in.end(middle); ++earlier) {
        add(in.target(earlier), in.weight(earlier) * (damping[middle] * in.weight(entry)));
      }
    }
    damping[node] /= 1 - (damping[node] * returning);
    next.offsets.push_back(next.targets.size());
  }
  return next;
}

Adjacency reversed_rows(const Adjacency& rows) {
  Adjacency reversed;
  for (Node row = rows.nodes(); row-- > 0;) append_row(reversed, {&rows, rows.weights}, row, true);
  return reversed;
}

}  // namespace

ReducedSystem eliminate(const TwoWayArcs& arcs, Buffer<double> damping, const Context& context) {
  ReducedSystem reduced;
  Buffer<Node>& left = reduced.order;
  left.resize(arcs.nodes());
  std::iota(left.begin(), left.end(), 0);
  std::vector<Node> eliminated;
  std::vector<bool> gone(arcs.nodes());
  TwoWayArcs current = arcs;
  Adjacency in;
  Adjacency out;
  while (allows(context, Strategy::elimination)) {
    const std::vector<Node> chosen = choose_round(current, left);
    if (chosen.empty()) break;
    count_work(context, Strategy::elimination, chosen.size());
    for (const Node node : chosen) {
      gone[node] = true;
      eliminated.push_back(node);
      append_row(reduced.in, current.in, node, true);
      if (!arcs.symmetric()) append_row(reduced.out, current.out, node, true);
    }
    std::erase_if(left, [&](Node node) { return gone[node]; });
    in = bypass(current.in, gone, damping, context);
    if (!arcs.symmetric()) out = transpose(in, context);
    current.in = {&in, in.weights};
    current.out = arcs.symmetric() ? current.in : Arcs{&out, out.weights};
  }

  std::ranges::stable_sort(left, std::greater(),
                           [&](Node node) { return current.in.rows->degree(node); });
  reduced.core.targets.reserve(current.in.size());
  for (const Node node : left) {
    append_row(reduced.core, current.in, node, !current.in.weights.empty());
  }
  reduced.order.insert(reduced.order.end(), eliminated.rbegin(), eliminated.rend());
  reduced.in = reversed_rows(reduced.in);
  reduced.out = reversed_rows(reduced.out);
  reduced.positions.resize(arcs.nodes());
  for (Node position = 0; const Node node : reduced.order) {
    reduced.positions[node] = position++;
    reduced.damping.push_back(damping[node]);
  }
  for (Adjacency* rows : {&reduced.core, &reduced.in, &reduced.out}) {
    parallel_each(context, rows->targets.size(), 1U << 16U, [&](std::size_t entry) {
      rows->targets[entry] = reduced.positions[rows->targets[entry]];
    });
  }
  return reduced;
}

}  // namespace nodekin::walk
