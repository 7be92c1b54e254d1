// Where ids are small numbers, row numbers, ranks and ages name nodes by chance. So a column counts
// first by its heading, then by how many nodes it names, and then by coming first. Row numbers may
// be the ids too, as when pandas or R writes its index, but they yield to a column of ids.
#include "io/node_files/id_column.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "core/wording.hpp"
#include "io/delimited/headings.hpp"
#include "io/interner.hpp"
#include "io/listing.hpp"
#include "io/node_files/pair_columns.hpp"
#include "io/sides.hpp"
#include "nodekin/error.hpp"

namespace nodekin::io {
namespace {

class IdColumnFinder {
 public:
  IdColumnFinder(const NodeTable& table, const NodeResolver& resolver)
      : table_(table),
        resolver_(resolver),
        rows_(table.columns.empty() ? 0 : length_of(table.columns[0])) {
    for (std::size_t place = 0; place < table.columns.size(); ++place) {
      if (!is_headed(place, "rank ranking position")) open_.push_back(place);
    }
    const auto leading = std::ranges::find_if(open_, [&](auto one) { return !is_counter(one); });
    if (leading != open_.end()) leading_ = *leading;
  }

  std::size_t find() {
    if (const auto headed = by_heading()) return *headed;
    // No column can name twice as many, so the others need not be counted.
    if (leading_ == 0 && 2 * named(0) > most_possible() && !counts_rows(0)) return 0;
    Places fitting = that_name_enough();
    if (std::ranges::any_of(fitting, [&](auto one) { return is_likely(one) && is_unique(one); }))
      std::erase_if(fitting, [&](auto one) { return is_counter(one); });
    if (fitting.empty()) fail();
    const std::size_t first = fitting[0];
    if (first == leading_ && (ends_in_id(first) || !counts_rows(first))) return first;
    for (const std::size_t other : fitting) {
      if (!are_equal(first, other)) ask(first, other);
    }
    return first;
  }

 private:
  using Places = std::vector<std::size_t>;

  [[nodiscard]] std::string_view heading(std::size_t place) const {
    return table_.columns[place].name;
  }
  [[nodiscard]] std::string cell(std::size_t place, std::size_t row) const {
    return cell_text(table_.columns[place], row);
  }
  [[nodiscard]] std::size_t most_possible() const {
    return std::min<std::size_t>(rows_, resolver_.graph().nodes());
  }

  [[nodiscard]] bool is_headed(std::size_t place, std::string_view words) const {
    const std::string_view text = heading(place);
    return !Headings({&text, 1}).find(words).empty();
  }
  [[nodiscard]] bool is_counter(std::size_t place) const {
    return heading_key(heading(place)).empty() ||
           is_headed(place, "index idx unnamed0 level0 x row no nr sno srno slno serial");
  }
  [[nodiscard]] bool ends_in_id(std::size_t place) const {
    return heading_key(heading(place)).ends_with("id");
  }
  [[nodiscard]] bool is_likely(std::size_t place) const {
    return place == leading_ || ends_in_id(place);
  }

  // From 0 or 1.
  [[nodiscard]] bool counts_rows(std::size_t place) const {
    const std::size_t start = rows_ != 0 && cell(place, 0) == "1" ? 1 : 0;
    for (std::size_t row = 0; row < rows_; ++row) {
      if (cell(place, row) != std::to_string(start + row)) return false;
    }
    return true;
  }

  [[nodiscard]] bool is_unique(std::size_t place) const {
    Interner seen;
    for (std::size_t row = 0; row < rows_; ++row) {
      if (seen.intern(cell(place, row)) != row) return false;
    }
    return true;
  }

  [[nodiscard]] bool are_equal(std::size_t first, std::size_t second) const {
    for (std::size_t row = 0; row < rows_; ++row) {
      if (cell(first, row) != cell(second, row)) return false;
    }
    return true;
  }

  // How many different nodes the column names.
  std::size_t named(std::size_t place) {
    if (const auto known = named_.find(place); known != named_.end()) return known->second;
    std::vector<bool> seen(resolver_.graph().nodes());
    for (std::size_t row = 0; row < rows_; ++row) {
      if (const auto node = resolver_.peek(cell(place, row))) seen[*node] = true;
    }
    return named_[place] = std::ranges::count(seen, true);
  }

  std::size_t most_named(const Places& places) {
    std::size_t most = 0;
    for (const std::size_t place : places) most = std::max(most, named(place));
    return most;
  }

  std::optional<std::size_t> by_heading() {
    Places headed = open_;
    std::erase_if(headed, [&](std::size_t place) {
      return !side_headed(resolver_.graph(), heading(place)) &&
             !is_headed(place, "node nodes nodeid id name");
    });
    const std::size_t most = most_named(headed);
    const auto best = std::ranges::find_if(headed, [&](auto one) { return 2 * named(one) > most; });
    if (best == headed.end()) return std::nullopt;
    // A database heads its row numbers id.
    if (is_headed(*best, "id") && named(*best) < most_possible() && counts_rows(*best)) {
      for (const std::size_t other : open_) {
        if (!is_counter(other) && named(other) > named(*best)) ask(*best, other);
      }
    }
    return *best;
  }

  Places that_name_enough() {
    const std::size_t most = most_named(open_);
    Places fitting = open_;
    std::erase_if(fitting, [&](std::size_t place) {
      return named(place) <= (is_likely(place) ? most / 2 : 3 * most / 4);
    });
    return fitting;
  }

  [[noreturn]] void ask(std::size_t first, std::size_t second) const {
    throw Error({Code::ambiguous_input,
                 fmt::format("{}: its {} and its {} could each hold the nodes' ids; head the right "
                             "one node",
                             printable(table_.name), column_in_words(table_.columns[first]),
                             column_in_words(table_.columns[second]))});
  }

  [[noreturn]] void fail() const {
    const Graph& graph = resolver_.graph();
    const auto name = [&](std::size_t node) { return in_quotes(graph.names()[node]); };
    throw Error(fmt::format("{}: no column names any node of the graph, whose ids are such as {}",
                            printable(table_.name), listing(graph.nodes(), 3, name)));
  }

  const NodeTable& table_;
  const NodeResolver& resolver_;
  std::size_t rows_;
  Places open_;                         // All but ranks, which are never ids.
  std::optional<std::size_t> leading_;  // The first that is not headed as row numbers are.
  std::map<std::size_t, std::size_t> named_;
};

}  // namespace

std::size_t find_id_column(const NodeTable& table, const NodeResolver& resolver) {
  return IdColumnFinder(table, resolver).find();
}

}  // namespace nodekin::io
