#include "io/naming.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cmath>
#include <optional>

#include "core/parallel.hpp"
#include "core/wording.hpp"
#include "io/interner.hpp"
#include "io/limits.hpp"
#include "io/scanner.hpp"
#include "io/spellings.hpp"

namespace nodekin::io {
namespace {

constexpr std::size_t per_chunk = std::size_t{1} << 16U;

template <class Body>
void for_each_index(std::size_t count, const Context& context, const Body& body) {
  parallel_each(serial(context), count, per_chunk, body);
}

// Where a name first stands in the text, for a message. Searching for its start alone keeps this
// quick for a name of any length.
std::string_view place_of(std::string_view name, const Input& input) {
  const std::size_t found = input.text.find(name.substr(0, 256));
  return found == std::string_view::npos ? "" : input.text.substr(found);
}

void check_names(const Names& names, const Input& input) {
  const auto is_fit = [](std::string_view name) {
    return name.size() <= limits::name && is_utf8(name);
  };
  std::atomic<bool> all_fit = true;
  parallel_each(input.context, names.size(), per_chunk, [&](std::size_t node) {
    if (!is_fit(names[node])) all_fit = false;
  });
  if (all_fit) return;
  // In order, so that the error is the same at any thread count.
  for_each_index(names.size(), input.context, [&](std::size_t node) {
    const std::string_view name = names[node];
    if (is_fit(name)) return;
    const std::string_view place = place_of(name, input);
    require_utf8(name, place, input);
    input.fail(place, fmt::format("the name {} is longer than the limit of {}", in_quotes(name),
                                  size_in_words(limits::name)));
  });
}

// The name without the differences that are usually typing errors: case, padding, a final period,
// a no-break space, the Unicode spelling, or the notation of a number.
std::string normalised(std::string_view name) {
  if (const auto number = to_number(name);
      number && name.find_first_of(".eE") != std::string_view::npos) {
    return fmt::format("{}", *number);
  }
  name = trimmed(name);
  if (name.ends_with('.')) name.remove_suffix(1);
  std::string plain;
  for (const char letter : lower_case(composed(name).value_or(std::string(name)))) {
    plain += letter;
    if (plain.ends_with("\u00a0")) plain.replace(plain.size() - 2, 2, " ");
  }
  return plain;
}

// Excel writes an integer of 12 digits or more as 1.23457E+11. Other programs keep 15 digits, and
// R writes an exact 100000 as 1e+05. With neither a point nor a sign, 2310009E13 is a plain name.
bool is_rounded(std::string_view name) {
  const std::size_t mark = name.find_first_of("eE");
  if (mark == std::string_view::npos || name.find_first_of(".+") > mark + 1) return false;
  return std::abs(to_number(name).value_or(0)) >= (name.substr(mark, 2) == "E+" ? 1e11 : 1e15);
}

// Whether the graph is two-mode and directed, but every arc leaves the same side. No walk could
// then take a second step, and the reverse of each arc would pass for a missing link.
bool all_arcs_leave_one_side(const Records& records, Direction asked, const NodeSet& nodes) {
  const Direction direction = asked == Direction::unstated ? records.direction : asked;
  if (nodes.sides.empty() || direction != Direction::directed) return false;
  if (records.direction == Direction::undirected) return false;  // Each edge becomes two arcs.
  const auto side = [&](Node node) { return nodes.sides[node]; };
  return std::ranges::adjacent_find(records.sources, std::not_equal_to(), side) ==
         records.sources.end();
}

}  // namespace

bool is_utf8(std::string_view text) {
  while (!text.empty()) {
    const std::size_t length = static_cast<unsigned char>(text[0]) < 0x80 ? 1 : utf8_length(text);
    if (length == 0) return false;
    text.remove_prefix(length);
  }
  return true;
}

void require_utf8(std::string_view name, std::string_view place, const Input& input) {
  if (is_utf8(name)) return;
  input.fail(place, fmt::format("the name {} is not UTF-8; name the file's encoding, as in {}",
                                in_quotes(name), option("encoding", "windows-1252")));
}

std::optional<std::string> confusable_names(const Names& names, const Context& context,
                                            std::span<const std::uint8_t> sides) {
  constexpr std::size_t most_names = 50'000;
  if (names.size() > most_names) return std::nullopt;
  Interner seen;
  for (Node node = 0; node < names.size(); ++node) {
    check_stop(context);
    const Node twin =
        seen.intern((sides.empty() || sides[node] == 0 ? 'L' : 'R') + normalised(names[node]));
    if (twin != node)
      return fmt::format("{} and {}", in_quotes(names[twin]), in_quotes(names[node]));
  }
  return std::nullopt;
}

std::optional<std::string_view> first_unfit(const Names& names, const Context& context,
                                            std::span<const std::uint8_t> sides) {
  if (!sides.empty()) {
    std::array<Interner, 2> seen;
    for (Node node = 0; node < names.size(); ++node) {
      if (node % per_chunk == 0) check_stop(context);
      Interner& side = seen.at(sides[node]);
      const Node before = side.size();
      if (names[node].empty() || side.intern(names[node]) < before) return names[node];
    }
    return std::nullopt;
  }
  // Up to the first repeat, the distinct names are the names themselves.
  const Names distinct = Interner(names, context).take_names();
  for (Node node = 0; node < names.size(); ++node) {
    const std::string_view name = names[node];
    if (name.empty() || node == distinct.size() || name != distinct[node]) return name;
  }
  return std::nullopt;
}

void refuse_rounded_ids(const Names& ids, const Input& input) {
  const std::string_view all(ids.bytes.data(), ids.bytes.size());
  if (input.options.missing_node == MissingNode::keep ||
      (all.find('+') == std::string_view::npos && all.find('E') == std::string_view::npos)) {
    return;
  }
  for_each_index(ids.size(), input.context, [&](std::size_t node) {
    const std::string_view id = ids[node];
    if (id.empty() || (!is_digit(id[0]) && id[0] != '-') || !is_rounded(id)) return;
    input.fail(place_of(id, input),
               fmt::format("the id {} has been rounded, as long numbers are in a spreadsheet or a "
                           "column of reals, so different nodes may share it; export the ids "
                           "again from their source, as text",
                           in_quotes(id)));
  });
}

void split_sides(Parsed& parsed, const Context& context) {
  constexpr Node unused = ~Node{0};
  const std::size_t count = parsed.ids.size();
  const std::array ends{&parsed.records.sources, &parsed.records.targets};
  std::array places{Buffer<Node>(count, unused), Buffer<Node>(count, unused)};
  for (const std::size_t side : {0, 1}) {
    const Buffer<Node>& nodes = *ends.at(side);
    Buffer<Node>& place = places.at(side);
    for_each_index(nodes.size(), context, [&](std::size_t index) { place[nodes[index]] = 0; });
  }
  Names ids;
  Names labels;
  for (const std::uint8_t side : {0, 1}) {
    Buffer<Node>& place = places.at(side);
    for_each_index(count, context, [&](std::size_t node) {
      // A node without edges goes on the left.
      if (place[node] == unused && (side == 1 || places[1][node] != unused)) return;
      place[node] = static_cast<Node>(ids.size());
      ids.push_back(parsed.ids[node]);
      if (!parsed.labels.empty()) labels.push_back(parsed.labels[node]);
      parsed.sides.push_back(side);
    });
    Buffer<Node>& nodes = *ends.at(side);
    parallel_each(context, nodes.size(), per_chunk,
                  [&](std::size_t index) { nodes[index] = place[nodes[index]]; });
  }
  parsed.ids = std::move(ids);
  parsed.labels = std::move(labels);
}

NodeSet name_nodes(Parsed& parsed, const Input& input) {
  const Context& context = input.context;
  const Naming naming = input.options.naming;
  if (input.options.two_mode == true && parsed.sides.empty()) split_sides(parsed, context);
  NodeSet nodes{std::move(parsed.ids), std::move(parsed.labels), std::move(parsed.sides),
                std::move(parsed.attributes)};
  Names& ids = nodes.names;
  Names& labels = nodes.aliases;
  if (labels.bytes.empty()) labels = {};
  check_names(ids, input);
  if (naming != Naming::id) check_names(labels, input);

  if (!nodes.sides.empty() && input.options.two_mode == false) {
    if (const auto shared = first_unfit(ids, context)) {
      input.fail(fmt::format("it declares two sides, and each has a node {}; leave out {}",
                             in_quotes(*shared), option("one-mode")));
    }
    nodes.sides.clear();
  }

  if (const auto alike =
          labels.empty() ? confusable_names(ids, context, nodes.sides) : std::nullopt) {
    parsed.remarks.push_back(fmt::format("names as alike as {} are different nodes", *alike));
  }
  if (labels.empty() && naming == Naming::label) {
    input.fail("its nodes have no labels; leave out " + option("names", "label"));
  }
  if (labels.bytes == ids.bytes && labels.offsets == ids.offsets) labels = {};
  if (labels.empty() || naming == Naming::id) return nodes;
  if (const auto unfit = first_unfit(labels, context, nodes.sides)) {
    const std::string reason = unfit->empty()
                                   ? "some have no label"
                                   : fmt::format("the label {} repeats", in_quotes(*unfit));
    if (naming == Naming::label) {
      input.fail(fmt::format("nodes cannot be named by label, as {}; use {}", reason,
                             option("names", "id")));
    }
    parsed.remarks.push_back("nodes named by id, as " + reason);
  } else {
    std::swap(ids, labels);
  }
  return nodes;
}

Graph build_parsed(NodeSet nodes, Parsed parsed, const Input& input, std::string_view preface) {
  if (parsed.skipped != 0) {
    parsed.remarks.push_back(counted(parsed.skipped, "edge") + " without a weight skipped");
  }
  BuildOptions options = input.options.build;
  if (all_arcs_leave_one_side(parsed.records, options.direction, nodes)) {
    const bool asked = options.direction == Direction::directed;
    if (!asked) options.direction = Direction::undirected;
    parsed.remarks.emplace_back(
        asked
            ? fmt::format(
                  "all arcs leave one side, so no walk takes a second step; {} suits such a graph",
                  option("undirected"))
            : fmt::format("all arcs leave one side, so they are read as edges unless {} is given",
                          option("directed")));
  }
  return build_graph(std::move(nodes), std::move(parsed.records), options, input.context, preface,
                     parsed.remarks, parsed.directed_if_reciprocal);
}

}  // namespace nodekin::io
