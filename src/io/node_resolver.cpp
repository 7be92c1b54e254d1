#include "io/node_resolver.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <bit>
#include <cctype>

#include "core/parallel.hpp"
#include "core/wording.hpp"
#include "io/formula_guard.hpp"
#include "io/listing.hpp"
#include "io/naming.hpp"
#include "io/scanner.hpp"

namespace nodekin::io {
namespace {

constexpr std::size_t names_per_chunk = 4096;
constexpr std::size_t most_listed = 10;
constexpr std::size_t most_matches = 3;

// The set of a name's letters, ignoring case. One edit changes at most two of its bits.
std::uint32_t letters_of(std::string_view name) {
  std::uint32_t letters = 0;
  for (const char letter : name) letters |= 1U << (static_cast<unsigned char>(letter) % 32U);
  return letters;
}

// In lower case, without spaces or punctuation, so that "ohare" is found in "Chicago O'Hare".
std::string bare(std::string_view name) {
  std::string letters = lower_case(name);
  std::erase_if(letters,
                [](unsigned char letter) { return letter < 0x80 && std::isalnum(letter) == 0; });
  return letters;
}

// How many edits still count as a typing error. In a number or a short name, any edit is another
// name.
std::size_t tolerance_for(std::string_view name) {
  if (name.size() < 3 || name.size() > 100 || std::ranges::all_of(name, is_digit)) return 0;
  return name.size() < 8 ? 1 : 2;
}

std::vector<Node> find_each(NodeResolver& resolver, std::span<const std::string> names,
                            const Context& context) {
  std::vector<Node> nodes;
  parallel_each(serial(context), names.size(), names_per_chunk, [&](std::size_t index) {
    if (const auto node = resolver.find(names[index])) nodes.push_back(*node);
  });
  return nodes;
}

}  // namespace

NodeResolver::NodeResolver(const Graph& graph, const Context& context)
    : nodes_(&graph.node_set()), context_(&context), names_(graph.names(), context) {
  parallel_each(serial(context), graph.nodes(), names_per_chunk, [&](Node node) {
    const std::string_view name = nodes_->names[node];
    if (!nodes_->aliases.empty()) add_alias(nodes_->aliases[node], node);
    // A label may have spaces around it, which a cell without quotes loses.
    if (trimmed(name).size() != name.size()) add_alias(trimmed(name), node);
    marked_names_ = marked_names_ || name.starts_with('#') || name.starts_with('%');
  });
}

void NodeResolver::add_alias(std::string_view name, Node node) {
  const Node alias = aliases_.intern(name);
  if (alias == alias_owners_.size()) {
    alias_owners_.emplace_back(node);
  } else if (alias_owners_[alias] != node) {
    alias_owners_[alias].reset();
  }
}

std::optional<Node> NodeResolver::by_alias(std::string_view name) const {
  if (alias_owners_.empty() || name.empty()) return std::nullopt;
  const auto alias = aliases_.find(name);
  return alias ? alias_owners_[*alias] : std::nullopt;
}

std::optional<Node> NodeResolver::peek(std::string_view name) const {
  if (const auto node = names_.find(name)) return node;
  if (const auto node = by_alias(name)) return node;
  for (std::size_t side = 0; side < 2 && !nodes_->sides.empty(); ++side) {
    if (!name.starts_with(side_prefixes.at(side))) continue;
    const auto node = names_.find(name.substr(side_prefixes.at(side).size()));
    if (node && nodes_->sides[*node] == side) return node;
  }
  // One column cut from a CSV file has nothing else to show that it is CSV.
  return names_.find(without_formula_guard(name));
}

std::optional<Node> NodeResolver::find(std::string_view name) {
  const auto node = peek(name);
  if (!node) {
    unknown_.intern(name);
  } else if (is_doubtful(name, *node)) {
    doubtful_.intern(name);
  }
  return node;
}

std::string NodeResolver::near_matches(std::string_view name) const {
  std::vector<std::pair<std::size_t, Node>> matches;
  for (const std::string_view prefix : side_prefixes) {
    if (const auto node = names_.find(std::string(prefix).append(name)))
      matches.emplace_back(0, *node);
  }
  const std::size_t tolerance = tolerance_for(name);
  const std::uint32_t letters = letters_of(name);
  const std::string lower = lower_case(name);
  const std::string part = bare(name);
  const std::uint32_t part_letters = letters_of(part);
  parallel_each(serial(*context_), names_.size(), names_per_chunk, [&](Node node) {
    const std::string_view other = nodes_->names[node];
    const std::uint32_t other_letters = letters_of(other);
    const bool close =
        other.size() <= name.size() + tolerance && name.size() <= other.size() + tolerance &&
        static_cast<std::size_t>(std::popcount(letters ^ other_letters)) <= 2 * tolerance;
    if (close && (tolerance != 0 || lower_case(other) == lower)) {
      const std::size_t distance = tolerance == 0 ? 0 : edit_distance(name, other);
      if (distance <= tolerance) matches.emplace_back(distance, node);
    } else if (tolerance_for(part) != 0 && (part_letters & ~other_letters) == 0 &&
               bare(other).find(part) != std::string::npos) {
      matches.emplace_back(tolerance + 1, node);
    }
  });
  std::ranges::sort(matches);
  std::vector<std::string> shown;
  for (const auto& [distance, node] :
       std::span(matches).first(std::min(matches.size(), most_matches))) {
    shown.push_back(in_quotes(nodes_->names[node]));
  }
  return shown.empty() ? "" : fmt::format(" (did you mean {}?)", fmt::join(shown, " or "));
}

std::string NodeResolver::list_unknown(bool with_matches) const {
  return listing(unknown_.size(), most_listed, [&](std::size_t index) {
    const std::string_view name = unknown_.names()[index];
    return in_quotes(name) + (with_matches ? near_matches(name) : "");
  });
}

Diagnostic NodeResolver::about_unknown(std::string markup) const {
  return {Code::unknown_nodes, std::move(markup), {{"count", unknown_.size()}}};
}

void NodeResolver::note_doubtful(std::string_view preface) const {
  if (doubtful_.size() == 0) return;
  note(*context_,
       fmt::format("{}{} could be one node's label or another's id, such as {}; it means the "
                   "node that has this name in results, and {} chooses between ids and labels",
                   preface, counted(doubtful_.size(), "name"), in_quotes(doubtful_.names()[0]),
                   option("names")));
}

void NodeResolver::finish(const LookupOptions& options, std::string_view source) const {
  const std::string preface = source.empty() ? "" : printable(source) + ": ";
  note_doubtful(preface);
  if (unknown_.size() == 0) return;
  const std::string count = counted(unknown_.size(), "unknown node");
  if (!options.skip_unknown) {
    throw Error(about_unknown(fmt::format("{}{}: {}\n{} goes on without {}", preface, count,
                                          list_unknown(true), option("skip-unknown"),
                                          unknown_.size() == 1 ? "it" : "them")));
  }
  note(*context_,
       about_unknown(fmt::format("{}{} skipped: {}", preface, count, list_unknown(false))));
}

void NodeResolver::finish_strictly() const {
  note_doubtful({});
  if (unknown_.size() == 0) return;
  throw Error(about_unknown(
      fmt::format("{}: {}", counted(unknown_.size(), "unknown node"), list_unknown(true))));
}

std::vector<Node> require_nodes(const Graph& graph, std::span<const std::string> names,
                                const Context& context) {
  NodeResolver resolver(graph, context);
  std::vector<Node> nodes = find_each(resolver, names, context);
  resolver.finish_strictly();
  return nodes;
}

}  // namespace nodekin::io

namespace nodekin {

std::vector<Node> find_nodes(const Graph& graph, std::span<const std::string> names,
                             const LookupOptions& options, const Context& context) {
  io::NodeResolver resolver(graph, context);
  std::vector<Node> nodes = io::find_each(resolver, names, context);
  resolver.finish(options, {});
  return nodes;
}

}  // namespace nodekin
