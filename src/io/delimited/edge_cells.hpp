// What the cells of an edge mean, in a file or in a data frame. Errors point at `place`.
#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "io/delimited/cells.hpp"
#include "io/delimited/layout.hpp"

namespace nodekin::io {

/// Nothing if the row is to be skipped for want of a weight.
std::optional<double> read_weight(const Input& input, std::string_view place, std::string_view cell,
                                  DecimalMark mark);

/// A date such as 01/02/2024 has no sure meaning, but it still marks an event. Unless the user
/// chose the column, it becomes an `unknown_time`.
double read_time(const Input& input, std::string_view place, std::string_view cell);

/// A cell of Gephi's column Type.
Direction read_direction(const Input& input, std::string_view place, std::string_view cell);

/// Applies the layout's direction and modes to the records. `directions` has each record's, or
/// none.
void finish_edges(const Input& input, const Layout& layout, std::span<const Direction> directions,
                  Parsed& parsed);

}  // namespace nodekin::io
