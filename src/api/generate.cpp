// `generate`: seeded synthetic graphs, as edge lists.
#include "nodekin/generate.hpp"

#include <fmt/format.h>

#include <utility>

#include "api/options.hpp"
#include "core/parallel.hpp"
#include "core/wording.hpp"

namespace nodekin::api {
namespace {

Node count_of(const Request& request, const char* name) {
  return static_cast<Node>(request.get<std::uint64_t>(name));
}

// `model_of` turns a request into a model for `generate`.
template <class ModelOf>
CommandDefinition model_command(Command described, Node usual_nodes, ModelOf model_of) {
  described.options.insert(described.options.begin(),
                           count_option("nodes", "Nodes", std::uint64_t{usual_nodes}, 2));
  described.options[0].letter = 'n';
  described.options.push_back(
      {.name = "as-graph", .help = "Give a graph, not a table", .audience = Audience::library});
  described.arguments = {"nodes"};
  described.graphs = Graphs::none;
  described.gives = Gives::edges;
  CommandDefinition definition{std::move(described)};
  definition.run = [model_of](const Task& task) {
    Generated made = generate(model_of(task.request), task.context);
    note(task.context,
         fmt::format("generated {} and {} from seed {}", counted(made.nodes, "node"),
                     counted(made.records.sources.size(), "edge"), task.context.seed));
    if (task.request.get<bool>("as-graph")) {
      return Result{.graph = to_graph(std::move(made), task.context)};
    }
    return Result{to_table(std::move(made))};
  };
  return definition;
}

}  // namespace

CommandDefinition generate_command() {
  return {{.name = "generate",
           .summary = "Write a seeded synthetic graph",
           .example = "generate powerlaw --nodes 100000 -o power.tsv",
           .graphs = Graphs::none,
           .gives = Gives::nothing}};
}

CommandDefinition generate_nw_command() {
  const SmallWorld usual;
  Option neighbours =
      count_option("neighbours", "Neighbours a side on the ring", std::uint64_t{usual.neighbours});
  neighbours.letter = 'M';
  return model_command({"generate nw",
                        "A Newman-Watts small world, weighted as in the REDD paper",
                        "generate nw --nodes 100 --neighbours 3 --shortcut 0.05 -o net5.tsv",
                        {neighbours,
                         {.name = "shortcut",
                          .type = Type::real,
                          .help = "Probability of a shortcut, for each ordered pair",
                          .default_value = usual.shortcut,
                          .letter = 'P'}}},
                       usual.nodes, [](const Request& request) {
                         return SmallWorld{count_of(request, "nodes"),
                                           count_of(request, "neighbours"),
                                           request.get<double>("shortcut")};
                       });
}

CommandDefinition generate_powerlaw_command() {
  const PowerLaw usual;
  return model_command(
      {"generate powerlaw",
       "A Holme-Kim power-law graph with clustering, shuffled",
       "generate powerlaw --nodes 100000 --seed 7 -o power.tsv",
       {count_option("edges", "Edges that each new node brings",
                     std::uint64_t{usual.edges_per_node}),
        {"triad", Type::real, "Probability that an edge closes a triangle", {}, usual.triad},
        {"spread", Type::real, "Standard deviation of log weights", {}, usual.spread},
        {.name = "unweighted", .help = "Give no weights", .excludes = {"spread"}}}},
      usual.nodes, [](const Request& request) {
        return PowerLaw{count_of(request, "nodes"), count_of(request, "edges"),
                        request.get<double>("triad"),
                        request.get<bool>("unweighted") ? 0 : request.get<double>("spread")};
      });
}

}  // namespace nodekin::api
