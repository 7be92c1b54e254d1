// Whether the two ends of an edge list are one kind of node, or two.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <mutex>

#include "io/delimited/whole_list.hpp"
#include "io/scanner.hpp"

namespace nodekin::io {
namespace {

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

// If the columns were numbered apart, chance would give some rows the same number twice, and others
// a greater number first, or last. That a list avoids one of these shows one kind of node.
bool avoids_what_chance_gives(const Parsed& parsed, const Context& context) {
  const Records& records = parsed.records;
  std::vector<std::array<std::uint32_t, 2>> degrees(parsed.ids.size());
  std::size_t loops = 0;
  std::size_t descents = 0;
  for_each_record(records, context, [&](std::size_t record) {
    ++degrees[records.sources[record]][0];
    ++degrees[records.targets[record]][1];
    loops += records.sources[record] == records.targets[record] ? 1 : 0;
    descents += records.sources[record] > records.targets[record] ? 1 : 0;
  });
  if (loops != 0) return false;
  const auto rows = static_cast<double>(records.sources.size());
  double expected_loops = 0;
  double expected_descents = 0;
  double lower_targets = 0;  // As a share of the rows.
  std::size_t both = 0;
  for (const auto [out, in] : degrees) {
    expected_loops += out * (in / rows);
    expected_descents += out * lower_targets;
    lower_targets += in / rows;
    both += out != 0 && in != 0 ? 1 : 0;
  }
  // Less evidence is needed if nearly all ids are in both columns.
  const double enough = 4 * both > 3 * degrees.size() ? 2 : 5;
  return expected_loops >= enough || (descents == 0 && expected_descents >= enough) ||
         (descents == records.sources.size() &&
          rows - expected_descents - expected_loops >= enough);
}

}  // namespace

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
  if (layout.sides_hint == SidesHint::ratings && avoids_what_chance_gives(parsed, input.context))
    return false;
  if (disjoint)
    parsed.remarks.push_back(
        fmt::format("no name is in both columns (see {})", option("two-mode")));
  if (disjoint || !has_integer_ids(parsed)) return false;
  ask(input, sniffed,
      fmt::format("it is not clear whether a number means the same node in {} and in {}",
                  sniffed.column_name(layout.ends.source), sniffed.column_name(layout.ends.target)),
      {option("two-mode"), option("one-mode")});
}

}  // namespace nodekin::io
