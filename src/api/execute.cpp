#include "nodekin/execute.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <typeinfo>
#include <utility>

#include "api/annotate.hpp"
#include "api/command.hpp"
#include "core/parallel.hpp"
#include "core/wording.hpp"
#include "nodekin/codec.hpp"

namespace nodekin {
namespace {

// Text under one of these extensions would be a file that its own programs cannot open.
bool promises_other_content(std::string_view extension) {
  constexpr std::string_view others =
      " 7z bz2 gz lz4 tar tgz xz zip zst"
      " avro db duckdb h5 hdf5 jsonl mat ndjson npz orc pickle pkl rda rdata rds"
      " sqlite toml xml yaml yml"
      " adjlist cx cx2 cyjs cys dl dot gdf gephi gexf gml gv gxl lgl metis mtx net paj sif tgf tlp"
      " vna xgmml"
      " doc docx eps htm html jpeg jpg ods odt pdf png pptx rst rtf svg xls xlsm xlsx ";
  return others.find(fmt::format(" {} ", extension)) != std::string_view::npos;
}

Texts inputs_of(const Request& request) {
  using enum OptionType;
  constexpr std::array read_from_file{file, files, nodes, pairs, links, labels, graph};
  Texts paths;
  if (const auto& more = request.definition().more_inputs) paths = more(request);
  for (const Option& row : request.command().options) {
    if (std::ranges::count(read_from_file, row.type) == 0) continue;
    const OptionValue& value = request.value(row.name);
    if (const auto* path = std::get_if<std::string>(&value)) paths.push_back(*path);
    if (const auto* several = std::get_if<Texts>(&value)) {
      paths.insert(paths.end(), several->begin(), several->end());
    }
  }
  Texts listed;
  for (const std::string& path : paths) {
    for (InputFile& one : input_files(path)) listed.push_back(std::move(one.path));
  }
  return listed;
}

bool asks_for_binary(const std::string& format) {
  return is_binary(find_table_format(format).value_or(TableFormat::tsv));
}

// A streamed result is written here, and leaves nothing to return.
Result run_on(const Engine& engine, const Request& request, Destination& destination,
              Timings& timings, const Context& context) {
  const CommandDefinition& definition = request.definition();
  const Request resolved = timed(timings.read, [&] { return engine.resolve(request, context); });
  const Task task{engine, resolved, context, inputs_of(request)};
  Result result = timed(timings.query, [&] {
    if (!definition.stream) return definition.run(task);
    definition.stream(task, destination);
    return Result();
  });
  timed(timings.write, [&] { api::annotate(resolved, result.table); });
  timings.query -= task.timings.prepare + task.timings.write;
  timings.prepare += task.timings.prepare;
  timings.write += task.timings.write;
  return result;
}

Result run_on_each(std::span<const Request> requests, Destination& destination, Timings& timings,
                   const Context& context) {
  Result all;
  for (const Request& request : requests) {
    const auto& name = request.get<std::string>("name");
    // The summary of the graph starts with its path.
    if (name != request.get<std::string>("graph")) note(context, name + ":");
    const Engine engine(timed(timings.read, [&] { return read_input(request, context); }), 0);
    try {
      all.append(run_on(engine, request, destination, timings, context));
    } catch (Error& error) {
      // The engine does not know which of several graphs it was given.
      if (typeid(error) == typeid(Error)) error.locate(printable(name));
      throw;
    }
  }
  return all;
}

}  // namespace

Texts input_paths(std::span<const Request> requests) {
  Texts paths;
  for (const Request& request : requests) {
    for (std::string& path : inputs_of(request)) paths.push_back(std::move(path));
  }
  if (std::ranges::count(paths, "-") > 1) {
    throw UsageError("only one input can be standard input (-); give the others as files");
  }
  return paths;
}

bool needs_codec(std::span<const Request> requests) {
  const auto states_one = [](const Request& request) {
    return request.given("from") && find_binary_format(request.get<std::string>("from"));
  };
  return asks_for_binary(output_format(requests.front())) ||
         std::ranges::any_of(requests, states_one) ||
         std::ranges::any_of(input_paths(requests),
                             [](const std::string& path) { return needs_codec(path); });
}

std::string format_by_extension(const std::string& path) {
  std::string extension = lower_case(std::filesystem::path(path).extension().string());
  extension.erase(0, 1);
  if (promises_other_content(extension)) {
    throw UsageError(
        fmt::format("cannot write a .{} file; end {} with .tsv, .csv, .json, .parquet, .arrow, .md "
                    "or .tex, or for predicted links .graphml",
                    extension, in_quotes(path)));
  }
  const bool known = extension == "npy" || extension == "graphml" || find_table_format(extension);
  return known ? extension : "";
}

std::string output_format(const Request& request) {
  std::string format = request.get<std::string>("format");
  const bool writes_links = request.command().name == "predict";
  if (format.empty()) format = format_by_extension(request.get<std::string>("output"));
  const Gives gives = request.command().gives;
  if (format == "npy" && gives != Gives::features && gives != Gives::matrix) {
    throw UsageError(fmt::format("{} gives a table, not an .npy array; use tsv, csv or json",
                                 request.command().name));
  }
  if (format == "graphml" && !writes_links) {
    throw UsageError(
        fmt::format("only {} writes GraphML; use tsv, csv or json", command("predict")));
  }
  if (format == "npy" && request.given("show")) {
    throw UsageError(fmt::format("an .npy array holds only numbers; leave out {}, or write a table",
                                 option("show")));
  }
  return format;
}

Destination::Destination(std::span<const Request> requests)
    : path_(requests.front().get<std::string>("output")), format_(output_format(requests.front())) {
  if (path_ == "-") path_.clear();
  output_ = std::make_unique<Output>(path_, input_paths(requests));
  if (asks_for_binary(format_) && output_->is_terminal()) {
    throw UsageError(
        fmt::format("{} is not for a terminal; name a file with {}", format_, option("output")));
  }
}

TableFormat Destination::table_format() const {
  return find_table_format(format_).value_or(output_->is_terminal() ? TableFormat::table
                                                                    : TableFormat::tsv);
}

void Destination::write(const Table& table, const Context& context) {
  Context inner = context;
  // A progress bar would land among the rows.
  if (output_->is_terminal()) inner.on_progress = nullptr;
  if (wants_graphml()) {
    write_graphml(*output_, table, inner);
  } else {
    write_table(*output_, table, table_format(), inner);
  }
}

void Destination::write(const Request& request, const Result& result, const Context& context) {
  if (const auto& lay_out = request.definition().write) {
    lay_out(request, result, *this, context);
  } else {
    write(result.table, context);
  }
}

Timings execute(std::span<const Request> requests, const Context& context) {
  if (requests.empty()) throw UsageError("there is no request to run");
  for (const Request& request : requests) request.check();
  const Request& first = requests.front();
  const CommandDefinition& definition = first.definition();
  if (!definition.run) throw UsageError(command(definition.name) + " has no result of its own");
  Destination destination(requests);
  Timings timings;
  Result result;
  if (requests.size() > 1) {
    result = run_on_each(requests, destination, timings, context);
  } else {
    const Engine engine = timed(timings.read, [&] {
      return definition.graphs == Graphs::none ? Engine() : Engine(read_input(first, context), 0);
    });
    result = run_on(engine, first, destination, timings, context);
  }
  timed(timings.write, [&] {
    if (!definition.stream) destination.write(first, result, context);
    if (!definition.caveat.empty()) note(context, definition.caveat);
    // Ctrl-C also ends the program that feeds a pipe, which looks like the end of the input.
    check_stop(context);
    destination.commit();
  });
  return timings;
}

}  // namespace nodekin
