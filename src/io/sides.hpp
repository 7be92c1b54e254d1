// The names of a two-mode graph's sides: left and right, and the headings of its two columns.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "nodekin/read.hpp"

namespace nodekin::io {

constexpr std::array<std::string_view, 2> side_words{"left", "right"};

/// The side that `word` names, if the graph has two. A heading need not be exact: `movies` and
/// `movie_id` name the side of `movieId`. A graph without headings has users left and items right.
std::optional<std::uint8_t> side_named(const Graph& graph, std::string_view word);
/// The same for the value of an option. Throws Error if it names no side.
std::uint8_t require_side(const Graph& graph, std::string_view name, std::string_view word);

/// For messages: "the left side ('user')".
std::string side_in_words(const Graph& graph, std::uint8_t side);
/// For messages: "user '7'", or "left node '7'".
std::string node_in_words(const Graph& graph, std::uint8_t side, std::string_view name);

}  // namespace nodekin::io
