#include "io/parsed.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <functional>

#include "core/memory.hpp"
#include "core/parallel.hpp"
#include "core/wording.hpp"
#include "io/limits.hpp"
#include "io/scanner.hpp"

namespace nodekin::io {

std::string Input::extension() const {
  std::filesystem::path path = lower_case(name);
  for (const char* suffix : {".gz", ".bz2", ".xz", ".zst"}) {
    if (path.extension() == suffix) path.replace_extension();
  }
  return path.has_extension() ? path.extension().string().substr(1) : "";
}

std::uint64_t Input::line_of(std::string_view place) const {
  std::uint64_t line = 1;
  char previous = 0;
  for (const char letter : text.substr(0, place.data() - text.data())) {
    line += letter == '\r' || (letter == '\n' && previous != '\r') ? 1 : 0;
    previous = letter;
  }
  return line;
}

std::string Input::where(std::string_view place) const {
  const auto offset = static_cast<std::size_t>(place.data() - text.data());
  const auto next = std::ranges::upper_bound(parts, offset, {}, &TextPart::offset);
  const TextPart part = next == parts.begin() ? TextPart{name} : *(next - 1);
  const Input own{text.substr(part.offset), {}, options, context};
  return fmt::format("{}:{}", printable(part.name), part.line - 1 + own.line_of(place));
}

void Input::fail(std::string_view message, Code code) const {
  throw Error({code, fmt::format("{}: {}", printable(name), message)});
}

void Input::fail(std::string_view place, std::string_view message, Code code) const {
  const std::less<> before;
  if (text.empty() || before(place.data(), text.data()) ||
      before(text.data() + text.size(), place.data())) {
    fail(message, code);
  }
  throw Error({code, fmt::format("{}: {}", where(place), message)});
}

void Input::require_size(std::string_view place, std::uint64_t nodes, std::uint64_t records) const {
  if (nodes > limits::nodes) {
    fail(place, fmt::format("{} are more than the limit of {}", counted(nodes, "node"),
                            counted(limits::nodes, "node")));
  }
  if (records > limits::records) {
    fail(place, fmt::format("{} are more than the limit of {}", counted(records, "edge"),
                            counted(limits::records, "edge")));
  }
  require_memory(context,
                 static_cast<double>(text.size()) + (48 * static_cast<double>(nodes)) +
                     (16 * static_cast<double>(records)),
                 fmt::format("{}: a graph of {} and {}", printable(name), counted(nodes, "node"),
                             counted(records, "edge")));
}

std::optional<double> Input::weight(std::string_view cell, std::string_view place) const {
  if (options.build.unweighted) return 1;
  const auto number = to_number(trimmed(cell));
  if (number || options.skip_missing_weights) return number;
  fail(place,
       fmt::format("{}; {} leaves such edges out, and {} ignores weights",
                   trimmed(cell).empty()
                       ? "the weight is missing"
                       : fmt::format("the weight {} is not a finite number", in_quotes(cell)),
                   option("missing-weight", "skip"), option("unweighted")));
}

void Parsed::add(Node source, Node target) {
  records.sources.push_back(source);
  records.targets.push_back(target);
  if (!records.weights.empty()) records.weights.push_back(1);
}

void Parsed::add(Node source, Node target, std::optional<double> weight) {
  if (!weight) {
    ++skipped;
    return;
  }
  if (records.weights.empty()) records.weights.assign(records.sources.size(), 1);
  records.sources.push_back(source);
  records.targets.push_back(target);
  records.weights.push_back(*weight);
}

void Parsed::set_sides(std::size_t left) {
  sides.assign(left, 0);
  sides.resize(ids.size(), 1);
}

void add_reverse(Records& records, std::size_t record, double sign) {
  const Node source = records.sources[record];
  const Node target = records.targets[record];
  if (source == target) return;
  records.sources.push_back(target);
  records.targets.push_back(source);
  if (!records.weights.empty()) records.weights.push_back(sign * records.weights[record]);
  if (!records.times.empty()) records.times.push_back(records.times[record]);
}

void state_direction(const Input& input, Parsed& parsed, std::span<const Direction> each) {
  if (each.empty()) return;
  if (std::ranges::find(each, Direction::directed) == each.end()) {
    parsed.records.direction = each.front();
    return;
  }
  parsed.records.direction = Direction::directed;
  const auto edges = std::ranges::count(each, Direction::undirected);
  if (edges == 0 || input.options.build.direction == Direction::undirected) return;
  for (std::size_t record = 0; record < each.size(); ++record) {
    if (each[record] == Direction::undirected) add_reverse(parsed.records, record);
  }
  parsed.remarks.push_back(counted(edges, "undirected edge") + " read as arcs both ways");
}

Names numbered_names(std::uint64_t count, const Context& context) {
  Names names;
  names.offsets.reserve(count + 1);
  names.bytes.reserve(count * fmt::format_int(count).size());
  parallel_each(serial(context), count, 1U << 16U, [&](std::uint64_t index) {
    const fmt::format_int digits(index + 1);
    names.push_back({digits.data(), digits.size()});
  });
  return names;
}

}  // namespace nodekin::io
