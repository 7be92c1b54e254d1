// An XML file as a tree, for GraphML and GEXF. Prefixes and letter case of names are ignored.
//
// pugixml never opens another file or address and expands no declared entity. A file that declares
// one is refused, since the text that used it would be read wrongly.
#pragma once

#include <memory>
#include <optional>
#include <pugixml.hpp>
#include <span>
#include <string>
#include <string_view>

#include "io/parsed.hpp"

namespace nodekin::io {

/// Whether the input's outermost element is called `name`, going by its first bytes.
bool has_root(const Input& input, std::string_view name);
bool is_element(pugi::xml_node node, std::string_view name);
std::optional<std::string_view> attribute_of(pugi::xml_node element, std::string_view name);
/// The element's own text, without white space at either end.
std::string text_of(pugi::xml_node element);

class Xml {
 public:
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

}  // namespace nodekin::io
