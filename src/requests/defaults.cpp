// Which measures answer when none is named.
#include <algorithm>
#include <utility>

#include "nodekin/evaluate.hpp"
#include "requests/requests.hpp"

namespace nodekin {

Measure default_for_similar(const Graph& graph) {
  return parse_measure(graph.two_mode() ? "cosine" : "profile");
}

Measure default_for_predict(const Graph& /*graph*/) { return parse_measure("auto"); }

Measure default_role_measure() { return parse_measure("profile"); }

// A pair across the sides of a two-mode graph is one that `predict` lists, and `similar` never.
Measure default_for_pair(const Graph& graph, Pair pair) {
  const std::vector<std::uint8_t>& sides = graph.node_set().sides;
  const bool across = graph.two_mode() && sides[pair.source] != sides[pair.target];
  return across ? default_for_predict(graph) : default_for_similar(graph);
}

std::vector<Measure> role_measures() {
  std::vector<Measure> measures = all_measures();
  std::erase_if(measures,
                [](const Measure& measure) { return measure.info().family != Family::role; });
  return measures;
}

std::vector<Measure> default_for_links(const Graph& graph) {
  std::vector<Measure> measures{default_for_predict(graph)};
  for (Measure& measure : parse_measures("cn,aa,ra,jaccard,l3,lrw")) {
    if (measure.definition == measures[0].definition) continue;
    if (!graph.two_mode() || measure.info().crosses_sides) measures.push_back(std::move(measure));
  }
  return measures;
}

std::vector<Measure> or_role_measures(std::vector<Measure> named) {
  return named.empty() ? role_measures() : std::move(named);
}

std::vector<Measure> with_degree(std::vector<Measure> named) {
  std::vector<Measure> measures = or_role_measures(std::move(named));
  measures.push_back(degree_baseline());
  return measures;
}

}  // namespace nodekin
