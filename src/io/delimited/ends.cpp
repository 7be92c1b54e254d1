// By convention the ends come first. Other columns are taken only on evidence, which is that two
// columns draw on one set of names: their values overlap, but are seldom equal within a row. Shared
// text is strong evidence. Small integers overlap by chance, so they only ever raise a question.
#include "io/delimited/ends.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "io/scanner.hpp"
#include "nodekin/diagnostic.hpp"

namespace nodekin::io {
namespace {

using Places = std::vector<std::size_t>;

constexpr std::size_t most_candidates = 16;
// A pair must overlap this many times as much as the conventional one to contest it.
constexpr double rival_factor = 1.5;
// For columns of integers. Text needs only one shared value.
constexpr double least_jaccard = 1.0 / 3;
// For columns of integers, if the conventional ends overlap too.
constexpr std::size_t least_shared = 12;
// Two columns of categories agree within a row far more often than ends do.
constexpr double most_loops = 0.1;
constexpr std::string_view unclear_ends = "it is not clear which columns are the ends of an edge";

bool is_text(const ColumnProfile& column) { return column.type == CellType::text; }

// Whether `few` has far fewer distinct values than `many`, as codes have beside names.
bool is_narrower(const ColumnProfile& few, const ColumnProfile& many) {
  return 3 * few.distinct() <= many.distinct();
}

bool has_column(const Ends& ends, std::size_t column) {
  return column == ends.source || column == ends.target;
}

class EndsFinder {
 public:
  EndsFinder(const Profile& profile, std::optional<std::size_t> time)
      : profile_(profile), headings_(profile.headings), open_(profile.sniffed.columns()) {
    std::erase(open_, time);
    const auto is = [&](std::size_t column, auto... any) {
      return ((headings_.meaning(column) == any) || ...);
    };
    std::erase_if(open_, [&](std::size_t column) {
      return is(column, Meaning::weight, Meaning::rating, Meaning::time);
    });
    drop_if_two_remain(open_,
                       [&](std::size_t column) { return is(column, Meaning::likely_weight); });
    // A lone letter, such as p or y, says too little to rule its column out.
    drop_if_two_remain(open_, [&](std::size_t column) {
      return is(column, Meaning::link_mark, Meaning::attribute) &&
             profile.sniffed.header[column].size() > 1;
    });
  }

  EndsGuess guess() {
    std::vector<Ends> named = headings_.ends();
    if (named.empty() && open_.size() > 2) named = headings_.lettered_ends();
    if (!named.empty()) return check_named(named);
    if (open_.size() < 2) return {{}, "an edge needs a column for each of its two ends"};
    if (lists_nodes()) {
      return {{},
              fmt::format("this seems to be a table of nodes, not of edges. Give it to {} beside a "
                          "file of edges, or choose the ends with {}",
                          option("attributes"), option("columns"))};
    }
    EndsGuess found = open_.size() == 2 ? EndsGuess{{{open_[0], open_[1]}}} : by_values();
    for (Ends& ends : found.readings) {
      if (headings_.reversed(ends)) std::swap(ends.source, ends.target);
    }
    return found;
  }

 private:
  template <class Test>
  static void drop_if_two_remain(Places& columns, const Test& test) {
    Places kept = columns;
    std::erase_if(kept, test);
    if (kept.size() >= 2) columns = std::move(kept);
  }

  [[nodiscard]] Overlap overlap(const Ends& ends) const {
    return profile_.overlap(ends.source, ends.target);
  }
  [[nodiscard]] bool headed() const { return !profile_.sniffed.header.empty(); }

  [[nodiscard]] bool is_wide() const { return headed() && profile_.sniffed.columns().size() > 3; }

  // The columns that could hold names: not times, fractions or mostly missing values.
  [[nodiscard]] Places candidates() const {
    Places nodes;
    for (const std::size_t column : open_) {
      const ColumnProfile& cells = profile_[column];
      const bool names = is_text(cells) || (cells.type == CellType::integer && !cells.is_time());
      if (names && 2 * cells.filled > profile_.rows()) nodes.push_back(column);
      if (nodes.size() == most_candidates) break;
    }
    return nodes;
  }

  // Whether the columns hold dates or years, as from and to do where they bound a period. Ids may
  // look like years, but then many rows end before they start. An open period may end in 9999.
  [[nodiscard]] bool bound_a_period(const Ends& ends) const {
    const ColumnProfile& starts = profile_[ends.source];
    const auto runs_back = [&](const TextRow& row) {
      const auto last = to_count(row[ends.target]);
      return last && to_count(row[ends.source]) > last;
    };
    const std::size_t reversed = std::ranges::count_if(profile_.sniffed.sample(), runs_back);
    return (starts.type == CellType::date || starts.could_be_calendar()) &&
           starts.type == profile_[ends.target].type && 10 * reversed <= profile_.rows() &&
           std::ranges::count(headings_.find("source src"), ends.source) == 0;
  }

  // The pairs that could be the ends although the headings name another.
  [[nodiscard]] std::vector<Ends> rivals_of_named(const Ends& named) const {
    if (named.two_mode || open_.size() <= 2) return {};
    Places others = candidates();
    std::erase_if(others, [&](std::size_t column) { return has_column(named, column); });
    std::vector<Ends> rivals = pairs_of(others);
    if (bound_a_period(named)) return rivals;
    if (overlap(named).shared != 0) return {};
    // In "user,item,source,destination" the last two describe the event.
    const auto sided = headings_.two_mode_ends();
    if (!sided.empty()) return sided;
    // In "drug,target,source" the source is where the row comes from.
    const bool may_credit = std::ranges::count(headings_.find("source"), named.source) != 0;
    for (const std::size_t other : others) {
      const Ends rival{other, named.target};
      const bool leads = other < named.target && named.target < named.source &&
                         headings_.meaning(other) == Meaning::node &&
                         profile_[named.source].distinct() < profile_[other].distinct();
      if (leads || (may_credit && is_text(profile_[other]) && is_linked(rival))) return {rival};
    }
    return {};
  }

  [[nodiscard]] EndsGuess check_named(std::vector<Ends> named) const {
    if (named.size() > 1) {
      // BioGRID describes each end in several ways, of which some are codes and some have gaps.
      std::ranges::stable_sort(named, std::greater(), [&](const Ends& ends) {
        return std::pair(strength(ends) > 0,
                         profile_[ends.source].filled + profile_[ends.target].filled);
      });
      return {std::move(named), std::string(unclear_ends)};
    }
    std::vector<Ends> readings = rivals_of_named(named[0]);
    if (readings.empty()) return {std::move(named)};
    readings.resize(std::min<std::size_t>(readings.size(), 2));
    readings.push_back(named[0]);
    return {std::move(readings), std::string(unclear_ends)};
  }

  // A row for each id, with a column that describes it and no two columns that share their values.
  [[nodiscard]] bool lists_nodes() const {
    const std::size_t first = profile_.sniffed.columns()[0];
    if (std::ranges::count(headings_.find("id node nodeid name vertex"), first) == 0 ||
        profile_.rows() < 2 || profile_[first].distinct() < profile_.rows()) {
      return false;
    }
    const Places described =
        headings_.find("label name symbol title class group type category community lat latitude");
    if (std::ranges::count(described, first) == std::ssize(described)) return false;
    Places others = candidates();
    std::erase_if(others, [&](std::size_t column) {
      return column != first && (std::ranges::count(described, column) != 0 ||
                                 headings_.meaning(column) > Meaning::identifier);
    });
    return std::ranges::none_of(pairs_of(others),
                                [&](const Ends& ends) { return is_linked(ends); }) &&
           std::ranges::count(others, Meaning::node, [&](std::size_t column) {
             return column == first ? Meaning::unknown : headings_.meaning(column);
           }) < 2;
  }

  static std::vector<Ends> pairs_of(const Places& columns) {
    std::vector<Ends> pairs;
    for (std::size_t second = 1; second < columns.size(); ++second) {
      for (std::size_t first = 0; first < second; ++first)
        pairs.push_back({columns[first], columns[second]});
    }
    return pairs;
  }

  // Whether the two columns seem to draw on one set of names.
  [[nodiscard]] bool is_linked(const Ends& ends) const {
    if (profile_[ends.source].type != profile_[ends.target].type) return false;
    const Overlap common = overlap(ends);
    if (common.loops > most_loops) return false;
    return is_text(profile_[ends.source])
               ? common.shared != 0
               : common.shared >= 2 && common.jaccard >= least_jaccard && profile_.rows() >= 4;
  }

  // The first rows of a large sparse graph share few ids, but both columns still have many
  // different ones of a like size.
  [[nodiscard]] bool look_like_ids(const Ends& ends) const {
    const ColumnProfile& first = profile_[ends.source];
    const ColumnProfile& second = profile_[ends.target];
    const auto [low, high] = std::minmax(first.median, second.median);
    return first.type == CellType::integer && second.type == CellType::integer && high <= 3 * low &&
           std::min(first.distinct(), second.distinct()) >=
               std::max<std::size_t>(20, profile_.rows() / 4);
  }

  // Whether one column is of another type than the other, or has only a few codes. The first rows
  // of a sorted list have few sources too, but those stand together.
  [[nodiscard]] bool is_mismatched(const Ends& ends) const {
    const ColumnProfile& first = profile_[ends.source];
    const ColumnProfile& second = profile_[ends.target];
    return first.type != second.type || (is_narrower(first, second) && !first.grouped) ||
           (is_narrower(second, first) && (!second.grouped || is_text(second)));
  }

  [[nodiscard]] double strength(const Ends& ends) const {
    const Overlap common = overlap(ends);
    const bool codes =
        common.loops > most_loops && profile_[ends.source].distinct() < profile_.rows() / 4;
    return codes ? 0 : common.jaccard;
  }

  // The pairs with more evidence than `usual`, the strongest first.
  [[nodiscard]] std::vector<Ends> rivals_of(const Ends& usual, const Places& nodes) const {
    const double bar = strength(usual);
    const bool mismatched = is_mismatched(usual);
    std::vector<std::pair<double, Ends>> found;
    for (const Ends& ends : pairs_of(nodes)) {
      const bool keeps_source = has_column(ends, usual.source);
      const bool keeps_target = has_column(ends, usual.target);
      if (keeps_source && keeps_target) continue;
      // The few sources at the top of a sorted list overlap with any small weights.
      const ColumnProfile& first = profile_[ends.source];
      if (keeps_source && first.grouped && first.type == CellType::integer &&
          profile_[usual.target].type == CellType::integer &&
          profile_[usual.target].distinct() > profile_[ends.target].distinct()) {
        continue;
      }
      // Under unknown headings, names beside codes are as good a reading as the codes.
      const double needed =
          headed() && !keeps_source && !keeps_target ? bar / rival_factor : bar * rival_factor;
      const auto [shared, jaccard, loops] = overlap(ends);
      // In a small graph, small weights overlap with the ids by chance.
      const bool enough = is_text(first) || bar == 0 ||
                          profile_[usual.target].type != profile_[usual.source].type ||
                          shared >= least_shared;
      if ((is_linked(ends) && jaccard > needed && enough) || (mismatched && look_like_ids(ends))) {
        found.emplace_back(jaccard, ends);
      }
    }
    std::ranges::stable_sort(found, std::greater(), &std::pair<double, Ends>::first);
    std::vector<Ends> rivals;
    for (const auto& [jaccard, ends] : found) rivals.push_back(ends);
    return rivals;
  }

  // Whether `rival` puts aside just one column, which is plainly not of names, as in the triple
  // "ash shades elm".
  [[nodiscard]] bool is_plain_winner(const Ends& rival, const Ends& usual) const {
    if (has_column(rival, usual.source) == has_column(rival, usual.target) ||
        overlap(usual).shared != 0 || overlap(rival).shared == 0) {
      return false;
    }
    const ColumnProfile& aside =
        profile_[has_column(rival, usual.source) ? usual.target : usual.source];
    const ColumnProfile& first = profile_[rival.source];
    const bool codes =
        aside.distinct() <= std::min(first.distinct(), profile_[rival.target].distinct());
    return is_text(first) ? codes || !is_text(aside) : codes && is_text(aside) && !headed();
  }

  // pandas writes its index even without a header. A path or a ring lists each node in turn too,
  // but then the next column holds the same nodes.
  [[nodiscard]] bool starts_with_index(const Places& nodes) const {
    const ColumnProfile& third = profile_[nodes[2]];
    const bool by_heading = headings_.meaning(nodes[0]) == Meaning::identifier &&
                            profile_[nodes[0]].distinct() == profile_.rows();
    const bool by_values = nodes[0] == 0 && profile_.rows() >= 10 &&
                           profile_.sniffed.counts_rows() &&
                           !is_narrower(third, profile_[nodes[1]]) && third.distinct() > 2;
    return (by_heading || by_values) && profile_[nodes[1]].type == third.type &&
           overlap({nodes[0], nodes[1]}).jaccard < 0.8;
  }

  // For conventional ends that share no value: the other columns that could as well be an end.
  [[nodiscard]] std::vector<Ends> alternatives(const Ends& usual, const Places& nodes) const {
    const ColumnProfile& first = profile_[usual.source];
    const ColumnProfile& second = profile_[usual.target];

    const bool relation =
        is_text(second) && is_mismatched(usual) && second.distinct() <= first.distinct();
    std::vector<Ends> others;
    for (const std::size_t column : std::span(nodes).subspan(2)) {
      const ColumnProfile& cells = profile_[column];
      const bool varied = cells.distinct() >= std::min(first.distinct(), second.distinct());
      if (relation && cells.type == first.type && (is_text(cells) || !headed()) &&
          cells.distinct() > second.distinct()) {
        others.insert(others.begin(), {usual.source, column});
      } else if (is_wide() || (is_text(cells) && varied && (headed() || is_mismatched(usual)))) {
        for (const std::size_t before : nodes) {
          if (before < column) others.push_back({before, column});
        }
      }
    }
    return others;
  }

  [[nodiscard]] EndsGuess by_values() const {
    const Ends leading{open_[0], open_[1]};
    const Places nodes = candidates();
    // Ids may look like fractions or times, as arXiv's and telephone numbers do.
    const bool odd_ids = std::ranges::count(nodes, leading.source) == 0 &&
                         profile_[leading.source].is_number() &&
                         profile_[leading.target].is_number() && is_linked(leading);
    if (nodes.size() < 2 || odd_ids) return {{leading}};

    const Ends usual{nodes[0], nodes[1]};
    std::vector<Ends> readings = rivals_of(usual, nodes);
    if (readings.size() == 1 && is_plain_winner(readings[0], usual)) return {readings};
    if (readings.empty() && nodes.size() > 2 && starts_with_index(nodes)) {
      readings.push_back({nodes[1], nodes[2]});
    }
    if (!readings.empty()) {
      if (readings.size() < 2 || overlap(usual).shared != 0) readings.push_back(usual);
      return {readings, std::string(unclear_ends)};
    }
    // Under many unknown headings, a few integers in common prove nothing.
    const bool by_chance =
        is_wide() && !is_text(profile_[usual.source]) && !is_linked(usual) && !look_like_ids(usual);
    if (overlap(usual).shared == 0 || by_chance) readings = alternatives(usual, nodes);
    const bool displaced = usual.target != leading.target;
    const bool dated = profile_[leading.source].type == CellType::date;
    const bool timed = profile_[leading.source].is_time() && profile_[leading.source].ascending;
    const bool supported = (is_text(profile_[usual.source]) && is_text(profile_[usual.target])) ||
                           is_linked(usual) || look_like_ids(usual) ||
                           (nodes.size() == 2 && (headed() || dated)) ||
                           (timed && !is_mismatched(usual) && overlap(usual).shared != 0);
    if (readings.empty() && (!displaced || supported)) return {{usual}};
    readings.insert(readings.begin(), usual);
    if (displaced && !supported && profile_[leading.source].type == CellType::integer &&
        profile_[leading.target].type == CellType::integer)
      readings.push_back(leading);
    // Columns that are alike are likelier ends, and names are likelier than numbers.
    std::ranges::stable_sort(readings, {}, [&](const Ends& ends) {
      return std::pair(is_mismatched(ends), !is_text(profile_[ends.source]));
    });
    const bool row_a_node =
        headed() && profile_.rows() >= 10 && profile_[nodes[0]].distinct() == profile_.rows();
    return {readings,
            fmt::format("{}{}", unclear_ends,
                        row_a_node ? "; a table of nodes goes to " + option("attributes") : "")};
  }

  const Profile& profile_;
  const Headings& headings_;
  Places open_;  // The columns that no heading or option has given another role.
};

}  // namespace

EndsGuess guess_ends(const Profile& profile, std::optional<std::size_t> time) {
  return EndsFinder(profile, time).guess();
}

}  // namespace nodekin::io
