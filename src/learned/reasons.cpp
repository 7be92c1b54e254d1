#include "learned/reasons.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <string>
#include <utility>

#include "core/parallel.hpp"
#include "kernels/walk/components.hpp"
#include "measures/explaining.hpp"

namespace nodekin::learned {
namespace {

constexpr std::size_t most_named = 3;
constexpr std::size_t most_reasons = 3;
// A group of features is a reason if it raises the log-odds by this share of the best group's rise.
constexpr double least_share = 0.2;

// The neighbours of the source through which short walks reach the target, the likeliest first.
struct Links {
  std::vector<SparseEntry> common;
  std::vector<SparseEntry> indirect;
};

Links links_between(const Adjacency& rows, Pair pair, const Context& context) {
  const auto share = [&](Node node) { return 1 / static_cast<float>(rows.degree(node)); };
  std::vector<bool> beside_target(rows.nodes());
  for (const Node node : rows.neighbours(pair.target)) beside_target[node] = node != pair.source;
  Links links;
  for (const Node first : rows.neighbours(pair.source)) {
    check_stop(context);
    if (first == pair.target) continue;
    if (beside_target[first]) links.common.push_back({share(first), first});
    float onward = 0;
    for (const Node second : rows.neighbours(first))
      onward += beside_target[second] ? share(second) : 0;
    if (onward > 0) links.indirect.push_back({onward * share(first), first});
  }
  for (auto* nodes : {&links.common, &links.indirect})
    std::ranges::sort(*nodes, &SparseEntry::beats);
  return links;
}

// "A, B, C and 4 more".
std::string listed(const Graph& graph, std::span<const SparseEntry> nodes) {
  const std::size_t named = std::min(nodes.size(), most_named);
  std::string text;
  for (std::size_t place = 0; place < named; ++place) {
    if (place != 0) text += place + 1 == nodes.size() ? " and " : ", ";
    text += graph.names()[nodes[place].index];
  }
  return named == nodes.size() ? text : fmt::format("{} and {} more", text, nodes.size() - named);
}

class Reasons {
 public:
  Reasons(const FeatureSet& set, Pair pair, const Context& context)
      : set_(set),
        pair_(pair),
        source_(set.graph.names()[pair.source]),
        target_(set.graph.names()[pair.target]),
        links_(links_between(set.rows, pair, context)) {
    const std::vector<Node> components = strong_components(set.rows, context).labels;
    connected_ = components[pair.source] == components[pair.target];
  }

  // What the user can check comes first, and then the groups of features that raise the score most.
  void add_to(Explanation& explanation, std::span<const double> totals) const {
    std::vector<std::string> reasons;
    if (set_.graph.directed() && set_.graph.out().contains(pair_.target, pair_.source)) {
      reasons.push_back(fmt::format("{} already links to {}", target_, source_));
    }
    if (std::string walks = by_walks(); !walks.empty()) reasons.push_back(std::move(walks));
    std::vector<std::size_t> groups(totals.size());
    std::iota(groups.begin(), groups.end(), 0);
    std::ranges::stable_sort(groups, std::greater(),
                             [&](std::size_t group) { return totals[group]; });
    for (const std::size_t group : groups) {
      if (reasons.size() == most_reasons ||
          totals[group] <= least_share * std::abs(totals[groups[0]]))
        break;
      if (std::string reason = by_group(static_cast<Group>(group)); !reason.empty()) {
        reasons.push_back(std::move(reason));
      }
    }
    if (reasons.empty()) reasons.emplace_back("no short path joins them");
    for (std::string& reason : reasons) explanation.step({"because", std::move(reason)});
    const std::vector<SparseEntry>& through =
        links_.common.empty() ? links_.indirect : links_.common;
    for (const SparseEntry node : std::span(through).first(std::min(through.size(), most_named))) {
      explanation.step({"through", measures::name_of(set_.graph, node.index)});
    }
  }

 private:
  [[nodiscard]] std::string by_walks() const {
    const Graph& graph = set_.graph;
    if (!links_.common.empty()) return "both are linked to " + listed(graph, links_.common);
    if (links_.indirect.empty()) return {};
    return fmt::format(
        fmt::runtime(graph.two_mode() ? "{} has {}, as do others that have {}"
                                      : "{} is linked to {}, as are neighbours of {}"),
        source_, listed(graph, links_.indirect), target_);
  }

  [[nodiscard]] std::string by_popularity() const {
    const Adjacency& rows = set_.rows;
    const Node larger =
        rows.degree(pair_.source) > rows.degree(pair_.target) ? pair_.source : pair_.target;
    if (std::uint64_t{rows.degree(larger)} * rows.nodes() <= 2 * rows.targets.size()) return {};
    return fmt::format("{} has many links ({})", set_.graph.names()[larger], rows.degree(larger));
  }

  [[nodiscard]] std::string by_attributes() const {
    const auto has_some = [&](Node node) {
      return !set_.plan.attributes.empty() && set_.plan.attributes[0].terms.degree(node) != 0;
    };
    const bool source = has_some(pair_.source);
    const bool target = has_some(pair_.target);
    if (source == target) return source ? "their attributes go together" : "";
    return fmt::format("the {} node's attributes speak for it", source ? "first" : "second");
  }

  [[nodiscard]] std::string by_group(Group group) const {
    const bool far = links_.common.empty() && links_.indirect.empty();
    switch (group) {
      case Group::attributes:
        return by_attributes();
      case Group::time:
        return "pairs with such recent activity often link next";
      case Group::degrees:
        return by_popularity();
      case Group::proximity:
        return far && connected_ ? "longer paths join them" : "";
      default:
        return {};
    }
  }

  const FeatureSet& set_;
  Pair pair_;
  std::string_view source_;
  std::string_view target_;
  Links links_;
  bool connected_;
};

}  // namespace

void explain(const LearnedScorer& scorer, Pair pair, Explanation& explanation,
             const Context& context) {
  const FeatureSet& set = scorer.features();
  const Model& model = scorer.model();
  const std::vector<Feature>& features = set.features();
  Describer describer(set, context);
  describer.start_from(pair.source);
  const float* const values = describer.describe({&pair.target, 1}).values;
  std::vector<float> inputs(values, values + features.size());
  for (std::size_t feature = 0; feature < features.size(); ++feature) {
    model.scalings[feature].apply({&inputs[feature], 1});
  }
  const std::vector<double> parts = contributions(model.network, inputs);
  const std::vector<double> totals = group_totals(features, parts);

  Reasons(set, pair, context).add_to(explanation, totals);
  for (std::size_t group = 0; group < totals.size(); ++group) {
    if (totals[group] == 0) continue;
    explanation.step({.step = "group", .item = group_names.at(group), .value = totals[group]});
  }
  // The baseline takes up the rounding of the score, which is computed in single precision.
  explanation.part("baseline", measures::value_of(scorer, pair, context) -
                                   std::accumulate(parts.begin(), parts.end(), 0.0));
  for (std::size_t feature = 0; feature < features.size(); ++feature) {
    if (parts[feature] == 0) continue;
    explanation.step({.step = "feature", .item = features[feature].name, .value = values[feature]});
    explanation.part(features[feature].name, parts[feature]);
  }
}

}  // namespace nodekin::learned
