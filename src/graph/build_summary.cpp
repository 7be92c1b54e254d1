#include "graph/build_summary.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <string_view>

#include "core/wording.hpp"

namespace nodekin {
namespace {

std::string_view merged_by(Duplicates rule) {
  switch (rule) {
    case Duplicates::sum:
      return "summed";
    case Duplicates::max:
      return "merged, keeping the largest weight";
    case Duplicates::first:
      return "merged, keeping the first weight";
    case Duplicates::last:
      return "merged, keeping the last weight";
    case Duplicates::count:
      return "counted as weight";
    default:
      return "merged";
  }
}

std::string size_and_kind(const Graph& graph, const BuildFacts& facts) {
  std::string text = counted(graph.nodes(), "node");
  if (graph.two_mode()) {
    const auto right = std::ranges::count(graph.node_set().sides, 1);
    text += fmt::format(" (two-mode: {} left, {} right)", fmt::group_digits(graph.nodes() - right),
                        fmt::group_digits(right));
  }
  const bool doubtful = facts.assumed_undirected && !facts.both_ways;
  return fmt::format("{}, {}, {}, {}directed{}", text,
                     counted(graph.edges(), graph.directed() ? "arc" : "edge"),
                     graph.weighted() ? "weighted" : "unweighted", graph.directed() ? "" : "un",
                     doubtful ? " (not stated; see " + option("directed") + ")" : "");
}

std::string changes(const BuildReport& report, const BuildFacts& facts) {
  std::string text = facts.both_ways ? "; each edge is listed both ways and counts once" : "";
  if (facts.symmetric && report.options.direction == Direction::directed)
    text += "; each undirected edge is read as an arc each way";
  const auto mention = [&](std::uint64_t count, std::string_view what, std::string_view action) {
    if (count != 0) text += fmt::format("; {} {}", counted(count, what), action);
  };
  mention(report.self_loops, "self-loop", "dropped");
  mention(report.zero_weights, "edge", "of weight 0 dropped");
  const Negative negative = report.options.negative;
  const std::string_view change = negative == Negative::skip ? "dropped" : "made positive";
  mention(facts.negatives, "negative weight", negative == Negative::keep ? "kept" : change);
  mention(report.duplicates, "repeat", merged_by(facts.rule));
  if (facts.assumed_undirected && !facts.both_ways) {
    mention(facts.mirrored_pairs, "pair",
            fmt::format("listed both ways (see {} or {})", option("directed"),
                        option("duplicates", "max")));
  }
  mention(facts.below_minimum, "edge", fmt::format("below {} dropped", option("min-weight")));
  return text;
}

}  // namespace

std::string build_summary(const Graph& graph, const BuildFacts& facts,
                          std::span<const std::string> remarks) {
  std::string text = size_and_kind(graph, facts);
  for (const std::string& remark : remarks) text += "; " + remark;
  return text + changes(graph.build_report(), facts);
}

}  // namespace nodekin
