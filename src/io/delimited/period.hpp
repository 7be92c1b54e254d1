// The period that --since and --until choose.
#pragma once

#include <span>

#include "io/delimited/layout.hpp"

namespace nodekin::io {

/// Sets the layout's `since` and `until`, in the unit of its column of times.
void set_period(const Input& input, const Profile& profile, Layout& layout);

/// For a period that left out none of `times`. Refuses a number that is of another order of size,
/// as the year 2025 is beside days such as 20240131.
void require_period_in_unit(const Input& input, const Layout& layout,
                            std::span<const double> times);

}  // namespace nodekin::io
