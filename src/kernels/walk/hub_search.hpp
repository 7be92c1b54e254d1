// The exact top k of a row of a WalkSum whose walks pass through hubs, without visiting the hubs'
// neighbours.
//
// A source's walk stops wherever it meets a hub. Its row is then a sum of a few terms: multiples of
// the hubs' shared rows, and a row of its own for the walks that met no hub. A best-first search of
// their trees of maxima opens only the subtrees whose bound reaches the threshold, as block-max
// WAND (Ding and Suel, 2011) does for a text query. Near the threshold a bound gets the precision
// of a score, so that a whole subtree of ties is ruled out by its lowest-numbered target.
//
// The maxima of many terms bound their sum poorly, and the search may then open most of the tree.
// So it keeps account of what it saves, and declines the kinds of source on which it loses.
#pragma once

#include <utility>
#include <vector>

#include "kernels/collector.hpp"
#include "kernels/walk/hub_rows.hpp"
#include "kernels/walk/walker.hpp"

namespace nodekin::walk {

class HubSearch {
 public:
  HubSearch(const WalkSum& sum, const HubRows& rows, Walker& walker, const Context& context);

  /// Offers the source's best targets, or else returns false and leaves the collector alone.
  bool try_search(Node source, Collector& collector);

 private:
  // A multiple of a row, at one vertex of the tree.
  struct Term {
    DoubleDouble multiple;
    const MaxCell* cell;
  };
  // A subtree that waits to be opened, and where the terms of its parent are in `terms_`.
  struct Branch {
    double bound;
    Node lowest;
    Node terms;
    std::size_t first_term;
    Offset vertex;
  };
  // Costs are in arcs of a sparse step.
  struct Costs {
    double spent = 0;
    double without_hubs = 0;  // What the search would have cost otherwise.
  };
  struct Account {
    double saved;
    double allowance = 0;  // What a declined source adds, so that a later one is tried again.
  };

  bool find_terms(Node source, Costs& costs);
  void add_own(Node node, DoubleDouble value);
  void clear_own();

  void offer_best(Collector& collector);
  void open(Offset vertex, std::size_t first_term, Collector& collector);
  [[nodiscard]] bool loses(const Branch& branch, double threshold) const;
  [[nodiscard]] double exact_bound(const Branch& branch) const;

  const WalkSum& sum_;
  const HubRows& rows_;
  Walker& walker_;
  const Context& context_;
  std::vector<Account> accounts_;  // By the number of bits in the source's degree.
  Frontier frontier_;
  // The source's own row: the largest value below each vertex, and the leaves' low parts.
  Buffer<double> own_;
  Buffer<double> own_low_;
  std::vector<Offset> own_leaves_;
  std::vector<Term> terms_;  // Of each vertex that was opened, one after another.
  std::vector<Branch> queue_;
  std::pair<double, Node> refused_;  // The best offer that the collector has refused.
  std::size_t cells_read_ = 0;
};

}  // namespace nodekin::walk
