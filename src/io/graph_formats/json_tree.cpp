#include "io/graph_formats/json_tree.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <iterator>
#include <nlohmann/json.hpp>
#include <utility>
#include <vector>

#include "core/memory.hpp"
#include "core/parallel.hpp"
#include "core/wording.hpp"
#include "io/limits.hpp"
#include "io/naming.hpp"

namespace nodekin::io {
namespace {

// The SAX interface does not tell positions, so the parser reads through a pointer that we own.
struct SharedCursor {
  using iterator_category = std::input_iterator_tag;
  using value_type = char;
  using difference_type = std::ptrdiff_t;
  using pointer = const char*;
  using reference = char;

  const char** position;

  char operator*() const { return **position; }
  SharedCursor& operator++() {
    ++*position;
    return *this;
  }
  bool operator==(const SharedCursor& other) const { return *position == *other.position; }
};

// Python's json module writes NaN and Infinity, which JSON lacks. This makes them strings of the
// same length, so that positions stay valid.
std::string with_python_constants_quoted(std::string_view original) {
  constexpr std::array<std::pair<std::string_view, std::string_view>, 3> constants{
      {{"NaN", R"("" )"}, {"Infinity", R"("inf"   )"}, {"-Infinity", R"("-inf"   )"}}};
  std::string text(original);
  bool in_string = false;
  for (std::size_t at = 0; at < original.size(); ++at) {
    if (original[at] == '"') in_string = !in_string;
    if (in_string) {
      at += original[at] == '\\' ? 1 : 0;
      continue;
    }
    for (const auto& [word, quoted] : constants) {
      if (!original.substr(at).starts_with(word)) continue;
      text.replace(at, word.size(), quoted);
      at += word.size() - 1;
      break;
    }
  }
  return text;
}

}  // namespace

// The member functions that the parser calls have the names that nlohmann-json gives them.
class JsonTree::Builder {
 public:
  Builder(JsonTree& tree, std::string_view text)
      : tree_(&tree), input_(tree.input_), text_(text), cursor_(text.data()) {}

  void parse() {
    null();
    const char* end = text_.data() + text_.size();
    nlohmann::json::sax_parse(SharedCursor{&cursor_}, SharedCursor{&end}, this,
                              nlohmann::json::input_format_t::json, /*strict=*/true,
                              /*ignore_comments=*/true);
    // The library takes a NUL for the end of the input.
    if (cursor_ != end) input_->fail(place(), "the JSON is followed by other bytes");
  }

  bool null() { return add(JsonKind::null, {}); }
  bool boolean(bool value) { return add(JsonKind::boolean, value ? "true" : "false"); }
  bool number_integer(std::int64_t value) {
    return add(JsonKind::number, fmt::format_int(value).c_str());
  }
  bool number_unsigned(std::uint64_t value) {
    return add(JsonKind::number, fmt::format_int(value).c_str());
  }
  // The library's text has the decimal point of the C locale in force, which may be a comma.
  bool number_float(double /*value*/, std::string text) {
    std::ranges::replace(text, ',', '.');
    return add(JsonKind::number, text);
  }
  bool string(const std::string& text) { return add(JsonKind::string, text); }
  static bool binary(const nlohmann::json::binary_t& /*bytes*/) { return false; }
  bool key(const std::string& name) {
    key_ = name;
    return true;
  }
  bool start_object(std::size_t /*size*/) { return open(JsonKind::object); }
  bool start_array(std::size_t /*size*/) { return open(JsonKind::array); }
  bool end_object() { return close(); }
  bool end_array() { return close(); }

  [[noreturn]] bool parse_error(std::size_t /*position*/, const std::string& token,
                                const nlohmann::json::exception& error) const {
    if (!is_utf8(token)) require_utf8(token, place(), *input_);
    // Drop the library's code and position, and its copy of the token, which may be very long.
    std::string_view reason = error.what();
    reason = reason.substr(0, std::min(reason.find("; last read"), std::size_t{300}));
    const std::size_t dash = reason.find(" - ");
    reason.remove_prefix(dash == std::string_view::npos ? reason.find(' ') + 1 : dash + 3);
    const bool at_end = cursor_ == text_.data() + text_.size() && !open_.empty();
    input_->fail(place(), fmt::format("the JSON is not well formed ({}){}", printable(reason),
                                      at_end ? "; is it cut short?" : ""));
  }

 private:
  [[nodiscard]] std::size_t offset() const {
    return cursor_ == text_.data() ? 0 : cursor_ - text_.data() - 1;
  }
  [[nodiscard]] std::string_view place() const { return input_->text.substr(offset()); }

  bool add(JsonKind kind, std::string_view text) {
    Buffer<Entry>& entries = tree_->entries_;
    if (entries.size() % 4096 == 0) {
      check_stop(input_->context);
      // An array that grows needs up to twice its size.
      const std::size_t bytes = (3 * text_.size()) + (2 * (sizeof(Entry) + 16) * entries.size());
      require_memory(input_->context, static_cast<double>(bytes),
                     printable(input_->name) + ": the JSON", "an edge list takes far less");
    }
    entries.push_back({entries.size() + 1, offset(), kind});
    tree_->strings_.push_back(key_);
    tree_->strings_.push_back(text);
    key_.clear();
    return true;
  }

  bool open(JsonKind kind) {
    if (open_.size() == limits::nesting) {
      input_->fail(place(),
                   fmt::format("values nest deeper than the limit of {}", limits::nesting));
    }
    open_.push_back(tree_->entries_.size());
    return add(kind, {});
  }

  bool close() {
    tree_->entries_[open_.back()].end = tree_->entries_.size();
    open_.pop_back();
    return true;
  }

  JsonTree* tree_;
  const Input* input_;
  std::string_view text_;
  const char* cursor_;
  std::string key_;
  std::vector<std::size_t> open_;
};

JsonTree::JsonTree(const Input& input) : input_(&input) {
  const auto has = [&](std::string_view word) { return input.text.find(word) != input.text.npos; };
  if (has("NaN") || has("Infinity")) {
    Builder(*this, with_python_constants_quoted(input.text)).parse();
  } else {
    Builder(*this, input.text).parse();
  }
}

JsonValue JsonTree::root() const { return {*this, 1}; }

std::optional<std::string> JsonValue::as_id() const {
  if (is(JsonKind::null) || is(JsonKind::object)) return std::nullopt;
  if (!is(JsonKind::array)) return std::string(text());
  std::string id = "(";
  for (const JsonValue item : *this) {
    id.append(item == begin() ? "" : ", ").append(item.as_id().value_or("null"));
  }
  return id + ")";
}

std::string_view JsonValue::place() const {
  return tree_->input_->text.substr(tree_->entries_[index_].offset);
}

JsonValue JsonValue::operator[](std::string_view name) const {
  if (is(JsonKind::object)) {
    for (const JsonValue member : *this) {
      if (member.key() == name) return member;
    }
  }
  return {*tree_, 0};
}

}  // namespace nodekin::io
