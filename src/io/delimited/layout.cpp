#include "io/delimited/layout.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>

#include "core/wording.hpp"
#include "io/delimited/cells.hpp"
#include "io/delimited/column_names.hpp"
#include "io/delimited/ends.hpp"
#include "io/delimited/period.hpp"
#include "io/delimited/preamble.hpp"
#include "io/delimited/shape.hpp"
#include "io/scanner.hpp"
#include "nodekin/error.hpp"

namespace nodekin::io {
namespace {

using Columns = std::vector<std::size_t>;

class LayoutFinder {
 public:
  LayoutFinder(const Input& input, const Sniffed& sniffed)
      : input_(input), options_(input.options), sniffed_(sniffed), profile_(sniffed) {
    if (!options_.time_column.empty())
      chosen_time_ = find_column(input, sniffed, options_.time_column);
  }

  Layout find() {
    const std::optional<Layout> konect =
        sniffed_.header.empty() ? konect_layout(sniffed_, input_.context) : std::nullopt;
    Layout layout = konect.value_or(Layout());
    if (!options_.columns.empty()) {
      take_as_asked(layout);
    } else if (!konect) {
      layout = guess();
    }
    if (chosen_time_) layout.time = chosen_time_;
    if (layout.weight == layout.time && options_.columns.empty()) layout.weight.reset();
    if (!konect) {
      read_snap_comment(sniffed_.preamble, layout);
      hint_at_sides(layout);
    }
    if (options_.columns.empty() && (headed() || sniffed_.width() <= 3)) {
      layout.most_cells = sniffed_.width() + unheaded_cells(sniffed_);
    }
    if (options_.build.unweighted && !layout.dynamic) layout.weight.reset();
    layout.dictionary =
        layout.weight && std::ranges::any_of(sniffed_.sample(), [&](const TextRow& row) {
          return row[*layout.weight].starts_with('{');
        });
    layout.type = find_type_column();
    set_period(input_, profile_, layout);
    describe(layout);
    return layout;
  }

 private:
  [[nodiscard]] bool headed() const { return !sniffed_.header.empty(); }
  // Options about weights show that the user knows the table to have them.
  [[nodiscard]] bool expects_weights() const {
    return options_.skip_missing_weights || options_.build.min_weight ||
           options_.build.negative != Negative::keep;
  }

  // The columns that have no role yet.
  [[nodiscard]] Columns spare(const Layout& layout) const {
    Columns columns = sniffed_.columns();
    std::erase_if(columns, [&](std::size_t column) {
      return column == layout.ends.source || column == layout.ends.target ||
             column == layout.weight || column == layout.time || column == layout.type;
    });
    return columns;
  }
  template <class Test>
  [[nodiscard]] Columns spare(const Layout& layout, const Test& test) const {
    Columns columns = spare(layout);
    std::erase_if(columns, std::not_fn(test));
    return columns;
  }
  [[nodiscard]] Meaning meaning(std::size_t column) const {
    return profile_.headings.meaning(column);
  }

  void take_as_asked(Layout& layout) const {
    const auto& given = options_.columns;
    if (given.size() != 2 && given.size() != 3) {
      throw UsageError(option("columns") + " takes SOURCE,TARGET or SOURCE,TARGET,WEIGHT");
    }
    const Ends ends = profile_.headings.implied(find_column(input_, sniffed_, given[0]),
                                                find_column(input_, sniffed_, given[1]));
    if (ends.source == ends.target)
      throw UsageError(option("columns") + " names one column as both source and target");
    layout.ends = headed()
                      ? ends
                      : Ends{ends.source, ends.target, layout.ends.direction, layout.ends.two_mode};
    layout.zero_may_be_edge = false;
    if (!layout.dynamic) layout.weight.reset();
    if (given.size() == 3) layout.weight = find_column(input_, sniffed_, given[2]);
    layout.time.reset();
    const Columns times =
        spare(layout, [&](std::size_t column) { return meaning(column) == Meaning::time; });
    if (times.size() == 1) layout.time = times[0];
  }

  Layout guess() const {
    check_shape(input_, profile_);
    if (unheaded_cells(sniffed_) == 1) ask_about_short_header(input_, sniffed_);
    const EndsGuess found = guess_ends(profile_, chosen_time_);
    if (found.doubt.empty()) refuse_lists_in_cells(input_, profile_, found.readings.front());
    std::vector<Offer> offers;
    for (const Ends& ends : found.readings) {
      Layout layout{.ends = ends};
      const Columns times = time_candidates(layout);
      if (!times.empty()) layout.time = times[0];
      const Columns weights = weight_candidates(layout);
      if (found.doubt.empty()) return settle(layout, times, weights);
      // An offer must not drop edges either.
      if (!weights.empty() && (meaning(weights[0]) == Meaning::weight ||
                               (weights.size() == 1 && !profile_[weights[0]].has_zero &&
                                (headed() || weights[0] > ends.target)))) {
        layout.weight = weights[0];
      }
      offers.push_back(offer_columns(sniffed_, layout));
    }
    ask(input_, sniffed_, found.doubt, offers);
  }

  // Four unheaded numbers are by convention source, target, weight and time. A constant fourth is
  // no evidence that the last two are swapped, so the third stays the weight, with a remark. The
  // REDD paper reads its e-mail network so, although those weights are times.
  [[nodiscard]] bool is_weight_by_position(const Layout& layout, std::size_t column) const {
    return !headed() && column == 2 && layout.ends.target == 1 && sniffed_.width() == 4 &&
           profile_[2].is_number() && profile_[3].is_number() && profile_[3].distinct() == 1;
  }

  // By heading, or else the only column of dates or Unix times.
  [[nodiscard]] Columns time_candidates(const Layout& layout) const {
    if (chosen_time_) return {*chosen_time_};
    Columns times =
        spare(layout, [&](std::size_t column) { return meaning(column) == Meaning::time; });
    if (!times.empty()) return times;
    times = spare(layout, [&](std::size_t column) {
      if (headed() && heading_key(sniffed_.header[column]) == "t")
        return profile_[column].is_number();
      const bool free =
          meaning(column) == Meaning::unknown || meaning(column) == Meaning::attribute;
      return free && profile_[column].is_time() && !is_weight_by_position(layout, column);
    });
    if (times.size() > 1) times.clear();
    // A year marks no event, so it counts only where a period is asked for.
    if (times.empty() && !(options_.since.empty() && options_.until.empty()))
      return profile_.headings.find("year");
    return times;
  }

  // By heading, or else the numbers that a narrow or unheaded table has beside its ends.
  [[nodiscard]] Columns weight_candidates(const Layout& layout) const {
    if (options_.build.unweighted) return {};
    const auto numeric = [&](std::size_t column) {
      const ColumnProfile& cells = profile_[column];
      return (cells.is_number() && (2 * cells.filled >= profile_.rows() || expects_weights())) ||
             cells.type == CellType::dictionary;
    };
    Columns weights = spare(layout, [&](std::size_t column) {
      if (headed() && heading_key(sniffed_.header[column]) == "weight") return true;
      return (meaning(column) == Meaning::weight || meaning(column) == Meaning::rating) &&
             numeric(column);
    });
    if (!weights.empty()) return weights;
    if (headed() && sniffed_.columns().size() > 3) {
      weights = spare(layout, [&](std::size_t column) {
        const ColumnProfile& cells = profile_[column];
        const bool positive = cells.least > 0 || (cells.type == CellType::real && cells.least == 0);
        return meaning(column) == Meaning::likely_weight && positive &&
               cells.filled == profile_.rows();
      });
      return weights.size() == 1 ? weights : Columns();
    }
    weights = spare(layout, [&](std::size_t column) {
      const bool open =
          meaning(column) == Meaning::unknown || meaning(column) == Meaning::likely_weight;
      // Without a header, a third column that most rows lack is still a weight that they lack.
      return open &&
             (numeric(column) || (!headed() && column == 2 && profile_[column].is_number())) &&
             (!profile_[column].is_time() || is_weight_by_position(layout, column)) &&
             !(column == 0 && sniffed_.counts_rows());
    });
    // By convention the weight follows the ends, unless it is a code and a measurement comes later.
    const auto real = [&](std::size_t column) {
      return profile_[column].type == CellType::real && !profile_[column].ascending;
    };
    if (weights.size() > 1 && weights[0] == 2 && layout.ends.target == 1 &&
        (profile_[2].type != CellType::integer || std::ranges::none_of(weights, real))) {
      weights.resize(1);
    }
    return weights;
  }

  // Asks, with an offer for each of `columns` in the `role`.
  [[noreturn]] void ask_which(Layout layout, std::optional<std::size_t> Layout::* role,
                              const Columns& columns, std::string_view what) const {
    std::vector<Offer> offers;
    for (const std::size_t column : columns) {
      layout.*role = column;
      if (role == &Layout::time || !profile_[column].has_zero ||
          meaning(column) == Meaning::weight) {
        offers.push_back(offer_columns(sniffed_, layout));
      }
    }
    layout.weight.reset();
    if (role == &Layout::weight)
      offers.insert(offers.begin() + std::min<std::ptrdiff_t>(std::ssize(offers), 2),
                    offer_columns(sniffed_, layout));
    ask(input_, sniffed_, fmt::format("{} could each be the {}", name_all(sniffed_, columns), what),
        offers);
  }

  [[nodiscard]] Layout settle(Layout layout, const Columns& times, const Columns& weights) const {
    if (weights.size() > 1) ask_which(layout, &Layout::weight, weights, "weight");
    if (!weights.empty()) layout.weight = weights[0];
    if (times.size() > 1) ask_which(layout, &Layout::time, times, "time");
    for (const std::size_t column : spare(layout)) {
      if (meaning(column) == Meaning::link_mark && profile_[column].yes_or_no)
        layout.link_mark = column;
    }
    if (!layout.weight || meaning(*layout.weight) == Meaning::weight || expects_weights())
      return layout;
    const ColumnProfile& cells = profile_[*layout.weight];
    layout.zero_may_be_edge = cells.type != CellType::dictionary;
    const Columns codes = profile_.headings.find("port zip zipcode postcode code status protocol");
    const bool may_be_code = headed() ? std::ranges::count(codes, *layout.weight) != 0
                                      : layout.weight != 2 && !spare(layout).empty();
    if (may_be_code && cells.type == CellType::integer) {
      ask(input_, sniffed_,
          sniffed_.column_name(*layout.weight) + " could be a weight, or an id or a code",
          {offer_columns(sniffed_, {.ends = layout.ends, .time = layout.time}),
           offer_columns(sniffed_, layout)});
    }
    const bool rising = cells.type == CellType::integer && cells.ascending &&
                        cells.distinct() >= 20 && !cells.is_time();
    if (meaning(*layout.weight) == Meaning::unknown && !layout.time &&
        (rising || cells.could_be_calendar())) {
      ask(input_, sniffed_, sniffed_.column_name(*layout.weight) + " could be a time or a weight",
          {offer_columns(sniffed_, {.ends = layout.ends, .time = layout.weight}),
           offer_columns(sniffed_, layout), offer_columns(sniffed_, {.ends = layout.ends})});
    }
    return layout;
  }

  // Lists of ratings, such as MovieLens's, have no header: user, item, stars and time.
  void hint_at_sides(Layout& layout) const {
    if (headed()) {
      if (profile_.headings.differ_in_kind(layout.ends))
        layout.sides_hint = SidesHint::different_headings;
      return;
    }
    layout.sides_hint = SidesHint::no_header;
    if (sniffed_.width() != 4 || layout.ends.source != 0 || layout.ends.target != 1) return;
    const ColumnProfile& stars = profile_[2];
    layout.ends.two_mode = sniffed_.dialect.doubled;
    if (stars.least >= 0.5 && stars.greatest <= 5 && stars.median >= 3 && stars.distinct() >= 3 &&
        profile_[3].is_time()) {
      layout.sides_hint = SidesHint::ratings;
    }
  }

  [[nodiscard]] std::optional<std::size_t> find_type_column() const {
    for (const std::size_t column : profile_.headings.find("type")) {
      const auto states = [](std::string_view cell) {
        return is_word(cell, "directed") || is_word(cell, "undirected");
      };
      if (std::ranges::any_of(profile_[column].values, states)) return column;
    }
    return std::nullopt;
  }

  void describe(Layout& layout) const {
    if (sniffed_.titles != 0)
      layout.remarks.push_back(counted(sniffed_.titles, "title row") + " skipped");
    const Ends& ends = layout.ends;
    if (headed() || layout.time || ends.source != 0 || ends.target != 1 ||
        layout.weight.value_or(2) != 2) {
      std::string roles = fmt::format("from {} to {}", sniffed_.column_name(ends.source),
                                      sniffed_.column_name(ends.target));
      if (layout.weight) roles += ", weight " + sniffed_.column_name(*layout.weight);
      if (layout.time) roles += ", time " + sniffed_.column_name(*layout.time);
      layout.remarks.push_back(roles);
    }
    if (layout.weight && options_.columns.empty() &&
        is_weight_by_position(layout, *layout.weight) && profile_[2].is_time()) {
      layout.remarks.push_back(
          fmt::format("the weights look like Unix times (see {})", option("time", "3")));
    }
    // Unknown words above text, or pandas' 0,1 above numbers, may yet be a header.
    if (!headed() && !sniffed_.header_is_known) {
      const TextRow& first = sniffed_.sample()[0];
      if (!is_numeric(first[ends.source]) ||
          (sniffed_.dialect.is_csv() && counts_from_zero(first.cells))) {
        layout.remarks.push_back(
            fmt::format("no header: {} is an edge",
                        in_quotes(fmt::format("{} {}", first[ends.source], first[ends.target]))));
      }
    }
    if (const Columns ignored = spare(layout); !ignored.empty())
      layout.remarks.push_back(name_all(sniffed_, ignored) + " ignored");
  }

  const Input& input_;
  const ReadOptions& options_;
  const Sniffed& sniffed_;
  Profile profile_;
  std::optional<std::size_t> chosen_time_;
};

}  // namespace

Layout find_layout(const Input& input, const Sniffed& sniffed) {
  return LayoutFinder(input, sniffed).find();
}

}  // namespace nodekin::io
