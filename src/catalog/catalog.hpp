// The table of measures, and its description for people. The rest is in the public header.
#pragma once

#include <optional>
#include <string_view>

#include "nodekin/measure.hpp"

namespace nodekin {

/// The measure of exactly this name, with its default parameters.
std::optional<Measure> measure_named(std::string_view name);

/// The columns `field` and `value`: all that the table of measures says of one, and its parameters.
Table describe_measure(const MeasureInfo& info);

}  // namespace nodekin
