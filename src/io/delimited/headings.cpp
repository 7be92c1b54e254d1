#include "io/delimited/headings.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <map>
#include <set>

#include "core/wording.hpp"
#include "io/scanner.hpp"

namespace nodekin::io {
namespace {

// What a pair of words implies.
enum class Link : std::uint8_t { plain, directed, directed_if_reciprocal, two_mode };

struct EndWords {
  std::string_view sources;
  std::string_view targets;
  Link link = Link::plain;
  // The words may head other columns beside the ends, as winner and loser do beside from and to.
  bool secondary = false;
};

constexpr std::string_view people = "user users customer customers listener reader viewer reviewer";
constexpr std::array end_words{
    EndWords{"source src", "target tgt trg dst dest destination"},
    EndWords{"origin orig", "dest destination dst", Link::directed_if_reciprocal},
    EndWords{"origin", "target tgt"},
    EndWords{"from", "to", Link::directed_if_reciprocal},
    EndWords{"sender", "receiver recipient", Link::directed},
    EndWords{"payer", "payee", Link::directed},
    EndWords{"pre", "post", Link::directed},
    EndWords{people, "item items movie movies film films book books product products",
             Link::two_mode},
    EndWords{people,
             "song track artist album game anime business venue poi location place restaurant "
             "hotel article news video recipe joke repo course app isbn asin sku",
             Link::two_mode, true},
    EndWords{"uid", "iid mid", Link::two_mode, true},
    EndWords{"predator predators", "prey", Link::directed, true},
    EndWords{"resource resources", "consumer consumers", Link::directed, true},
    EndWords{"predator predators", "resource resources", Link::directed, true},
    EndWords{"prey", "consumer consumers", Link::directed, true},
    EndWords{"parasite parasites parasitoid", "host hosts", Link::directed, true},
    EndWords{"citing", "cited", Link::directed, true},
    EndWords{"follower", "followee followed following", Link::directed, true},
    EndWords{"winner", "loser", Link::directed, true},
    EndWords{"caller", "callee", Link::directed, true},
    EndWords{"rater", "ratee", Link::directed, true},
    EndWords{"trustor truster", "trustee", Link::directed, true},
    EndWords{"lender", "borrower", Link::directed, true},
    EndWords{"exporter", "importer", Link::directed, true},
    EndWords{"plant plants", "pollinator pollinators", Link::plain, true},
    EndWords{"head", "tail", Link::plain, true},
    EndWords{"subject", "object", Link::plain, true},
    EndWords{"ego", "alter", Link::plain, true},
    EndWords{"start", "end", Link::plain, true},
    EndWords{"level0", "level1", Link::plain, true},  // From pandas' stack().
};
constexpr int secondary_rank = 4;
constexpr std::array<std::string_view, 5> letter_pairs{"uv", "ij", "st", "ht", "ab"};
constexpr std::array<std::string_view, 10> id_suffixes{
    "nodeid", "id", "ids", "idx", "index", "name", "node", "address", "account", "code"};

// The other end of an edge under one of these is of the first end's kind.
constexpr std::string_view relatives =
    "friend friends follower followee followed following neighbor neighbour neighbors neighbours "
    "parent child partner contact peer other alter coauthor colleague spouse manager boss mentor "
    "advisor opponent trustee trusted whom buyer seller bait prey similar related reply citation "
    "reference cites successor predecessor next prev previous";
constexpr std::string_view persons = "user person member people employee student player";
constexpr std::string_view placeholders =
    "id node vertex col column var field unnamed left right first second row";

constexpr std::array<std::pair<Meaning, std::string_view>, 9> vocabulary{{
    {Meaning::weight, "weight weights edgeweight amount count value"},
    {Meaning::rating, "rating ratings score combinedscore"},
    {Meaning::likely_weight,
     "w wt strength plays playcount freq frequency counts quantity volume synapses similarity "
     "flow trade trips passengers"},
    {Meaning::time, "time timestamp date datetime ts unixtime unixtimestamp epoch createdat"},
    {Meaning::link_mark, "label class y link linked edge exists isedge islink interacts"},
    {Meaning::identifier, "id index idx key rowid edgeid unnamed0"},
    {Meaning::attribute,
     "type kind category relation relationship rel predicate role roles layer mode group color "
     "colour year month day rank fold split direction description comment note title text symbol "
     "lat latitude lon lng longitude p pval pvalue padj qval qvalue fdr evalue distance dist "
     "length km miles cost pmid pubmed interaction"},
    {Meaning::node,
     "node nodes vertex name who gene protein drug disease compound chemical enzyme metabolite "
     "regulator tf mirna author paper actor character species airport city country company word "
     "term page tag club team"},
    {Meaning::node, persons},
}};
// The last word of a longer heading, as in syn_count or edge_type.
constexpr std::array<std::pair<Meaning, std::string_view>, 2> last_words{{
    {Meaning::likely_weight, "weight count amount value"},
    {Meaning::attribute,
     "type label class category group year date time pvalue pval distance length lat lon lng "
     "latitude longitude"},
}};

// No table of edges has its ends further right. A matrix may be far wider.
constexpr std::size_t most_headings = 256;

template <class Visit>
void for_each_word(std::string_view words, const Visit& visit) {
  for (auto word = take_word(words); !word.empty(); word = take_word(words)) visit(word);
}

bool among(std::string_view key, std::string_view words) {
  bool found = false;
  for_each_word(words, [&](std::string_view word) { found = found || word == key; });
  return found;
}

// The first few keys that have one of `words` in them.
std::vector<std::size_t> containing(const std::vector<std::string>& keys, std::string_view words) {
  constexpr std::size_t most = 24;
  std::vector<std::size_t> columns;
  for (std::size_t column = 0; column < keys.size() && columns.size() < most; ++column) {
    bool found = false;
    for_each_word(words, [&](std::string_view word) {
      found = found || keys[column].find(word) != std::string::npos;
    });
    if (found) columns.push_back(column);
  }
  return columns;
}

// "user" for "userid".
std::string_view stem_of(std::string_view key) {
  for (const std::string_view suffix : id_suffixes) {
    if (key.size() > suffix.size() && key.ends_with(suffix)) {
      return key.substr(0, key.size() - suffix.size());
    }
  }
  return key;
}

std::string_view without_annotation(std::string_view heading) {
  heading = heading.substr(0, heading.find_first_of("(["));
  const std::size_t colon = heading.rfind(':');
  const bool typed = colon != 0 && colon != std::string_view::npos &&
                     among(heading.substr(colon + 1), "token float int long double string boolean");
  return trimmed(typed ? heading.substr(0, colon) : heading);
}

// Words are parted by punctuation, or by a capital as in camelCase.
std::string last_word(std::string_view heading) {
  heading = without_annotation(heading);
  const auto at = [&](std::size_t place) { return static_cast<unsigned char>(heading[place]); };
  std::size_t start = heading.size();
  while (start != 0 && std::isalpha(at(start - 1)) != 0 &&
         (start == heading.size() || std::isupper(at(start)) == 0 ||
          std::islower(at(start - 1)) == 0)) {
    --start;
  }
  return lower_case(heading.substr(start));
}

Meaning meaning_of(std::string_view heading, std::string_view key) {
  static const auto meanings = [] {
    std::map<std::string_view, Meaning> all;
    const auto add = [&](Meaning meaning, std::string_view words) {
      for_each_word(words, [&](std::string_view word) { all.emplace(word, meaning); });
    };
    for (const auto& [meaning, words] : vocabulary) add(meaning, words);
    add(Meaning::node, relatives);
    for (const EndWords& words : end_words) {
      add(Meaning::node, words.sources);
      add(Meaning::node, words.targets);
    }
    return all;
  }();
  if (const auto found = meanings.find(key); found != meanings.end()) return found->second;
  if (key.ends_with("pvalue") && last_word(heading) == "value") return Meaning::attribute;
  const std::string last = last_word(heading);
  for (const auto& [meaning, words] : last_words) {
    if (among(last, words)) return meaning;
  }
  const auto stem = meanings.find(stem_of(key));
  if (stem == meanings.end()) return Meaning::unknown;
  return stem->second == Meaning::node || among(stem->first, "relation type") ? stem->second
                                                                              : Meaning::unknown;
}

// How closely two keys match `word`, which `key` contains, and one of its `partners`: 0 for the
// words themselves, 1 with one suffix such as _id on both, 2 with different suffixes, and 3 inside
// headings that are otherwise equal, such as node_from and node_to.
std::optional<int> closeness(std::string_view key, std::string_view word, std::string_view other,
                             std::string_view partners) {
  if (key == word && among(other, partners)) return 0;
  if ((key == word || stem_of(key) == word) &&
      (among(other, partners) || among(stem_of(other), partners))) {
    return key.substr(word.size()) == other.substr(stem_of(other).size()) ? 1 : 2;
  }
  const std::size_t place = key.find(word);
  const std::size_t after = key.size() - place - word.size();
  const bool alike = other.size() > place + after && other.starts_with(key.substr(0, place)) &&
                     other.ends_with(key.substr(key.size() - after)) &&
                     among(other.substr(place, other.size() - place - after), partners);
  return alike ? std::optional(3) : std::nullopt;
}

// Letters such as x and y only tell two ends apart. Others, as in pid and aid, stand for kinds.
bool are_paired_letters(char first, char second) {
  const auto [low, high] = std::minmax(first, second);
  return high - low <= 1 || among(std::string{low, high}, "ht ds os ft lr");
}

// The ID space in Neo4j's ":START_ID(Person)".
std::string_view id_space(std::string_view heading) {
  return heading.substr(std::min(heading.find('('), heading.size()));
}

}  // namespace

std::string heading_key(std::string_view heading) {
  std::string key = lower_case(without_annotation(heading));
  std::erase_if(key,
                [](unsigned char letter) { return letter < 0x80 && std::isalnum(letter) == 0; });
  return key;
}

bool is_total(std::string_view cell) { return among(heading_key(cell), "total grandtotal"); }

Headings::Headings(std::span<const std::string_view> headings)
    : headings_(headings.first(std::min(headings.size(), most_headings))) {
  for (const std::string_view heading : headings_) {
    keys_.push_back(heading_key(heading.substr(0, 200)));
    meanings_.push_back(meaning_of(heading, keys_.back()));
  }
}

std::vector<std::size_t> Headings::meaning(std::initializer_list<Meaning> any) const {
  std::vector<std::size_t> columns;
  for (std::size_t column = 0; column < keys_.size(); ++column) {
    if (std::ranges::count(any, meanings_[column]) != 0) columns.push_back(column);
  }
  return columns;
}

std::vector<std::size_t> Headings::find(std::string_view words) const {
  std::vector<std::size_t> columns;
  for (std::size_t column = 0; column < keys_.size(); ++column) {
    if (among(keys_[column], words)) columns.push_back(column);
  }
  return columns;
}

std::size_t Headings::known() const {
  std::set<std::string_view> names;
  for (std::size_t column = 0; column < keys_.size(); ++column) {
    if (meanings_[column] != Meaning::unknown && keys_[column].size() > 1)
      names.insert(keys_[column]);
  }
  return names.size();
}

std::optional<std::size_t> Headings::column_of(std::string_view key) const {
  const auto found = std::ranges::find(keys_, key);
  return found == keys_.end() ? std::nullopt : std::optional<std::size_t>(found - keys_.begin());
}

std::vector<Headings::Match> Headings::matches() const {
  std::vector<Match> found;
  const auto add = [&](const EndWords& words, std::string_view word, std::size_t source,
                       const std::vector<std::size_t>& targets) {
    for (const std::size_t target : targets) {
      const auto rank = closeness(keys_[source], word, keys_[target], words.targets);
      // Bare start and end are times or positions more often than nodes, as is start_date.
      if (!rank || target == source || meanings_[source] > Meaning::node ||
          (word == "start" && rank == 0))
        continue;
      Ends ends{source, target,
                words.link == Link::directed ? Direction::directed : Direction::unstated,
                words.link == Link::two_mode, words.link == Link::directed_if_reciprocal};
      found.push_back({ends, *rank + (words.secondary ? secondary_rank : 0)});
    }
  };
  for (const EndWords& words : end_words) {
    const std::vector<std::size_t> targets = containing(keys_, words.targets);
    if (targets.empty()) continue;
    for_each_word(words.sources, [&](std::string_view word) {
      for (const std::size_t source : containing(keys_, word)) add(words, word, source, targets);
    });
  }
  // Neo4j's files for import: a name may stand before the colon.
  const auto marked = [&](std::string_view mark) {
    return static_cast<std::size_t>(
        std::ranges::find_if(
            headings_, [&](auto heading) { return heading.find(mark) != std::string_view::npos; }) -
        headings_.begin());
  };
  const std::size_t start = marked(":START_ID");
  const std::size_t end = marked(":END_ID");
  if (std::max(start, end) < keys_.size() && start != end) {
    found = {
        {{start, end, Direction::directed, id_space(headings_[start]) != id_space(headings_[end])},
         0}};
  }
  std::ranges::stable_sort(found, {}, &Match::rank);
  return found;
}

std::vector<Ends> Headings::named_ends() const {
  const std::vector<Match> all = matches();
  std::vector<Ends> pairs;
  for (const Match& match : all) {
    const auto same = [&](const Ends& ends) {
      return ends.source == match.ends.source && ends.target == match.ends.target;
    };
    if (match.rank == all[0].rank && std::ranges::none_of(pairs, same)) pairs.push_back(match.ends);
  }
  return pairs;
}

std::vector<Ends> Headings::two_mode_ends() const {
  std::vector<Ends> pairs;
  for (const Match& match : matches()) {
    if (match.ends.two_mode) pairs.push_back(match.ends);
  }
  return pairs;
}

std::vector<Ends> Headings::numbered(bool with_series) const {
  std::vector<Ends> pairs;
  for (std::size_t source = 0; source < keys_.size(); ++source) {
    std::string key = keys_[source];
    if (key.empty() || is_digit(key[0]) || meanings_[source] > Meaning::identifier) continue;
    // A lone 1 anywhere, as in user1_id, or a last letter a.
    const std::size_t digit = key.find('1');
    const bool by_digit = digit != std::string::npos && std::ranges::count_if(key, is_digit) == 1;
    const std::size_t place = by_digit ? digit : stem_of(key).size() - 1;
    if (!by_digit && (place < 3 || key[place] != 'a')) continue;
    ++key[place];
    const auto target = column_of(key);
    ++key[place];
    if (target && (with_series || !column_of(key))) pairs.push_back({source, *target});
  }
  return pairs;
}

std::vector<Ends> Headings::numbered_ends() const { return numbered(true); }

std::vector<Ends> Headings::ends() const {
  const std::vector<Match> all = matches();
  const std::vector<Ends> pairs = numbered(false);
  return pairs.empty() || (!all.empty() && all[0].rank < secondary_rank) ? named_ends() : pairs;
}

std::vector<Ends> Headings::lettered_ends() const {
  for (const std::string_view letters : letter_pairs) {
    const auto source = column_of(letters.substr(0, 1));
    const auto target = column_of(letters.substr(1));
    const bool series = letters == "ab" && column_of("c");
    if (source && target && !series) return {{*source, *target}};
  }
  return {};
}

Ends Headings::implied(std::size_t source, std::size_t target) const {
  for (Match match : matches()) {
    if (std::minmax(match.ends.source, match.ends.target) != std::minmax(source, target)) continue;
    match.ends.source = source;
    match.ends.target = target;
    return match.ends;
  }
  return {source, target};
}

bool Headings::reversed(const Ends& ends) const {
  if (std::max(ends.source, ends.target) >= keys_.size()) return false;
  return among(stem_of(keys_[ends.target]), "source src origin from sender payer") ||
         among(stem_of(keys_[ends.source]),
               "target tgt dst dest destination to receiver recipient payee");
}

bool Headings::differ_in_kind(const Ends& ends) const {
  if (std::max(ends.source, ends.target) >= keys_.size()) return false;
  const auto is_this_pair = [&](const Ends& other) {
    return std::minmax(other.source, other.target) == std::minmax(ends.source, ends.target);
  };
  const auto kind = [&](std::size_t column) {
    std::string heading(headings_[column]);
    std::erase_if(heading, is_digit);
    const std::string key = heading_key(heading);
    return last_word(heading) == "uid" ? key.substr(0, key.size() - 3) + "user"
                                       : std::string(stem_of(key));
  };
  const std::string first = kind(ends.source);
  const std::string second = kind(ends.target);
  // These pairs name the ends, but of different kinds.
  const bool two_kinds = among(first, "plant plants parasite parasites parasitoid") ||
                         among(second, "plant plants parasite parasites parasitoid");
  if (!two_kinds && (std::ranges::any_of(matches(), is_this_pair, &Match::ends) ||
                     std::ranges::any_of(numbered(true), is_this_pair))) {
    return false;
  }
  if (first.size() == 1 && second.size() == 1) return !are_paired_letters(first[0], second[0]);
  const auto is_placeholder = [](const std::string& word) {
    return word.size() <= 1 || among(word, placeholders);
  };
  // One kind may be qualified, as in user and trusted_user.
  const auto qualifies = [](const std::string& longer, const std::string& word) {
    return word.size() >= 3 && longer.ends_with(word);
  };
  return !(qualifies(first, second) || qualifies(second, first) || among(first, relatives) ||
           among(second, relatives) || (among(first, persons) && among(second, persons)) ||
           (is_placeholder(first) && is_placeholder(second)));
}

}  // namespace nodekin::io
