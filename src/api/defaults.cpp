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
  std::vector<Measure> measures{default_for_predict(graph)};
  for (Measure& measure : parse_measures("cn,aa,ra,jaccard,l3,lrw")) {
    if (measure.definition == measures[0].definition) continue;
    if (!graph.two_mode() || measure.info().crosses_sides) measures.push_back(std::move(measure));
  }
  return measures;
}

}  // namespace nodekin
