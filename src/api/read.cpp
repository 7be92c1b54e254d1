// The reading options, which every command that takes a graph has, and what they mean.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

#include "api/options.hpp"
#include "core/parallel.hpp"
#include "nodekin/attributes.hpp"
#include "nodekin/execute.hpp"

namespace nodekin {
namespace api {

Options reading_options() {
  Options options;
  add_group(options, "Reading",
            {{.name = "from",
              .type = Type::text,
              .help = fmt::format("The format: {}, parquet, arrow, workbook",
                                  fmt::join(graph_formats(), ", ")),
              .placeholder = "FORMAT",
              .renamed = "format"},
             {"encoding", Type::text, "Of every text input, such as latin1 (default: UTF-8)"},
             {"member", Type::text, "Which graph of an archive or project, or which sheet"},
             {.name = "directed",
              .help = "Each row is an arc",
              .opposite = "undirected",
              .opposite_help = "Forget direction"},
             {.name = "two-mode",
              .help = "Sources and targets are different kinds of node",
              .opposite = "one-mode",
              .opposite_help = "Sources and targets are the same kind of node"},
             {"unweighted", Type::flag, "Ignore weights"},
             {.name = "separator",
              .type = Type::text,
              .help = "What parts the cells: one character, or tab, space, comma or semicolon",
              .placeholder = "MARK"},
             {.name = "header",
              .help = "The first row names the columns",
              .opposite = "no-header",
              .opposite_help = "The first row is data"},
             {"skip-rows", Type::whole, "How many lines stand above the table"},
             {"columns", Type::columns,
              "The source, target and perhaps weight, by name or number from 1"},
             {"time", Type::column, "The column of times"},
             {.name = "since",
              .type = Type::text,
              .help = "Keep the rows from this time on: a number, or a date such as 2024-01-31",
              .placeholder = "TIME"},
             {.name = "until",
              .type = Type::text,
              .help = "Keep the rows up to and including this time",
              .placeholder = "TIME"},
             {.name = "missing-time",
              .type = Type::text,
              .help = "Skip the rows whose time is empty or cannot be read",
              .choices = {"skip"}},
             {.name = "missing-node",
              .type = Type::text,
              .help = "Skip the rows with an end such as NA, NULL or -, or keep those as names",
              .choices = {"skip", "keep"}},
             {.name = "duplicates",
              .type = Type::text,
              .help = "How to merge repeated edges",
              .choices = {"sum", "max", "first", "last", "count"}},
             {"min-weight", Type::real, "Drop lighter edges, after merging"},
             {.name = "missing-weight",
              .type = Type::text,
              .help = "What to do about a row without a weight",
              .default_value = "error",
              .choices = {"error", "skip"}},
             {.name = "negative",
              .type = Type::text,
              .help = "Skip negative weights, or take their absolute values",
              .choices = {"skip", "abs"}},
             {.name = "names",
              .type = Type::text,
              .help = "What names a node in results",
              .choices = {"id", "label"}},
             {"attributes", Type::files, "A table with a row for each node"},
             {"attribute-side", Type::text,
              "The side of a two-mode graph that a table describes, if its heading does not say",
              "SIDE"}});
  return options;
}

LookupOptions lookup_options(const Request& request) {
  return {request.get<std::string>("encoding"),
          request.given("skip-unknown") && request.get<bool>("skip-unknown")};
}

Graph read_with_attributes(const std::string& path, const Request& request,
                           const Context& context) {
  Graph graph = read_graph(path, read_options(request), context);
  const AttributeOptions options{request.get<std::string>("encoding"),
                                 request.get<std::string>("attribute-side")};
  for (const std::string& table : request.get<Texts>("attributes")) {
    graph = read_attributes(table, graph, options, context);
  }
  note(context, graph.build_report().summary);
  return graph;
}

// Python reads a graph once and asks it many things, so there these options stand alone.
CommandDefinition read_command() {
  Options options = reading_options();
  options.push_back({"weight", Type::text,
                     "The attribute of NetworkX's or igraph's edges that holds their weight"});
  options.push_back({"name", Type::text, "What summaries and evaluations call the graph"});
  return {{.name = "read",
           .summary = "How to read a graph",
           .options = std::move(options),
           .graphs = Graphs::none,
           .gives = Gives::nothing,
           .audience = Audience::library}};
}

}  // namespace api

ReadOptions read_options(const Request& request) {
  // Each enumeration has its default first, and then its values in the order of the choices.
  const auto choose = [&]<class Choice>(const char* name, Choice& choice) {
    if (!request.given(name)) return;
    const Texts& choices = request.command().find(name)->choices;
    const auto found = std::ranges::find(choices, request.get<std::string>(name));
    choice = static_cast<Choice>(1 + (found - choices.begin()));
  };
  ReadOptions options;
  options.format = request.get<std::string>("from");
  options.encoding = request.get<std::string>("encoding");
  options.member = request.get<std::string>("member");
  options.two_mode = request.find<bool>("two-mode");
  options.columns = request.get<Texts>("columns");
  options.time_column = request.get<std::string>("time");
  options.skip_missing_weights = request.get<std::string>("missing-weight") == "skip";
  options.separator = request.get<std::string>("separator");
  options.header = request.find<bool>("header");
  options.skip_rows = request.find<std::uint64_t>("skip-rows");
  options.since = request.get<std::string>("since");
  options.until = request.get<std::string>("until");
  options.skip_missing_times = request.given("missing-time");
  choose("missing-node", options.missing_node);
  choose("names", options.naming);
  BuildOptions& build = options.build;
  if (const auto directed = request.find<bool>("directed")) {
    build.direction = *directed ? Direction::directed : Direction::undirected;
  }
  build.unweighted = request.get<bool>("unweighted");
  choose("duplicates", build.duplicates);
  choose("negative", build.negative);
  build.min_weight = request.find<double>("min-weight");
  return options;
}

Graph read_input(const Request& request, const Context& context) {
  return api::read_with_attributes(request.get<std::string>("graph"), request, context);
}

}  // namespace nodekin
