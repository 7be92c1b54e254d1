// Finding nodes by the names that a user gives.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "io/interner.hpp"
#include "nodekin/read.hpp"

namespace nodekin::io {

/// A name means the node that has it in results. Failing that, it means the only node with that id
/// or label.
class NodeResolver {
 public:
  NodeResolver(const Graph& graph, const Context& context);

  [[nodiscard]] std::optional<Node> peek(std::string_view name) const;
  /// Whether `name`, which means `node`, is also another node's id or label.
  [[nodiscard]] bool is_doubtful(std::string_view name, Node node) const {
    return by_alias(name).value_or(node) != node;
  }
  /// As `peek`, but remembers the unknown and doubtful names for `finish`.
  std::optional<Node> find(std::string_view name);
  /// Lists the unknown names in one Error, or in a note under `skip_unknown`. `source` is the file
  /// that gave them, or empty.
  void finish(const LookupOptions& options, std::string_view source) const;

  /// The same, for a request that cannot go on without them, so the Error does not offer to.
  void finish_strictly() const;

  /// Whether some name starts with a comment mark, # or %.
  [[nodiscard]] bool has_marked_names() const { return marked_names_; }

 private:
  void add_alias(std::string_view name, Node node);
  [[nodiscard]] std::optional<Node> by_alias(std::string_view name) const;
  [[nodiscard]] std::string near_matches(std::string_view name) const;
  [[nodiscard]] std::string list_unknown(bool with_matches) const;
  [[nodiscard]] Diagnostic about_unknown(std::string markup) const;
  void note_doubtful(std::string_view preface) const;

  const NodeSet* nodes_;
  const Context* context_;
  Interner names_;
  Interner aliases_;
  std::vector<std::optional<Node>> alias_owners_;  // None where several nodes share an alias.
  Interner unknown_;
  Interner doubtful_;
  bool marked_names_ = false;
};

/// As `find_nodes`, for a request that needs every one of them.
std::vector<Node> require_nodes(const Graph& graph, std::span<const std::string> names,
                                const Context& context);

}  // namespace nodekin::io
