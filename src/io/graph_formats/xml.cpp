#include "io/graph_formats/xml.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <future>
#include <thread>
#include <vector>

#include "core/memory.hpp"
#include "core/parallel.hpp"
#include "core/wording.hpp"
#include "io/graph_formats/common.hpp"
#include "io/limits.hpp"

namespace nodekin::io {
namespace {

constexpr std::string_view white_space = " \t\r\n";
constexpr std::size_t piece_size = std::size_t{16} << 20U;

std::string_view local_name(std::string_view name) { return name.substr(name.find(':') + 1); }

struct DepthCheck final : pugi::xml_tree_walker {
  const Context* context = nullptr;
  pugi::xml_node too_deep;

  bool for_each(pugi::xml_node& node) override {
    check_stop(*context);
    if (static_cast<std::size_t>(depth()) > limits::nesting) too_deep = node;
    return too_deep.empty();
  }
};

}  // namespace

bool has_root(const Input& input, std::string_view name) {
  std::string_view text = input.text.substr(0, std::size_t{1} << 20U);
  text.remove_prefix(std::min(text.find_first_not_of(white_space), text.size()));
  if (!text.starts_with('<')) return false;
  while (text.starts_with("<?") || text.starts_with("<!")) {
    const std::size_t end = text.starts_with("<!--") ? text.find("-->") : 1;
    text.remove_prefix(std::min(text.find('<', end), text.size()));
  }
  return !text.empty() &&
         is_word(local_name(text.substr(1, text.find_first_of(" \t\r\n/>") - 1)), name);
}

bool is_element(pugi::xml_node node, std::string_view name) {
  return is_word(local_name(node.name()), name);
}

std::optional<std::string_view> attribute_of(pugi::xml_node element, std::string_view name) {
  // A range of attributes would make many more calls into the library.
  for (auto attribute = element.first_attribute(); !attribute.empty();
       attribute = attribute.next_attribute()) {
    if (is_word(attribute.name(), name)) return attribute.value();
  }
  return std::nullopt;
}

// A comment or a CDATA section splits the text into several children.
std::string text_of(pugi::xml_node element) {
  std::string text = element.value();
  for (const pugi::xml_node child : element) {
    if (child.type() != pugi::node_element) text += child.value();
  }
  text.erase(text.find_last_not_of(white_space) + 1);
  return text.erase(0, text.find_first_not_of(white_space));
}

struct Xml::Document {
  Buffer<char> text;  // Parsed in place.
  pugi::xml_document tree;
};

Xml::Xml(const Input& input, std::string_view root_name)
    : input_(&input), document_(std::make_shared<Document>()) {
  load();
  check_structure(root_name);
}

void Xml::load() {
  const std::string_view text = input_->text;
  // pugixml spends 64 bytes on an element or a further piece of text, and 40 on an attribute.
  double bytes = 0;
  parallel_for(serial(input_->context), text.size(), piece_size, [&](Chunk chunk) {
    const std::string_view piece = text.substr(chunk.begin, chunk.end - chunk.begin);
    bytes += static_cast<double>(2 * piece.size() + 64 * std::ranges::count(piece, '<') +
                                 40 * std::ranges::count(piece, '='));
  });
  require_memory(input_->context, bytes, fmt::format("{}: the XML", printable(input_->name)),
                 "an edge list takes far less");
  document_->text.resize(text.size());
  parallel_for(input_->context, text.size(), piece_size, [&](Chunk chunk) {
    text.copy(&document_->text[chunk.begin], chunk.end - chunk.begin, chunk.begin);
  });

  // Text that was converted from a given encoding is UTF-8, whatever it declares.
  const auto encoding =
      input_->options.encoding.empty() ? pugi::encoding_auto : pugi::encoding_utf8;
  std::packaged_task<pugi::xml_parse_result()> parse([document = document_, encoding] {
    constexpr unsigned options =
        pugi::parse_default | pugi::parse_doctype | pugi::parse_embed_pcdata;
    return document->tree.load_buffer_inplace(document->text.data(), document->text.size(), options,
                                              encoding);
  });
  auto parsing = parse.get_future();
  // pugixml cannot be interrupted, so a long parse runs on a detached thread while this one waits.
  if (text.size() > longest_direct_parse) {
    std::thread(std::move(parse)).detach();
  } else {
    parse();
  }
  while (parsing.wait_for(std::chrono::milliseconds(50)) != std::future_status::ready) {
    check_stop(input_->context);
  }
  if (const pugi::xml_parse_result result = parsing.get(); !result) {
    const std::size_t offset = std::min<std::size_t>(result.offset, text.size());
    input_->fail(text.substr(offset),
                 fmt::format("the XML is not well formed ({}){}", lower_case(result.description()),
                             offset + 1 >= text.size() ? "; is it cut short?" : ""));
  }
}

void Xml::check_structure(std::string_view root_name) const {
  const pugi::xml_node outermost = root();
  for (const pugi::xml_node node : document_->tree) {
    if (node.type() == pugi::node_doctype &&
        std::string_view(node.value()).find("<!ENTITY") != std::string_view::npos) {
      input_->fail(place(node),
                   "declared XML entities are not expanded; write their text in place");
    }
    if (node.type() == pugi::node_element && node != outermost) {
      input_->fail(place(node), "a second XML document starts here; give it a file of its own");
    }
  }
  if (!is_element(outermost, root_name)) {
    input_->fail(place(outermost), fmt::format("expected <{}>, but found {}", root_name,
                                               in_quotes(outermost.name())));
  }
  DepthCheck check;
  check.context = &input_->context;
  if (!document_->tree.traverse(check)) {
    input_->fail(place(check.too_deep),
                 fmt::format("elements nest deeper than the limit of {}", limits::nesting));
  }
}

pugi::xml_node Xml::root() const { return document_->tree.document_element(); }

pugi::xml_node Xml::chosen_graph() const {
  std::vector<pugi::xml_node> graphs;
  std::vector<std::string_view> names;
  for (const pugi::xml_node child : root()) {
    if (!is_element(child, "graph")) continue;
    graphs.push_back(child);
    names.push_back(attribute_of(child, "id").value_or(""));
  }
  return graphs[choose_graph(*input_, names)];
}

std::string_view Xml::place(pugi::xml_node element) const {
  return input_->text.substr(std::min<std::size_t>(element.offset_debug(), input_->text.size()));
}

Direction Xml::direction(pugi::xml_node element, std::string_view attribute,
                         std::span<const Spelling> spellings) const {
  const auto value = attribute_of(element, attribute);
  if (!value) return Direction::unstated;
  for (const auto& [word, direction] : spellings) {
    if (is_word(trimmed(*value), word)) return direction;
  }
  input_->fail(place(element),
               fmt::format("{} must be '{}' or '{}', not {}", attribute, spellings[0].word,
                           spellings[1].word, in_quotes(*value)));
}

}  // namespace nodekin::io
