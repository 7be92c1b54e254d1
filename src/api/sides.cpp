#include "api/sides.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bitset>

#include "api/options.hpp"
#include "core/parallel.hpp"
#include "core/wording.hpp"
#include "io/sides.hpp"
#include "measures/definition.hpp"
#include "query/checks.hpp"

namespace nodekin::api {
namespace {

// Bit 0 is the left side and bit 1 the right.
using SideSet = std::bitset<2>;

SideSet only(std::uint8_t side) { return SideSet().set(side); }
std::uint8_t first_side(SideSet sides) { return sides == only(1) ? 1 : 0; }

SideSet stated_sides(const Request& request, std::string_view name, const Graph& graph) {
  if (!request.given(name)) return {};
  if (asks_for_both(request, name)) return SideSet().set();
  return only(io::require_side(graph, name, request.get<std::string>(name)));
}

// The sides of the sources, or of the targets, that are resolved so far.
SideSet occupied_sides(const Request& request, const Graph& graph, bool targets) {
  SideSet found;
  const auto see = [&](Node node) {
    check_node(graph, node);
    found.set(graph.node_set().sides[node]);
  };
  for (const Option& row : request.command().options) {
    const OptionValue& value = request.value(row.name);
    if (const auto* pairs = std::get_if<std::vector<Pair>>(&value)) {
      for (const Pair pair : *pairs) see(targets ? pair.target : pair.source);
    }
    if (names_targets(row) != targets) continue;
    if (const auto* nodes = std::get_if<std::vector<Node>>(&value))
      std::ranges::for_each(*nodes, see);
    if (const auto* labels = std::get_if<std::vector<NodeLabel>>(&value)) {
      std::ranges::for_each(*labels, see, &NodeLabel::node);
    }
  }
  return found;
}

SideSet usual_targets(const Request& request, SideSet sources) {
  const Targets targets = request.definition().targets;
  bool same = targets == Targets::same_side;
  if (targets == Targets::by_measure && request.given("measure")) {
    const Measure measure = measures_of(request).at(0);
    same = measure.info().family == Family::role ||
           !measure.definition->reach(measure.settings).across;
  }
  return same || sources.all() ? sources : ~sources;
}

SideSet settle(Request& request, const Graph& graph, bool targets, SideSet usual,
               const Context& context) {
  const char* name = targets ? "target-side" : "side";
  const char* nodes = targets ? "targets" : "sources";
  const SideSet found = occupied_sides(request, graph, targets);
  SideSet sides = stated_sides(request, name, graph);
  if (sides.any() && (found & ~sides).any()) {
    throw Error(fmt::format("{} names {}, but some {} are on the other", option(name),
                            io::side_in_words(graph, first_side(sides)), nodes));
  }
  if (sides.none() && found.none() && !usual.all()) {
    note(context, fmt::format("{}: {}; {} chooses the other", nodes,
                              io::side_in_words(graph, first_side(usual)),
                              option(name, io::side_words.at(1 - first_side(usual)))));
  }
  if (sides.none()) sides = found.any() ? found : usual;
  request.set(name, std::string(sides.all() ? "both" : io::side_words.at(first_side(sides))));
  return sides;
}

}  // namespace

Option side_option() {
  return {"side", Type::text,
          "The sources' side in a two-mode graph: left, right, a heading such as item, or both",
          "SIDE"};
}

Option target_side_option() {
  return {.name = "target-side",
          .type = Type::text,
          .help = "The targets' side in a two-mode graph",
          .placeholder = "SIDE",
          .group = "Choosing nodes"};
}

bool names_targets(const Option& row) { return row.name == "among" || row.name == "target"; }

bool asks_for_both(const Request& request, std::string_view name) {
  return request.given(name) && lower_case(request.get<std::string>(name)) == "both";
}

LookupOptions sided_lookup(const Request& request, const Option& row, const Graph& graph) {
  LookupOptions lookup = lookup_options(request);
  // Not for the test pairs of an evaluation, which often have nodes that the graph lacks.
  lookup.by_attribute = request.command().find("side") != nullptr;
  SideSet sources = stated_sides(request, "side", graph);
  const SideSet targets = stated_sides(request, "target-side", graph);
  if (!graph.two_mode()) return lookup;
  lookup.source = {first_side(sources), sources.count() == 1};
  if (sources.none()) sources = occupied_sides(request, graph, false);
  if (sources.none()) sources = only(0);
  lookup.target = {first_side(targets.count() == 1 ? targets : usual_targets(request, sources)),
                   targets.count() == 1};
  if (names_targets(row)) {
    // Without `--target-side`, a command's candidates are on one side only.
    lookup.target.stated |= request.command().find("target-side") == nullptr && !sources.all();
    lookup.source = lookup.target;
  }
  return lookup;
}

void settle_sides(Request& request, const Graph& graph, const Context& context) {
  const Command& described = request.command();
  if (!graph.two_mode()) {
    for (const char* name : {"side", "target-side"}) {
      if (stated_sides(request, name, graph).any()) request.set(name, std::monostate());
    }
    return;
  }
  if (described.find("side") == nullptr) return;
  const SideSet usual = request.definition().both_sides ? SideSet().set() : only(0);
  const SideSet sources = settle(request, graph, false, usual, context);
  if (described.find("target-side") == nullptr) return;
  const SideSet targets = settle(request, graph, true, usual_targets(request, sources), context);
  const bool no_pairs = request.given("pairs") && request.get<std::vector<Pair>>("pairs").empty();
  if (sources.all() || targets.all() || no_pairs) return;
  const std::string other_side = option("target-side", io::side_words.at(1 - first_side(targets)));
  for (const Measure& measure : measures_of(request)) {
    check_reach(measure, sources == targets, other_side + " if the targets are on that side");
  }
}

std::vector<Node> nodes_of_side(const Request& request, std::string_view name, const Graph& graph) {
  const SideSet sides = stated_sides(request, name, graph);
  const std::vector<std::uint8_t>& side_of = graph.node_set().sides;
  std::vector<Node> nodes;
  for (Node node = 0; node < graph.nodes(); ++node) {
    if (sides.count() != 1 || sides.test(side_of[node])) nodes.push_back(node);
  }
  return nodes;
}

}  // namespace nodekin::api
