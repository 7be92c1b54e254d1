// `embed`: signatures as features for other tools.
#include <algorithm>
#include <iterator>

#include "api/options.hpp"
#include "core/parallel.hpp"
#include "nodekin/execute.hpp"
#include "query/checks.hpp"

namespace nodekin::api {
namespace {

constexpr std::size_t values_a_write = 1U << 17U;

// An array holds the columns between the nodes and their sides.
void write_features(const Request& /*request*/, const Result& result, Destination& destination,
                    const Context& context) {
  const Table& table = result.table;
  if (!destination.wants_npy()) {
    destination.write(table, context);
    return;
  }
  const bool sided = std::holds_alternative<Texts>(table.columns.back().cells);
  const auto entries = std::span(table.columns).subspan(1, table.columns.size() - (sided ? 2 : 1));
  NpyWriter writer(destination.output(), table.rows(), entries.size(), context);
  Buffer<double> values;
  for (std::size_t row = 0; row < table.rows(); ++row) {
    for (const Column& entry : entries) {
      values.push_back(std::get<Buffer<double>>(entry.cells)[row]);
    }
    if (values.size() < values_a_write) continue;
    check_stop(context);
    writer.write(values);
    values.clear();
  }
  writer.write(values);
  writer.finish();
  const bool in_order = std::ranges::is_sorted(std::get<NodeColumn>(table.columns[0].cells).nodes);
  note(context, std::string("rows are in ") + (in_order ? "node order" : "the order given") +
                    "; a .tsv or .csv table names them and the columns");
}

}  // namespace

CommandDefinition embed_command() {
  CommandDefinition definition{
      {.name = "embed",
       .summary = "Give each node's signature, as features for other tools",
       .example = "embed routes.csv -o features.npy",
       .options = {measure_option("profile (the default), redd or relrw")},
       .arguments = {"measure"},
       .gives = Gives::features}};
  std::ranges::move(source_options(), std::back_inserter(definition.options));
  definition.check = [](const Request& request) {
    for (const Measure& named : measures_of(request)) check_has_signatures(named);
  };
  definition.complete = [](Request& request, const Graph& graph, const Context& context) {
    gather_nodes(request, graph);
    default_to(request, default_role_measure(), context);
  };
  definition.run = [](const Task& task) {
    const std::vector<Node> chosen = nodes_or_all(task.request, "nodes", task.graph());
    return Result{task.prepare().at(0).embed(chosen, task.context)};
  };
  definition.write = write_features;
  definition.both_sides = true;
  return definition;
}

}  // namespace nodekin::api
