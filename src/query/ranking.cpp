// `similar`, `predict` and `match` differ only in which pairs may be results.
#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <numeric>
#include <utility>

#include "core/parallel.hpp"
#include "core/wording.hpp"
#include "graph/adjacency.hpp"
#include "nodekin/builder.hpp"
#include "query/checks.hpp"
#include "query/ranker.hpp"
#include "query/score.hpp"
#include "query/work.hpp"

namespace nodekin {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();
constexpr std::size_t rows_a_chunk = 1U << 16U;

Buffer<Node> chosen_sources(const Graph& graph, const Selection& selection) {
  Buffer<Node> sources;
  if (selection.sources) {
    sources.assign(selection.sources->begin(), selection.sources->end());
    std::ranges::sort(sources);
    sources.erase(std::ranges::unique(sources).begin(), sources.end());
    if (!sources.empty()) check_node(graph, sources.back());
  } else {
    sources.resize(graph.nodes());
    std::iota(sources.begin(), sources.end(), 0);
  }
  return sources;
}

// Empty for every node.
std::vector<std::uint8_t> flags_of(const Graph& graph,
                                   const std::optional<std::vector<Node>>& nodes) {
  if (!nodes) return {};
  std::vector<std::uint8_t> flags(graph.nodes());
  for (const Node node : *nodes) {
    check_node(graph, node);
    flags[node] = 1;
  }
  return flags;
}

std::vector<std::uint8_t> both_flags(std::vector<std::uint8_t> first,
                                     const std::vector<std::uint8_t>& second) {
  if (first.empty()) return second;
  for (std::size_t node = 0; node < second.size(); ++node) first[node] &= second[node];
  return first;
}

std::vector<Pass> passes_of(const Graph& graph, const Buffer<Node>& sources,
                            const std::vector<std::uint8_t>& candidates, const Eligible& eligible) {
  std::vector<Pass> passes;
  if (eligible.side == TargetSide::any) {
    passes.push_back({sources, candidates});
    return passes;
  }
  const bool same = eligible.side == TargetSide::same;
  for (const int side : {0, 1}) {
    Pass pass;
    for (const Node source : sources) {
      if (graph.node_set().sides[source] == side) pass.sources.push_back(source);
    }
    if (pass.sources.empty()) continue;
    std::vector<std::uint8_t> on_side = eligible.target_graph->node_set().sides;
    for (std::uint8_t& flag : on_side) flag = (flag == side) == same ? 1 : 0;
    pass.candidates = both_flags(std::move(on_side), candidates);
    passes.push_back(std::move(pass));
  }
  return passes;
}

// The largest divergence whose score, as rounded, is at least `score`; negative if there is none.
// Bisects the bits, so that a score pasted from a result keeps that result.
double divergence_limit(double score, double largest) {
  if (score > 1) return -1;
  std::uint64_t low = 0;
  for (auto high = std::bit_cast<std::uint64_t>(infinity); high - low > 1;) {
    const std::uint64_t middle = std::midpoint(low, high);
    (score_of(std::bit_cast<double>(middle), largest) >= score ? low : high) = middle;
  }
  return std::bit_cast<double>(low);
}

double floor_of(const Selection& selection, const Measure& measure, std::optional<double> largest) {
  if (!largest) {
    const double listed =
        measure.info().lists_every_pair ? -infinity : std::numeric_limits<double>::denorm_min();
    return std::max(listed, selection.min_score.value_or(-infinity));
  }
  return -std::min(
      selection.max_divergence.value_or(infinity),
      selection.min_score ? divergence_limit(*selection.min_score, *largest) : infinity);
}

Ranking rank(const Prepared& prepared, Eligible eligible, const Selection& selection,
             const Context& context) {
  Ranker ranker(prepared, std::move(eligible), selection, context);
  RankedPart whole = ranker.part(0, ranker.sources(), context);
  note_shortfall(prepared.measure(), selection, whole.ranking.targets.size(), whole.shortfall,
                 context);
  return std::move(whole.ranking);
}

}  // namespace

void check_selection(const Selection& selection, const Measure& measure) {
  if (selection.count == 0) throw UsageError("the number of results must be at least 1");
  if (std::isnan(selection.min_score.value_or(0)) ||
      std::isnan(selection.max_divergence.value_or(0))) {
    throw UsageError(option("min-score") + " and " + option("max-divergence") + " take a number");
  }
  if (selection.max_divergence && measure.info().family != Family::role) {
    throw UsageError(fmt::format("{} has no divergence, since it is not a role measure; use {}",
                                 measure.label, option("min-score")));
  }
}

void note_shortfall(const Measure& measure, const Selection& selection, std::uint64_t results,
                    Shortfall shortfall, const Context& context) {
  if (selection.overall && results == 0) {
    note(context, {Code::no_result, fmt::format("{} gave no result", measure.label)});
  }
  if (shortfall.empty != 0) {
    note(context, {Code::no_result,
                   fmt::format("{} had no result", counted(shortfall.empty, "source")),
                   {{"sources", shortfall.empty}}});
  }
  if (shortfall.tied != 0) {
    note(context, {Code::tie,
                   fmt::format("{} had a tie at place {}, settled by node order",
                               counted(shortfall.tied, "source"), selection.count),
                   {{"sources", shortfall.tied}}});
  }
}

Ranker::Ranker(const Prepared& prepared, Eligible eligible, const Selection& selection,
               const Context& context)
    : graph_(prepared.graph()), eligible_(std::move(eligible)), overall_(selection.overall) {
  const Measure& measure = prepared.measure();
  check_selection(selection, measure);
  sources_ = chosen_sources(graph_, selection);
  if (scans_rows(measure, context)) warn_if_long(prepared, sources_.size(), context);
  // Checking a few sources the slow way must not cost all pairs.
  Context whole_graph = context;
  whole_graph.exhaustive = context.exhaustive && !selection.sources;
  largest_divergence_ = eligible_.scorer->largest_divergence(whole_graph);

  const Graph& targets = *eligible_.target_graph;
  const std::vector<std::uint8_t> candidates = flags_of(targets, selection.candidates);
  passes_ = passes_of(graph_, sources_, candidates, eligible_);
  for (Pass& pass : passes_) {
    if (overall_ && !context.exhaustive && !selection.candidates &&
        eligible_.scorer->shortlist(pass.sources, selection.count, context)) {
      note(context, {Code::approximate,
                     fmt::format("{} looks for the best pairs around its {}", measure.label,
                                 counted(pass.sources.size(), "most promising node"))});
    }
    plan_pass(*eligible_.scorer, pass, context);
  }
  Filter& filter = eligible_.filter;
  threshold_ = filter.floor = floor_of(selection, measure, largest_divergence_);
  filter.source_count = sources_.size();
  filter.unordered = filter.unordered && overall_;
  if (filter.unordered) reversible_ = both_flags(flags_of(graph_, selection.sources), candidates);
  filter.reversible = reversible_;
  const std::uint64_t each = selection.candidates ? selection.candidates->size() : targets.nodes();
  count_ = std::min(selection.count,
                    std::max<std::uint64_t>(1, overall_ ? each * sources_.size() : each));
}

RankedPart Ranker::part(std::size_t begin, std::size_t end, const Context& context) {
  if (begin > end || end > sources_.size()) throw UsageError("the part lies outside the sources");
  RankedPart part{{graph_, *eligible_.target_graph, overall_}};
  Ranking& ranking = part.ranking;
  ranking.sources.assign(sources_.data() + begin, sources_.data() + end);
  ranking.largest_divergence = largest_divergence_;
  const Scorer& scorer = *eligible_.scorer;
  if (overall_) {
    search_overall(scorer, passes_, eligible_.filter, count_, threshold_, ranking, context);
  } else {
    part.shortfall = search_each(scorer, passes_, eligible_.filter, count_, ranking, context);
  }
  if (largest_divergence_) {
    parallel_each(context, ranking.values.size(), rows_a_chunk, [&](std::size_t row) {
      ranking.values[row] = divergence_of(ranking.values[row]);
    });
  }
  if (scorer.probability(0)) {
    std::ranges::transform(ranking.values,
                           ranking.probabilities.emplace(ranking.values.size()).begin(),
                           [&](double value) { return scorer.probability(value).value_or(0); });
  }
  return part;
}

Eligible similar_pairs(const Prepared& prepared) {
  const Graph& graph = prepared.graph();
  check_joins_a_side(graph, prepared.measure());
  return {&prepared.scorer(), &graph, graph.two_mode() ? TargetSide::same : TargetSide::any,
          Filter{.unordered = prepared.scorer().symmetric()}};
}

Eligible missing_links(const Prepared& prepared, const Context& context) {
  const Graph& graph = prepared.graph();
  check_crosses_sides(graph, prepared.measure());
  Eligible eligible{&prepared.scorer(), &graph,
                    graph.two_mode() ? TargetSide::across : TargetSide::any,
                    Filter{.excluded = &graph.out(), .unordered = !graph.directed()}};
  if (const Adjacency& too_light = graph.build_report().too_light; too_light.nodes() != 0) {
    eligible.known = std::make_shared<Adjacency>(unite(graph.out(), too_light, context));
    eligible.filter.excluded = eligible.known.get();
  }
  return eligible;
}

Ranking Prepared::similar(const Selection& selection, const Context& context) const {
  return rank(*this, similar_pairs(*this), selection, context);
}

Ranking Prepared::predict(const Selection& selection, const Context& context) const {
  return rank(*this, missing_links(*this, context), selection, context);
}

Ranking Prepared::match(const Prepared& other, const Selection& selection,
                        const Context& context) const {
  check_comparable(measure_);
  if (other.measure_.definition != measure_.definition ||
      other.measure_.settings.values != measure_.settings.values) {
    throw UsageError("both graphs must be prepared with the same measure to be matched");
  }
  const std::unique_ptr<Scorer> across = scorer_->against(*other.scorer_);
  const bool sided = graph_.two_mode() && other.graph_.two_mode();
  return rank(*this,
              {across.get(), &other.graph_, sided ? TargetSide::same : TargetSide::any,
               Filter{.two_graphs = true}},
              selection, context);
}

}  // namespace nodekin
