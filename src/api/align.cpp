// `align`: a one-to-one matching of two graphs' nodes.
#include "tasks/align/align.hpp"

#include "api/options.hpp"
#include "query/checks.hpp"

namespace nodekin::api {

CommandDefinition align_command() {
  CommandDefinition definition{
      {.name = "align",
       .summary = "Match the nodes of two graphs one to one, by structure alone",
       .example = "align left.tsv right.tsv --directed --known pairs.tsv",
       .options = {{.name = "other",
                    .type = Type::graph,
                    .help = "The graph of the targets",
                    .placeholder = "OTHER",
                    .required = true,
                    .positional = true},
                   measure_option(
                       "The signatures to start from: profile (the default), redd, resg or lre"),
                   {.name = "known",
                    .type = Type::pairs,
                    .help = "Pairs to keep: a node of this graph, then its partner in the other",
                    .of_graph = "other"},
                   skip_unknown_option()},
       .arguments = {"other", "measure"}}};
  definition.check = [](const Request& request) {
    for (const Measure& named : measures_of(request)) check_role_measure(named);
  };
  definition.complete = [](Request& request, const Graph& /*graph*/, const Context& context) {
    default_to(request, default_role_measure(), context);
  };
  definition.run = [](const Task& task) {
    const Engine& other = *task.request.get<std::shared_ptr<const Engine>>("other");
    return Result{align::align_graphs(task.graph(), other.graph(), task.measure(),
                                      task.request.get<std::vector<Pair>>("known"), task.context)};
  };
  return definition;
}

}  // namespace nodekin::api
