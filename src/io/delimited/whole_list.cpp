#include "io/delimited/whole_list.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <mutex>
#include <numeric>
#include <tuple>
#include <utility>

#include "core/parallel.hpp"
#include "core/wording.hpp"
#include "graph/assemble.hpp"
#include "io/delimited/column_names.hpp"
#include "io/naming.hpp"
#include "io/scanner.hpp"

namespace nodekin::io {
namespace {

constexpr std::size_t records_per_step = std::size_t{1} << 18U;

template <class Body>
void for_each_record(const Records& records, const Context& context, const Body& body) {
  parallel_each(serial(context), records.sources.size(), records_per_step, body);
}

// Unknown words above text are a header if they are odd ones out: neither comes again, although
// nearly every other row meets another, and they do not look like the names below.
void ask_about_header(const Input& input, const Sniffed& sniffed, const Layout& layout,
                      const Parsed& parsed) {
  const Records& records = parsed.records;
  if (sniffed.header_is_known || !sniffed.header.empty() || records.sources.size() < 3) return;
  const auto sample = sniffed.sample();
  const TextRow& first = sample[0];
  const std::size_t source = layout.ends.source;
  const std::size_t target = layout.ends.target;
  const auto has_digit = [](std::string_view cell) { return std::ranges::any_of(cell, is_digit); };
  const auto as_long = [&](const TextRow& row) {
    return row[source].size() == first[source].size() && row[target].size() == first[target].size();
  };
  if (std::ranges::any_of(first.cells, is_numeric) || has_digit(first[source]) ||
      has_digit(first[target]) || std::ranges::all_of(sample, as_long) ||
      parsed.ids[records.sources[0]] != first[source] || comes_again(first, sample.subspan(1))) {
    return;
  }
  Buffer<std::uint32_t> degrees(parsed.ids.size(), 0);
  for_each_record(records, input.context, [&](std::size_t record) {
    ++degrees[records.sources[record]];
    ++degrees[records.targets[record]];
  });
  const auto is_lone = [&](std::size_t record) {
    return degrees[records.sources[record]] + degrees[records.targets[record]] == 2;
  };
  if (!is_lone(0)) return;
  std::size_t lone = 0;
  for_each_record(records, input.context,
                  [&](std::size_t record) { lone += is_lone(record) ? 1 : 0; });
  if (5 * (lone - 1) > records.sources.size()) return;
  ask(input, sniffed, "the first row could be a header or an edge, as its names do not come again",
      {option("header"), option("no-header")});
}

// Whole numbers with zeros among them may be codes, ratings or times, and 0 then marks an edge.
void ask_about_zeros(const Input& input, const Sniffed& sniffed, const Layout& layout,
                     const Records& records) {
  const Buffer<double>& weights = records.weights;
  if (!layout.zero_may_be_edge || std::ranges::find(weights, 0) == weights.end() ||
      std::ranges::any_of(weights, [](double weight) { return weight != std::floor(weight); })) {
    return;
  }
  std::uint64_t zeros = 0;
  for_each_record(records, input.context, [&](std::size_t record) {
    zeros += weights[record] == 0 && records.sources[record] != records.targets[record] ? 1 : 0;
  });
  // In a short list, it takes a repeat to make 0 look like a code.
  if (zeros == 0 || weights.size() < (zeros == 1 ? 10 : 4)) return;
  std::vector<Offer> offers{offer_columns(sniffed, {.ends = layout.ends, .time = layout.time}),
                            offer_columns(sniffed, layout)};
  if (!layout.time && std::ranges::is_sorted(weights)) {
    offers.insert(offers.begin() + 1,
                  offer_columns(sniffed, {.ends = layout.ends, .time = layout.weight}));
  }
  ask(input, sniffed,
      fmt::format("{} may not be a weight; as one, it would drop {} with 0",
                  sniffed.column_name(*layout.weight), counted(zeros, "row")),
      offers);
}

void ask_about_marks(const Input& input, const Sniffed& sniffed, const Layout& layout,
                     const RowCounts& counts) {
  if (counts.marked_no + counts.marked_minus == 0) return;
  std::vector<Offer> offers{offer_columns(sniffed, layout)};
  if (!input.options.build.unweighted) {
    Offer links = offer_columns(
        sniffed, {.ends = layout.ends, .weight = layout.link_mark, .time = layout.time});
    if (counts.marked_minus != 0) links.append(" ").append(option("negative", "skip"));
    offers.insert(offers.begin(), links);
  }
  ask(input, sniffed,
      fmt::format("{} may mark {} as no link. As the weight, it leaves them out",
                  sniffed.column_name(*layout.link_mark),
                  counted(counts.marked_no + counts.marked_minus, "row")),
      offers);
}

// How many nodes are sources, targets, and both.
struct SideCounts {
  std::size_t sources = 0;
  std::size_t targets = 0;
  std::size_t both = 0;
};

SideCounts count_sides(const Parsed& parsed, const Context& context) {
  Buffer<std::uint8_t> seen(parsed.ids.size(), 0);
  for_each_record(parsed.records, context, [&](std::size_t record) {
    seen[parsed.records.sources[record]] |= 1U;
    seen[parsed.records.targets[record]] |= 2U;
  });
  const auto both = static_cast<std::size_t>(std::ranges::count(seen, 3));
  return {both + std::ranges::count(seen, 1), both + std::ranges::count(seen, 2), both};
}

bool has_integer_ids(const Parsed& parsed) {
  return std::ranges::all_of(parsed.ids.bytes, is_digit);
}

// Users and items are often numbered apart, both from the same start. Each column then uses up its
// own range, the ranges differ, and some user meets the item of the same number.
bool is_numbered_by_side(const Parsed& parsed, const Context& context) {
  const Records& records = parsed.records;
  std::array<Node, 2> last{};
  bool loops = false;
  std::mutex mutex;
  parallel_for(context, records.sources.size(), records_per_step, [&](Chunk chunk) {
    Node source = 0;
    Node target = 0;
    Node loop = 0;
    for (std::size_t record = chunk.begin; record < chunk.end; ++record) {
      source = std::max(source, records.sources[record]);
      target = std::max(target, records.targets[record]);
      loop |= static_cast<Node>(records.sources[record] == records.targets[record]);
    }
    const std::scoped_lock lock(mutex);
    last = {std::max(last[0], source), std::max(last[1], target)};
    loops = loops || loop != 0;
  });
  const auto [fewer, more] = std::minmax(last[0], last[1]);
  if (!loops || fewer < 10 || more < 1.1 * fewer || !has_integer_ids(parsed)) return false;
  const SideCounts sides = count_sides(parsed, context);
  // A part of such a list, as one kept for training, lacks a few.
  return static_cast<double>(sides.sources) > 0.9 * last[0] &&
         static_cast<double>(sides.targets) > 0.9 * last[1];
}

// If the columns were numbered apart, chance would give some rows the same number twice. That none
// has is evidence of one kind of node. Less of it is needed if nearly all ids are in both columns.
bool avoids_loops(const Parsed& parsed, const Context& context) {
  const Records& records = parsed.records;
  std::vector<std::array<std::uint32_t, 2>> degrees(parsed.ids.size());
  bool loops = false;
  for_each_record(records, context, [&](std::size_t record) {
    ++degrees[records.sources[record]][0];
    ++degrees[records.targets[record]][1];
    loops = loops || records.sources[record] == records.targets[record];
  });
  double expected = 0;
  std::size_t both = 0;
  for (const auto [out, in] : degrees) {
    expected += static_cast<double>(out) * in / static_cast<double>(records.sources.size());
    both += out != 0 && in != 0 ? 1 : 0;
  }
  return !loops && expected >= (4 * both > 3 * degrees.size() ? 2 : 5);
}

bool is_two_mode(const Input& input, const Sniffed& sniffed, const Layout& layout, Parsed& parsed) {
  const ReadOptions& options = input.options;
  if (options.two_mode == true && !layout.ends.two_mode && options.columns.empty() &&
      !has_integer_ids(parsed) && 2 * count_sides(parsed, input.context).both > parsed.ids.size()) {
    ask(input, sniffed,
        fmt::format(
            "most names are on both sides, so the rows may give their ends in either order. Put "
            "one kind of node in each column; if they are so, state them with {}",
            option("columns")),
        {option("one-mode")});
  }
  if (options.two_mode || layout.ends.two_mode || layout.sides_hint == SidesHint::none) {
    return options.two_mode.value_or(layout.ends.two_mode);
  }
  const bool by_side = is_numbered_by_side(parsed, input.context);
  if (layout.sides_hint == SidesHint::no_header && !by_side) return false;
  const bool disjoint = !by_side && count_sides(parsed, input.context).both == 0;
  if (layout.sides_hint == SidesHint::ratings && (by_side || disjoint)) return true;
  if (layout.sides_hint == SidesHint::ratings && avoids_loops(parsed, input.context)) return false;
  if (disjoint)
    parsed.remarks.push_back(
        fmt::format("no name is in both columns (see {})", option("two-mode")));
  if (disjoint || !has_integer_ids(parsed)) return false;
  ask(input, sniffed,
      fmt::format("it is not clear whether a number means the same node in {} and in {}",
                  sniffed.column_name(layout.ends.source), sniffed.column_name(layout.ends.target)),
      {option("two-mode"), option("one-mode")});
}

// The builder looks for a reciprocal pair among the rows that it keeps. A row that it will drop for
// its weight is evidence too, so a list with such rows is searched here.
void direct_if_reciprocal(const Input& input, Parsed& parsed) {
  const BuildOptions& options = input.options.build;
  Records& records = parsed.records;
  if (records.direction != Direction::unstated || options.direction != Direction::unstated) return;
  parsed.directed_if_reciprocal = std::ranges::none_of(records.weights, [&](double weight) {
    return weight == 0 || (weight < 0 && options.negative == Negative::skip);
  });
  if (!parsed.directed_if_reciprocal &&
      !assemble_unless_reciprocal(static_cast<Node>(parsed.ids.size()), records,
                                  Duplicates::automatic, input.context)) {
    records.direction = Direction::directed;
    records.undirected_if_mirrored = true;
  }
}

// KONECT's dynamic networks: an edge exists if its last event adds it.
void replay_events(Records& records, const Context& context) {
  const bool directed = records.direction == Direction::directed;
  const auto pair_of = [&](std::size_t record) {
    const Node source = records.sources[record];
    const Node target = records.targets[record];
    return directed || source < target ? std::pair(source, target) : std::pair(target, source);
  };
  const auto time_of = [&](std::size_t record) {
    return records.times.empty() || std::isnan(records.times[record]) ? 0 : records.times[record];
  };
  Buffer<std::uint32_t> order(records.sources.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](std::uint32_t record) {
    check_stop(context);
    return std::tuple(pair_of(record), time_of(record), record);
  });
  Records kept{.direction = records.direction};
  for (std::size_t place = 0; place < order.size(); ++place) {
    const std::size_t record = order[place];
    const bool last = place + 1 == order.size() || pair_of(order[place + 1]) != pair_of(record);
    if (!last || records.weights[record] <= 0) continue;
    kept.sources.push_back(records.sources[record]);
    kept.targets.push_back(records.targets[record]);
    if (!records.times.empty()) kept.times.push_back(records.times[record]);
  }
  records = std::move(kept);
}

void remark_on_rows(const Input& input, const Layout& layout, const RowCounts& counts,
                    Parsed& parsed) {
  const std::uint64_t rows =
      parsed.records.sources.size() + counts.unweighted + counts.undated + counts.outside;
  if (rows < layout.promised_rows.value_or(0)) {
    input.fail(
        fmt::format("its size line promises {}, but it has {}. If it is cut short, get it again; "
                    "otherwise remove that line",
                    counted(*layout.promised_rows, "row"), fmt::group_digits(rows)));
  }
  if (parsed.records.sources.empty() && counts.undated + counts.outside != 0) {
    input.fail(counts.outside != 0 ? "no row falls in that period"
                                   : "no row has a time that can be read");
  }
  parsed.skipped = counts.unweighted;
  const auto mention = [&](std::uint64_t count, std::string_view what, std::string_view rest) {
    if (count != 0) parsed.remarks.push_back(fmt::format("{} {}", counted(count, what), rest));
  };
  mention(counts.comments, "comment", "among the rows skipped");
  mention(counts.repeated_headers, "repeated header", "skipped");
  mention(counts.undated, "row", "without a time skipped");
  mention(counts.outside, "row", "outside the period left out");
  if (std::ranges::any_of(parsed.records.times, [](double time) { return std::isnan(time); })) {
    parsed.remarks.push_back(
        fmt::format("times not kept, as some are not numbers or dates like 2024-01-31 (see {})",
                    option("missing-time", "skip")));
  }
}

}  // namespace

Parsed settle_edge_list(const Input& input, const Sniffed& sniffed, const Layout& layout,
                        EdgeRows rows) {
  Parsed& parsed = rows.parsed;
  Records& records = parsed.records;
  parsed.remarks = layout.remarks;
  remark_on_rows(input, layout, rows.counts, parsed);
  ask_about_header(input, sniffed, layout, parsed);
  ask_about_zeros(input, sniffed, layout, records);
  ask_about_marks(input, sniffed, layout, rows.counts);
  const bool two_mode = is_two_mode(input, sniffed, layout, parsed);

  records.direction = layout.ends.direction;
  records.undirected_if_mirrored = layout.undirected_if_mirrored;
  state_direction(input, parsed, rows.directions);
  if (two_mode) split_sides(parsed, input.context);
  if (layout.ends.directed_if_reciprocal) direct_if_reciprocal(input, parsed);
  if (layout.dynamic && !records.weights.empty()) {
    replay_events(records, input.context);
    parsed.remarks.emplace_back("additions and removals replayed");
  }
  if (std::max(layout.ends.source, layout.ends.target) < sniffed.header.size()) {
    records.headings = {std::string(sniffed.header[layout.ends.source]),
                        std::string(sniffed.header[layout.ends.target])};
  }
  return std::move(parsed);
}

}  // namespace nodekin::io
