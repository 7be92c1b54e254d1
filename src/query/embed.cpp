// Fixed-length signatures as features for other tools.
#include <fmt/format.h>

#include <cmath>
#include <limits>

#include "core/memory.hpp"
#include "core/parallel.hpp"
#include "kernels/role/role_scorer.hpp"
#include "query/checks.hpp"

namespace nodekin {
namespace {

[[noreturn]] void refuse_embedding(const Measure& measure) {
  throw UsageError(fmt::format("{} has no signatures of a fixed length; use profile, redd or relrw",
                               measure.label));
}

}  // namespace

void check_has_signatures(const Measure& measure) {
  if (measure.info().family != Family::role) refuse_embedding(measure);
}

Table Prepared::embed(std::span<const Node> nodes, const Context& context) const {
  check_has_signatures(measure_);
  if (!role::signatures_of(*scorer_).fixed()) refuse_embedding(measure_);
  for (const Node node : nodes) check_node(graph_, node);
  const role::Signatures& signatures = role::signatures_of(*scorer_);
  const std::size_t length = signatures.length();
  require_memory(context, 8 * static_cast<double>(nodes.size()) * static_cast<double>(length),
                 "the signatures");
  std::vector<Buffer<double>> columns(length);
  for (Buffer<double>& column : columns) column.resize(nodes.size());
  parallel_each(context, nodes.size(), 4096, [&](std::size_t row) {
    const role::Signature signature = signatures[nodes[row]];
    for (std::size_t entry = 0; entry < length; ++entry) {
      double& cell = columns[entry][row] = signature.values[entry];
      if (signatures.comparison() == role::Comparison::aligned && signatures.has(nodes[row])) {
        const double log = signature.logs[entry];
        cell = std::isnan(log) ? 0 : std::exp(log) / static_cast<double>(length);
      }
    }
  });
  Table table;
  table.columns.push_back({"node", NodeColumn{graph_, {nodes.begin(), nodes.end()}}});
  for (std::size_t entry = 0; entry < length; ++entry) {
    table.columns.push_back({signatures.entry_names.empty() ? fmt::format("landmark_{}", entry + 1)
                                                            : signatures.entry_names[entry],
                             std::move(columns[entry])});
  }
  return table;
}

}  // namespace nodekin
