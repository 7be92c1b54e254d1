// What the tests of `auto` share.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "core/random.hpp"
#include "support/graphs.hpp"
#include "support/results.hpp"

namespace nodekin::test {

inline Prepared automatic(const Graph& graph, const Context& context = one_thread) {
  return {graph, parse_measure("auto"), context};
}

/// `auto`, prepared, with all that it noted.
struct Noted {
  explicit Noted(const Graph& graph)
      : prepared(automatic(graph, {.threads = 1, .on_note = [&](const Diagnostic& note) {
                                     notes += note.text();
                                   }})) {}

  std::string notes;
  Prepared prepared;
};

/// Each pair is an edge with the given chance.
inline Graph planted(Node nodes, bool directed, const std::function<double(Node, Node)>& chance) {
  Random random(7);
  std::vector<Edge> edges;
  for (const auto [x, y] : all_pairs(nodes)) {
    if ((directed || x < y) && random.real() < chance(x, y)) edges.push_back({x, y});
  }
  return make_graph(nodes, edges, directed);
}

}  // namespace nodekin::test
