// The measure `auto`: a model fitted to the graph itself, or given, and what it tells the user.
//
// `plan` decides which `features` there are. `folds` hide edges, `examples` describes them beside
// the non-edges that a search would retrieve, and `model` fits a `network` to tell them apart.
// `scorer` applies it.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "core/parallel.hpp"
#include "core/parsing.hpp"
#include "core/wording.hpp"
#include "learned/examples.hpp"
#include "learned/folds.hpp"
#include "learned/model_file.hpp"
#include "learned/reasons.hpp"
#include "measures/reach.hpp"
#include "nodekin/error.hpp"

namespace nodekin::learned {
namespace {

std::string setting(const Settings& settings, const char* name) {
  return settings.values.contains(name) ? settings.get<std::string>(name) : std::string();
}

std::string in_words(const std::vector<std::string>& names) {
  constexpr std::size_t most = 5;
  std::vector<std::string> quoted;
  for (const std::string& name : std::span(names).first(std::min(most, names.size()))) {
    quoted.push_back(in_quotes(name));
  }
  if (names.size() > most) quoted.push_back(fmt::format("{} more", names.size() - most));
  return fmt::to_string(fmt::join(quoted, ", "));
}

std::unique_ptr<const Plan> plan_for(const Graph& graph, const Settings& settings,
                                     const Context& context) {
  Design design = design_for(graph, context);
  design.times = design.times && settings.get<bool>("future");
  if (!is_too_small(graph)) {
    AttributeChoice choice =
        choose_attributes(graph, split_at(setting(settings, shown_setting), '\n'), context);
    if (!choice.derived.empty()) {
      note(context, fmt::format("auto leaves out the attributes that seem computed from the edges, "
                                "as they would give hidden ones away: {}; rename any that is not",
                                in_words(choice.derived)));
    }
    design.attributes = std::move(choice.useful);
  }
  return std::make_unique<const Plan>(graph, std::move(design), context);
}

std::string reliance_of(const Model& model) {
  std::vector<std::size_t> groups(model.importance.size());
  std::iota(groups.begin(), groups.end(), 0);
  std::ranges::stable_sort(groups, std::greater(),
                           [&](std::size_t group) { return model.importance[group]; });
  std::vector<std::string> shares;
  for (const std::size_t group : groups) {
    const double percent = std::round(100 * model.importance[group]);
    if (percent >= 3) shares.push_back(fmt::format("{} ({}%)", group_names.at(group), percent));
  }
  return shares.empty() ? "" : fmt::format(", and relies on {}", fmt::join(shares, ", "));
}

void note_model(const Model& model, const Context& context) {
  const SelfCheck& check = model.check;
  const std::string formula = printable(check.formula);
  if (!model.is_fitted()) {
    note(context, {Code::fallback,
                   fmt::format("auto needs {0} edges and {0} non-edges to learn from, so it falls "
                               "back to {1}, which gives no probability",
                               fewest_examples, formula)});
    return;
  }
  const Design& design = model.design;
  const std::string learned =
      counted(check.hidden_edges, design.times ? "past link" : "hidden edge");
  if (check.fell_back) {
    note(context, {Code::fallback, fmt::format("what auto learned from {} did not beat {} on those "
                                               "held out, so it falls back to that",
                                               learned, formula)});
  } else {
    note(context, fmt::format("auto learned from {}{}", learned, reliance_of(model)));
    if (!design.attributes.empty())
      note(context, "auto reads the attributes " + in_words(design.attributes));
  }
  const std::string rival = check.fell_back
                                ? ""
                                : fmt::format(" ({:.0f}% for {}, the best single formula)",
                                              100 * check.formula_hit_rate, formula);
  note(context,
       {Code::hit_rate,
        fmt::format(
            fmt::runtime(design.times
                             ? "auto predicts future links: tried on the past, {:.0f}% of its "
                               "first {} appeared in the next period{}"
                             : "with a tenth of the edges hidden, {:.0f}% of auto's first {} were "
                               "among them{}; links that are truly missing count as wrong there"),
            100 * check.hit_rate, counted(check.listed, "pair"), rival),
        {{"hit_rate", check.hit_rate},
         {"pairs", check.listed},
         {"formula_hit_rate", check.formula_hit_rate}}});
}

void note_shortcuts(const LearnedScorer& scorer, const Context& context) {
  if (const Node cap = scorer.features().plan.hub_cap; cap < scorer.features().graph.nodes()) {
    note(context, {Code::approximate,
                   fmt::format("auto samples the walks of three steps through nodes of over {}",
                               counted(cap, "edge"))});
  }
  if (!scorer.is_exact() && !context.exhaustive) {
    note(context,
         {Code::approximate, "auto lists results from a pool of likely candidates for each node; " +
                                 option("exhaustive") + " scores every pair"});
  }
}

std::unique_ptr<Scorer> prepare(const Graph& graph, const Settings& settings,
                                const Context& context) {
  std::unique_ptr<const Plan> plan;
  Model model;
  if (const std::string text = setting(settings, model_setting); !text.empty()) {
    model = model_from_text(text);
    check_suits(model.design, graph);
    plan = std::make_unique<const Plan>(graph, model.design, context);
  } else {
    plan = plan_for(graph, settings, context);
    model = fit_model(graph, *plan, context);
  }
  auto scorer = std::make_unique<LearnedScorer>(graph, std::move(plan), std::move(model), context);
  note_model(scorer->model(), context);
  note_shortcuts(*scorer, context);
  return scorer;
}

void check_model(std::string_view text, const Graph& graph, const Settings& settings) {
  const Design design = model_from_text(text).design;
  check_suits(design, graph);
  if (design.times && !settings.get<bool>("future")) {
    throw Error("the model predicts future links, which future=false rules out");
  }
}

Estimate estimate(const Graph& graph, const Settings& settings, const Context& context) {
  if (graph.edges() == 0) return {};
  const std::string text = setting(settings, model_setting);
  const Design design = text.empty() ? design_for(graph, context) : model_from_text(text).design;
  const double features = feature_seconds(graph, design, context);
  const double search = source_seconds(graph, context);
  const double pair = 3e-7 + (2e-9 * static_cast<double>(graph.edges()) / graph.nodes());
  Estimate forecast{.bytes = feature_bytes(graph, design, context),
                    .prepare_seconds = features,
                    .source_seconds = graph.nodes() * pair,
                    // In a long list of pairs, about ten share each source and its walks.
                    .pair_seconds = pair + (search / 50)};
  if (search < forecast.source_seconds) forecast.search_seconds = search;
  if (!text.empty()) return forecast;
  const Effort effort(graph, design, context);
  const double examples = 40 * effort.hidden_edges;
  forecast.prepare_seconds += (effort.folds * features) + (1e-5 * examples);
  forecast.bytes += 600 * examples;
  return forecast;
}

}  // namespace
}  // namespace nodekin::learned

namespace nodekin::measures {

Definition automatic() {
  return {
      .info = {.name = "auto",
               .title = "A blend learned from the graph",
               .formula = "log-odds of a missing link, learned from hidden edges",
               .source = "nodekin",
               .parameters = {{.name = "future",
                               .meaning = "if the edges have times, predict the next links, and "
                                          "not those missing at random",
                               .default_value = true}},
               .weights = Reads::always,
               .direction = Reads::always,
               .lists_every_pair = true},
      .estimate = learned::estimate,
      .prepare = learned::prepare,
      .explain =
          [](const Graph&, const Settings&, const Scorer& scorer, Pair pair,
             Explanation& explanation, const Context& context) {
            learned::explain(dynamic_cast<const learned::LearnedScorer&>(scorer), pair, explanation,
                             context);
          },
      .reach = odd_walks,
      .reads_signs = true,
      .scores_edges = false,
      .exact_search = false,
      .forecast_parameter = "future",
      .fit =
          [](const Graph& graph, const Settings& settings, const Context& context) {
            using namespace learned;
            return model_to_text(fit_model(graph, *plan_for(graph, settings, context), context));
          },
      .check_model = learned::check_model};
}

}  // namespace nodekin::measures
