// A command is data: a name and a table of options. A request is a command with values for some of
// its options. The program's help, Python's methods and the cluster's messages all follow from the
// tables, so no front end knows a command.
//
//   const Result result = Engine(graph).run(Request("similar").set("measure", "aa").set("k", 5));
#pragma once

#include <cstdint>
#include <limits>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "nodekin/error.hpp"
#include "nodekin/evaluate.hpp"
#include "nodekin/read.hpp"

namespace nodekin {

class Engine;

using Texts = std::vector<std::string>;
using OptionValue = std::variant<std::monostate, bool, std::uint64_t, double, std::string, Texts,
                                 std::vector<Node>, std::vector<Pair>, std::vector<NodeLabel>,
                                 std::shared_ptr<const Engine>, std::vector<ScoreFunction>>;

enum class OptionType : std::uint8_t {
#define NODEKIN_OPTION_TYPE(name) name,
#include "nodekin/option_types.def"
#undef NODEKIN_OPTION_TYPE
};

/// Which front ends offer a command or an option. C++ callers may use them all.
enum class Audience : std::uint8_t { everyone, command_line, python, library };

/// What an option means when one command line names several graphs.
enum class PerGraph : std::uint8_t {
  same,    ///< It applies to all of them.
  own,     ///< It is given once, once for each graph, or in a column of the manifest.
  marked,  ///< It is a path in which `graph_mark` stands for each graph's name.
};

inline constexpr std::string_view graph_mark = "{graph}";

struct Option {
  std::string name;  ///< Its identity, and the command line's long name, such as `min-score`.
  OptionType type = OptionType::flag;
  std::string help;         ///< May refer to options and commands, as a diagnostic's markup does.
  std::string placeholder;  ///< What the help calls the value, if not the type's usual word.
  OptionValue default_value;
  char letter = 0;       ///< The command line's short name, if it has one.
  std::string opposite;  ///< Of a flag: the name that sets it to false, such as `undirected`.
  std::string opposite_help;
  std::string renamed;  ///< Python's keyword, if that is not the name with underscores.
  std::uint64_t lowest = 0;
  std::uint64_t highest = std::numeric_limits<std::uint64_t>::max();
  bool may_be_infinite = false;
  Texts choices;
  std::string of_graph;  ///< The option whose graph has these nodes, if not the request's own.
  Texts excludes;        ///< The options that cannot be given with this one.
  bool required = false;
  bool positional = false;  ///< On the command line.
  PerGraph per_graph = PerGraph::same;
  Audience audience = Audience::everyone;
  std::string group = "Options";  ///< Its heading in the help.

  [[nodiscard]] std::string keyword() const;
  [[nodiscard]] bool repeatable() const;
  /// The default as a user would write it; empty if there is none.
  [[nodiscard]] std::string default_text() const;
};

/// Which fields of a `Result` a command fills.
enum class Gives : std::uint8_t {
  table,
  features,    ///< A table of nodes and numbers, which may also be written as an array.
  matrix,      ///< `matrix`.
  statistics,  ///< `statistics`.
  evaluation,  ///< A summary, and the details `curves`, `run_values` and perhaps `differences`.
  split,       ///< `graph`, the table of hidden edges and the detail `negatives`.
  edges,       ///< A table of a new graph's edges, or `graph` under the option `as-graph`.
  page,        ///< None: the Python package writes a web page.
  nothing,     ///< None: it only groups commands, as `evaluate` does, or options.
};

enum class Graphs : std::uint8_t { none, one, several };

struct Command {
  std::string name;  ///< Such as `similar` or `evaluate links`.
  std::string summary;
  std::string example;  ///< The words after `nodekin`.
  std::vector<Option> options;
  Texts arguments;              ///< The options that Python also takes by position, in order.
  Graphs graphs = Graphs::one;  ///< How many one command line may name.
  Gives gives = Gives::table;
  Audience audience = Audience::everyone;
  bool has_parts = false;  ///< Whether `Engine::plan` can divide it.

  /// By its name, its letter or its opposite. Null if there is none.
  [[nodiscard]] const Option* find(std::string_view option) const;
};

/// Every command, in the order of the help.
std::span<const Command* const> commands();

struct CommandDefinition;

/// Copies are cheap. Every function throws UsageError for a name or a value that the command's
/// table does not allow.
class Request {
 public:
  explicit Request(std::string_view command);

  [[nodiscard]] const Command& command() const;
  /// For the library's own layers.
  [[nodiscard]] const CommandDefinition& definition() const { return *definition_; }

  /// Replaces the option's value. Any option takes a string as a user would write it on the command
  /// line. `std::monostate` leaves the option out.
  Request& set(std::string_view option, OptionValue value);
  Request& set(std::string_view option, int number) {
    return set(option, OptionValue(std::to_string(number)));
  }
  Request& set(std::string_view option, double number) { return set(option, OptionValue(number)); }
  Request& set(std::string_view option, bool flag) { return set(option, OptionValue(flag)); }
  Request& set(std::string_view option, const char* text) { return set(option, OptionValue(text)); }

  [[nodiscard]] bool given(std::string_view option) const { return values_.contains(option); }
  /// The value that was given, or else the default.
  [[nodiscard]] const OptionValue& value(std::string_view option) const;
  /// The same as a `T`, or an empty `T` if there is neither.
  template <class T>
  [[nodiscard]] const T& get(std::string_view option) const {
    static const T empty{};
    const OptionValue& found = value(option);
    return found.index() == 0 ? empty : std::get<T>(found);
  }
  template <class T>
  [[nodiscard]] std::optional<T> find(std::string_view option) const {
    const OptionValue& found = value(option);
    return found.index() == 0 ? std::nullopt : std::optional(std::get<T>(found));
  }

  /// Refuses what is wrong whatever the graph: a missing option, or two that exclude each other.
  void check() const;

  /// An object with the command and its given options. Resolved nodes, graphs and functions have
  /// no such form, and are refused.
  [[nodiscard]] std::string to_json() const;
  static Request from_json(std::string_view json);

 private:
  const CommandDefinition* definition_;
  std::map<std::string, std::shared_ptr<const OptionValue>, std::less<>> values_;
};

/// What the request's reading options say.
ReadOptions read_options(const Request& request);
/// A context with the request's `threads`, `seed`, `memory` and `exhaustive`.
Context context_of(const Request& request);

}  // namespace nodekin
