#include "io/sides.hpp"

#include <fmt/format.h>

#include "core/wording.hpp"
#include "io/delimited/headings.hpp"
#include "io/scanner.hpp"
#include "nodekin/error.hpp"
#include "nodekin/node_index.hpp"

namespace nodekin {
namespace io {
namespace {

// Results and pair files have these headings whichever side their nodes are on.
bool names_a_role(std::string_view heading) {
  const std::string key = heading_key(heading);
  return key == "source" || key == "target";
}

// The side's heading, unless it says nothing of what kind the nodes are.
std::string_view kind_of_side(const Graph& graph, std::uint8_t side) {
  const auto& headings = graph.build_report().headings;
  return names_a_role(headings[0]) ? std::string_view() : headings.at(side);
}

// "user" for users, userId, user_1 and user_b.
std::string heading_stem(std::string_view heading) {
  const std::string lower = lower_case(heading);
  std::string stem = heading_key(heading);
  // The key stops at a bracket, so it may lack the heading's last letter.
  const bool lettered = (lower.ends_with("_a") && stem.ends_with('a')) ||
                        (lower.ends_with("_b") && stem.ends_with('b'));
  if (lettered || stem.ends_with('1') || stem.ends_with('2')) stem.pop_back();
  for (const std::string_view ending : {"s", "id"}) {
    if (stem.size() > ending.size() + 1 && stem.ends_with(ending)) {
      stem.resize(stem.size() - ending.size());
    }
  }
  return stem;
}

}  // namespace

std::optional<std::uint8_t> side_named(const Graph& graph, std::string_view word) {
  if (!graph.two_mode() || word.empty()) return std::nullopt;
  using Words = std::array<std::string_view, 2>;
  const auto only_match = [&](Words words, const auto& form) -> std::optional<std::uint8_t> {
    const std::string wanted = form(word);
    const bool left = form(words[0]) == wanted;
    if (wanted.empty() || left == (form(words[1]) == wanted)) return std::nullopt;
    return left ? 0 : 1;
  };
  const Words own{graph.build_report().headings[0], graph.build_report().headings[1]};
  if (const auto side = only_match(side_words, heading_key)) return side;
  if (const auto side = only_match(own, heading_key)) return side;
  return only_match(kind_of_side(graph, 0).empty() ? Words{"user", "item"} : own, heading_stem);
}

std::uint8_t require_side(const Graph& graph, std::string_view name, std::string_view word) {
  if (const auto side = side_named(graph, word)) return *side;
  if (!graph.two_mode()) {
    throw Error(fmt::format("{} is for two-mode graphs, but this one has one mode; see {}",
                            option(name), option("two-mode")));
  }
  throw Error(fmt::format("{}: there is no side {}; the graph has {} and {}", option(name),
                          in_quotes(word), side_in_words(graph, 0), side_in_words(graph, 1)));
}

std::string side_in_words(const Graph& graph, std::uint8_t side) {
  const std::string_view kind = kind_of_side(graph, side);
  return fmt::format("the {} side{}", side_words.at(side),
                     kind.empty() ? "" : " (" + in_quotes(kind) + ")");
}

std::string node_in_words(const Graph& graph, std::uint8_t side, std::string_view name) {
  const std::string_view kind = kind_of_side(graph, side);
  return fmt::format("{} {}",
                     kind.empty() ? std::string(side_words.at(side)) + " node" : printable(kind),
                     in_quotes(name));
}

}  // namespace io

LookupOptions under_headings(const Graph& graph, LookupOptions asked,
                             std::span<const std::string> headings) {
  const bool pairs = headings.size() == 2;
  const std::array scopes{&asked.source, &asked.target};
  for (std::size_t end = 0; end < headings.size(); ++end) {
    Scope& scope = *scopes.at(end);
    const auto side = io::side_named(graph, headings[end]);
    if (!side || (io::names_a_role(headings[end]) && (pairs || scope.stated))) continue;
    if (scope.stated && scope.side != *side) {
      throw Error(fmt::format("the column {} is of {}, but these nodes must be of {}; see {}",
                              in_quotes(headings[end]), io::side_in_words(graph, *side),
                              io::side_in_words(graph, scope.side), option("side")));
    }
    scope = {*side, true};
  }
  // Unless both sides are stated, a pair goes across.
  if (pairs && !asked.target.stated) asked.target.side = 1 - asked.source.side;
  if (pairs && !asked.source.stated) asked.source.side = 1 - asked.target.side;
  return asked;
}

}  // namespace nodekin
