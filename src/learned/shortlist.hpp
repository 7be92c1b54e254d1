// The sources whose pools are searched for the best pairs of a large graph.
//
// Few of a million nodes have a pair among the best hundred. Those that may are the ends of the
// best pairs by `ra` and by `cn`, which those measures find quickly, and the nodes that each family
// of features finds most promising, such as those of highest degree.
#pragma once

#include "learned/features.hpp"

namespace nodekin::learned {

/// Drops the sources that are unlikely to have one of the best `count` pairs, if that saves much.
/// Returns whether it did. The sources are in node order, and on one side.
bool keep_promising(const FeatureSet& set, Buffer<Node>& sources, std::uint64_t count,
                    const Context& context);

}  // namespace nodekin::learned
