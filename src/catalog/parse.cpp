// From `name[:key=value]...` to a measure with checked settings.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "catalog/catalog.hpp"
#include "core/parsing.hpp"
#include "core/wording.hpp"
#include "nodekin/error.hpp"
#include "nodekin/measure.hpp"

namespace nodekin {
namespace {

constexpr std::size_t most_measures = 1000;

std::string without_spaces(std::string_view text) {
  std::string rest(text);
  std::erase(rest, ' ');
  return rest;
}

Measure find_measure(std::string_view given) {
  std::string name = lower_case(given);
  std::erase(name, '-');
  if (name.empty())
    throw UsageError("a measure's name is empty; " + command("measures") + " lists them");
  if (const std::optional<Measure> known = measure_named(name)) return *known;
  const std::vector<Measure> measures = all_measures();
  const Measure& nearest = *std::ranges::min_element(
      measures, {}, [&](const Measure& measure) { return edit_distance(name, measure.label); });
  throw UsageError(fmt::format("unknown measure {}; did you mean '{}'? {} lists them",
                               in_quotes(given), nearest.label, command("measures")));
}

const Parameter& find_parameter(const MeasureInfo& info, const std::string& name) {
  std::vector<std::string> names;
  for (const Parameter& parameter : info.parameters) {
    if (parameter.name == name) return parameter;
    names.push_back(parameter.name);
  }
  throw UsageError(fmt::format("{} has no parameter {}; it takes {}", info.name, in_quotes(name),
                               names.empty() ? "none" : fmt::to_string(fmt::join(names, ", "))));
}

std::string range_in_words(const Parameter& parameter, bool closed) {
  if (std::isinf(parameter.highest)) {
    return fmt::format("{} {}", closed ? "of at least" : "above", parameter.lowest);
  }
  return closed ? fmt::format("from {} to {}", parameter.lowest, parameter.highest)
                : fmt::format("above {} and below {}", parameter.lowest, parameter.highest);
}

Value parse_value(const MeasureInfo& info, const Parameter& parameter, const std::string& text) {
  const auto refusal = [&](const std::string& wanted) {
    return UsageError(fmt::format("{}'s parameter {} must be {}, not {}", info.name, parameter.name,
                                  wanted, in_quotes(text)));
  };
  const auto within = [&](double number, bool closed) {
    return std::isfinite(number) &&
           (closed ? number >= parameter.lowest && number <= parameter.highest
                   : number > parameter.lowest && number < parameter.highest);
  };
  if (!parameter.choices.empty()) {
    if (std::ranges::count(parameter.choices, text) != 0) return text;
    throw refusal(fmt::format("one of {}", fmt::join(parameter.choices, ", ")));
  }
  if (std::holds_alternative<bool>(parameter.default_value)) {
    if (text == "true" || text == "yes" || text == "1") return true;
    if (text == "false" || text == "no" || text == "0") return false;
    throw refusal("true or false");
  }
  if (std::holds_alternative<std::int64_t>(parameter.default_value)) {
    const auto number = parse_number<std::int64_t>(text);
    if (number && within(static_cast<double>(*number), true)) return *number;
    throw refusal("a whole number " + range_in_words(parameter, true));
  }
  if (text == "auto" && std::holds_alternative<std::monostate>(parameter.default_value)) return {};
  const auto number = parse_number<double>(text);
  if (number && within(*number, parameter.closed)) return *number;
  throw refusal("a number " + range_in_words(parameter, parameter.closed));
}

// Appends the measures that `text` stands for, expanding its first range and then the others.
void expand(const std::string& text, std::vector<Measure>& measures) {
  const std::size_t dots = text.find("..");
  const std::size_t equals = text.rfind('=', dots);
  if (dots == std::string::npos || equals == std::string::npos) {
    if (measures.size() == most_measures) {
      throw UsageError(
          fmt::format("at most {} can be given at once", counted(most_measures, "measure")));
    }
    measures.push_back(parse_measure(text));
    return;
  }
  const std::size_t end = std::min(text.find(':', dots), text.size());
  const auto first = parse_number<std::uint32_t>(text.substr(equals + 1, dots - equals - 1));
  const auto last = parse_number<std::uint32_t>(text.substr(dots + 2, end - dots - 2));
  if (!first || !last || *first > *last) {
    throw UsageError(fmt::format(
        "the range in {} must run upwards over whole numbers, as in redd:d=2..7", in_quotes(text)));
  }
  for (std::uint64_t number = *first; number <= *last; ++number) {
    expand(fmt::format("{}{}{}", text.substr(0, equals + 1), number, text.substr(end)), measures);
  }
}

}  // namespace

Measure parse_measure(std::string_view text) {
  if (text.find(',') != std::string_view::npos || text.find("..") != std::string_view::npos) {
    throw UsageError(fmt::format(
        "{} names several measures, but this takes one; score and evaluate take several",
        in_quotes(text)));
  }
  const std::vector<std::string> parts = split_at(without_spaces(text), ':');
  Measure measure = find_measure(parts[0]);
  measure.label = fmt::to_string(fmt::join(parts, ":"));
  std::vector<std::string> given;
  for (std::size_t index = 1; index < parts.size(); ++index) {
    const std::vector<std::string> sides = split_at(lower_case(parts[index]), '=');
    if (sides.size() != 2) {
      throw UsageError(
          fmt::format("{} in {} is not key=value", in_quotes(parts[index]), in_quotes(text)));
    }
    if (std::ranges::count(given, sides[0]) != 0) {
      throw UsageError(fmt::format("{} sets {} twice", in_quotes(text), sides[0]));
    }
    given.push_back(sides[0]);
    const Parameter& parameter = find_parameter(measure.info(), sides[0]);
    measure.settings.values[parameter.name] = parse_value(measure.info(), parameter, sides[1]);
  }
  return measure;
}

std::vector<Measure> parse_measures(std::string_view text) {
  std::vector<Measure> measures;
  for (const std::string& part : split_at(without_spaces(text), ',')) expand(part, measures);
  for (const Measure& measure : measures) {
    if (std::ranges::count(measures, measure.label, &Measure::label) > 1) {
      throw UsageError(fmt::format("the measure {} is given twice", in_quotes(measure.label)));
    }
  }
  return measures;
}

}  // namespace nodekin
