#include "learned/model_file.hpp"

#include <fmt/format.h>
#include <zlib.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "core/parsing.hpp"
#include "core/wording.hpp"
#include "learned/folds.hpp"
#include "nodekin/builder.hpp"
#include "nodekin/error.hpp"

namespace nodekin::learned {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Design, directed, two_mode, weights, signs, times, attributes,
                                   rank, pagerank_entries, similar_nodes, many_voters,
                                   local_communities, kernel_regressions)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Scaling, unit, mean, factor)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Network, hidden, output)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SelfCheck, hidden_edges, listed, hit_rate, formula,
                                   formula_hit_rate, fell_back)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Model, design, features, scalings, network, check, importance)

namespace {

// It must rise with any change to what a feature computes, as well as to the fields.
constexpr unsigned model_version = 1;
constexpr std::string_view opening = R"({"format":"nodekin model","version":)";
constexpr std::string_view before_model = R"(,"model":)";
// The regressions on all similar nodes take time that is cubic in the nodes.
constexpr Node most_nodes_for_a_small_model = 4000;

// The checksum is of the model's very bytes, so no change to the file goes unseen.
std::string wrapped(std::string_view model) {
  return fmt::format(R"({}{},"crc32":"{:08x}"{}{}}})", opening, model_version,
                     crc32_z(0, reinterpret_cast<const Bytef*>(model.data()), model.size()),
                     before_model, model);
}

bool is_sound(const Model& model) {
  const auto& [hidden, output] = model.network;
  const auto finite = [](float value) { return std::isfinite(value); };
  const auto usable = [&](const Scaling& scaling) {
    return finite(scaling.unit) && finite(scaling.mean) && finite(scaling.factor);
  };
  const Design& design = model.design;
  return design.rank % dense::float_block == 0 && design.rank <= Design::most_entries &&
         design.pagerank_entries <= Design::most_entries &&
         model.scalings.size() == model.features.size() &&
         std::ranges::all_of(model.scalings, usable) && !output.empty() &&
         output.size() % Network::block == 0 &&
         hidden.size() == (model.features.size() + 1) * output.size() &&
         std::ranges::all_of(hidden, finite) && std::ranges::all_of(output, finite) &&
         model.importance.size() == group_names.size();
}

}  // namespace

std::string model_to_text(const Model& model) {
  return wrapped(nlohmann::json(model).dump()) + "\n";
}

Model model_from_text(std::string_view text) {
  if (!text.starts_with(opening)) {
    throw Error("this is not a model; " + option("save-model") + " writes one");
  }
  text = text.substr(0, text.find_last_not_of("\r\n") + 1);
  const std::string_view rest = text.substr(opening.size());
  if (const auto version = parse_number<unsigned>(rest.substr(0, rest.find(',')));
      version > model_version) {
    throw Error(fmt::format("the model has version {}, which needs a later nodekin", *version));
  }
  if (const std::size_t start = text.find(before_model); start != std::string_view::npos) {
    std::string_view inner = text.substr(start + before_model.size());
    inner = inner.substr(0, inner.size() - 1);
    try {
      if (wrapped(inner) == text) {
        auto model = nlohmann::json::parse(inner).get<Model>();
        if (is_sound(model)) return model;
      }
    } catch (const nlohmann::json::exception& error) {
      throw Error("the model is damaged: " + printable(error.what()));
    }
  }
  throw Error("the model is damaged; fit it again with " + option("save-model"));
}

void check_suits(const Design& design, const Graph& graph) {
  const auto require = [](bool holds, std::string_view fitted_to, std::string_view but) {
    if (holds) return;
    throw Error(
        fmt::format("the model was fitted to {}, but this one {}; read it in the same way, "
                    "or fit another with {}",
                    fitted_to, but, option("save-model")));
  };
  require(!design.directed || graph.directed(), "a directed graph", "is undirected");
  require(design.directed || !graph.directed(), "an undirected graph", "is directed");
  require(!design.two_mode || graph.two_mode(), "a two-mode graph", "is one-mode");
  require(design.two_mode || !graph.two_mode(), "a one-mode graph", "is two-mode");
  require(!(design.weights || design.signs) || graph.weighted(), "a graph with weights",
          "has none");
  require(!design.times || !graph.build_report().events.times.empty(), "a graph with times",
          "has none");
  if (design.rank == 0 && !is_too_small(graph)) {
    throw Error("the model's graph was too small to learn from; fit another with " +
                option("save-model"));
  }
  for (const std::string& name : design.attributes) {
    require(std::ranges::count(graph.node_set().attributes, name, &Attribute::name) != 0,
            "a graph with the attribute " + in_quotes(name), "lacks it");
  }
  if (design.kernel_regressions && graph.nodes() > most_nodes_for_a_small_model) {
    throw Error(
        fmt::format("the model was fitted to a small graph, and is too slow beyond {}; fit "
                    "another with {}",
                    counted(most_nodes_for_a_small_model, "node"), option("save-model")));
  }
}

}  // namespace nodekin::learned
