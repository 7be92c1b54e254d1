// Baselines: trivial predictors that a useful measure has to beat. They are not in the catalog.
#pragma once

#include "nodekin/measure.hpp"

namespace nodekin {

/// 0 for every pair. See also `degree_baseline`, which is public.
Measure chance_baseline();
/// 1 for x→y if y→x is an arc.
Measure reverse_arc_baseline();
/// Whether it is one of those two, whose sparse rows leave nearly all pairs tied.
bool is_indicator(const Measure& measure);

/// (1 + r_x)·(1 + r_y), where r counts a node's records among the latest twentieth of all.
Measure recent_activity_baseline();

}  // namespace nodekin
