// The files that let another program take part in `evaluate links`: splits out, and scores in.
#pragma once

#include <vector>

#include "api/command.hpp"

namespace nodekin::api {

/// The columns `source` and `target`. A two-mode pair starts on the left, as its file would.
Table pair_table(const Graph& graph, std::span<const Pair> listed);

/// Writes each run's split into the folder of `--write-split`.
void write_splits(const Task& task, const LinkProtocol& protocol);

/// The files of `--scores` for so many runs. Throws Error if one is missing.
Texts score_files(const Request& request, unsigned runs);

/// A predictor for each value of `--scores`. It refers to the task.
std::vector<Predictor> score_lists(const Task& task);

}  // namespace nodekin::api
