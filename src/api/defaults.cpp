// Which measures answer when none is named.
#include <algorithm>
#include <utility>

#include "api/options.hpp"

namespace nodekin {

Measure default_for_similar(const Graph& graph) {
  return parse_measure(graph.two_mode() ? "cosine" : "profile");
}

Measure default_for_predict(const Graph& /*graph*/) { return parse_measure("auto"); }

Measure api::default_role_measure() { return parse_measure("profile"); }

std::vector<Measure> role_measures() {
  std::vector<Measure> measures = all_measures();
  std::erase_if(measures,
                [](const Measure& measure) { return measure.info().family != Family::role; });
  return measures;
}

std::vector<Measure> default_for_links(const Graph& graph) {
  // Beyond this, the inverse that `ease` needs in each run would take longer than all the others.
  constexpr Node most_nodes_for_ease = 1500;
  std::string names = graph.two_mode() ? "auto,l3,lrw,rp3" : "auto,cn,aa,ra,jaccard,l3,lrw";
  if (graph.directed()) names += ",l3:direction=shared";
  const auto right = static_cast<Node>(std::ranges::count(graph.node_set().sides, 1));
  const Node inverted = graph.two_mode() ? std::min(right, graph.nodes() - right) : graph.nodes();
  if (inverted <= most_nodes_for_ease) names += ",ease";
  return parse_measures(names);
}

}  // namespace nodekin
