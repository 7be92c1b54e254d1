#include "kernels/walk/components.hpp"

#include <algorithm>
#include <limits>

#include "core/parallel.hpp"

namespace nodekin {

Components strong_components(const Adjacency& rows, const Context& context) {
  constexpr Node finished = std::numeric_limits<Node>::max();
  struct Visit {
    Node node;
    Node depth;  // The node's position in `open`, from 1.
    Offset next;
  };
  Components components{std::vector<Node>(rows.nodes())};
  // Tarjan's low-link: the earliest position in `open` that each node is known to reach. 0 before
  // its visit.
  std::vector<Node> earliest(rows.nodes());
  std::vector<Node> open;
  std::vector<Visit> path;
  const auto enter = [&](Node node) {
    check_stop(context);
    open.push_back(node);
    earliest[node] = static_cast<Node>(open.size());
    path.push_back({node, earliest[node], rows.offsets[node]});
  };
  const auto close = [&](Node depth) {
    for (; open.size() >= depth; open.pop_back()) {
      earliest[open.back()] = finished;
      components.labels[open.back()] = components.count();
      components.order.push_back(open.back());
    }
    components.starts.push_back(static_cast<Node>(components.order.size()));
  };

  for (Node root = 0; root < rows.nodes(); ++root) {
    if (earliest[root] == 0) enter(root);
    while (!path.empty()) {
      auto& [node, depth, next] = path.back();
      if (next == rows.offsets[node + 1]) {
        if (earliest[node] == depth) close(depth);
        path.pop_back();
      } else if (const Node target = rows.targets[next]; earliest[target] == 0) {
        enter(target);
      } else {
        earliest[node] = std::min(earliest[node], earliest[target]);
        ++next;
      }
    }
  }
  return components;
}

}  // namespace nodekin
