// The inputs of the conformance suite, and rankings worked out the slow way.
#pragma once

#include <string>
#include <vector>

#include "nodekin/query.hpp"
#include "support/graphs.hpp"
#include "support/results.hpp"

namespace nodekin::test {

/// Each measure with its defaults, and with each other choice or flag in turn.
std::vector<std::string> measure_variants();
/// One of those as GoogleTest allows it in a test's name.
std::string test_name(std::string variant);

/// Two-mode graphs of each kind, with their sides apart or mixed in node order. The last is dense,
/// weighted and undirected.
const std::vector<NamedGraph>& two_mode_graphs();
/// The awkward graphs and those.
const std::vector<NamedGraph>& conformance_graphs();

/// Whether `predict` (if `links`) or `similar` must refuse, since the measure is 0 for every pair
/// that it could list on a two-mode graph.
bool is_refused(const Prepared& prepared, bool links);
Ranking ranking_of(const Prepared& prepared, const Selection& selection, bool links,
                   const Context& context = one_thread);

/// Per node and overall, small and past the number of nodes, with and without node filters.
std::vector<Selection> selections(Node nodes);

/// Sorts every allowed pair of the n × n `values`.
std::vector<Result> naive_ranking(const Prepared& prepared, const Buffer<double>& values,
                                  const Selection& selection, bool links);

/// To 1e-9 of the largest value; for a role measure, in the square root of the divergence.
void expect_within_accuracy(const Measure& measure, const Buffer<double>& actual,
                            const Buffer<double>& expected);

}  // namespace nodekin::test
