// `roles`: each node's role, and what each role is like.
#include "tasks/roles/roles.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>

#include "api/options.hpp"
#include "core/parallel.hpp"
#include "core/wording.hpp"
#include "query/checks.hpp"

namespace nodekin::api {
namespace {

constexpr std::uint64_t most_roles = 100;
constexpr std::size_t typical_members = 5;

std::string typical_names(const Graph& graph, const roles::Role& role) {
  std::string names;
  for (std::size_t index = 0; index < std::min(typical_members, role.members.size()); ++index) {
    names.append(index == 0 ? "" : ", ").append(graph.names()[role.members[index]]);
  }
  return names;
}

Table table_of_nodes(const Graph& graph, const roles::Roles& found, std::span<const Node> nodes) {
  Buffer<std::uint32_t> numbers;
  Buffer<double> divergences;
  for (const Node node : nodes) {
    numbers.push_back(found.number_of[node]);
    divergences.push_back(found.divergence_of[node]);
  }
  return {{{"node", NodeColumn{graph, {nodes.begin(), nodes.end()}}},
           {"role", std::move(numbers)},
           {"divergence", std::move(divergences)}}};
}

Table table_of_roles(const Graph& graph, std::span<const roles::Role> listed) {
  Buffer<std::uint32_t> numbers;
  Buffer<std::uint32_t> sizes;
  NodeColumn exemplars{graph};
  Texts typical;
  Texts descriptions;
  for (const roles::Role& role : listed) {
    numbers.push_back(role.number);
    sizes.push_back(static_cast<std::uint32_t>(role.members.size()));
    exemplars.nodes.push_back(role.members[0]);
    typical.push_back(typical_names(graph, role));
    descriptions.push_back(role.description);
  }
  return {{{"role", std::move(numbers)},
           {"size", std::move(sizes)},
           {"exemplar", std::move(exemplars)},
           {"typical", std::move(typical)},
           {"description", std::move(descriptions)}}};
}

// The roles are always those of the whole graph. Chosen nodes only limit what is listed.
Result run_roles(const Task& task) {
  const Graph& graph = task.graph();
  roles::Roles found =
      roles::find_roles(task.prepare().at(0), task.request.find<std::uint64_t>("k"), task.context);
  const std::vector<Node> nodes = nodes_or_all(task.request, "nodes", graph);
  std::vector<bool> chosen(graph.nodes());
  for (const Node node : nodes) chosen[node] = true;
  std::erase_if(found.roles, [&](const roles::Role& role) {
    return std::ranges::none_of(role.members, [&](Node node) { return chosen[node]; });
  });
  Table summary = table_of_roles(graph, found.roles);
  if (task.request.get<bool>("summary")) return {std::move(summary)};
  for (const roles::Role& role : found.roles) {
    note(task.context, fmt::format("role {}: {}, such as {}. {}", role.number,
                                   counted(role.members.size(), "node"),
                                   in_quotes(graph.names()[role.members[0]]), role.description));
  }
  return {table_of_nodes(graph, found, nodes), {{"summary", std::move(summary)}}};
}

}  // namespace

CommandDefinition roles_command() {
  Option count = count_option(
      "k", "The number of roles, on each side of a two-mode graph (default: chosen, up to 8)");
  count.highest = most_roles;
  CommandDefinition definition{
      {.name = "roles",
       .summary = "Sort the nodes into roles, and say what sets each role apart",
       .example = "roles routes.csv --summary",
       .options = {measure_option("profile (the default), redd, resg, lre or relrw"),
                   std::move(count),
                   {"summary", Type::flag,
                    "List the roles, with their typical members, instead of the nodes"}},
       .arguments = {"measure"}}};
  std::ranges::move(source_options(), std::back_inserter(definition.options));
  definition.check = [](const Request& request) {
    for (const Measure& named : measures_of(request)) check_role_measure(named);
  };
  definition.complete = [](Request& request, const Graph& graph, const Context& context) {
    gather_nodes(request, graph);
    default_to(request, default_role_measure(), context);
  };
  definition.run = run_roles;
  definition.both_sides = true;
  return definition;
}

}  // namespace nodekin::api
