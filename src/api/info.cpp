// `info`: a graph's statistics, written a row each or as one JSON object.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>

#include "api/options.hpp"
#include "nodekin/execute.hpp"

namespace nodekin::api {
namespace {

std::string statistic_text(const Statistic& statistic, TableFormat format) {
  if (const double* number = std::get_if<double>(&statistic.value)) {
    if (!std::isfinite(*number)) return format == TableFormat::json ? "null" : "";
    if (format == TableFormat::table) return fmt::format("{:.6g}", *number);
  }
  return std::visit([](auto value) { return fmt::format("{}", value); }, statistic.value);
}

void write_statistics(const Request& /*request*/, const Result& result, Destination& destination,
                      const Context& context) {
  const TableFormat format = destination.table_format();
  Texts names;
  Texts values;
  for (const Statistic& statistic : result.statistics) {
    names.push_back(statistic.name);
    values.push_back(statistic_text(statistic, format));
  }
  if (format != TableFormat::json) {
    destination.write({{{"statistic", names}, {"value", values}}}, context);
    return;
  }
  // The names are ours and the values are not text, so nothing needs escaping.
  for (std::size_t row = 0; row < names.size(); ++row) {
    values[row] = fmt::format("  \"{}\": {}", names[row], values[row]);
  }
  destination.output().write(fmt::format("{{\n{}\n}}\n", fmt::join(values, ",\n")), context);
}

}  // namespace

CommandDefinition info_command() {
  CommandDefinition definition{{.name = "info",
                                .summary = "Describe a graph, and what reading it changed",
                                .example = "info routes.csv --format json",
                                .gives = Gives::statistics}};
  definition.run = [](const Task& task) {
    return Result{.statistics = statistics(task.graph(), task.context)};
  };
  definition.write = write_statistics;
  return definition;
}

}  // namespace nodekin::api
