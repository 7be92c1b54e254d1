// Finding nodes by the names that a user gives.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "io/interner.hpp"
#include "nodekin/read.hpp"

namespace nodekin::io {

/// A name means the node that has it in results. Failing that, it means the only node with that id
/// or label, and then perhaps the only one with that value of a text attribute. On a two-mode
/// graph, all of this holds within one side. A name may come in either Unicode spelling.
class NodeResolver {
 public:
  NodeResolver(const Graph& graph, const Context& context, bool by_attribute = false);

  /// A node of either side, as evidence that a cell holds a name.
  [[nodiscard]] std::optional<Node> peek(std::string_view name) const;
  /// By name, id or label only.
  [[nodiscard]] std::optional<Node> named(std::string_view name, Scope scope) const;
  /// Whether `name`, which means `node`, is also another node's id or label.
  [[nodiscard]] bool is_doubtful(std::string_view name, Node node) const;
  /// Also remembers, for `finish`, the names that are unknown or call for a note.
  std::optional<Node> find(std::string_view name, Scope scope = {});
  /// Lists the unknown names in one Error, or in a note under `skip_unknown`. `source` is the file
  /// that gave them, or empty. If they are `required`, the Error does not offer to skip them.
  void finish(const LookupOptions& options, std::string_view source, bool required = false) const;
  /// Only the notes on the names that were found.
  void note_guesses(std::string_view source) const;

  [[nodiscard]] const Graph& graph() const { return *graph_; }
  [[nodiscard]] bool sides_share_names() const { return !name_owners_.empty(); }
  /// Whether some name starts with a comment mark, # or %.
  [[nodiscard]] bool has_marked_names() const { return marked_names_; }

 private:
  static constexpr Node nobody = ~Node{0};
  static constexpr Node several = nobody - 1;
  /// Who has some text on each side. A one-mode graph has only a left side.
  using Owners = std::array<Node, 2>;
  struct TextIndex {
    Interner texts;
    std::vector<Owners> owners;

    void add(std::string_view text, Node node, std::uint8_t side);
    [[nodiscard]] Owners of(std::string_view text) const;
  };
  struct AttributeIndex {
    std::vector<const Attribute*> columns;
    TextIndex values;
  };

  [[nodiscard]] std::uint8_t side_of(Node node) const;
  [[nodiscard]] bool is_confined(Scope scope) const;
  [[nodiscard]] Node choose(Owners owners, Scope scope) const;
  [[nodiscard]] Owners name_owners(std::string_view name) const;
  [[nodiscard]] const AttributeIndex& attribute_index() const;
  [[nodiscard]] Node by_attribute(std::string_view name, Scope scope) const;
  [[nodiscard]] std::string holders_of(std::string_view name, Scope scope) const;
  [[nodiscard]] std::string near_matches(std::string_view name, Scope scope) const;
  [[nodiscard]] std::string list_unknown(bool with_matches) const;

  const Graph* graph_;
  const Context* context_;
  bool by_attribute_;
  Interner names_;
  /// For each of `names_`. Empty unless the sides share a name, since a name's number is otherwise
  /// its node.
  std::vector<Owners> name_owners_;
  TextIndex aliases_;
  mutable std::optional<AttributeIndex> attributes_;  ///< Made for the first name that needs it.
  bool marked_names_ = false;

  Interner unknown_;  ///< Each name after one byte for its scope.
  std::vector<Scope> unknown_scopes_;
  Interner doubtful_;
  Interner from_attributes_;
  Scope first_from_attribute_;
  std::array<std::string, 2> assumed_;  ///< A name for each side that nothing stated.
};

}  // namespace nodekin::io
