// The public ways to find nodes by name, each a thin layer over `NodeResolver`.
#include "nodekin/node_index.hpp"

#include "core/parallel.hpp"
#include "io/node_resolver.hpp"

namespace nodekin {

std::vector<std::optional<Node>> locate_nodes(const Graph& graph, std::span<const ScopedName> names,
                                              const LookupOptions& options, bool required,
                                              const Context& context) {
  io::NodeResolver resolver(graph, context, options.by_attribute);
  std::vector<std::optional<Node>> nodes(names.size());
  parallel_each(serial(context), names.size(), 4096, [&](std::size_t index) {
    nodes[index] = resolver.find(names[index].name, names[index].scope);
  });
  resolver.finish(options, {}, required);
  return nodes;
}

std::vector<Node> find_nodes(const Graph& graph, std::span<const std::string> names,
                             const LookupOptions& options, const Context& context) {
  std::vector<ScopedName> scoped;
  for (const std::string& name : names) scoped.push_back({name, options.source});
  std::vector<Node> nodes;
  for (const auto node : locate_nodes(graph, scoped, options, false, context)) {
    if (node) nodes.push_back(*node);
  }
  return nodes;
}

struct NodeIndex::State {
  Graph graph;
  Context context;
  io::NodeResolver resolver{graph, context};
};

NodeIndex::NodeIndex(Graph graph) : state_(new State{std::move(graph)}) {}

std::optional<Node> NodeIndex::find(std::string_view name, Scope scope) const {
  const auto found = state_->resolver.named(name, scope);
  return found && !state_->resolver.is_doubtful(name, *found) ? found : std::nullopt;
}

bool NodeIndex::sides_share_names() const { return state_->resolver.sides_share_names(); }

}  // namespace nodekin
