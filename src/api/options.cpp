#include "api/options.hpp"

#include <fmt/format.h>

#include <limits>
#include <utility>

#include "api/sides.hpp"
#include "core/parallel.hpp"

namespace nodekin::api {

void add_group(Options& options, const std::string& heading, Options more) {
  for (Option& one : more) {
    one.group = heading;
    options.push_back(std::move(one));
  }
}

Option count_option(std::string name, std::string help, OptionValue default_value,
                    std::uint64_t lowest) {
  return {.name = std::move(name),
          .type = Type::whole,
          .help = std::move(help),
          .default_value = std::move(default_value),
          .lowest = lowest,
          .highest = std::numeric_limits<std::uint32_t>::max()};
}

Option measure_option(std::string help, bool required) {
  return {.name = "measure",
          .type = Type::measure,
          .help = std::move(help),
          .letter = 'm',
          .required = required};
}

Option measures_option(std::string help, bool required) {
  Option several = measure_option(std::move(help), required);
  several.type = Type::measures;
  several.renamed = "measures";
  return several;
}

void default_to(Request& request, const Measure& measure, const Context& context) {
  if (request.given("measure")) return;
  request.set("measure", measure.label);
  note(context,
       {Code::default_measure, fmt::format("measure: {} ({}); {} chooses another", measure.label,
                                           measure.info().title, option("m"))});
}

std::vector<Measure> measures_of(const Request& request) {
  if (const auto* label = std::get_if<std::string>(&request.value("measure"))) {
    return {parse_measure(*label)};
  }
  std::vector<Measure> parsed;
  for (const std::string& label : request.get<Texts>("measure")) {
    parsed.push_back(parse_measure(label));
  }
  return parsed;
}

Option skip_unknown_option() {
  return {"skip-unknown", Type::flag, "Go on without the names that the graph lacks"};
}

Options source_options() {
  Options options;
  add_group(options, "Choosing nodes",
            {{"node", Type::node, "Only this source"},
             {"nodes", Type::nodes, "Only these sources"},
             skip_unknown_option()});
  return options;
}

Options node_options(const std::string& of_graph) {
  Options options = source_options();
  options.insert(options.end() - 1, {.name = "among",
                                     .type = Type::nodes,
                                     .help = "Only these candidates",
                                     .of_graph = of_graph,
                                     .group = options[0].group});
  return options;
}

void gather_nodes(Request& request, const Graph& graph) {
  const auto gather = [&](std::initializer_list<const char*> names, const char* into) {
    std::optional<std::vector<Node>> distinct;
    std::vector<bool> seen;
    for (const char* name : names) {
      if (!request.given(name)) continue;
      if (!distinct) distinct.emplace();
      for (const Node one : request.get<std::vector<Node>>(name)) {
        if (one >= seen.size()) seen.resize(2 * std::size_t{one} + 1);
        if (!seen[one]) distinct->push_back(one);
        seen[one] = true;
      }
      request.set(name, std::monostate());
    }
    if (distinct) request.set(into, std::move(*distinct));
  };
  gather({"node", "nodes"}, "nodes");
  gather({"among"}, "among");
  if (request.given("side") && !asks_for_both(request, "side") && !request.given("nodes")) {
    request.set("nodes", nodes_of_side(request, "side", graph));
  }
}

std::vector<Node> nodes_or_all(const Request& request, std::string_view option,
                               const Graph& graph) {
  if (request.given(option)) return request.get<std::vector<Node>>(option);
  return nodes_of_side(request, option == "among" ? "target-side" : "side", graph);
}

}  // namespace nodekin::api
