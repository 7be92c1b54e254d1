// `explain`: why one pair got its score.
#include "query/explain.hpp"

#include "api/annotate.hpp"
#include "api/models.hpp"
#include "api/sides.hpp"

namespace nodekin::api {
namespace {

Pair pair_of(const Request& request) {
  return {request.get<std::vector<Node>>("source").at(0),
          request.get<std::vector<Node>>("target").at(0)};
}

Option end_option(const std::string& name, const char* placeholder) {
  return {.name = name,
          .type = Type::node,
          .help = "The " + name,
          .placeholder = placeholder,
          .required = true,
          .positional = true};
}

}  // namespace

CommandDefinition explain_command() {
  CommandDefinition definition{
      {"explain",
       "Show why a pair got its score",
       "explain friends.tsv Alice Bob -m aa",
       {measure_option("Default: that of similar; auto explains predict"),
        end_option("source", "A"), end_option("target", "B"), target_side_option()},
       {"source", "target", "measure"}}};
  add_model_options(definition.options);
  definition.complete = [](Request& request, const Graph& graph, const Context& context) {
    // A pair across the sides of a two-mode graph is one that only `predict` lists.
    const std::vector<std::uint8_t>& sides = graph.node_set().sides;
    const Pair pair = pair_of(request);
    const bool across = graph.two_mode() && sides[pair.source] != sides[pair.target];
    const bool links = across || request.given("model") || request.given("save-model");
    default_to(request, (links ? default_for_predict : default_for_similar)(graph), context);
  };
  definition.run = [](const Task& task) {
    auto [table, items] = explain_pair(task.prepare().at(0), pair_of(task.request), task.context);
    annotate_items(task.request, task.graph(), items, table);
    return Result{std::move(table)};
  };
  definition.targets = Targets::by_measure;
  return definition;
}

}  // namespace nodekin::api
