// Keeping and reusing what a measure learned: `--save-model`, `--model`, and a cluster's one fit.
#pragma once

#include "api/options.hpp"

namespace nodekin::api {

/// Appends the options, for a command that takes measures.
void add_model_options(Options& options);

/// Replaces the path of `--model` by its text, once that is known to suit the graph.
void load_model(Request& request, const Graph& graph, const Context& context);

/// If just one of the request's measures learns and has no model yet, fits it, puts the model in
/// the request, and writes it to `--save-model`, which must not be one of `inputs`.
void fit_once(Request& request, const Graph& graph, std::span<const std::string> inputs,
              const Context& context);

/// The request's measures. Those that learn are given its model, and the attributes only to show.
std::vector<Measure> measures_with_model(const Request& request);

}  // namespace nodekin::api
