#include "kernels/overlap/top_k.hpp"

#include <algorithm>
#include <ranges>
#include <utility>

#include "core/parallel.hpp"

namespace nodekin::overlap {
namespace {

// Epoch marks pay only while most targets are reached once. After a source that reached most of
// them twice, use the plain accumulator for this many sources.
constexpr unsigned cooldown_sources = 16;

}  // namespace

TopKSearch::TopKSearch(const Formula& formula, const SearchPlan& plan, Worker& worker,
                       const Context& context)
    : formula_(formula),
      wedges_(formula.wedges),
      plan_(plan),
      worker_(worker),
      context_(context),
      entries_(plan.lists()),
      accumulator_(wedges_.nodes(), context),
      epoch_marks_(wedges_.nodes()),
      shared_(formula, epoch_marks_.marks()),
      dense_rows_(formula, plan, accumulator_) {}

void TopKSearch::run(std::span<const Node> sources, Collector& collector) {
  // If each pair is taken from its end of lower degree, a source of low degree can skip most of its
  // lists, and one of high degree most of its targets.
  const bool upwards = allows(context_, Strategy::lower_degree_end) &&
                       collector.take_from_lower_degree(wedges_.source_rows);
  const bool prefetches = allows(context_, Strategy::list_prefetch);
  count_work(context_, Strategy::planned_search, sources.size());
  count_work(context_, Strategy::lower_degree_end, upwards ? sources.size() : 0);
  count_work(context_, Strategy::list_prefetch, prefetches ? sources.size() : 0);
  for (std::size_t index = 0; index < sources.size(); ++index) {
    check_stop(context_);
    if (prefetches) prefetch(sources.subspan(index), upwards);
    collector.begin(sources[index]);
    search(sources[index], upwards, collector);
    collector.count_work(std::exchange(work_, 0));
    collector.end();
  }
}

// A software pipeline: a posting list is four dependent loads away from its source, so each load is
// prefetched one source before the next needs it. GCC drops calls to a function that only
// prefetches, unless it inlines them first.
[[gnu::always_inline]] inline void TopKSearch::prefetch(std::span<const Node> upcoming,
                                                        bool upwards) const {
  if (upcoming.size() < 5) return;
  __builtin_prefetch(&wedges_.source_rows.offsets[upcoming[4]]);
  __builtin_prefetch(&plan_.shared(upcoming[4]));
  if (const auto row = plan_.neighbours(upcoming[3]); row.size() >= min_common_) {
    __builtin_prefetch(row.data());
    __builtin_prefetch(row.data() + row.size());
    const auto by_node = wedges_.source_rows.neighbours(upcoming[3]);
    __builtin_prefetch(by_node.data());
    __builtin_prefetch(by_node.data() + by_node.size());
  }
  if (const auto row = plan_.neighbours(upcoming[2]); row.size() >= min_common_) {
    for (const Node neighbour : row) __builtin_prefetch(&wedges_.posting_lists.offsets[neighbour]);
  }
  if (const auto row = plan_.neighbours(upcoming[1]); row.size() >= min_common_) {
    for (const Node neighbour : row.first(row.size() + 1 - min_common_)) {
      const Node* const first = entries_ + wedges_.posting_lists.offsets[neighbour];
      const Node* const end = entries_ + wedges_.posting_lists.offsets[neighbour + 1];
      __builtin_prefetch(std::max(first + 1, end) - 1);
      if (upwards) {  // Only the end of the list will be read.
        __builtin_prefetch(end - std::min<Offset>(17, end - first));
        continue;
      }
      for (const int step : {0, 16, 32})
        __builtin_prefetch(first + std::min<Offset>(step, end - first));
    }
  }
}

void TopKSearch::search(Node source, bool upwards, Collector& collector) {
  const std::span<const Node> neighbours = plan_.neighbours(source);
  const auto degree = static_cast<Node>(neighbours.size());
  const Node common = min_common_ = formula_.min_common(degree, collector.threshold());
  if (common > degree) return;
  const Cutoff cutoff{(formula_.ratio ? common : collector.threshold()) / rounding_slack,
                      upwards ? std::optional(source) : std::nullopt};
  // The singles of a list all tie and rank in node order, unless a ratio reads their degrees.
  const bool by_degree = cutoff.after || formula_.ratio;
  const double most =
      collect_lists(neighbours, by_degree ? plan_.lists() : wedges_.posting_lists.targets.data());
  if (lists_.empty() || most < cutoff.sum) return;

  cooldown_ -= cooldown_ > 0 ? 1 : 0;
  const std::span<const PostingList> lists = lists_;
  std::size_t shared = allows(context_, Strategy::shared_lists) ? plan_.shared(source) : 0;
  const std::size_t skipped =
      allows(context_, Strategy::max_score) ? non_essential_lists(cutoff.sum) : 0;
  // Shared lists are scanned in full. If pruning or a dense row is possible instead, share only if
  // that leaves at most a quarter of the work.
  const bool has_alternative = cutoff.after || !suits_epoch_marks(lists.subspan(shared));
  if (shared > 0 && has_alternative &&
      (4 * total_length(lists.subspan(shared)) > total_length(lists.subspan(skipped)) ||
       total_length(lists.subspan(shared)) + lists.size() - shared > EpochMarks::capacity)) {
    shared = 0;
  }
  if (shared == 0 && suits_bits(lists)) {
    count_work(context_, bit_strategy(), 1);
    work_ += total_length(lists);
    dense_rows_.offer_by_bits(source, lists, collector);
    return;
  }
  if (shared == 0 && skipped > 0 && search_max_score(source, skipped, cutoff, collector)) return;
  if (shared > 0 || suits_epoch_marks(lists)) {
    count_work(context_, shared > 0 ? Strategy::shared_lists : Strategy::epoch_marks, 1);
    search_sharing(source, shared, cutoff, collector);
  } else if (cutoff.after || !allows(context_, Strategy::dense_rows)) {
    formula_.offer(source, accumulate(lists, cutoff), collector);
  } else {
    count_work(context_, Strategy::dense_rows, 1);
    work_ += total_length(lists);
    dense_rows_.offer_by_accumulator(source, lists, collector);
  }
}

// Fills `lists_`, and returns the sum of their terms, which no target's sum exceeds.
double TopKSearch::collect_lists(std::span<const Node> neighbours, const Node* entries) {
  entries_ = entries;
  lists_.clear();
  double whole_sum = 0;
  for (const Node neighbour : std::views::reverse(neighbours)) {
    // The rest lead only back to the source.
    if (wedges_.neighbour_rows.degree(neighbour) < 2) break;
    const std::span targets(entries + wedges_.posting_lists.offsets[neighbour],
                            wedges_.posting_lists.degree(neighbour));
    lists_.push_back({targets, formula_.term(neighbour)});
    whole_sum += lists_.back().term;
  }
  return whole_sum;
}

// How many of the longest lists are non-essential, in MaxScore's sense, and need no scan. The other
// lists must still have to supply about half of the sum, and at least four terms, or too many
// targets would come close and need scoring.
std::size_t TopKSearch::non_essential_lists(double needed) const {
  const double largest = rounding_slack * lists_.back().term;
  double spare = needed - std::max((needed / 2) - (3 * largest), 3 * largest);
  std::size_t count = 0;
  for (; spare >= lists_[count].term; ++count) spare -= lists_[count].term;
  return count;
}

// Scans all but the `skipped` longest lists, and scores the targets that could still reach the
// cutoff pair by pair. Returns false, having offered nothing, if that would cost more than scanning
// the skipped lists.
bool TopKSearch::search_max_score(Node source, std::size_t skipped, Cutoff cutoff,
                                  Collector& collector) {
  const auto lists = std::span<const PostingList>(lists_).subspan(skipped);
  for (const PostingList& list : std::span(lists_).first(skipped)) cutoff.sum -= list.term;
  const bool use_marks = suits_epoch_marks(lists);
  if (use_marks) shared_.use({}, accumulator_);
  const SparseRow sums = use_marks ? accumulate_repeats(lists, cutoff) : accumulate(lists, cutoff);
  if (use_marks) epoch_marks_.finish();

  contenders_.clear();
  Offset cost = 0;
  for (std::size_t index = 0; index < sums.targets.size(); ++index) {
    const Node target = sums.targets[index];
    if (sums.values[index] < cutoff.sum || !collector.admits(target)) continue;
    contenders_.push_back({source, target});
    cost += std::min<Offset>(formula_.degrees[target], 8 * lists_.size());
  }
  if (cost > 4 * total_length(lists_)) return false;
  count_work(context_, Strategy::max_score, skipped);
  work_ += cost;
  contender_values_.resize(contenders_.size());
  worker_.pairs(contenders_, contender_values_);
  for (std::size_t index = 0; index < contenders_.size(); ++index) {
    collector.offer(contenders_[index].target, contender_values_[index]);
  }
  return true;
}

void TopKSearch::search_sharing(Node source, std::size_t shared, const Cutoff& cutoff,
                                Collector& collector) {
  const auto own = std::span<const PostingList>(lists_).subspan(shared);
  work_ += shared_.use(plan_.neighbours(source).last(shared), accumulator_);
  // A target that the cutoff trims may get too low a sum, but it could not have been a result.
  formula_.offer(source, accumulate_repeats(own, cutoff), collector);
  const auto suffices = [&](const PostingList& list) {
    return list.term >= (formula_.ratio ? cutoff.sum : collector.threshold());
  };
  for (std::size_t index = own.size(); index-- > 0 && suffices(own[index]);) {
    offer_singles(source, own[index], epoch_marks_.epoch_of(index), cutoff, collector);
  }
  if (shared == 1 && suffices(lists_[0])) {
    offer_singles(source, lists_[0], EpochMarks::shared, cutoff, collector);
  }
  if (shared > 1) shared_.offer(source, collector);
  epoch_marks_.finish();
}

bool TopKSearch::suits_bits(std::span<const PostingList> lists) const {
  // Reading the sums back costs as much as adding 64 more rows of bits.
  return plan_.bits() != nullptr && allows(context_, bit_strategy()) &&
         BitMatrix::max_sparsity * total_length(lists) > (lists.size() + 64) * wedges_.nodes();
}

bool TopKSearch::suits_epoch_marks(std::span<const PostingList> lists) const {
  return allows(context_, Strategy::epoch_marks) && cooldown_ == 0 &&
         lists.size() <= EpochMarks::capacity &&
         total_length(lists) <= std::min<Offset>(EpochMarks::capacity, wedges_.nodes() / 2);
}

std::span<const Node> TopKSearch::trimmed(const PostingList& list, const Cutoff& cutoff) const {
  if (!cutoff.after) return list.targets;
  const std::pair least(formula_.degrees[*cutoff.after], *cutoff.after + 1);
  const auto rank = [&](Node target) { return std::pair(formula_.degrees[target], target); };
  return {std::ranges::lower_bound(list.targets, least, {}, rank), list.targets.end()};
}

SparseRow TopKSearch::accumulate_repeats(std::span<const PostingList> lists, const Cutoff& cutoff) {
  work_ += cutoff.after ? epoch_marks_.scan_after(lists, *cutoff.after) : epoch_marks_.scan(lists);
  // Sources that follow each other tend to be alike, such as the members of a clique.
  if (epoch_marks_.repeats() > 256 && 2 * epoch_marks_.repeats() > total_length(lists))
    cooldown_ = cooldown_sources;
  return epoch_marks_.sum_repeats(lists, shared_.sums());
}

SparseRow TopKSearch::accumulate(std::span<const PostingList> lists, const Cutoff& cutoff) {
  accumulator_.begin(total_length(lists) / (cutoff.after ? 8 : 1));
  for (const PostingList& list : lists) {
    if (&list != &lists.back()) __builtin_prefetch((&list + 1)->targets.data());
    const std::span<const Node> targets = trimmed(list, cutoff);
    work_ += targets.size();
    accumulator_.add(targets, [term = list.term](std::size_t) { return term; });
  }
  return accumulator_.take(std::max(0.0, cutoff.sum / rounding_slack));
}

// Offers the targets that only this list reaches, best first, until no more can be kept.
void TopKSearch::offer_singles(Node source, const PostingList& list, Mark mark,
                               const Cutoff& cutoff, Collector& collector) {
  const std::span<const Node> targets = trimmed(list, cutoff);
  const bool by_degree = entries_ == plan_.lists();
  auto next = targets.begin();
  const auto end = targets.end();
  const Node source_degree = wedges_.source_rows.degree(source);
  while (next != end) {
    ++work_;
    const Node target = *next++;
    const Node degree = by_degree ? formula_.degrees[target] : 0;
    const double value = formula_.score(list.term, source_degree, degree);
    if (value < collector.threshold()) return;
    if (epoch_marks_.marks()[target] != mark || collector.offer(target, value)) continue;
    // The target lost a tie, as the later ones of its degree would. One of higher degree may still
    // have the same score and a lower number.
    if (!by_degree || formula_.score(list.term, source_degree, degree + 1) < value) return;
    next = std::partition_point(next, end,
                                [&](Node other) { return formula_.degrees[other] == degree; });
  }
}

}  // namespace nodekin::overlap
