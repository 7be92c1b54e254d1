// What a measure's file provides. `catalog/measures.def` lists the function that returns it.
#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "kernels/scorer.hpp"
#include "kernels/set_worker.hpp"
#include "measures/explanation.hpp"
#include "nodekin/measure.hpp"

namespace nodekin {

/// A rough forecast, good to a factor of a few, in seconds of one ordinary core.
struct Estimate {
  double bytes = 0;  ///< At the peak of preparing and querying, the graph and results apart.
  double prepare_seconds = 0;
  double source_seconds = 0;  ///< For the whole row of a typical source.
  /// For one pair alone, if `Worker::pairs` needs less than its source's row.
  std::optional<double> pair_seconds;
  /// For one source's best few, if `Worker::search` needs far less than the row.
  std::optional<double> search_seconds;
};

/// Which pairs of a two-mode graph can have a score other than 0.
struct Reach {
  bool across = true;
  bool same_side = true;
};

struct Definition {
  MeasureInfo info;
  /// Must be quick: at most a pass over the graph.
  std::function<Estimate(const Graph&, const Settings&, const Context&)> estimate;
  /// The scorer may refer to the graph's rows, which outlive it, but not to the context.
  std::function<std::unique_ptr<Scorer>(const Graph&, const Settings&, const Context&)> prepare;
  /// Explains the value of two different nodes that have a score, given what `prepare` returned.
  std::function<void(const Graph&, const Settings&, const Scorer&, Pair, Explanation&,
                     const Context&)>
      explain;
  /// Whether `prepare` returns a product scorer, whose factors are degrees or the like, so that an
  /// evaluation can count pairs by their degrees and need not visit them.
  bool product_of_degrees = false;
  /// Set it for a measure that counts walks of some lengths only. `info.crosses_sides` follows from
  /// it.
  Reach (*reach)(const Settings&) = [](const Settings&) { return Reach{}; };
  /// Set it if the sum of a set's rows costs less than the rows do, given what `prepare` returned.
  /// It may return null.
  std::unique_ptr<SetWorker> (*set_worker)(const Scorer&, const Context&) = nullptr;
  /// Whether a negative weight has a meaning. Other measures that read weights refuse one.
  bool reads_signs = false;
  /// If not, a pair that is already linked has no score.
  bool scores_edges = true;
  /// If not, a search scores only some likely targets, and may miss one of a row's best.
  bool exact_search = true;
  /// The flag, if it has one, that makes the measure predict the links to come rather than those
  /// missing at random. An evaluation on random splits turns it off.
  const char* forecast_parameter = nullptr;
  /// For a measure that learns from the graph: a model as text. `prepare` applies the one in
  /// `model_setting`, and fits its own if there is none.
  std::function<std::string(const Graph&, const Settings&, const Context&)> fit;
  /// Throws Error if the text is no such model, or does not suit the graph or the parameters.
  std::function<void(std::string_view, const Graph&, const Settings&)> check_model;
};

/// Settings of a measure that learns, which come from the request and are not parameters: its
/// model, and the attributes not to learn from, a line each.
inline constexpr const char* model_setting = "model";
inline constexpr const char* shown_setting = "shown";

}  // namespace nodekin
