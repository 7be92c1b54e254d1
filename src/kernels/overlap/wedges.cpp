#include "kernels/overlap/wedges.hpp"

#include <algorithm>
#include <numeric>
#include <vector>

namespace nodekin::overlap {

Offset Wedges::count(Node source) const {
  Offset wedges = 0;
  for (const Node neighbour : source_rows.neighbours(source))
    wedges += posting_lists.degree(neighbour);
  return wedges;
}

Node largest_degree(const Adjacency& rows) {
  Node largest = 0;
  for (Node node = 0; node < rows.nodes(); ++node) largest = std::max(largest, rows.degree(node));
  return largest;
}

Buffer<Node> by_rising_degree(const Adjacency& rows) {
  Buffer<Node> starts(std::size_t{largest_degree(rows)} + 2, 0);
  for (Node node = 0; node < rows.nodes(); ++node) ++starts[rows.degree(node) + 1];
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  Buffer<Node> order(rows.nodes());
  for (Node node = 0; node < rows.nodes(); ++node) order[starts[rows.degree(node)]++] = node;
  return order;
}

void sort_as_in(std::span<const Node> order, std::span<Node> nodes) {
  std::vector<std::uint8_t> wanted(order.size());
  for (const Node node : nodes) wanted[node] = 1;
  std::ranges::copy_if(order, nodes.begin(), [&](Node node) { return wanted[node] != 0; });
}

}  // namespace nodekin::overlap
