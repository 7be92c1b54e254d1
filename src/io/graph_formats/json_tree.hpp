// A JSON file as a read-only tree, built from the events of nlohmann-json's SAX parser.
//
// The library's own tree would not do: it forgets where a value stood, so that an error could name
// no line, and its parse can neither be interrupted nor held to a memory budget. Here the values
// lie in one array in document order, and each knows where its subtree ends.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "io/parsed.hpp"

namespace nodekin::io {

enum class JsonKind : std::uint8_t { null, boolean, number, string, array, object };

class JsonValue;

class JsonTree {
 public:
  /// Fails unless the input is JSON, and within the limits. Python's NaN is read as "".
  explicit JsonTree(const Input& input);

  [[nodiscard]] JsonValue root() const;

 private:
  friend class JsonValue;
  class Builder;
  struct Entry {
    std::size_t end;     ///< The index after this value's subtree.
    std::size_t offset;  ///< Where in the input its first token ends.
    JsonKind kind;
  };

  const Input* input_;
  Buffer<Entry> entries_;  ///< Entry 0 is a null, which stands for any member that is absent.
  Names strings_;          ///< Each entry's key, then its text.
};

/// A value in a tree that outlives it. It is also the iterator over a value's children.
class JsonValue {
 public:
  JsonValue(const JsonTree& tree, std::size_t index) : tree_(&tree), index_(index) {}

  [[nodiscard]] JsonKind kind() const { return tree_->entries_[index_].kind; }
  [[nodiscard]] bool is(JsonKind wanted) const { return kind() == wanted; }
  [[nodiscard]] bool is_container() const { return kind() >= JsonKind::array; }
  /// False for null, and for a member that is absent.
  explicit operator bool() const { return !is(JsonKind::null); }

  /// Its name within the object that holds it.
  [[nodiscard]] std::string_view key() const { return tree_->strings_[2 * index_]; }
  /// A string's content, a number as written, "true" or "false". Empty for any other value.
  [[nodiscard]] std::string_view text() const { return tree_->strings_[(2 * index_) + 1]; }
  /// The text, or "(1, 2)" for an array, which is how NetworkX writes a tuple. Nothing for null
  /// or an object.
  [[nodiscard]] std::optional<std::string> as_id() const;
  /// Where it is in the input's text, for errors.
  [[nodiscard]] std::string_view place() const;

  /// An object's member, in time linear in their number.
  JsonValue operator[](std::string_view name) const;

  [[nodiscard]] JsonValue begin() const { return {*tree_, index_ + 1}; }
  [[nodiscard]] JsonValue end() const { return {*tree_, tree_->entries_[index_].end}; }
  [[nodiscard]] bool empty() const { return begin() == end(); }
  /// The first child, or null.
  [[nodiscard]] JsonValue front() const { return {*tree_, empty() ? 0 : index_ + 1}; }
  JsonValue operator*() const { return *this; }
  JsonValue& operator++() { return *this = end(); }
  bool operator==(const JsonValue&) const = default;

 private:
  const JsonTree* tree_;
  std::size_t index_;
};

}  // namespace nodekin::io
