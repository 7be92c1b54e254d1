// The table of commands, each completed with the options for its graph, its output and its running.
#include <algorithm>
#include <array>
#include <deque>

#include "api/annotate.hpp"
#include "api/options.hpp"
#include "api/sides.hpp"

namespace nodekin {
namespace api {

#define NODEKIN_COMMAND(name) CommandDefinition name##_command();
#include "api/commands.def"
#undef NODEKIN_COMMAND

namespace {

// Each thread has memory of its own, so a slip of the keyboard must not ask for billions.
constexpr std::uint64_t most_threads = 4096;

void add_for_command_line(Options& options, Options more) {
  for (Option& one : more) {
    one.audience = Audience::command_line;
    options.push_back(std::move(one));
  }
}

void add_graph_options(Command& described) {
  const bool several = described.graphs == Graphs::several;
  Options& options = described.options;
  options.insert(options.begin(), {.name = "graph",
                                   .type = Type::file,
                                   .help = several ? "Graph files, or - for standard input"
                                                   : "A graph file, or - for standard input",
                                   .placeholder = "GRAPH",
                                   .positional = true,
                                   .per_graph = several ? PerGraph::own : PerGraph::same,
                                   .audience = Audience::command_line});
  if (several) {
    add_for_command_line(options, {{"manifest", Type::file,
                                    "A table of graphs, with columns file, name and options"}});
    options.push_back({.name = "name",
                       .type = Type::text,
                       .help = "What the result calls the graph",
                       .audience = Audience::library});
  }
  add_for_command_line(options, reading_options());
}

void add_node_options(Command& described) {
  const auto takes_nodes = [](const Option& row) {
    return row.type == Type::node || row.type == Type::nodes || row.type == Type::labels ||
           (row.type == Type::pairs && row.required);
  };
  if (std::ranges::any_of(described.options, takes_nodes)) {
    add_group(described.options, "Choosing nodes", {side_option()});
  }
  constexpr std::array name_nodes{Gives::table, Gives::features, Gives::matrix, Gives::page};
  if (std::ranges::count(name_nodes, described.gives) != 0) {
    described.options.push_back(show_option());
  }
}

void add_output_options(Command& described) {
  const bool page = described.gives == Gives::page;
  Options output{{.name = "output",
                  .type = Type::text,
                  .help = "Write here; only a complete result replaces the file",
                  .placeholder = "FILE",
                  .letter = 'o',
                  .required = page,
                  .group = "Output"}};
  if (!page) {
    output.push_back({.name = "format",
                      .type = Type::text,
                      .help = "Default: by the output's extension",
                      .choices = {"table", "tsv", "csv", "json", "parquet", "arrow", "markdown",
                                  "latex", "npy", "graphml"},
                      .group = "Output"});
  }
  add_for_command_line(described.options, std::move(output));
}

void add_running_options(Command& described) {
  Options running{
      {.name = "threads",
       .type = Type::whole,
       .help = "Default: every core, within a container's quota. No result depends on it",
       .lowest = 1,
       .highest = most_threads},
      {.name = "seed",
       .type = Type::whole,
       .help = "For everything random",
       .default_value = Context().seed},
      {"memory", Type::size, "Refuse work that needs more bytes, such as 4G"},
      {"exhaustive", Type::flag, "Turn every shortcut off, to check the default against"},
      {.name = "quiet", .help = "Show no notes or progress", .letter = 'q'}};
  add_for_command_line(running,
                       {{"timings", Type::flag, "Print the seconds that each phase took"}});
  if (described.has_parts) {
    add_for_command_line(running, {{"scheduler", Type::text,
                                    "Run on this Dask cluster, or on a `local` one; a result "
                                    "for each source or pair then goes to a folder",
                                    "ADDRESS"}});
  }
  add_group(described.options, "Running", std::move(running));
}

CommandDefinition completed(CommandDefinition definition) {
  definition.has_parts = definition.partition.plan != nullptr;
  if (definition.graphs != Graphs::none) {
    add_node_options(definition);
    add_graph_options(definition);
  }
  if (definition.gives != Gives::nothing) add_output_options(definition);
  if (!definition.options.empty()) add_running_options(definition);
  return definition;
}

}  // namespace
}  // namespace api

std::span<const Command* const> commands() {
  static const std::vector<const Command*> table = [] {
    static std::deque<CommandDefinition> definitions;
    std::vector<const Command*> all;
#define NODEKIN_COMMAND(name) \
  all.push_back(&definitions.emplace_back(api::completed(api::name##_command())));
#include "api/commands.def"
#undef NODEKIN_COMMAND
    return all;
  }();
  return table;
}

Context context_of(const Request& request) {
  return {.threads = static_cast<unsigned>(request.get<std::uint64_t>("threads")),
          .memory = request.get<std::uint64_t>("memory"),
          .seed = request.get<std::uint64_t>("seed"),
          .exhaustive = request.get<bool>("exhaustive")};
}

std::string Option::keyword() const {
  std::string word = renamed.empty() ? name : renamed;
  std::ranges::replace(word, '-', '_');
  return word;
}

bool Option::repeatable() const {
  return type == OptionType::texts || type == OptionType::files || type == OptionType::measures ||
         (type == OptionType::node && !positional);
}

const Option* Command::find(std::string_view option) const {
  const auto found = std::ranges::find_if(options, [&](const Option& one) {
    return one.name == option || (one.opposite == option && !option.empty()) ||
           option == std::string_view(&one.letter, 1);
  });
  return found == options.end() ? nullptr : &*found;
}

}  // namespace nodekin
