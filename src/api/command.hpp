// What a command's file defines: its table of options, its checks and how it runs.
#pragma once

#include <chrono>
#include <functional>
#include <memory>

#include "nodekin/engine.hpp"

namespace nodekin {

class Destination;

/// Returns what `work` returns, and adds the time that it took to `seconds`.
template <class Work>
auto timed(double& seconds, const Work& work) {
  using Clock = std::chrono::steady_clock;
  struct Stopwatch {
    double& total;
    Clock::time_point start = Clock::now();
    ~Stopwatch() { total += std::chrono::duration<double>(Clock::now() - start).count(); }
  } const stopwatch{seconds};
  return work();
}

/// A resolved request while it runs.
struct Task {
  const Engine& engine;
  const Request& request;
  const Context& context;
  /// The files that the request was read from, which nothing that the command writes may replace.
  Texts inputs;
  /// A command adds what is not `query`, which is the rest of its time.
  mutable Timings timings;

  [[nodiscard]] const Graph& graph() const { return engine.graph(); }
  /// The value of the option `measure`: all of its measures, or its only one.
  [[nodiscard]] std::vector<Measure> measures() const;
  [[nodiscard]] Measure measure() const { return measures().at(0); }
  /// Those measures, prepared on the request's graph.
  [[nodiscard]] std::vector<Prepared> prepare() const { return prepare_on(engine); }
  [[nodiscard]] std::vector<Prepared> prepare_on(const Engine& other) const;
};

/// How a command runs in parts. See `Plan` and `Job`.
struct Partition {
  /// Leaves `Plan::request` to the engine.
  std::function<void(const Task&, Plan&)> plan;
  std::function<std::unique_ptr<Job>(const Task&)> start;
  /// Optional, as are the rest: by default the parts' rows in order are the result.
  std::function<bool(const Request&)> needs_merging;
  /// Drops the rows of the parts merged so far that cannot be in the result.
  std::function<void(const Request&, Table&)> trim;
  std::function<Result(const Request&, Part, const Context&)> finish;
};

/// On a two-mode graph, the side of the targets if nothing states it.
enum class Targets : std::uint8_t {
  across,
  same_side,
  by_measure,  ///< The sources' side for a measure of similarity, and otherwise the other.
};

/// The options for reading, sides, attributes, running and output are added to those that it lists.
/// Only `run` is required.
struct CommandDefinition : Command {
  /// Refuses what is wrong whatever the graph, before anything is read.
  std::function<void(const Request&)> check;
  /// Fills in the defaults that depend on the graph, once the nodes have been found. It may be
  /// called again on its own result, and must then change nothing.
  std::function<void(Request&, const Graph&, const Context&)> complete;
  std::function<Result(const Task&)> run;
  std::function<double(const Task&)> estimate;
  Partition partition;
  Targets targets = Targets::across;
  /// Whether the sources are both sides of a two-mode graph by default, and not the left.
  bool both_sides = false;

  /// Writes the result, if that is more than writing its table.
  std::function<void(const Request&, const Result&, Destination&, const Context&)> write;
  /// Takes the place of `run` and `write` for a result that is too large to hold.
  std::function<void(const Task&, Destination&)> stream;
  /// The files that it reads besides the values of its options.
  std::function<Texts(const Request&)> more_inputs;
  /// A note that follows every result.
  std::string caveat;
};

/// Appends the rows of a table with the same columns. `table` may have no columns yet.
void append_rows(Table& table, Table more);

}  // namespace nodekin
