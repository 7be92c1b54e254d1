// CLI11 splits the words and writes the help. The engine converts the values, so that a message has
// one wording in every front end and under any version of CLI11.
#include "parser.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <filesystem>
#include <vector>

#include "nodekin/error.hpp"
#include "nodekin/text.hpp"
#include "nodekin/version.hpp"

namespace nodekin::cli {
namespace {

bool is_offered(Audience audience) {
  return audience == Audience::everyone || audience == Audience::command_line;
}

std::string name_of(const Option& row) {
  return row.positional ? row.placeholder : spell_as_flag({row.name});
}

std::string placeholder_of(const Option& row) {
  if (!row.placeholder.empty()) return row.placeholder;
  if (!row.choices.empty()) return fmt::format("{}", fmt::join(row.choices, "|"));
  using enum OptionType;
  static const std::map<OptionType, const char*> usual{
      {whole, "N"},      {size, "SIZE"}, {real, "X"},       {text, "NAME"}, {column, "COLUMN"},
      {columns, "LIST"}, {measure, "M"}, {measures, "M,M"}, {node, "NAME"}};
  return usual.contains(row.type) ? usual.at(row.type) : "FILE";
}

std::string help_of(const Option& row) {
  std::string help = Diagnostic{.markup = row.help}.text();
  if (row.per_graph == PerGraph::own && !row.positional) help += "; once, or once for each graph";
  if (row.repeatable()) help += "; may be repeated";
  const std::string usual = row.default_text();
  return usual.empty() ? help : fmt::format("{} (default: {})", help, usual);
}

void declare(CLI::App& app, const Option& row) {
  const std::string names = (row.letter == 0 ? "" : fmt::format("-{},", row.letter)) + name_of(row);
  if (row.type == OptionType::flag) {
    app.add_flag(names)->description(row.help)->disable_flag_override()->group(row.group);
    if (!row.opposite.empty()) {
      declare(app, {.name = row.opposite, .help = row.opposite_help, .group = row.group});
    }
    return;
  }
  const bool per_graph = row.per_graph == PerGraph::own;
  CLI::Option* added = app.add_option(names, CLI::callback_t{}, help_of(row));
  // A manifest can give what the command line leaves out.
  added->required(!per_graph && (row.required || row.name == "graph"));
  if (!row.positional) {
    added->type_name(placeholder_of(row))->take_all()->group(row.group);
  } else if (per_graph) {
    added->expected(1, -1)->allow_extra_args();
  }
}

// Declaring every command's options would take longer than a whole run on a small graph, so a
// command gets them only if its name is among the words.
void declare_commands(CLI::App& program, std::span<char* const> words) {
  for (const Command* described : commands()) {
    if (!is_offered(described->audience)) continue;
    const std::string& name = described->name;
    const std::size_t space = name.find(' ');
    CLI::App* parent =
        space == std::string::npos ? &program : program.get_subcommand(name.substr(0, space));
    CLI::App* app = parent->add_subcommand(name.substr(space + 1), described->summary);
    app->group("Commands")->require_subcommand(0, 1);
    app->footer("Example: nodekin " + described->example);
    if (std::count(words.begin(), words.end(), app->get_name()) == 0) continue;
    for (const Option& row : described->options) {
      if (is_offered(row.audience)) declare(*app, row);
    }
  }
}

std::string suggestion(const std::string& word, const Texts& known) {
  const auto distance = [&](const std::string& name) { return edit_distance(word, name); };
  const auto nearest = std::ranges::min_element(known, {}, distance);
  if (nearest == known.end() || distance(*nearest) > std::max<std::size_t>(1, word.size() / 3)) {
    return {};
  }
  return fmt::format("; did you mean {}?", *nearest);
}

Texts subcommands_of(const CLI::App& app) {
  Texts names;
  for (const CLI::App* inner : app.get_subcommands({})) names.push_back(inner->get_name());
  return names;
}

void refuse_leftovers(const CLI::App& app) {
  for (const std::string& word : app.remaining()) {
    if (word == "--") continue;
    Texts known;
    if (word.starts_with('-') && word != "-") {
      for (const CLI::Option* declared : app.get_options()) known.push_back(declared->get_name());
      const std::string name = word.substr(0, word.find('='));
      throw UsageError(
          fmt::format("unknown option {}{}", in_quotes(name), suggestion(name, known)));
    }
    known = subcommands_of(app);
    if (std::error_code ignored; known.empty() && std::filesystem::is_regular_file(word, ignored)) {
      throw UsageError(
          fmt::format("unexpected word {}; to read several files as one, name their folder, or a "
                      "pattern in quotes",
                      in_quotes(word)));
    }
    throw UsageError(fmt::format("{} {}{}", known.empty() ? "unexpected word" : "unknown command",
                                 in_quotes(word), suggestion(word, known)));
  }
}

void take(const CLI::App& app, const Option& row, Request& request) {
  const std::string name = name_of(row);
  const Texts& values = app.get_option(name)->results();
  if (!row.opposite.empty() && app.count("--" + row.opposite) > 0) {
    if (!values.empty()) {
      throw UsageError(fmt::format("give either {} or --{}, not both", name, row.opposite));
    }
    request.set(row.name, false);
  }
  if (values.size() > 1 && !row.repeatable() && row.type != OptionType::flag) {
    throw UsageError(fmt::format("{} was given {} times; give it once", name, values.size()));
  }
  try {
    if (row.repeatable() && !values.empty()) request.set(row.name, values);
    if (!row.repeatable() && !values.empty()) request.set(row.name, values[0]);
  } catch (const UsageError& error) {
    throw UsageError(error.diagnostic().text([&](const Reference& named) {
      return named.name == row.name ? name : spell_as_flag(named);
    }));
  }
}

CommandLine take_command(const CLI::App& app, const std::string& name) {
  refuse_leftovers(app);
  for (const CLI::App* inner : app.get_subcommands()) {
    return take_command(*inner, name + (name.empty() ? "" : " ") + inner->get_name());
  }
  if (const Texts inner = subcommands_of(app); !inner.empty()) {
    throw UsageError(fmt::format("choose a command: {}", fmt::join(inner, ", ")));
  }
  Request request(name);
  std::map<std::string, Texts> per_graph;
  for (const Option& row : request.command().options) {
    if (row.per_graph == PerGraph::own) {
      per_graph[row.name] = app.get_option(name_of(row))->results();
    } else if (is_offered(row.audience)) {
      take(app, row, request);
    }
  }
  return {std::move(request), {}, std::move(per_graph)};
}

std::string with_pointer_to_help(const CLI::App& app, const std::string& message) {
  if (message.find('\n') != std::string::npos) return message;
  std::string words = app.get_name();
  for (auto chosen = app.get_subcommands(); !chosen.empty();
       chosen = chosen.front()->get_subcommands()) {
    words += " " + chosen.front()->get_name();
  }
  return fmt::format("{}\nSee `{} --help`.", message, words);
}

}  // namespace

CommandLine parse_command_line(std::span<char* const> words) {
  CLI::App app("Find a graph's similar nodes and missing links, and which measure to trust.",
               "nodekin");
  app.allow_extras()->require_subcommand(0, 1);
  app.footer("Example: nodekin similar edges.csv --node Alice -k 5");
  app.set_help_flag("-h,--help", "Print this help");
  app.set_version_flag("--version", fmt::format("nodekin {}", version()))
      ->description("Print the version");
  declare_commands(app, words);
  try {
    app.parse(static_cast<int>(words.size()), words.data());
    return take_command(app, "");
  } catch (const CLI::CallForHelp&) {
    return {std::nullopt, app.help()};
  } catch (const CLI::CallForVersion& asked) {
    return {std::nullopt, fmt::format("{}\n", asked.what())};
  } catch (const CLI::ParseError& error) {
    throw UsageError(with_pointer_to_help(app, printable(error.what())));
  } catch (const UsageError& error) {
    throw UsageError(with_pointer_to_help(app, error.what()));
  }
}

void parse_reading_options(const std::string& line, Request& request) {
  std::vector<Option> rows = request.command().options;
  std::erase_if(rows, [](const Option& row) { return row.group != "Reading"; });
  CLI::App app;
  app.allow_extras();
  app.set_help_flag();
  for (const Option& row : rows) declare(app, row);
  try {
    app.parse(line);
  } catch (const CLI::ParseError& error) {
    throw UsageError(printable(error.what()));
  }
  refuse_leftovers(app);
  for (const Option& row : rows) take(app, row, request);
}

}  // namespace nodekin::cli
