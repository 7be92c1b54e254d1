// Ranks the nodes for a whole set under one measure, and tests that ranking by leaving members out.
//
// A node's value is its mean score from the members or, under a role measure, its value from the
// nearest member: a set may hold several roles, and their mean is none of them.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "kernels/set_worker.hpp"
#include "nodekin/query.hpp"

namespace nodekin::tasks {

/// Distinct nodes in node order.
using Members = std::vector<Node>;

/// What the sets of one query share.
struct SetQuery {
  std::vector<std::uint8_t> candidates;  ///< A flag for each node that may be a result.
  std::uint64_t count;                   ///< The length of a list.

  SetQuery(const Graph& graph, std::span<const Node> nodes, std::uint64_t length);
};

struct SetList {
  std::vector<Node> nodes;  ///< Best first.
  std::vector<double> values;
  std::vector<std::string> because;  ///< The names of the members that most support each node.
  bool tied = false;                 ///< Whether a node that was left out ties with the last.
};

/// A fold of a cross-validation. Which members it holds out depends only on the set and the seed.
struct Fold {
  Members training;
  Members held_out;

  Fold(const Members& members, unsigned index, unsigned folds, std::uint64_t seed);
};

/// Means over a fold's held-out members, with ties counted by their expectation.
struct FoldScore {
  double recall = 0;  ///< The share that are in the list.
  double auc = 0;     ///< Against the other candidates; NaN if there are none.
  /// For each of them, 100 / (100 + rank): a recall that also sees how far a miss is.
  std::vector<double> gains;
};

/// Holds one thread's scratch space. `prepared`, `query` and `context` outlive it.
class SetRanker {
 public:
  SetRanker(const Prepared& prepared, const SetQuery& query, const Context& context);

  /// The best candidates that are not members.
  SetList list(const Members& members);
  /// Ranks the held-out members among the candidates, from the training members alone.
  FoldScore test(const Fold& fold);

 private:
  struct Entry {
    double value;
    Node node;
  };

  /// Sets `entries_` to the candidates and held-out members that have a value to list.
  void collect(const Members& members, const Members& held_out);
  void name_supporters(const Members& members, SetList& list);

  const Prepared& prepared_;
  const SetQuery& query_;
  std::unique_ptr<SetWorker> worker_;
  std::vector<std::uint8_t> listable_;
  std::size_t candidate_count_;
  std::vector<Entry> entries_;
};

/// Notes the time that the measure will take for these sets, each ranked so many times, if it is
/// long.
void warn_of_sets(const Prepared& prepared, std::span<const Members> sets, unsigned times,
                  const Context& context);

/// Runs `body(ranker, index)` for each index below `count`, in parallel.
void with_rankers(const Prepared& prepared, const SetQuery& query, std::size_t count,
                  const std::function<void(SetRanker&, std::size_t)>& body, const Context& context);

}  // namespace nodekin::tasks
