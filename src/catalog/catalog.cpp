#include "catalog/catalog.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>

#include "measures/with_defaults.hpp"

namespace nodekin {

namespace measures {
#define NODEKIN_MEASURE(name) Definition name();
#include "catalog/measures.def"
#undef NODEKIN_MEASURE
}  // namespace measures

namespace {

Definition completed(Definition definition) {
  definition.info.crosses_sides = definition.reach(with_defaults(definition).settings).across;
  return definition;
}

const std::vector<Definition>& definitions() {
  static const std::vector<Definition> table{
#define NODEKIN_MEASURE(name) completed(measures::name()),
#include "catalog/measures.def"
#undef NODEKIN_MEASURE
  };
  return table;
}

std::string describe(const Parameter& parameter) {
  if (!parameter.choices.empty()) {
    // The default leads.
    const auto& default_value = std::get<std::string>(parameter.default_value);
    std::string choices = default_value;
    for (const std::string& choice : parameter.choices) {
      if (choice != default_value) choices += "|" + choice;
    }
    return parameter.name + "=" + choices;
  }
  return std::visit(
      [&]<class T>(const T& value) {
        if constexpr (std::is_same_v<T, std::monostate>) {
          return parameter.name + "=auto";
        } else {
          return fmt::format("{}={}", parameter.name, value);
        }
      },
      parameter.default_value);
}

}  // namespace

std::vector<Measure> all_measures() {
  std::vector<Measure> measures;
  for (const Definition& definition : definitions()) {
    measures.push_back(with_defaults(definition));
  }
  return measures;
}

std::optional<Measure> measure_named(std::string_view name) {
  for (const Definition& definition : definitions()) {
    const MeasureInfo& info = definition.info;
    if (info.name == name) return with_defaults(definition);
  }
  return std::nullopt;
}

Table describe_measures() {
  static constexpr std::array reads{"no", "optional", "yes"};
  static constexpr std::array costs{"local", "pass", "dense"};
  Table table;
  const auto add = [&](std::string heading,
                       const std::function<std::string(const MeasureInfo&)>& cell) {
    std::vector<std::string> cells;
    for (const Definition& definition : definitions()) cells.push_back(cell(definition.info));
    table.columns.push_back({std::move(heading), std::move(cells)});
  };
  add("name", &MeasureInfo::name);
  add("family",
      [](const auto& info) { return info.family == Family::role ? "role" : "proximity"; });
  add("title", &MeasureInfo::title);
  add("parameters", [](const auto& info) {
    std::vector<std::string> parameters;
    for (const Parameter& parameter : info.parameters) parameters.push_back(describe(parameter));
    return fmt::to_string(fmt::join(parameters, " "));
  });
  add("weights", [](const auto& info) { return reads.at(static_cast<std::size_t>(info.weights)); });
  add("direction",
      [](const auto& info) { return reads.at(static_cast<std::size_t>(info.direction)); });
  add("cost", [](const auto& info) { return costs.at(static_cast<std::size_t>(info.cost)); });
  add("formula", &MeasureInfo::formula);
  add("source", &MeasureInfo::source);
  return table;
}

Table describe_measure(const MeasureInfo& info) {
  using Texts = std::vector<std::string>;
  const Table all = describe_measures();
  const auto& names = std::get<Texts>(all.columns[0].cells);
  const auto row = static_cast<std::size_t>(std::ranges::find(names, info.name) - names.begin());
  Texts fields;
  Texts values;
  for (const Column& column : all.columns) {
    fields.push_back(column.name);
    values.push_back(std::get<Texts>(column.cells)[row]);
  }
  for (const Parameter& parameter : info.parameters) {
    fields.push_back(info.name + ":" + parameter.name);
    values.push_back(parameter.meaning);
  }
  return {{{"field", fields}, {"value", values}}};
}

}  // namespace nodekin
