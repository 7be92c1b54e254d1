#include "kernels/overlap/intersector.hpp"

#include <algorithm>

namespace nodekin::overlap {
namespace {

// Calls `visit(position in few, position in many)` for each node in both rows.
template <class Visit>
void look_up(std::span<const Node> few, std::span<const Node> many, const Visit& visit) {
  auto next = many.begin();
  for (Node position = 0; position < few.size(); ++position) {
    next = std::lower_bound(next, many.end(), few[position]);
    if (next == many.end()) return;
    if (*next == few[position]) visit(position, static_cast<Node>(next - many.begin()));
  }
}

}  // namespace

void Intersector::mark(std::span<const Node> row) {
  for (const Node node : marked_) positions_[node] = 0;
  for (Node position = 0; position < row.size(); ++position)
    positions_[row[position]] = position + 1;
  marked_ = row;
}

std::span<const Intersector::Common> Intersector::common(Pair pair) {
  const std::span<const Node> first = wedges_.source_rows.neighbours(pair.source);
  const std::span<const Node> second = wedges_.target_rows.neighbours(pair.target);
  if (first.empty()) return {};
  if (found_.size() <= first.size()) found_.resize(first.size() + 1);
  Common* next = found_.data();
  const bool is_marked = marked_.data() == first.data();
  if (first.size() * search_cost < second.size()) {
    look_up(first, second, [&](Node here, Node there) { *next++ = {here, there}; });
  } else if (!is_marked && second.size() * search_cost < first.size()) {
    look_up(second, first, [&](Node there, Node here) { *next++ = {here, there}; });
  } else {
    if (!is_marked) mark(first);
    const Node* const positions = positions_.data();
    for (Node there = 0; there < second.size(); ++there) {
      const Node position = positions[second[there]];
      *next = {position - 1, there};
      next += static_cast<std::size_t>(position != 0);
    }
  }
  return {found_.data(), next};
}

}  // namespace nodekin::overlap
