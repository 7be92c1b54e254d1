// Every value passes through here, from any front end, and is checked against its option's row.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "api/command.hpp"
#include "core/parsing.hpp"
#include "core/wording.hpp"

namespace nodekin {
namespace {

[[noreturn]] void refuse_value(const std::string& text, std::string_view wanted) {
  throw UsageError(fmt::format("expected {}, not {}", wanted, in_quotes(text)));
}

std::uint64_t parse_whole(const Option& row, const std::string& text) {
  const auto number = parse_number<std::uint64_t>(text);
  if (number && *number >= row.lowest && *number <= row.highest) return *number;
  refuse_value(text, row.highest == Option().highest
                         ? fmt::format("a whole number, {} or more", row.lowest)
                         : fmt::format("a whole number from {} to {}", row.lowest, row.highest));
}

double parse_real(const Option& row, const std::string& text) {
  const auto number = parse_number<double>(text);
  if (number && (row.may_be_infinite ? !std::isnan(*number) : std::isfinite(*number))) {
    return *number;
  }
  refuse_value(text, row.may_be_infinite ? "a number" : "a finite number");
}

std::uint64_t parse_size(const std::string& text) {
  std::string rest = lower_case(text);
  const auto strip = [&](char letter) {
    const bool found = rest.ends_with(letter);
    if (found) rest.pop_back();
    return found;
  };
  strip('b');
  const double base = strip('i') ? 1024 : 1000;
  const std::size_t prefix =
      rest.empty() ? std::string_view::npos : std::string_view("kmgt").find(rest.back());
  const double unit = prefix == std::string_view::npos ? 1 : std::pow(base, prefix + 1);
  if (unit > 1) rest.pop_back();
  strip(' ');
  const double bytes = parse_number<double>(rest).value_or(0) * unit;
  if (bytes >= 1 && bytes < 1e19) return static_cast<std::uint64_t>(bytes);
  refuse_value(text, "a size such as 500M, 1.5GB or 2GiB");
}

std::string parse_choice(const Texts& choices, const std::string& text) {
  std::string choice = lower_case(text);
  if (std::ranges::count(choices, choice) != 0) return choice;
  refuse_value(text, fmt::format("one of {}", fmt::join(choices, ", ")));
}

Texts checked_columns(Texts names) {
  if (names.size() == 2 || names.size() == 3) {
    if (std::ranges::count(names, "") == 0) return names;
  }
  refuse_value(fmt::format("{}", fmt::join(names, ",")), "SOURCE,TARGET[,WEIGHT]");
}

// A second column of the same name would be lost in JSON or a data frame, so repeats are dropped.
Texts measure_labels(const Texts& texts) {
  if (texts.empty()) throw UsageError("name at least one measure");
  Texts labels;
  for (const std::string& text : texts) {
    for (const Measure& parsed : parse_measures(text)) {
      if (std::ranges::count(labels, parsed.label) == 0) labels.push_back(parsed.label);
    }
  }
  return labels;
}

OptionValue from_texts(const Option& row, Texts texts) {
  if (row.type == OptionType::columns) return checked_columns(std::move(texts));
  if (row.type == OptionType::measures) return measure_labels(texts);
  if (std::ranges::count(texts, "") != 0) throw UsageError("the value is empty");
  return texts;
}

OptionValue from_text(const Option& row, const std::string& text) {
  switch (row.type) {
    case OptionType::flag:
      return parse_choice({"true", "false"}, text) == "true";
    case OptionType::whole:
      return parse_whole(row, text);
    case OptionType::size:
      return parse_size(text);
    case OptionType::real:
      return parse_real(row, text);
    case OptionType::measure:
      return parse_measure(text).label;
    case OptionType::columns:
      return from_texts(row, split_at(text, ','));
    case OptionType::texts:
    case OptionType::files:
    case OptionType::measures:
    case OptionType::node:
      return from_texts(row, {text});
    case OptionType::functions:
      refuse_value(text, "functions");
    default:
      if (text.empty()) throw UsageError("the value is empty");
      return row.choices.empty() ? text : parse_choice(row.choices, text);
  }
}

// Whether an option of this type may hold a value that is more than a number or a text.
bool may_hold(OptionType type, const OptionValue& value) {
  using enum OptionType;
  if (std::holds_alternative<Texts>(value)) {
    return type == texts || type == columns || type == files || type == measures || type == node;
  }
  if (std::holds_alternative<std::vector<Node>>(value)) return type == node || type == nodes;
  if (std::holds_alternative<std::vector<Pair>>(value)) return type == pairs || type == links;
  if (std::holds_alternative<std::vector<NodeLabel>>(value)) return type == labels;
  return type == (std::holds_alternative<std::vector<ScoreFunction>>(value) ? functions : graph);
}

// As a user would write it, if it is one number, flag or text.
std::optional<std::string> text_of(const OptionValue& value) {
  if (const auto* text = std::get_if<std::string>(&value)) return *text;
  if (const auto* flag = std::get_if<bool>(&value)) return fmt::to_string(*flag);
  if (const auto* real = std::get_if<double>(&value)) return fmt::to_string(*real);
  if (const auto* whole = std::get_if<std::uint64_t>(&value)) return fmt::to_string(*whole);
  return std::nullopt;
}

OptionValue checked_value(const Option& row, OptionValue value) {
  if (const auto text = text_of(value)) return from_text(row, *text);
  if (!may_hold(row.type, value)) throw UsageError("the value has the wrong type");
  if (auto* texts = std::get_if<Texts>(&value)) return from_texts(row, std::move(*texts));
  return value;
}

const Option& row_of(const Command& described, std::string_view name) {
  const Option* row = described.find(name);
  if (row != nullptr && row->name == name) return *row;
  throw UsageError(fmt::format("{} has no option {}", described.name, in_quotes(name)));
}

}  // namespace

std::string Option::default_text() const { return text_of(default_value).value_or(""); }

Request::Request(std::string_view command) {
  const auto found = std::ranges::find(commands(), command, &Command::name);
  if (found == commands().end()) throw UsageError("unknown command " + in_quotes(command));
  definition_ = static_cast<const CommandDefinition*>(*found);
}

const Command& Request::command() const { return *definition_; }

Request& Request::set(std::string_view option, OptionValue value) {
  const Option& row = row_of(command(), option);
  if (std::holds_alternative<std::monostate>(value)) {
    values_.erase(row.name);
    return *this;
  }
  try {
    values_[row.name] = std::make_shared<OptionValue>(checked_value(row, std::move(value)));
  } catch (UsageError& error) {
    error.locate(nodekin::option(option));
    throw;
  }
  return *this;
}

const OptionValue& Request::value(std::string_view option) const {
  const auto found = values_.find(option);
  return found != values_.end() ? *found->second : row_of(command(), option).default_value;
}

void Request::check() const {
  for (const Option& row : command().options) {
    if (row.required && !given(row.name)) {
      throw UsageError(fmt::format("{} is required ({})", option(row.name), row.help));
    }
    for (const std::string& other : row.excludes) {
      if (!given(row.name) || !given(other)) continue;
      throw UsageError(
          fmt::format("give either {} or {}, not both", option(other), option(row.name)));
    }
  }
  if (definition_->check) definition_->check(*this);
}

}  // namespace nodekin
