// The measures: their descriptions, and choosing one by name.
#pragma once

#include <cstdint>
#include <functional>
#include <limits>
#include <map>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "nodekin/table.hpp"

namespace nodekin {

/// A parameter's value. Empty means that the measure works one out from the graph.
using Value = std::variant<std::monostate, bool, std::int64_t, double, std::string>;

struct Parameter {
  std::string name;
  std::string meaning;
  /// The default, whose type is the parameter's. A parameter without one is a real number.
  Value default_value;
  /// An integer may equal these bounds; a real number lies strictly between them, unless `closed`.
  double lowest = 0;
  double highest = std::numeric_limits<double>::infinity();
  bool closed = false;
  std::vector<std::string> choices;
};

/// A role measure compares what two nodes look like, by a divergence; a proximity measure, how
/// closely they are linked.
enum class Family : std::uint8_t { role, proximity };
/// `optional` weights follow the parameter `weighted`; `optional` direction is read unless the
/// parameter `direction` is `any`.
enum class Reads : std::uint8_t { never, optional, always };
/// What one source costs: its surroundings, a pass over the graph, or a share of an n × n matrix.
enum class Cost : std::uint8_t { local, pass, dense };

struct MeasureInfo {
  std::string name;
  std::string title;
  std::string formula;
  std::string source;
  std::vector<Parameter> parameters;
  Family family = Family::proximity;
  Reads weights = Reads::never;
  Reads direction = Reads::never;
  Cost cost = Cost::local;
  /// Whether a pair across the sides of a two-mode graph can score anything but 0.
  bool crosses_sides = true;
  /// Whether a score of 0 or less is still a result.
  bool lists_every_pair = false;
  /// Whether each row is iterated to convergence apart from the others, so that (x, y) and (y, x)
  /// agree to 1e-9 of a row's largest score instead of bit for bit.
  bool iterated = false;
  /// Whether signatures from different graphs can be compared.
  bool comparable = false;
};

/// A value for each parameter of a measure.
struct Settings {
  std::map<std::string, Value, std::less<>> values;

  template <class T>
  [[nodiscard]] const T& get(const std::string& name) const {
    return std::get<T>(values.at(name));
  }
  [[nodiscard]] bool has(const std::string& name) const {
    return !std::holds_alternative<std::monostate>(values.at(name));
  }
};

struct Definition;

/// A measure with its parameters set.
struct Measure {
  const Definition* definition;
  Settings settings;
  std::string label;  ///< As the user gave it, such as `redd:d=5`.

  [[nodiscard]] const MeasureInfo& info() const;
  [[nodiscard]] bool reads_weights() const;
  [[nodiscard]] bool reads_direction() const;
};

/// Every measure, with its default parameters.
std::vector<Measure> all_measures();
/// The same as a table for people.
Table describe_measures();

/// Parses `name[:key=value]...`. Names ignore case and hyphens. Throws UsageError.
Measure parse_measure(std::string_view text);
/// Parses several, joined by commas. `redd:d=2..4` stands for `redd:d=2,redd:d=3,redd:d=4`.
std::vector<Measure> parse_measures(std::string_view text);

/// What `similar` and `predict` use when no measure is named.
Measure default_for_similar(const Graph& graph);
Measure default_for_predict(const Graph& graph);

}  // namespace nodekin
