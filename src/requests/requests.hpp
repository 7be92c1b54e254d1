// What a request means where it leaves something open, so that every front end answers alike.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "nodekin/query.hpp"

namespace nodekin {

/// Each thread has memory of its own, so a slip of the keyboard must not ask for billions.
constexpr std::uint64_t most_threads = 4096;

/// How many pairs `predict` lists when it is given neither a count nor sources.
constexpr std::uint64_t default_top_of_predict = 100;

/// Sets the count from `each` for every source or `top` overall, either of which is 0 if not given.
/// With neither, and no sources chosen, a `default_top` other than 0 stands for `top`.
void choose_count(Selection& selection, std::uint64_t each, std::uint64_t top,
                  std::uint64_t default_top);

/// The default of the commands that need signatures.
Measure default_role_measure();
/// The default of `explain`.
Measure default_for_pair(const Graph& graph, Pair pair);
/// Notes that a default measure is in use, and returns it.
Measure announce(const Context& context, Measure measure);

/// For `match`: signatures that hold weights or direction on one side only differ for that reason.
void note_different_kinds(const Context& context, const Measure& measure, const Graph& graph,
                          const Graph& other);

/// Parses `text`, and appends the measures whose labels are new.
void add_measures(std::vector<Measure>& measures, std::string_view text);

/// What `evaluate mutual` judges: the named measures, or else every role measure.
std::vector<Measure> or_role_measures(std::vector<Measure> named);
/// What `evaluate labels` and `evaluate noise` judge: the same, and the degree baseline.
std::vector<Measure> with_degree(std::vector<Measure> named);

constexpr std::string_view mutual_caveat =
    "random points on a line have an ms of 2/3, so ms shows that hubs do not dominate a measure, "
    "not that it is right";

}  // namespace nodekin
