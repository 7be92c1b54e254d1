// Parsing steps that several graph formats share.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <string_view>

#include "io/parsed.hpp"
#include "io/scanner.hpp"

namespace nodekin::io {

/// Removes a count from the front of `line`, or fails saying that `what` was expected.
std::uint64_t take_count(const Input& input, std::string_view& line, std::string_view what);

[[noreturn]] void fail_node_number(const Input& input, std::string_view rest, std::uint64_t count);

/// Removes a 1-based node number, at most `count`, from the front of `line`. Returns it 0-based.
inline Node take_node(const Input& input, std::string_view& line, std::uint64_t count) {
  std::size_t end = 0;
  while (end < line.size() && is_blank(line[end])) ++end;
  std::uint64_t number = 0;
  for (; end < line.size() && is_digit(line[end]) && number <= count; ++end) {
    number = number * 10 + (line[end] - '0');
  }
  if (number - 1 >= count || (end < line.size() && !is_blank(line[end]))) {
    fail_node_number(input, line, count);
  }
  line.remove_prefix(end);
  return static_cast<Node>(number - 1);
}

/// Adds the edge that a cell of a dense matrix stands for. 0 is no edge, even if weights are
/// ignored.
void add_cell(const Input& input, Parsed& parsed, Pair ends, std::string_view cell);

/// Appends to `parsed` the records that `read` finds in `text`, in order. A long text is split at
/// line ends, and its pieces are parsed in parallel.
void read_in_pieces(const Input& input, std::string_view text, Parsed& parsed,
                    const std::function<void(std::string_view piece, Parsed& found)>& read);

/// Which of a file's graphs to read: the only one, or the one that the option `member` names or
/// numbers.
std::size_t choose_graph(const Input& input, std::span<const std::string_view> names);

}  // namespace nodekin::io
