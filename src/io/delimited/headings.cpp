#include "io/delimited/headings.hpp"

#include <algorithm>
#include <array>
#include <set>

#include "core/wording.hpp"
#include "io/scanner.hpp"

namespace nodekin::io {

struct EndNames {
  std::string_view sources;
  std::string_view targets;
  Direction direction = Direction::unstated;
  bool two_mode = false;
};

namespace {

constexpr std::array end_names{
    EndNames{"source src origin", "target tgt dst dest destination"},
    EndNames{"from", "to"},
    EndNames{"sender", "receiver recipient", Direction::directed},
    EndNames{"payer", "payee", Direction::directed},
    EndNames{"user users customer customers",
             "item items movie movies film films book books product products", Direction::unstated,
             true},
};
// Fields differ on which way these arcs point, as from predator to prey or back, so they go from
// the earlier column to the later. The words count only as a pair.
constexpr std::array role_names{
    EndNames{"predator predators consumer consumers", "prey resource resources",
             Direction::directed},
    EndNames{"parasite parasites parasitoid", "host hosts", Direction::directed},
    EndNames{"citing", "cited", Direction::directed},
    EndNames{"follower", "followee followed", Direction::directed},
    EndNames{"winner", "loser", Direction::directed},
    EndNames{"plant plants", "pollinator pollinators"},
};
constexpr std::string_view end_suffixes = "id name node nodeid address account";
constexpr std::string_view weight_names =
    "weight weights edgeweight amount count rating ratings value score combinedscore";
constexpr std::string_view time_names = "time timestamp date datetime";
constexpr std::string_view other_names = "id node label type";

// No table of edges is this wide. A matrix may be, and pairing its columns would be quadratic.
constexpr std::size_t most_columns = 1000;

bool among(std::string_view key, std::string_view words) {
  for (auto word = take_word(words); !word.empty(); word = take_word(words)) {
    if (word == key) return true;
  }
  return false;
}

}  // namespace

std::string heading_key(std::string_view heading) {
  std::string key = lower_case(heading.substr(0, heading.find_first_of("([")));
  std::erase_if(key, [](char letter) {
    return !is_digit(letter) && (letter < 'a' || letter > 'z') &&
           static_cast<unsigned char>(letter) < 0x80;
  });
  return key;
}

bool is_total(std::string_view cell) { return among(heading_key(cell), "total grandtotal"); }

Headings::Headings(std::span<const std::string_view> headings) {
  for (const std::string_view heading : headings.first(std::min(headings.size(), most_columns))) {
    keys_.push_back(heading_key(heading));
  }
}

std::vector<std::size_t> Headings::find(std::string_view words) const {
  std::vector<std::size_t> columns;
  for (std::size_t column = 0; column < keys_.size(); ++column) {
    if (among(keys_[column], words)) columns.push_back(column);
  }
  return columns;
}

std::vector<std::size_t> Headings::find_end(std::string_view words) const {
  if (auto columns = find(words); !columns.empty()) return columns;
  std::string longer;
  for (auto word = take_word(words); !word.empty(); word = take_word(words)) {
    std::string_view suffixes = end_suffixes;
    while (!suffixes.empty()) longer.append(word).append(take_word(suffixes)).append(" ");
  }
  return find(longer);
}

std::vector<Ends> Headings::pairs_of(std::span<const EndNames> list) const {
  std::vector<Ends> pairs;
  for (const EndNames& names : list) {
    const auto targets = find_end(names.targets);
    for (const std::size_t source : find_end(names.sources)) {
      for (const std::size_t target : targets) {
        pairs.push_back({source, target, names.direction, names.two_mode});
      }
    }
  }
  return pairs;
}

std::vector<Ends> Headings::named_ends() const {
  std::vector<Ends> pairs = pairs_of(end_names);
  if (!pairs.empty() || !numbered_ends().empty()) return pairs;
  pairs = pairs_of(role_names);
  for (Ends& ends : pairs) {
    if (ends.target < ends.source) std::swap(ends.source, ends.target);
  }
  return pairs;
}

std::vector<Ends> Headings::numbered_ends() const {
  std::vector<Ends> pairs;
  for (std::size_t source = 0; source < keys_.size(); ++source) {
    std::string partner = keys_[source];
    const bool numbered = partner.size() >= 2 && partner.back() == '1' &&
                          !is_digit(partner[partner.size() - 2]) && !is_digit(partner[0]);
    if (!numbered && (partner.size() < 4 || partner.back() != 'a')) continue;
    ++partner.back();
    const auto target = std::ranges::find(keys_, partner);
    if (target != keys_.end()) {
      pairs.push_back({source, static_cast<std::size_t>(target - keys_.begin())});
    }
  }
  return pairs;
}

std::vector<Ends> Headings::ends() const {
  const auto pairs = named_ends();
  return pairs.empty() ? numbered_ends() : pairs;
}

bool Headings::reversed(const Ends& ends) const {
  return std::ranges::any_of(end_names, [&](const EndNames& names) {
    if (names.two_mode) return false;  // A user may stand at either end, as in follower,user.
    return std::ranges::count(find_end(names.sources), ends.target) != 0 ||
           std::ranges::count(find_end(names.targets), ends.source) != 0;
  });
}

std::vector<std::size_t> Headings::identifiers() const {
  return find("id index key row rowid edgeid unnamed0 label type year");
}

std::vector<std::size_t> Headings::weights() const { return find(weight_names); }
std::vector<std::size_t> Headings::times() const { return find(time_names); }

std::size_t Headings::known() const {
  std::set<std::string_view> names;
  const auto add = [&](const std::vector<std::size_t>& columns) {
    for (const std::size_t column : columns) names.insert(keys_[column]);
  };
  for (const EndNames& pair : end_names) {
    add(find_end(pair.sources));
    add(find_end(pair.targets));
  }
  for (const Ends& ends : pairs_of(role_names)) add({ends.source, ends.target});
  for (const std::string_view words : {weight_names, time_names, other_names}) add(find(words));
  return names.size();
}

}  // namespace nodekin::io
