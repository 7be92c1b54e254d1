// From the names and files in a request to nodes, pairs, labels and graphs, by each option's type.
#include <utility>

#include "api/options.hpp"
#include "core/parallel.hpp"
#include "io/node_resolver.hpp"
#include "nodekin/node_index.hpp"
#include "query/checks.hpp"

namespace nodekin {
namespace {

// The nodes that a command cannot do without are looked up together, so that one error lists all
// the unknown ones.
void find_required_nodes(Request& request, const Graph& graph, const Context& context) {
  Texts options;
  Texts names;
  for (const Option& row : request.command().options) {
    if (row.type != OptionType::node || !row.required) continue;
    const auto* given = std::get_if<Texts>(&request.value(row.name));
    if (given == nullptr) continue;
    if (given->size() != 1) throw UsageError(option(row.name) + " takes one node");
    options.push_back(row.name);
    names.push_back(given->front());
  }
  if (names.empty()) return;
  const std::vector<Node> found = require_nodes(graph, names, context);
  for (std::size_t index = 0; index < found.size(); ++index) {
    request.set(options[index], std::vector{found[index]});
  }
}

void resolve_option(Request& request, const Option& row, const Graph& own, const Context& context) {
  const Graph& graph = row.of_graph.empty()
                           ? own
                           : request.get<std::shared_ptr<const Engine>>(row.of_graph)->graph();
  const LookupOptions lookup = api::lookup_options(request);
  const OptionValue& value = request.value(row.name);
  if (const auto* found = std::get_if<std::vector<Node>>(&value)) {
    for (const Node one : *found) check_node(graph, one);
  } else if (row.type == OptionType::node) {
    request.set(row.name, find_nodes(graph, std::get<Texts>(value), lookup, context));
  } else if (const auto* path = std::get_if<std::string>(&value)) {
    const auto load = [&](const auto& reader) {
      request.set(row.name, reader(*path, graph, lookup, context));
    };
    if (row.type == OptionType::nodes) load(read_nodes);
    if (row.type == OptionType::pairs) load(read_pairs);
    if (row.type == OptionType::links) load(read_links);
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
    Graph other = read_graph(*path, read_options(request), context);
    note(context, other.build_report().summary);
    request.set(row.name, std::make_shared<const Engine>(std::move(other), 0));
  }
  find_required_nodes(request, graph(), context);
  for (const Option& row : definition.options) {
    if (request.given(row.name)) resolve_option(request, row, graph(), context);
  }
  if (definition.complete) definition.complete(request, graph(), context);
  return request;
}

struct NodeIndex::State {
  Graph graph;
  Context context;
  io::NodeResolver resolver{graph, context};
};

NodeIndex::NodeIndex(Graph graph) : state_(new State{std::move(graph)}) {}

std::optional<Node> NodeIndex::find(std::string_view name) const {
  const auto found = state_->resolver.peek(name);
  return found && !state_->resolver.is_doubtful(name, *found) ? found : std::nullopt;
}

std::vector<Node> require_nodes(const Graph& graph, std::span<const std::string> names,
                                const Context& context) {
  return io::require_nodes(graph, names, context);
}

}  // namespace nodekin
