// Preparing a measure. Refusals and warnings follow from its traits and its estimate.
#include <fmt/format.h>

#include <utility>

#include "core/memory.hpp"
#include "core/parallel.hpp"
#include "core/wording.hpp"
#include "measures/definition.hpp"
#include "query/checks.hpp"

namespace nodekin {
namespace {

void note_what_is_ignored(const Graph& graph, const Measure& measure, const Context& context) {
  if (graph.weighted() && !measure.reads_weights()) {
    const bool could = measure.info().weights == Reads::optional;
    note(context, {Code::ignored_input, fmt::format("{} ignores the weights{}", measure.label,
                                                    could ? " (weighted=true reads them)" : "")});
  }
  if (graph.directed() && !measure.reads_direction()) {
    const bool could = measure.info().direction == Reads::optional;
    note(context,
         {Code::ignored_input, fmt::format("{} ignores direction{}", measure.label,
                                           could ? " (see its parameter direction)" : "")});
  }
}

}  // namespace

Prepared::Prepared(Graph graph, Measure measure, const Context& context)
    : graph_(std::move(graph)), measure_(std::move(measure)) {
  check_signs(graph_, measure_);
  const Estimate estimate = measure_.definition->estimate(graph_, measure_.settings, context);
  require_memory(context, estimate.bytes,
                 fmt::format("{} on {}", measure_.label, counted(graph_.nodes(), "node")),
                 measure_.info().cost == Cost::local ? "" : measures_that_scale());
  note_what_is_ignored(graph_, measure_, context);
  warn_of_time(measure_, estimate.prepare_seconds, context);
  scorer_ = measure_.definition->prepare(graph_, measure_.settings, context);
}

}  // namespace nodekin
