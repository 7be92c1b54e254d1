#include "evaluate_graphs.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <filesystem>
#include <optional>

#include "core/wording.hpp"
#include "eval/overview.hpp"
#include "parser.hpp"
#include "run.hpp"

namespace nodekin::cli {
namespace {

// The first column whose heading starts with one of `beginnings`, tried in their order.
std::optional<std::size_t> find_column(const TextTable& table,
                                       std::initializer_list<std::string_view> beginnings) {
  for (const std::string_view beginning : beginnings) {
    const auto found = std::ranges::find_if(
        table.header, [&](const std::string& heading) { return heading.starts_with(beginning); });
    if (found != table.header.end()) return found - table.header.begin();
  }
  return std::nullopt;
}

void read_manifest(const Run& run, const Study& study, std::vector<Subject>& subjects) {
  const TextTable table = read_table(study.manifest_path, study.reading.encoding, run.context());
  const std::string where = printable(study.manifest_path);
  const auto file = find_column(table, {"file", "path", "graph"});
  const auto name = find_column(table, {"name", "network", "graph"});
  const auto options = find_column(table, {"option"});
  const auto labels = find_column(table, {"label"});
  if (!file) {
    throw Error(fmt::format("{} needs a column headed file; its columns are {}", where,
                            fmt::join(table.header, ", ")));
  }
  if (table.rows.empty()) throw Error(where + " lists no graph");
  const auto folder = std::filesystem::path(study.manifest_path).parent_path();
  for (std::size_t index = 0; index < table.rows.size(); ++index) {
    const std::vector<std::string>& row = table.rows[index];
    const auto cell = [&](std::optional<std::size_t> column) { return column ? row[*column] : ""; };
    const auto fail = [&](std::string_view why) {
      throw Error(fmt::format("{}, graph {}: {}", where, index + 1, why));
    };
    if (cell(file).empty()) fail("the file is not named");
    Subject subject{
        {folder / cell(file), study.reading, cell(name).empty() ? cell(file) : cell(name)}};
    // Better now than after hours on the graphs above it.
    if (!std::filesystem::exists(subject.input.path)) {
      fail(fmt::format("there is no file {}; paths start from the manifest's folder",
                       printable(subject.input.path)));
    }
    if (!cell(labels).empty()) subject.labels_path = folder / cell(labels);
    Options reading;
    add_reading_options(reading, subject.input.reading);
    try {
      subject.input.own_options = parse_options(reading, cell(options));
    } catch (const UsageError& error) {
      fail(error.what());
    }
    subjects.push_back(std::move(subject));
  }
}

}  // namespace

void add_study(Options& options, Study& study, const std::string& default_measures) {
  options.insert(options.begin(),
                 {{.names = "GRAPH",
                   .help = "Graph files, or - for standard input",
                   .take = append(study.paths),
                   .repeatable = true},
                  measures_option(study.measures, "Measures (default: " + default_measures + ")"),
                  {"--manifest", "FILE", "A table of graphs, with columns file, name and options",
                   store(study.manifest_path)}});
  add_reading_options(options, study.reading);
}

std::vector<Subject> find_subjects(const Run& run, const Study& study) {
  std::vector<Subject> subjects;
  subjects.reserve(study.paths.size());
  for (const std::string& path : study.paths) subjects.push_back({{path, study.reading, path}});
  if (!study.manifest_path.empty()) read_manifest(run, study, subjects);
  if (subjects.empty()) throw UsageError("name a GRAPH, or a --manifest that lists some");
  return subjects;
}

std::vector<std::string> input_paths(const Study& study, const std::vector<Subject>& subjects,
                                     std::vector<std::string> others) {
  others.push_back(study.manifest_path);
  for (const Subject& subject : subjects) {
    others.push_back(subject.input.path);
    others.push_back(subject.labels_path);
  }
  std::erase(others, "");
  return others;
}

void evaluate_each(Run& run, const std::vector<Subject>& subjects, const Task& task) {
  std::vector<EvaluationResult> findings;
  for (const Subject& subject : subjects) {
    // The summary of the graph starts with its path.
    if (subjects.size() > 1 && subject.input.name != subject.input.path) {
      run.note(subject.input.name + ":");
    }
    const Graph graph = run.read(subject.input.path, subject.input.reading);
    try {
      for (EvaluationResult& finding :
           run.timed(Phase::query, [&] { return task(subject, graph); })) {
        finding.graph = subject.input.name;
        findings.push_back(std::move(finding));
      }
    } catch (const Error& error) {
      // The library does not know which of several graphs it was given.
      if (subjects.size() == 1 || typeid(error) != typeid(Error)) throw;
      throw Error(fmt::format("{}: {}", printable(subject.input.name), error.what()));
    }
  }
  const Table summary = summarize(findings);
  run.write(run.table_format() == TableFormat::table ? overview(summary, run.context()) : summary);
}

}  // namespace nodekin::cli
