#include "tasks/set_ranker.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <optional>

#include "core/parallel.hpp"
#include "core/random.hpp"
#include "kernels/buckets.hpp"
#include "kernels/sparse_vector.hpp"
#include "measures/definition.hpp"
#include "nodekin/builder.hpp"
#include "query/checks.hpp"

namespace nodekin::tasks {
namespace {

constexpr std::size_t supporters_named = 3;
constexpr std::size_t supports_per_block = 1U << 18U;
// It is not the length of the list, so that a shorter list is the start of a longer one.
constexpr double half_gain_rank = 100;
constexpr std::uint64_t fold_stream = 0xd000;
constexpr double lowest_value = -std::numeric_limits<double>::infinity();

bool by_role(const Prepared& prepared) { return prepared.measure().info().family == Family::role; }

// Where weights have signs, 0 is a score in the middle: a stranger ranks above an enemy.
bool has_signs(const Prepared& prepared) {
  return prepared.measure().definition->reads_signs &&
         prepared.graph().build_report().negative_weights != 0;
}

// As in `similar`, most proximity measures list no pair that scores 0.
double listed_above(const Prepared& prepared) {
  const bool all =
      by_role(prepared) || has_signs(prepared) || prepared.measure().info().lists_every_pair;
  return all ? lowest_value : 0;
}

// For any measure: combines the members' rows one by one.
class RowSetWorker final : public SetWorker {
 public:
  RowSetWorker(const Prepared& prepared, const Context& context)
      : context_(serial(context)),
        rows_(prepared.scorer().worker(context_)),
        nodes_(prepared.graph().nodes()),
        nearest_only_(by_role(prepared)),
        signed_(has_signs(prepared)),
        sums_(nearest_only_ ? 0 : nodes_) {}

  Row combined(std::span<const Node> members) override {
    sums_.clear();
    if (nearest_only_) nearest_.assign(nodes_, lowest_value);
    rows_->rows(members, [&](Node, const Row& row) {
      check_stop(context_);
      for (std::size_t index = 0; index < row.values.size(); ++index) {
        const double value = row.values[index];
        if (nearest_only_) {
          nearest_[row.target(index)] = std::max(nearest_[row.target(index)], value);
        } else if (!std::isnan(value)) {
          sums_.at(row.target(index)) += value;
        }
      }
    });
    if (nearest_only_) return {true, nearest_, {}};
    return signed_ ? Row{true, sums_.values(), {}} : sums_.row();
  }

  void supports(std::span<const Node> members, std::span<const Node> targets,
                std::span<double> values) override {
    std::vector<Pair> pairs;
    for (const Node member : members) {
      for (const Node target : targets) pairs.push_back({member, target});
    }
    std::vector<double> by_member(pairs.size());
    rows_->pairs(pairs, by_member);
    for (std::size_t index = 0; index < pairs.size(); ++index) {
      values[((index % targets.size()) * members.size()) + (index / targets.size())] =
          by_member[index];
    }
  }

 private:
  Context context_;
  std::unique_ptr<Worker> rows_;
  Node nodes_;
  bool nearest_only_;
  bool signed_;
  SparseVector sums_;
  Buffer<double> nearest_;
};

}  // namespace

SetQuery::SetQuery(const Graph& graph, std::span<const Node> nodes, std::uint64_t length)
    : candidates(graph.nodes()), count(length) {
  for (const Node node : nodes) candidates[node] = 1;
}

Fold::Fold(const Members& members, unsigned index, unsigned folds, std::uint64_t seed) {
  std::vector<std::size_t> places(members.size());
  std::iota(places.begin(), places.end(), 0);
  Random(seed, fold_stream, members.front()).shuffle(places);
  for (std::size_t member = 0; member < members.size(); ++member) {
    (places[member] % folds == index ? held_out : training).push_back(members[member]);
  }
}

SetRanker::SetRanker(const Prepared& prepared, const SetQuery& query, const Context& context)
    : prepared_(prepared),
      query_(query),
      listable_(query.candidates),
      candidate_count_(std::ranges::count(listable_, 1)) {
  if (const auto faster = prepared.measure().definition->set_worker) {
    worker_ = faster(prepared.scorer(), context);
  }
  if (!worker_) worker_ = std::make_unique<RowSetWorker>(prepared, context);
}

void SetRanker::collect(const Members& members, const Members& held_out) {
  const Row row = worker_->combined(members);
  for (const Node member : members) listable_[member] = 0;
  for (const Node member : held_out) listable_[member] = 1;
  const double floor = listed_above(prepared_);
  entries_.clear();
  for (std::size_t index = 0; index < row.values.size(); ++index) {
    if (row.values[index] > floor && listable_[row.target(index)] != 0) {
      entries_.push_back({row.values[index], row.target(index)});
    }
  }
  for (const Members* nodes : {&members, &held_out}) {
    for (const Node member : *nodes) listable_[member] = query_.candidates[member];
  }
}

SetList SetRanker::list(const Members& members) {
  collect(members, {});
  const std::size_t count = std::min<std::uint64_t>(query_.count, entries_.size());
  const auto sorted = static_cast<std::ptrdiff_t>(std::min(count + 1, entries_.size()));
  std::ranges::partial_sort(entries_, entries_.begin() + sorted, {},
                            [](Entry entry) { return std::pair(-entry.value, entry.node); });
  SetList list{.tied =
                   count < entries_.size() && entries_[count].value == entries_[count - 1].value};
  const double divisor = by_role(prepared_) ? 1 : static_cast<double>(members.size());
  for (const Entry entry : std::span(entries_).first(count)) {
    list.nodes.push_back(entry.node);
    list.values.push_back(entry.value / divisor);
  }
  name_supporters(members, list);
  return list;
}

void SetRanker::name_supporters(const Members& members, SetList& list) {
  const std::size_t block = (supports_per_block / members.size()) + 1;
  std::vector<double> values;
  for (std::size_t first = 0; first < list.nodes.size(); first += block) {
    const auto targets =
        std::span(list.nodes).subspan(first, std::min(block, list.nodes.size() - first));
    values.resize(targets.size() * members.size());
    worker_->supports(members, targets, values);
    for (std::size_t row = 0; row < targets.size(); ++row) {
      const auto support = std::span(values).subspan(row * members.size(), members.size());
      std::string& names = list.because.emplace_back();
      for (double& value : support) value = std::isnan(value) ? lowest_value : value;
      for (std::size_t named = 0; named < supporters_named; ++named) {
        const auto best = std::ranges::max_element(support);
        // Where a negative score is a result, the strongest member is named whatever its sign.
        const bool any =
            by_role(prepared_) || (named == 0 && prepared_.measure().info().lists_every_pair);
        if (*best <= (any ? lowest_value : 0)) break;
        names += named == 0 ? "" : ", ";
        names += prepared_.graph().names()[members[best - support.begin()]];
        *best = lowest_value;
      }
    }
  }
}

FoldScore SetRanker::test(const Fold& fold) {
  collect(fold.training, fold.held_out);
  const std::size_t held = fold.held_out.size();
  std::size_t negatives = candidate_count_;
  for (const Members* nodes : {&fold.training, &fold.held_out}) {
    for (const Node member : *nodes) negatives -= query_.candidates[member];
  }
  // The unlisted nodes tie below all the others.
  std::vector<double> values(held, lowest_value);
  std::vector<double> others;
  for (const Entry entry : entries_) {
    const auto found = std::ranges::lower_bound(fold.held_out, entry.node);
    if (found == fold.held_out.end() || *found != entry.node) {
      others.push_back(entry.value);
    } else {
      values[found - fold.held_out.begin()] = entry.value;
    }
  }
  std::vector<RankCounts> among_others(held);
  std::vector<RankCounts> among_members(held);
  count_ranks_of_each(others, values, among_others);
  count_ranks_of_each(values, values, among_members);

  const auto count = static_cast<double>(query_.count);
  FoldScore score;
  for (std::size_t member = 0; member < held; ++member) {
    const bool listed = values[member] != lowest_value;
    const auto above = static_cast<double>(among_others[member].above);
    const auto tied =
        static_cast<double>(listed ? among_others[member].tied : negatives - others.size());
    const double before = above + static_cast<double>(among_members[member].above);
    const double sharing = tied + static_cast<double>(among_members[member].tied);
    score.recall += listed ? std::clamp((count - before) / sharing, 0.0, 1.0) : 0;
    score.auc += 1 - ((above + (tied / 2)) / static_cast<double>(negatives));
    score.gains.push_back(listed ? half_gain_rank / (half_gain_rank + before + ((sharing + 1) / 2))
                                 : 0);
  }
  score.recall /= static_cast<double>(held);
  score.auc /= static_cast<double>(held);
  return score;
}

void warn_of_sets(const Prepared& prepared, std::span<const Members> sets, unsigned times,
                  const Context& context) {
  const bool one_walk = prepared.measure().definition->set_worker != nullptr;
  std::size_t rows = 0;
  for (const Members& members : sets) rows += times * (one_walk ? 1 : members.size());
  Context busy = context;
  busy.threads = std::min<std::size_t>(thread_count(context), times * sets.size());
  warn_if_long(prepared, rows, busy);
}

void with_rankers(const Prepared& prepared, const SetQuery& query, std::size_t count,
                  const std::function<void(SetRanker&, std::size_t)>& body,
                  const Context& context) {
  // A single set's walk has all the threads to itself.
  const Context inner = count == 1 ? silent(context) : serial(context);
  std::vector<std::optional<SetRanker>> rankers(thread_count(context));
  parallel_for(
      context, count, 1,
      [&](Chunk chunk) {
        std::optional<SetRanker>& ranker = rankers[chunk.worker];
        body(ranker ? *ranker : ranker.emplace(prepared, query, inner), chunk.begin);
      },
      "ranking for sets");
}

}  // namespace nodekin::tasks
