#include "api/models.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <filesystem>
#include <optional>
#include <utility>

#include "core/memory.hpp"
#include "io/bytes.hpp"
#include "measures/definition.hpp"
#include "nodekin/text.hpp"
#include "nodekin/write.hpp"

namespace nodekin::api {
namespace {

bool learns(const Measure& measure) { return measure.definition->fit != nullptr; }

// Neither file need exist yet.
bool is_same_path(const std::string& first, const std::string& second) {
  std::error_code ignored;
  const auto whole = [&](const std::string& path) {
    return std::filesystem::weakly_canonical(std::filesystem::absolute(path, ignored), ignored);
  };
  return !second.empty() && whole(first) == whole(second);
}

}  // namespace

void add_model_options(Options& options) {
  options.push_back({.name = "model",
                     .type = Type::file,
                     .help = "Apply what auto learned before, and do not fit it again",
                     .excludes = {"save-model"}});
  options.push_back({.name = "save-model",
                     .type = Type::text,
                     .help = "Also write what auto learned, for " + option("model"),
                     .placeholder = "FILE",
                     .group = "Output"});
  options.push_back({.name = "model-text",
                     .type = Type::text,
                     .help = "The contents of a model's file",
                     .audience = Audience::library});
}

void load_model(Request& request, const Graph& graph, const Context& context) {
  if (!request.given("model") && !request.given("save-model")) return;
  const std::vector<Measure> measures = measures_of(request);
  const auto learner = std::ranges::find_if(measures, learns);
  if (std::ranges::count_if(measures, learns) != 1) {
    throw UsageError(fmt::format("{} needs exactly one measure that learns, as in {}",
                                 option(request.given("model") ? "model" : "save-model"),
                                 option("m", "auto")));
  }
  if (!request.given("model")) return;
  const io::Bytes bytes = io::load_bytes(request.get<std::string>("model"), context);
  try {
    learner->definition->check_model(bytes.view, graph, learner->settings);
  } catch (Error& error) {
    error.locate(printable(bytes.name));
    throw;
  }
  request.set("model-text", std::string(bytes.view)).set("model", std::monostate());
}

void fit_once(Request& request, const Graph& graph, std::span<const std::string> inputs,
              const Context& context) {
  if (request.command().find("model-text") == nullptr || request.given("model-text")) return;
  const std::vector<Measure> measures = measures_with_model(request);
  // A request holds one model, so several such measures are each fitted where they are used.
  if (std::ranges::count_if(measures, learns) != 1) return;
  const auto learner = std::ranges::find_if(measures, learns);
  const Definition& definition = *learner->definition;
  require_memory(context, definition.estimate(graph, learner->settings, context).bytes,
                 "fitting " + learner->label);
  std::optional<Output> file;
  if (const auto path = request.find<std::string>("save-model")) {
    if (*path == "-" || is_same_path(*path, request.get<std::string>("output"))) {
      throw UsageError(option("save-model") + " needs a file of its own");
    }
    file.emplace(*path, inputs);
  }
  std::string text = definition.fit(graph, learner->settings, context);
  if (file) {
    file->write(text, context);
    file->commit();
  }
  request.set("model-text", std::move(text)).set("save-model", std::monostate());
}

std::vector<Measure> measures_with_model(const Request& request) {
  std::vector<Measure> measures = measures_of(request);
  for (Measure& measure : measures) {
    if (!learns(measure)) continue;
    if (request.given("model-text")) {
      measure.settings.values[model_setting] = request.get<std::string>("model-text");
    } else if (request.given("show")) {
      measure.settings.values[shown_setting] =
          fmt::to_string(fmt::join(request.get<Texts>("show"), "\n"));
    }
  }
  return measures;
}

}  // namespace nodekin::api
