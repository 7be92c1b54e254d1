// `measures`: the table of measures, or all that it says of one.
#include <algorithm>

#include "api/options.hpp"
#include "catalog/catalog.hpp"
#include "core/parallel.hpp"
#include "nodekin/execute.hpp"

namespace nodekin::api {
namespace {

// The table of all measures is far wider than a terminal, so people get its first columns.
void write_measures(const Request& /*request*/, const Result& result, Destination& destination,
                    const Context& context) {
  Table table = result.table;
  const auto last = std::ranges::find(table.columns, "parameters", &Column::name);
  const bool cut = last != table.columns.end() && destination.table_format() == TableFormat::table;
  if (cut) table.columns.erase(last + 1, table.columns.end());
  destination.write(table, context);
  if (cut) note(context, "`nodekin measures NAME` gives a measure's formula, source and cost");
}

}  // namespace

CommandDefinition measures_command() {
  CommandDefinition definition{{.name = "measures",
                                .summary = "List every measure with its parameters",
                                .example = "measures redd",
                                .options = {{.name = "measure",
                                             .type = Type::measure,
                                             .help = "Describe this measure in full",
                                             .placeholder = "NAME",
                                             .renamed = "name",
                                             .positional = true}},
                                .arguments = {"measure"},
                                .graphs = Graphs::none}};
  definition.run = [](const Task& task) {
    return Result{task.request.given("measure") ? describe_measure(task.measure().info())
                                                : describe_measures()};
  };
  definition.write = write_measures;
  return definition;
}

}  // namespace nodekin::api
