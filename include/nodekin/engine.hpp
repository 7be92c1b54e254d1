// Running requests on a graph: whole, or planned, in parts and merged.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "nodekin/query.hpp"
#include "nodekin/request.hpp"
#include "nodekin/statistics.hpp"

namespace nodekin {

struct ScoreMatrix {
  std::vector<Node> rows;
  std::vector<Node> columns;
  Buffer<double> values;  ///< Row after row.
};

/// Seconds spent in each phase.
struct Timings {
  double read = 0;
  double prepare = 0;
  double query = 0;
  double write = 0;
};

/// `Command::gives` says which fields a command fills.
struct Result {
  Table table;
  std::map<std::string, Table> details;
  ScoreMatrix matrix;
  std::vector<Statistic> statistics;
  std::optional<Graph> graph;
  /// The notes of the call, which the context's `on_note` also received as they arose.
  std::vector<Diagnostic> diagnostics;

  /// Adds the rows and notes of the same command's result on another graph.
  void append(Result more);
};

/// A request divided into items, such as sources, pairs or runs. A part is a range of items.
struct Plan {
  Request request;      ///< Resolved, so that whoever makes a part needs only this and the graph.
  Buffer<double> work;  ///< The relative cost of each item.
  std::size_t most_items = 0;  ///< In one part, to bound its memory.
  double seconds = 0;          ///< Of all the items on one core, or 0 if that is not known.
  Texts measures;              ///< Those that every maker of parts must prepare first.
};

struct Part {
  Table table;
  std::uint64_t empty = 0;  ///< Sources without a result.
  std::uint64_t tied = 0;   ///< Sources with a tie at the last place.
};

/// Makes the parts of one plan, one at a time and in any order. Together, from any number of jobs
/// in any processes, they are the whole result bit for bit.
class Job {
 public:
  virtual ~Job() = default;
  virtual Part part(std::size_t begin, std::size_t end, const Context& context) = 0;
};

/// Whether the request's parts must go through `merge` and `finish`. If not, their rows in order
/// are the result, and `finish` needs only the sum of their counts.
bool needs_merging(const Request& request);
/// Adds a part of a planned request to those merged so far, in any order.
void merge(const Request& planned, Part& merged, Part part);
Result finish(const Request& planned, Part merged, const Context& context = {});

/// A graph and the measures that were prepared on it. Copies share both, and any number of threads
/// may use them at once.
class Engine {
 public:
  /// For the commands that need no graph.
  Engine() = default;
  /// It keeps the `kept` prepared measures that it used last, or all those of the last request if
  /// they are more. With 0 it keeps none. `files` are the paths, folders or patterns that the graph
  /// was read from.
  explicit Engine(Graph graph, std::size_t kept = default_kept, const Texts& files = {});
  static constexpr std::size_t default_kept = 8;

  [[nodiscard]] const Graph& graph() const;
  /// The files that an output of the request must not replace: those that it names, and those of
  /// its graphs. The paths are absolute, but for `-`.
  [[nodiscard]] Texts inputs(const Request& request) const;

  /// Checks the request, reads the files and finds the nodes that it names, and fills in the
  /// defaults that depend on the graph. `run` and `plan` do this themselves.
  [[nodiscard]] Request resolve(Request request, const Context& context = {}) const;
  /// For a caller that finds an option's nodes itself: how `resolve` would look them up. The side
  /// of the candidates follows from the sources, so this resolves those first.
  [[nodiscard]] LookupOptions lookup(Request& request, std::string_view option,
                                     const Context& context = {}) const;
  [[nodiscard]] Result run(const Request& request, const Context& context = {}) const;
  /// The estimated seconds of one core for a ranking that scores every pair, or for an evaluation
  /// of links. Throws Error if a measure refuses the graph.
  [[nodiscard]] double estimate(const Request& request, const Context& context = {}) const;

  /// Throws UsageError unless the command `has_parts`.
  [[nodiscard]] Plan plan(const Request& request, const Context& context = {}) const;
  /// Prepares the measures and builds the indexes that the parts of a plan's request need.
  [[nodiscard]] std::unique_ptr<Job> start(const Request& planned,
                                           const Context& context = {}) const;

  /// From the cache where possible. A cached measure repeats the notes that preparing it gave.
  std::vector<Prepared> prepare(std::span<const Measure> measures,
                                const Context& context = {}) const;
  /// The labels of the measures in the cache, the most recently used first.
  [[nodiscard]] Texts cached() const;
  /// Empties the cache.
  void forget() const;

 private:
  struct State;
  std::shared_ptr<State> state_;
};

}  // namespace nodekin
