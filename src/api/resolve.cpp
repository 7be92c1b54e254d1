// From the names and files in a request to nodes, pairs, labels and graphs, by each option's type.
#include <utility>

#include "api/annotate.hpp"
#include "api/models.hpp"
#include "api/sides.hpp"
#include "core/parallel.hpp"
#include "io/node_files/partners.hpp"
#include "nodekin/node_index.hpp"
#include "query/checks.hpp"

namespace nodekin {
namespace {

// The nodes that a command cannot do without are looked up together, so that one error lists all
// the unknown ones.
void find_required_nodes(Request& request, const Graph& graph, const Context& context) {
  Texts options;
  std::vector<ScopedName> names;
  for (const Option& row : request.command().options) {
    if (row.type != OptionType::node || !row.required) continue;
    const auto* given = std::get_if<Texts>(&request.value(row.name));
    if (given == nullptr) continue;
    if (given->size() != 1) throw UsageError(option(row.name) + " takes one node");
    options.push_back(row.name);
    names.push_back({given->front(), api::sided_lookup(request, row, graph).source});
  }
  if (names.empty()) return;
  const auto found = locate_nodes(graph, names, {.by_attribute = true}, true, context);
  for (std::size_t index = 0; index < found.size(); ++index) {
    request.set(options[index], std::vector{found[index].value_or(0)});
  }
}

void resolve_option(Request& request, const Option& row, const Graph& own, const Context& context) {
  const Graph& graph = row.of_graph.empty()
                           ? own
                           : request.get<std::shared_ptr<const Engine>>(row.of_graph)->graph();
  const OptionValue& value = request.value(row.name);
  if (const auto* found = std::get_if<std::vector<Node>>(&value)) {
    for (const Node one : *found) check_node(graph, one);
  } else if (row.type == OptionType::node) {
    request.set(row.name, find_nodes(graph, std::get<Texts>(value),
                                     api::sided_lookup(request, row, own), context));
  } else if (const auto* path = std::get_if<std::string>(&value)) {
    const auto load = [&](const auto& reader) {
      request.set(row.name, reader(*path, graph, api::sided_lookup(request, row, own), context));
    };
    if (row.type == OptionType::nodes) load(read_nodes);
    if (row.type == OptionType::pairs && row.of_graph.empty()) load(read_pairs);
    if (row.type == OptionType::pairs && !row.of_graph.empty()) {
      request.set(row.name,
                  io::read_partners(*path, own, graph, api::lookup_options(request), context));
    }
    if (row.type == OptionType::labels) load(read_labels);
  }
}

}  // namespace

Request Engine::resolve(Request request, const Context& context) const {
  request.check();
  const CommandDefinition& definition = request.definition();
  if (definition.graphs == Graphs::none) return request;
  for (const Option& row : definition.options) {
    if (row.type != OptionType::graph) continue;
    const auto* path = std::get_if<std::string>(&request.value(row.name));
    if (path == nullptr) continue;
    Graph other = api::read_with_attributes(*path, request, context);
    request.set(row.name, std::make_shared<const Engine>(std::move(other), 0));
  }
  find_required_nodes(request, graph(), context);
  for (const Option& row : definition.options) {
    if (request.given(row.name)) resolve_option(request, row, graph(), context);
  }
  api::settle_sides(request, graph(), context);
  api::settle_shown(request, graph());
  if (definition.complete) definition.complete(request, graph(), context);
  api::load_model(request, graph(), context);
  return request;
}

LookupOptions Engine::lookup(Request& request, std::string_view option,
                             const Context& context) const {
  const Option* row = request.command().find(option);
  if (row == nullptr) throw UsageError("there is no option " + nodekin::option(option));
  for (const char* sources : {"node", "nodes"}) {
    if (!graph().two_mode() || !api::names_targets(*row) || !request.given(sources)) continue;
    resolve_option(request, *request.command().find(sources), graph(), context);
  }
  return api::sided_lookup(request, *row, graph());
}

}  // namespace nodekin
