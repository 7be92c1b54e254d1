// Baselines: trivial predictors that a useful measure has to beat. They are not in the catalog.
#pragma once

#include "nodekin/measure.hpp"

namespace nodekin {

/// 0 for every pair. See also `degree_baseline`, which is public.
Measure chance_baseline();
/// 1 for x→y if y→x is an arc.
Measure reverse_arc_baseline();

}  // namespace nodekin
