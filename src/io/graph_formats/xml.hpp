// An XML file as a tree, for GraphML, GEXF and XGMML. Names match in any letter case, and those of
// elements with any prefix.
//
// pugixml never opens another file or address and expands no declared entity. A file that declares
// one is refused, since the text that used it would be read wrongly.
#pragma once

#include <array>
#include <memory>
#include <optional>
#include <pugixml.hpp>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>

#include "io/graph_formats/attribute_columns.hpp"
#include "io/parsed.hpp"

namespace nodekin::io {

/// Whether the input's outermost element is called `name`, going by its first bytes.
bool has_root(const Input& input, std::string_view name);
bool is_element(pugi::xml_node node, std::string_view name);
std::optional<std::string_view> attribute_of(pugi::xml_node element, std::string_view name);
/// The element's own text, without white space at either end.
std::string text_of(pugi::xml_node element);

/// An attribute that a file declares once, and then refers to by an id.
struct AttributeKey {
  std::string_view name;
  CellType type = CellType::inferred;
};
using AttributeKeys = std::unordered_map<std::string_view, AttributeKey>;

/// An id that was not declared serves as the name.
inline AttributeKey find_key(const AttributeKeys& keys, std::string_view id) {
  const auto found = keys.find(id);
  return found == keys.end() ? AttributeKey{id} : found->second;
}

class Xml {
 public:
  /// A longer text is parsed on a thread of its own, so that the wait can be interrupted.
  static constexpr std::size_t longest_direct_parse = std::size_t{16} << 20U;

  /// Fails unless the input is well formed, within the limits, and has a root called `root_name`.
  Xml(const Input& input, std::string_view root_name);

  [[nodiscard]] pugi::xml_node root() const;
  /// The root's only `graph`, or the one that the option `member` chooses.
  [[nodiscard]] pugi::xml_node chosen_graph() const;
  /// Where an element starts in the input's text.
  [[nodiscard]] std::string_view place(pugi::xml_node element) const;

  struct Spelling {
    std::string_view word;
    Direction direction;
  };
  /// What an attribute says of direction, which is `unstated` if it is absent.
  [[nodiscard]] Direction direction(pugi::xml_node element, std::string_view attribute,
                                    std::span<const Spelling> spellings) const;

 private:
  struct Document;
  void load();
  void check_structure(std::string_view root_name) const;

  const Input* input_;
  std::shared_ptr<Document> document_;
};

/// The values of an attribute called `directed`.
constexpr auto flag_directions = std::to_array<Xml::Spelling>({{"true", Direction::directed},
                                                               {"false", Direction::undirected},
                                                               {"1", Direction::directed},
                                                               {"0", Direction::undirected}});

}  // namespace nodekin::io
