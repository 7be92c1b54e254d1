// The graphs of an evaluation, from the command line or a manifest, and the loop over them.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "inputs.hpp"
#include "nodekin/evaluate.hpp"

namespace nodekin::cli {

/// What every task takes.
struct Study {
  std::vector<std::string> paths;
  std::string manifest_path;
  ReadOptions reading;
  std::vector<Measure> measures;
  bool skip_unknown = false;
};

/// Adds GRAPH, `-m`, `--manifest` and the reading options.
void add_study(Options& options, Study& study, const std::string& default_measures);

struct Subject {
  GraphInput input;
  std::string labels_path;
};

/// Those on the command line, then the manifest's.
std::vector<Subject> find_subjects(const Run& run, const Study& study);

/// Every file that the study reads, with `others`.
std::vector<std::string> input_paths(const Study& study, const std::vector<Subject>& subjects,
                                     std::vector<std::string> others = {});

using Task = std::function<std::vector<EvaluationResult>(const Subject&, const Graph&)>;

/// Reads each graph in turn, runs the task on it, and writes one table. The output must be open.
void evaluate_each(Run& run, const std::vector<Subject>& subjects, const Task& task);

Command evaluate_links_command();

}  // namespace nodekin::cli
