#include "io/delimited/whole_list.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <tuple>
#include <unordered_set>
#include <utility>

#include "core/parallel.hpp"
#include "core/wording.hpp"
#include "graph/assemble.hpp"
#include "io/delimited/column_names.hpp"
#include "io/delimited/odd_names.hpp"
#include "io/delimited/period.hpp"
#include "io/naming.hpp"
#include "io/scanner.hpp"

namespace nodekin::io {
namespace {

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

// Looks at one pair of nodes in 32 among the first rows, which is mostly enough for a directed
// list.
bool samples_reciprocal_pair(const Records& records) {
  const std::size_t count = std::min(records.sources.size(), std::size_t{1} << 17U);
  std::unordered_set<std::uint64_t> seen;
  for (std::size_t record = 0; record < count; ++record) {
    const std::uint64_t source = records.sources[record];
    const std::uint64_t target = records.targets[record];
    if ((source + target) % 32 != 1) continue;
    if (seen.contains((target << 32U) | source)) return true;
    seen.insert((source << 32U) | target);
  }
  return false;
}

// The builder looks for a reciprocal pair among the rows that it keeps, but must start again if it
// finds one. A row that it drops for its weight is evidence too, so a list with any is searched
// here.
void direct_if_reciprocal(const Input& input, Parsed& parsed) {
  const BuildOptions& options = input.options.build;
  Records& records = parsed.records;
  if (records.direction != Direction::unstated || options.direction != Direction::unstated) return;
  const auto is_dropped = [&](double weight) {
    return weight == 0 || (weight < 0 && options.negative == Negative::skip);
  };
  parsed.directed_if_reciprocal = true;
  if (samples_reciprocal_pair(records) ||
      (std::ranges::any_of(records.weights, is_dropped) &&
       !assemble_unless_reciprocal(static_cast<Node>(parsed.ids.size()), records,
                                   Duplicates::automatic, input.context))) {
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
  const std::uint64_t rows = parsed.records.sources.size() + counts.left_out();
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
  if (rows != 0 && rows == counts.endless) input.fail("no row has two ends");
  parsed.skipped = counts.unweighted;
  const auto mention = [&](std::uint64_t count, std::string_view what, std::string_view rest) {
    if (count != 0) parsed.remarks.push_back(fmt::format("{} {}", counted(count, what), rest));
  };
  mention(counts.comments, "comment", "among the rows skipped");
  mention(counts.repeated_headers, "repeated header", "skipped");
  mention(counts.endless, "row", "without an end skipped");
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
  parsed.remarks.insert(parsed.remarks.begin(), layout.remarks.begin(), layout.remarks.end());
  remark_on_rows(input, layout, rows.counts, parsed);
  if (rows.counts.outside == 0) require_period_in_unit(input, layout, records.times);
  ask_about_header(input, sniffed, layout, parsed);
  ask_about_missing_nodes(input, sniffed, parsed);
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
