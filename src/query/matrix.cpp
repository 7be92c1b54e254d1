// Whole rows of scores, as a dense matrix with a row for each source.
#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "core/memory.hpp"
#include "query/checks.hpp"
#include "query/score.hpp"
#include "query/workers.hpp"

namespace nodekin {

Buffer<double> Prepared::matrix(std::span<const Node> sources, const Context& context) const {
  for (const Node source : sources) check_node(graph_, source);
  const std::size_t width = graph_.nodes();
  require_memory(context, 8 * static_cast<double>(sources.size()) * static_cast<double>(width),
                 fmt::format("a matrix of {} × {} scores", sources.size(), width),
                 "ask for each node's best few instead");
  warn_if_long(*this, sources.size(), context);
  const std::optional<double> largest = scorer_->largest_divergence(context);
  Buffer<double> scores(sources.size() * width);
  Workers workers(*scorer_, context);
  const auto fill = [&](Chunk chunk) {
    double* cells = scores.data() + (chunk.begin * width);
    const auto batch = sources.subspan(chunk.begin, chunk.end - chunk.begin);
    workers[chunk].rows(batch, [&](Node source, const Row& row) {
      check_stop(context);
      if (!row.dense) std::fill_n(cells, width, 0.0);
      for (std::size_t index = 0; index < row.values.size(); ++index) {
        const double value = row.values[index];
        cells[row.target(index)] = largest ? score_of(divergence_of(value), *largest) : value;
      }
      cells[source] = std::numeric_limits<double>::quiet_NaN();
      cells += width;
    });
  };
  parallel_for(context, sources.size(), workers.grain(sources.size()), fill, "filling the matrix");
  return scores;
}

}  // namespace nodekin
