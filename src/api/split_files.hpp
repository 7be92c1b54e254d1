// The files through which other programs take part in a link evaluation: test pairs, folders of
// splits, and scores.
#pragma once

#include <string>
#include <vector>

#include "api/command.hpp"

namespace nodekin::api {

/// The option's path, with `{graph}` replaced by the graph's name.
std::string path_for_graph(const Request& request, std::string path);

/// Replaces a path in `test` by the file's links, and sets `negatives` and `unknown-pairs`.
void load_test_pairs(Request& request, const Graph& graph, const Context& context);

/// Replaces `split` by the options that its folder records, and `split-seed`.
void load_split_folder(Request& request, const Graph& graph, const Context& context);

/// The files that `scores` names and that exist, run after run.
Texts score_files(const Request& request);
/// A predictor for each value of `scores`, which refers to the task. Throws Error if a run lacks
/// its file.
std::vector<Predictor> score_lists(const Task& task, unsigned runs);

}  // namespace nodekin::api
