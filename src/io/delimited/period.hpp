// The period that --since and --until choose.
#pragma once

#include "io/delimited/layout.hpp"

namespace nodekin::io {

/// Sets the layout's `since` and `until`, in the unit of its column of times.
void set_period(const Input& input, const Profile& profile, Layout& layout);

}  // namespace nodekin::io
