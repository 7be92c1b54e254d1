// Finding nodes by name, for a caller that has the names in memory.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "nodekin/read.hpp"

namespace nodekin {

/// For a caller that asks many times.
class NodeIndex {
 public:
  explicit NodeIndex(Graph graph);

  /// None for a name that is unknown, or that calls for a note. `locate_nodes` reports both.
  [[nodiscard]] std::optional<Node> find(std::string_view name, Scope scope = {}) const;
  /// Whether some name is on both sides of a two-mode graph.
  [[nodiscard]] bool sides_share_names() const;

 private:
  struct State;
  std::shared_ptr<const State> state_;
};

struct ScopedName {
  std::string name;
  Scope scope;
};

/// The node of each name, or none for one that `options` lets it skip. If the names are `required`,
/// the error that lists the unknown ones does not offer to go on without them.
std::vector<std::optional<Node>> locate_nodes(const Graph& graph, std::span<const ScopedName> names,
                                              const LookupOptions& options, bool required,
                                              const Context& context = {});

/// The scopes for a column of nodes, or the two columns of pairs, that have these headings. Throws
/// Error if a heading contradicts a stated side.
LookupOptions under_headings(const Graph& graph, LookupOptions asked,
                             std::span<const std::string> headings);

}  // namespace nodekin
