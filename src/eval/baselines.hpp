// Measures that know almost nothing, to show what a real one has to beat. The catalog omits them.
#pragma once

#include "nodekin/measure.hpp"

namespace nodekin {

/// 0 for every pair. See also `degree_baseline`, which is public.
Measure chance_baseline();
/// 1 for x→y if y→x is an arc.
Measure reverse_arc_baseline();

}  // namespace nodekin
