#include "eval/sources.hpp"

#include <algorithm>
#include <cmath>

#include "core/parallel.hpp"
#include "core/wording.hpp"
#include "eval/protocol.hpp"
#include "eval/statistics.hpp"
#include "measures/definition.hpp"
#include "query/checks.hpp"

namespace nodekin {
namespace {

// These are compared with a measure's estimate, never with a clock, so every machine takes the same
// sources. The estimate is of whole rows, which is what ties can force on a search.
constexpr double seconds_for_all_sources = 2;
constexpr double seconds_per_value = 4e-9;
// Keeps the standard error of a share below 0.016.
constexpr std::size_t sampled_sources = 1000;

}  // namespace

std::string Sources::text() const {
  return sampled() ? fmt::format("sources={}", nodes.size()) : "sources=all";
}

void Sources::add_mean(RunResult& run_result, const std::string& name,
                       std::span<const double> values) const {
  std::vector<double> known(values.begin(), values.end());
  std::erase_if(known, [](double value) { return std::isnan(value); });
  if (known.empty()) return;
  run_result.metrics.push_back({name, mean_of(known)});
  if (!sampled() || known.size() < 2) return;
  const double unseen = 1 - (static_cast<double>(nodes.size()) / static_cast<double>(population));
  run_result.metrics.push_back(
      {name + "_standard_error",
       deviation_of(known) * std::sqrt(unseen / static_cast<double>(known.size()))});
}

Sources sample_sources(std::vector<Node> population, std::size_t limit, Random& random) {
  const std::size_t count = population.size();
  if (limit != 0 && limit < count) {
    random.shuffle(population);
    population.resize(limit);
    std::ranges::sort(population);
  }
  return {std::move(population), count};
}

Sources choose_sources(const Graph& graph, const Measure& measure, std::vector<Node> population,
                       const Context& context) {
  const Estimate estimate = measure.definition->estimate(graph, measure.settings, context);
  const double each = estimate.source_seconds + (seconds_per_value * graph.nodes());
  const std::size_t count = population.size();
  if (!context.exhaustive && count > sampled_sources &&
      each * static_cast<double>(count) >
          std::max(seconds_for_all_sources, estimate.prepare_seconds)) {
    Random random = stream(Stream::sources, 0, context);
    population = sample_sources(std::move(population), sampled_sources, random).nodes;
    note(context,
         {Code::approximate,
          fmt::format("{} is judged on a sample of {} of the {}; see the standard error, or "
                      "use {}",
                      measure.label, sampled_sources, counted(count, "node"),
                      option("exhaustive"))});
  }
  warn_of_time(measure,
               estimate.prepare_seconds +
                   (each * static_cast<double>(population.size()) / thread_count(context)),
               context);
  return {std::move(population), count};
}

}  // namespace nodekin
