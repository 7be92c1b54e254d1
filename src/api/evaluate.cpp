// `evaluate`, and its tasks that judge similarity: `mutual`, `labels` and `noise`.
#include "api/evaluate.hpp"

#include <utility>

#include "core/parallel.hpp"
#include "core/wording.hpp"
#include "nodekin/execute.hpp"
#include "nodekin/overview.hpp"

namespace nodekin::api {
namespace {

constexpr const char* every_role_measure = "every role measure";

std::vector<Measure> named_or_roles(const Task& task) {
  return task.request.given("measure") ? task.measures() : role_measures();
}

std::vector<Measure> with_degree_baseline(std::vector<Measure> judged) {
  judged.push_back(degree_baseline());
  return judged;
}

Options table_options() {
  Options options;
  add_group(options, "Tables",
            {{.name = "table",
              .type = Type::text,
              .help = "The means, each run's values, networks × measures, or their rank tests",
              .choices = {"summary", "runs", "networks", "tests"},
              .audience = Audience::command_line},
             {.name = "metric",
              .type = Type::text,
              .help = "Of the networks and their tests (default: the first)",
              .placeholder = "NAME",
              .audience = Audience::command_line}});
  return options;
}

void write_evaluation(const Request& request, const Result& result, Destination& destination,
                      const Context& context) {
  const bool for_machines = !is_for_people(destination.table_format());
  const std::string& chosen = request.get<std::string>("table");
  const std::string metric =
      request.find<std::string>("metric").value_or(first_metric(result.table));
  Table table = result.table;
  if (chosen == "runs") {
    table = result.details.at("run_values");
  } else if (chosen == "tests") {
    table = rank_tests(table, metric);
  } else if (chosen == "networks" || (chosen.empty() && request.given("metric"))) {
    table = network_table(table, metric);
    if (!for_machines) table = rounded_networks(std::move(table));
    note(context, "each cell is the mean " + printable(metric));
  } else if (!for_machines) {
    table = overview(table, context);
  }
  destination.write(table, context);
}

}  // namespace

CommandDefinition evaluation_command(Command described, const std::string& usual_measures) {
  described.options.insert(described.options.begin(),
                           measures_option("Measures (default: " + usual_measures + ")"));
  for (Option& row : table_options()) described.options.push_back(std::move(row));
  described.arguments.emplace_back("measure");
  described.graphs = Graphs::several;
  described.gives = Gives::evaluation;
  CommandDefinition definition{std::move(described)};
  definition.write = write_evaluation;
  return definition;
}

Result evaluation_result(const Request& request, std::vector<EvaluationResult> evaluated) {
  for (EvaluationResult& one : evaluated) one.graph = request.get<std::string>("name");
  return {summarize(evaluated),
          {{"curves", precision_recall(evaluated)}, {"run_values", run_values(evaluated)}}};
}

CommandDefinition evaluate_command() {
  return {{.name = "evaluate",
           .summary = "Test which measure to trust on a graph",
           .example = "evaluate links friends.tsv -m aa,l3,lrw",
           .graphs = Graphs::none,
           .gives = Gives::nothing}};
}

CommandDefinition evaluate_mutual_command() {
  CommandDefinition definition = evaluation_command(
      {"evaluate mutual", "How often two nodes are each other's most similar node",
       "evaluate mutual airports.net -m lre,redd:d=2..7"},
      every_role_measure);
  definition.run = [](const Task& task) {
    return evaluation_result(task.request,
                             evaluate_mutual(task.graph(), named_or_roles(task), task.context));
  };
  definition.caveat =
      "random points on a line have an ms of 2/3, so ms shows that hubs do not dominate a measure, "
      "not that it is right";
  return definition;
}

CommandDefinition evaluate_labels_command() {
  CommandDefinition definition =
      evaluation_command({"evaluate labels",
                          "How often a node's nearest nodes carry its label",
                          "evaluate labels airports.tsv --labels activity.csv -m lre,resg",
                          {{.name = "labels",
                            .type = Type::labels,
                            .help = "A node and its label a row",
                            .required = true,
                            .per_graph = PerGraph::own},
                           skip_unknown_option()},
                          {"labels"}},
                         every_role_measure);
  definition.run = [](const Task& task) {
    return evaluation_result(
        task.request,
        evaluate_labels(task.graph(), with_degree_baseline(named_or_roles(task)),
                        task.request.get<std::vector<NodeLabel>>("labels"), task.context));
  };
  return definition;
}

CommandDefinition evaluate_noise_command() {
  const NoiseProtocol usual;
  CommandDefinition definition = evaluation_command(
      {"evaluate noise",
       "How much of the answer survives a little noise in the graph",
       "evaluate noise airports.net -m lre,resg --drop 0.1",
       {{"drop", Type::real, "The share of the edges that the copy lacks", "SHARE", usual.drop},
        {"jitter",
         Type::real,
         "Multiply weights by exp(this times a standard normal)",
         {},
         usual.jitter},
        count_option("runs", "How many copies", std::uint64_t{usual.runs})}},
      every_role_measure);
  definition.run = [](const Task& task) {
    const Request& request = task.request;
    const NoiseProtocol protocol{static_cast<unsigned>(request.get<std::uint64_t>("runs")),
                                 request.get<double>("drop"), request.get<double>("jitter")};
    return evaluation_result(
        request, evaluate_noise(task.graph(), with_degree_baseline(named_or_roles(task)), protocol,
                                task.context));
  };
  return definition;
}

}  // namespace nodekin::api
