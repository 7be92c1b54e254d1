// Symmetry is checked without a transpose: the hashes of the entries above the diagonal and of
// those below it must have the same sum.
#include "nodekin/soundness.hpp"

#include <algorithm>
#include <atomic>
#include <bit>
#include <cmath>

#include "core/parallel.hpp"
#include "core/random.hpp"
#include "io/limits.hpp"
#include "io/naming.hpp"

namespace nodekin {
namespace {

bool are_offsets(const Buffer<std::uint64_t>& offsets, std::size_t rows, std::size_t entries) {
  return offsets.size() == rows + 1 && offsets.front() == 0 && offsets.back() == entries &&
         std::ranges::is_sorted(offsets);
}

bool are_texts(const Names& texts, std::size_t count) {
  if (!are_offsets(texts.offsets, count, texts.bytes.size())) return false;
  for (std::size_t index = 0; index < count; ++index) {
    if (!io::is_utf8(texts[index])) return false;
  }
  return true;
}

// None, or so many finite ones.
bool are_optional_numbers(const Buffer<double>& numbers, std::size_t count) {
  return (numbers.empty() || numbers.size() == count) &&
         std::ranges::all_of(numbers, [](double number) { return std::isfinite(number); });
}

bool has_sound_nodes(const NodeSet& nodes, std::size_t count, const Context& context) {
  const auto is_full = [&](const Attribute& attribute) {
    const auto* texts = std::get_if<Names>(&attribute.values);
    return texts != nullptr ? are_texts(*texts, count)
                            : std::get<Buffer<double>>(attribute.values).size() == count;
  };
  return are_texts(nodes.names, count) &&
         (are_texts(nodes.aliases, 0) || are_texts(nodes.aliases, count)) &&
         (nodes.sides.empty() || nodes.sides.size() == count) &&
         std::ranges::all_of(nodes.sides, [](std::uint8_t side) { return side < 2; }) &&
         std::ranges::all_of(nodes.attributes, is_full) &&
         !io::first_unfit(nodes.names, context, nodes.sides);
}

bool has_sound_rows(const Adjacency& rows, const NodeSet& nodes, bool symmetric,
                    const Context& context) {
  const std::size_t count = nodes.names.size();
  if (!are_offsets(rows.offsets, count, rows.targets.size()) ||
      !are_optional_numbers(rows.weights, rows.targets.size())) {
    return false;
  }
  std::atomic<bool> sound = true;
  std::atomic<std::uint64_t> balance = 0;
  parallel_for(context, count, 4096, [&](Chunk chunk) {
    std::uint64_t sum = 0;
    for (std::uint64_t source = chunk.begin; source < chunk.end; ++source) {
      for (Offset entry = rows.offsets[source]; entry < rows.offsets[source + 1]; ++entry) {
        const std::uint64_t target = rows.targets[entry];
        if (target >= count || target == source ||
            (entry > rows.offsets[source] && target <= rows.targets[entry - 1]) ||
            (!nodes.sides.empty() && nodes.sides[source] == nodes.sides[target])) {
          sound = false;
          return;
        }
        const std::uint64_t pair = (std::min(source, target) << 32U) | std::max(source, target);
        const std::uint64_t hash =
            mix_bits(mix_bits(pair) ^ std::bit_cast<std::uint64_t>(rows.weight(entry)));
        sum += source < target ? hash : -hash;
      }
    }
    balance += sum;
  });
  return sound && (!symmetric || balance == 0);
}

bool has_sound_report(const Graph& graph, const Context& context) {
  const BuildReport& report = graph.build_report();
  const Records& events = report.events;
  const std::size_t count = events.sources.size();
  const auto is_node = [&](Node node) { return node < graph.nodes(); };
  const bool has_negative =
      std::ranges::any_of(graph.out().weights, [](double w) { return w < 0; });
  return (are_offsets(report.too_light.offsets, 0, report.too_light.targets.size()) ||
          has_sound_rows(report.too_light, graph.node_set(), false, context)) &&
         events.targets.size() == count && events.times.size() == count &&
         are_optional_numbers(events.times, count) && are_optional_numbers(events.weights, count) &&
         std::ranges::all_of(events.sources, is_node) &&
         std::ranges::all_of(events.targets, is_node) &&
         (!has_negative || report.negative_weights != 0) &&
         std::max(events.direction, report.options.direction) <= Direction::undirected &&
         report.options.duplicates <= Duplicates::count && report.options.negative <= Negative::abs;
}

}  // namespace

bool is_sound(const Graph& graph, const Context& context) {
  const std::size_t count = graph.out().offsets.size() - 1;
  return count <= io::limits::nodes && has_sound_nodes(graph.node_set(), count, context) &&
         has_sound_rows(graph.out(), graph.node_set(), !graph.directed(), context) &&
         has_sound_report(graph, context);
}

}  // namespace nodekin
