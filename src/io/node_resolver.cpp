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
#include "io/scanner.hpp"
#include "io/sides.hpp"
#include "io/spellings.hpp"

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

std::string preface_for(std::string_view source) {
  return source.empty() ? "" : printable(source) + ": ";
}

}  // namespace

void NodeResolver::TextIndex::add(std::string_view text, Node node, std::uint8_t side) {
  if (text.empty()) return;
  const Node number = texts.intern(text);
  if (number == owners.size()) owners.push_back({nobody, nobody});
  Node& owner = owners[number].at(side);
  owner = owner == nobody || owner == node ? node : several;
}

NodeResolver::Owners NodeResolver::TextIndex::of(std::string_view text) const {
  const auto number = owners.empty() ? std::nullopt : texts.find(text);
  return number ? owners[*number] : Owners{nobody, nobody};
}

NodeResolver::NodeResolver(const Graph& graph, const Context& context, bool by_attribute)
    : graph_(&graph),
      context_(&context),
      by_attribute_(by_attribute && !graph.node_set().attributes.empty()),
      names_(graph.names(), context) {
  const NodeSet& nodes = graph.node_set();
  if (names_.size() < graph.nodes()) name_owners_.assign(names_.size(), {nobody, nobody});
  Node next = 0;  // Names were numbered as they came, so only a repeat needs looking up.
  parallel_each(serial(context), graph.nodes(), names_per_chunk, [&](Node node) {
    const std::string_view name = nodes.names[node];
    if (sides_share_names()) {
      const bool is_new = next < names_.size() && names_.names()[next] == name;
      name_owners_[is_new ? next++ : names_.intern(name)].at(side_of(node)) = node;
    }
    if (!nodes.aliases.empty()) aliases_.add(nodes.aliases[node], node, side_of(node));
    // A label may have spaces around it, which a cell without quotes loses.
    if (trimmed(name).size() != name.size()) aliases_.add(trimmed(name), node, side_of(node));
    if (const auto other = composed(name)) aliases_.add(*other, node, side_of(node));
    marked_names_ = marked_names_ || name.starts_with('#') || name.starts_with('%');
  });
}

std::uint8_t NodeResolver::side_of(Node node) const {
  const std::vector<std::uint8_t>& sides = graph_->node_set().sides;
  return sides.empty() ? 0 : sides[node];
}

bool NodeResolver::is_confined(Scope scope) const {
  return graph_->two_mode() && (scope.stated || sides_share_names());
}

Node NodeResolver::choose(Owners owners, Scope scope) const {
  const Node own = owners.at(scope.side);
  return own != nobody || is_confined(scope) ? own : owners.at(1 - scope.side);
}

NodeResolver::Owners NodeResolver::name_owners(std::string_view name) const {
  Owners owners{nobody, nobody};
  const auto number = names_.find(name);
  if (number && sides_share_names()) return name_owners_[*number];
  if (number) owners.at(side_of(*number)) = *number;
  return owners;
}

// A column whose values are mostly other nodes, such as `parent`, does not name its own.
const NodeResolver::AttributeIndex& NodeResolver::attribute_index() const {
  if (attributes_) return *attributes_;
  AttributeIndex index;
  const Context alone = serial(*context_);
  for (const Attribute& attribute : graph_->node_set().attributes) {
    const auto* texts = std::get_if<Names>(&attribute.values);
    if (texts == nullptr) continue;
    std::int64_t lead = 0;
    parallel_each(alone, graph_->nodes(), names_per_chunk, [&](Node node) {
      const std::string_view text = (*texts)[node];
      if (!text.empty()) lead += text != graph_->names()[node] && names_.find(text) ? -1 : 1;
    });
    if (lead <= 0) continue;
    index.columns.push_back(&attribute);
    parallel_each(alone, graph_->nodes(), names_per_chunk,
                  [&](Node node) { index.values.add((*texts)[node], node, side_of(node)); });
  }
  return attributes_.emplace(std::move(index));
}

// An unknown number is likelier to be a missing id than the title of the film 1917.
Node NodeResolver::by_attribute(std::string_view name, Scope scope) const {
  if (!by_attribute_ || to_number(name)) return nobody;
  const Owners owners = attribute_index().values.of(name);
  const bool on_both_sides = owners[0] != nobody && owners[1] != nobody;
  return on_both_sides && !is_confined(scope) ? several : choose(owners, scope);
}

std::optional<Node> NodeResolver::named(std::string_view name, Scope scope) const {
  Node node = choose(name_owners(name), scope);
  if (node >= several) node = choose(aliases_.of(name), scope);
  // One column cut from a CSV file has nothing else to show that it is CSV.
  if (node >= several) node = choose(name_owners(without_formula_guard(name)), scope);
  if (node < several) return node;
  const auto other = composed(name);
  return other ? named(*other, scope) : std::nullopt;
}

std::optional<Node> NodeResolver::peek(std::string_view name) const {
  if (const auto node = named(name, {0})) return node;
  if (const auto node = sides_share_names() ? named(name, {1}) : std::nullopt) return node;
  const Node node = std::min(by_attribute(name, {0}), by_attribute(name, {1}));
  return node < several ? std::optional(node) : std::nullopt;
}

bool NodeResolver::is_doubtful(std::string_view name, Node node) const {
  const Node other = choose(aliases_.of(name), {side_of(node)});
  return other < several && other != node;
}

std::optional<Node> NodeResolver::find(std::string_view name, Scope scope) {
  if (const auto node = named(name, scope)) {
    if (is_doubtful(name, *node)) doubtful_.intern(name);
    std::string& example = assumed_.at(scope.side);
    if (sides_share_names() && !scope.stated && example.empty()) example = name;
    return node;
  }
  if (const Node node = by_attribute(name, scope); node < several) {
    if (from_attributes_.size() == 0) first_from_attribute_ = scope;
    from_attributes_.intern(name);
    return node;
  }
  const char mark = is_confined(scope) ? static_cast<char>('0' + scope.side) : '-';
  if (unknown_.intern(mark + std::string(name)) == unknown_scopes_.size()) {
    unknown_scopes_.push_back(scope);
  }
  return std::nullopt;
}

// Such as "the symbol of 'g1', 'g2'". Empty if no node has this value.
std::string NodeResolver::holders_of(std::string_view name, Scope scope) const {
  if (by_attribute(name, scope) == nobody) return {};
  std::vector<std::string> phrases;
  for (const Attribute* column : attribute_index().columns) {
    std::vector<Node> holders;
    for (Node node = 0; node < graph_->nodes(); ++node) {
      if (is_confined(scope) && side_of(node) != scope.side) continue;
      if (std::get<Names>(column->values)[node] == name) holders.push_back(node);
    }
    if (holders.empty()) continue;
    phrases.push_back(fmt::format("the {} of {}", printable(column->name),
                                  listing(holders.size(), most_listed, [&](std::size_t index) {
                                    return in_quotes(graph_->names()[holders[index]]);
                                  })));
  }
  return fmt::format("{}", fmt::join(phrases, " and "));
}

std::string NodeResolver::near_matches(std::string_view name, Scope scope) const {
  const auto other_side = static_cast<std::uint8_t>(1 - scope.side);
  if (is_confined(scope) && named(name, {other_side, true})) {
    return fmt::format(" (there is only {})", node_in_words(*graph_, other_side, name));
  }
  std::vector<std::pair<std::size_t, std::string_view>> matches;
  const std::size_t tolerance = tolerance_for(name);
  const std::uint32_t letters = letters_of(name);
  const std::string lower = lower_case(name);
  const std::string part = bare(name);
  const std::uint32_t part_letters = letters_of(part);
  const auto compare = [&](std::string_view other) {
    const std::uint32_t other_letters = letters_of(other);
    const bool close =
        other.size() <= name.size() + tolerance && name.size() <= other.size() + tolerance &&
        static_cast<std::size_t>(std::popcount(letters ^ other_letters)) <= 2 * tolerance;
    if (close && (tolerance != 0 || lower_case(other) == lower)) {
      const std::size_t distance = tolerance == 0 ? 0 : edit_distance(name, other);
      if (distance <= tolerance) matches.emplace_back(distance, other);
    } else if (tolerance_for(part) != 0 && (part_letters & ~other_letters) == 0 &&
               bare(other).find(part) != std::string::npos) {
      matches.emplace_back(tolerance + 1, other);
    }
  };
  parallel_each(serial(*context_), graph_->nodes(), names_per_chunk, [&](Node node) {
    if (is_confined(scope) && side_of(node) != scope.side) return;
    compare(graph_->names()[node]);
    if (!attributes_) return;
    for (const Attribute* column : attributes_->columns) {
      const std::string_view text = std::get<Names>(column->values)[node];
      // A value that is shared, or is long prose, would be no use as a name.
      if (text.size() <= name.size() + 40 && by_attribute(text, scope) == node) compare(text);
    }
  });
  std::ranges::stable_sort(matches, {}, [](const auto& match) { return match.first; });
  matches.erase(std::ranges::unique(matches).begin(), matches.end());
  std::vector<std::string> shown;
  for (const auto& [distance, other] :
       std::span(matches).first(std::min(matches.size(), most_matches))) {
    shown.push_back(in_quotes(other));
  }
  return shown.empty() ? "" : fmt::format(" (did you mean {}?)", fmt::join(shown, " or "));
}

std::string NodeResolver::list_unknown(bool with_matches) const {
  return listing(unknown_.size(), most_listed, [&](std::size_t index) {
    const std::string_view name = unknown_.names()[index].substr(1);
    const Scope scope = unknown_scopes_[index];
    const std::string shown =
        is_confined(scope) ? node_in_words(*graph_, scope.side, name) : in_quotes(name);
    if (const std::string holders = holders_of(name, scope); !holders.empty()) {
      return fmt::format("{} (ambiguous: it is {}; give the one you mean)", shown, holders);
    }
    return shown + (with_matches ? near_matches(name, scope) : "");
  });
}

void NodeResolver::note_guesses(std::string_view source) const {
  const std::string preface = preface_for(source);
  if (doubtful_.size() != 0) {
    note(*context_,
         fmt::format("{}{} could be one node's label or another's id, such as {}; it means the "
                     "node that has this name in results, and {} chooses between ids and labels",
                     preface, counted(doubtful_.size(), "name"), in_quotes(doubtful_.names()[0]),
                     option("names")));
  }
  if (from_attributes_.size() != 0) {
    const std::string_view name = from_attributes_.names()[0];
    note(*context_, fmt::format("{}{} found among the attributes: {} is {}", preface,
                                counted(from_attributes_.size(), "name"), in_quotes(name),
                                holders_of(name, first_from_attribute_)));
  }
  std::vector<std::string> examples;
  for (const std::uint8_t side : {0, 1}) {
    if (!assumed_.at(side).empty())
      examples.push_back(node_in_words(*graph_, side, assumed_.at(side)));
  }
  if (examples.empty()) return;
  note(*context_, fmt::format("{}the sides share names, so these are read as in {}; {} can say "
                              "otherwise",
                              preface, fmt::join(examples, " and "),
                              source.empty() ? option("side") : "a header"));
}

void NodeResolver::finish(const LookupOptions& options, std::string_view source,
                          bool required) const {
  note_guesses(source);
  if (unknown_.size() == 0) return;
  const std::string start = preface_for(source) + counted(unknown_.size(), "unknown node");
  Diagnostic said{Code::unknown_nodes, {}, {{"count", unknown_.size()}}};
  if (options.skip_unknown && !required) {
    said.markup = fmt::format("{} skipped: {}", start, list_unknown(false));
    return note(*context_, said);
  }
  said.markup = fmt::format("{}: {}", start, list_unknown(true));
  if (!required) {
    said.markup += fmt::format("\n{} goes on without {}", option("skip-unknown"),
                               unknown_.size() == 1 ? "it" : "them");
  }
  throw Error(std::move(said));
}

}  // namespace nodekin::io
