// A ranking that is set up once and then made for some sources at a time, in any order and by any
// process. The parts put together are the whole, bit for bit.
#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "query/search.hpp"

namespace nodekin {

enum class TargetSide : std::uint8_t { any, same, across };

/// Which pairs may be results, whatever the selection.
struct Eligible {
  const Scorer* scorer;
  const Graph* target_graph;
  TargetSide side;
  Filter filter;
  std::shared_ptr<const Adjacency> known;  ///< Holds `filter.excluded`, if the graph does not.
};

Eligible similar_pairs(const Prepared& prepared);
Eligible missing_links(const Prepared& prepared, const Context& context);

struct RankedPart {
  Ranking ranking;
  Shortfall shortfall;
};

class Ranker {
 public:
  /// Builds all that the search needs. `prepared` must outlive it.
  Ranker(const Prepared& prepared, Eligible eligible, const Selection& selection,
         const Context& context);

  /// How many distinct sources were chosen.
  [[nodiscard]] std::size_t sources() const { return sources_.size(); }
  [[nodiscard]] std::optional<double> largest_divergence() const { return largest_divergence_; }

  /// The results of the sources from place `begin` up to `end`, in node order. A part of an overall
  /// ranking may lack pairs that the parts made before it have already beaten.
  RankedPart part(std::size_t begin, std::size_t end, const Context& context);

 private:
  Graph graph_;
  Eligible eligible_;
  bool overall_;
  std::uint64_t count_;
  Buffer<Node> sources_;
  std::optional<double> largest_divergence_;
  std::vector<Pass> passes_;
  std::vector<std::uint8_t> reversible_;
  std::atomic<double> threshold_;
};

/// Throws UsageError if the selection makes no sense for this measure.
void check_selection(const Selection& selection, const Measure& measure);

/// Merges the parts of an overall ranking. Given the rows of their tables, in any order, it keeps
/// the best `count`, sorted and ranked anew.
void keep_best(Table& rows, std::uint64_t count);

/// Tells the user what a whole ranking of so many results lacks.
void note_shortfall(const Measure& measure, const Selection& selection, std::uint64_t results,
                    Shortfall shortfall, const Context& context);

}  // namespace nodekin
